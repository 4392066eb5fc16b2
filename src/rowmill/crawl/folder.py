"""A harvest's folder: its manifest, the finished tasks that let a run go on, and the final Parquet files."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from rowmill.crawl.account import KEPT, Account
from rowmill.crawl.pieces import count_tables, read_part, read_task_file, write_part, write_task_file
from rowmill.crawl.schema import joined, without
from rowmill.errors import FormatError, InputError, OutputError
from rowmill.files import name_of, replacing
from rowmill.sources import harvests
from rowmill.sources.harvests import MANIFEST, VERSION, Manifest, PartSeal, StoredAccount

REPEAT = "repeated on its site"
TABLES_PER_PART = 20_000


class Folder:
    def __init__(self, path: Path, job: dict[str, Any]) -> None:
        """Start a harvest of `job` in the folder, or take up the one there if its job is the same."""
        self.path, self._work = path, path / "_work"
        self._manifest, self._job = Manifest(VERSION, job), job
        self._sound_parts: set[str] = set()
        if harvests.is_harvest(path):
            self._manifest = harvests.read_manifest(path)
            earlier = {"finished": False, **self._manifest.job}
            if changed := [name for name in job if job[name] != earlier.get(name)]:
                raise InputError(
                    f"{name_of(path)} holds a harvest with other {', '.join(changed)}; "
                    "repeat those, or use a new folder"
                )
            for part in self._manifest.parts:
                with suppress(FormatError):
                    harvests.check_part(path, self._manifest, part)
                    self._sound_parts.add(part)
            return
        with self._writing():
            path.mkdir(parents=True, exist_ok=True)
            if any(not name.endswith(".part") for name in os.listdir(path)):
                raise InputError(f"{name_of(path)} is not empty and is not a harvest; use a new folder")
        self._write_manifest()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(f"cannot write to {name_of(self.path)}: {error.strerror}") from error

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second run out. SQLite's lock is portable, and ends with the process that holds it."""
        with self._writing():
            self._work.mkdir(exist_ok=True)
        with ExitStack() as stack:
            try:
                lock = stack.enter_context(closing(sqlite3.connect(self._work / "lock", timeout=0)))
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.DatabaseError as error:
                raise OutputError(
                    f"cannot lock {name_of(self.path)} ({error}); is another harvest writing to it?"
                ) from error
            for scratch in [*self.path.glob(".*.part"), *self._work.glob(".*.part")]:
                scratch.unlink()
            yield
        shutil.rmtree(self._work, ignore_errors=True)

    def _write_manifest(self) -> None:
        with replacing(self.path / MANIFEST) as scratch:
            scratch.write_text(self._manifest.sealed(), encoding="utf-8")

    def finished(self) -> Account | None:
        """The account, if the harvest has ended and every part is as it was written."""
        if self._manifest.account is None or self._sound_parts != set(self._manifest.parts):
            return None
        shutil.rmtree(self._work, ignore_errors=True)
        return Account.from_json(msgspec.to_builtins(self._manifest.account))

    def _file(self, task: int) -> Path:
        return self._work / f"{task}.task"

    def undone(self, tasks: int) -> list[int]:
        """The tasks that have neither a sound file of their own nor a sound part."""
        seals = self._manifest.seals
        lost = [range(*seal.tasks) for part, seal in seals.items() if part not in self._sound_parts]
        needed = (task for some in (lost if seals else [range(tasks)]) for task in some)
        return [task for task in needed if count_tables(self._file(task)) is None]

    def put(self, task: int, tables: Any, account: Account) -> None:
        write_task_file(self._file(task), tables, account)

    def merge(self, tasks: int, keep_repeats: bool) -> tuple[Account, dict[str, PartSeal]]:
        """Join the tasks in their order, so that the result is the same however they were run."""
        total, seals = Account(), {}
        ranges = [seal.tasks for seal in self._manifest.seals.values()] or self._part_ranges(tasks)
        with closing(sqlite3.connect("")) as seen:
            seen.execute("CREATE TABLE digests (digest TEXT PRIMARY KEY) WITHOUT ROWID")

            def repeats(tables: Any) -> list[bool]:
                insert = "INSERT OR IGNORE INTO digests VALUES (?)"
                digests = tables["digest"].to_pylist()
                return [not keep_repeats and not seen.execute(insert, (digest,)).rowcount for digest in digests]

            for number, own_tasks in enumerate(ranges):
                path = self.path / f"part-{number:06}.parquet"
                if path.name in self._sound_parts and self._manifest.seals:
                    tables, account = read_part(path)
                    repeats(tables)
                else:
                    tables, account = self._of_tasks(range(*own_tasks))
                    repeated = repeats(tables)
                    account.lists.update({KEPT: -sum(repeated), REPEAT: sum(repeated)})
                    write_part(path, without(tables, repeated), account)
                total.add(account)
                seals[path.name] = PartSeal(harvests.file_checksum(path), own_tasks)
        total.lists = +total.lists
        return total, seals

    def _part_ranges(self, tasks: int) -> list[tuple[int, int]]:
        ranges, first, tables = [], 0, 0
        for task in range(tasks - 1):
            if (tables := tables + (count_tables(self._file(task)) or 0)) >= TABLES_PER_PART:
                ranges.append((first, task + 1))
                first, tables = task + 1, 0
        return [*ranges, (first, tasks)]

    def _of_tasks(self, tasks: range) -> tuple[Any, Account]:
        tables, total = [], Account()
        for own, account in (read_task_file(self._file(task)) for task in tasks):
            tables += [own] if len(own) else []
            total.add(account)
        return joined(tables), total

    def finish(self, account: Account, seals: dict[str, PartSeal]) -> None:
        stale = set(self._manifest.parts) - set(seals)
        stored = StoredAccount(dict(account.pages), dict(account.lists), account.faults)
        self._manifest = Manifest(VERSION, self._job, list(seals), seals, stored)
        self._write_manifest()
        for part in stale:
            (self.path / part).unlink(missing_ok=True)
