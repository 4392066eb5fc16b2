"""A harvest's folder: its manifest, the finished tasks that let a run go on, and the final Parquet files."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from rowmill.crawl.account import KEPT, Account
from rowmill.errors import InputError, OutputError, needs_extra
from rowmill.files import replacing
from rowmill.sources.harvests import MANIFEST, VERSION, is_harvest, read_manifest

with needs_extra("crawl"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_TEXT = pa.string()
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("url", "title", "place", "heading", "kind"), _TEXT),
        "columns": pa.list_(_TEXT),
        "rows": pa.list_(pa.list_(_TEXT)),
        "score": pa.float64(),
        "row_scores": pa.list_(pa.float64()),
        "source": _TEXT,
        "offset": pa.int64(),
        "digest": _TEXT,
    },
    metadata={"rowmill.harvest.version": str(VERSION)},
)
REPEAT = "repeated on its site"

_TABLES_PER_PART = 20_000


class Folder:
    def __init__(self, path: Path, job: dict[str, Any]) -> None:
        """Start a harvest of `job` in the folder, or take up the one there if its job is the same."""
        self.path, self._work = path, path / "_work"
        self._manifest: dict[str, Any] = {"version": VERSION, "job": job}
        if is_harvest(path):
            self._manifest = read_manifest(path)
            earlier = self._manifest.get("job", {})
            if changed := [name for name in job if job[name] != earlier.get(name)]:
                raise InputError(
                    f"{path} holds a harvest with other {', '.join(changed)}; repeat those, or use a new folder"
                )
        elif path.is_dir() and any(not entry.name.endswith(".part") for entry in path.iterdir()):
            raise InputError(f"{path} is not empty and is not a harvest; use a new folder")
        else:
            self._make(path)
            self._write_manifest()

    @staticmethod
    def _make(folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(f"cannot make {folder}: {error.strerror}") from error

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second run out. SQLite's lock is portable, and ends with the process that holds it."""
        self._make(self._work)
        with closing(sqlite3.connect(self._work / "lock", timeout=0)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                raise OutputError(f"cannot lock {self.path} ({error}); is another harvest writing to it?") from error
            for scratch in [*self.path.glob(".*.part"), *self._work.glob(".*.part")]:
                scratch.unlink()
            yield
        shutil.rmtree(self._work)

    def _write_manifest(self) -> None:
        with replacing(self.path / MANIFEST) as scratch:
            scratch.write_text(json.dumps(self._manifest, indent=1) + "\n", encoding="utf-8")

    def finished(self) -> Account | None:
        parts = self._manifest.get("parts")
        if parts and all((self.path / part).is_file() for part in parts):
            shutil.rmtree(self._work, ignore_errors=True)
            return Account.from_json(self._manifest["account"])
        return None

    def _file(self, task: int) -> Path:
        return self._work / f"{task}.task"

    def has(self, task: int) -> bool:
        return self._file(task).is_file()

    def put(self, task: int, tables: list[dict[str, Any]], account: Account) -> None:
        """One file holds a task's tables and its account, so a task is either wholly done or not at all."""
        table = pa.Table.from_pylist(tables, SCHEMA.with_metadata({"account": json.dumps(vars(account))}))
        with replacing(self._file(task)) as scratch:
            pq.write_table(table, scratch)

    def merge(self, tasks: int, keep_repeats: bool) -> tuple[Account, list[str]]:
        """Join the tasks in their order, so that the result is the same however they were run."""
        total = Account()
        parts: list[str] = []
        waiting: list[Any] = []
        with closing(sqlite3.connect("")) as seen:
            seen.execute("CREATE TABLE digests (digest TEXT PRIMARY KEY) WITHOUT ROWID")
            for task in range(tasks):
                table = pq.read_table(self._file(task))
                total.add(Account.from_json(json.loads(table.schema.metadata[b"account"])))
                if not keep_repeats:
                    digests = table["digest"].to_pylist()
                    fresh = [
                        seen.execute("INSERT OR IGNORE INTO digests VALUES (?)", (d,)).rowcount > 0 for d in digests
                    ]
                    total.lists.update({KEPT: -fresh.count(False), REPEAT: fresh.count(False)})
                    table = table.filter(pa.array(fresh, pa.bool_()))
                waiting.append(table.replace_schema_metadata(SCHEMA.metadata))
                if sum(map(len, waiting)) >= _TABLES_PER_PART:
                    parts.append(self._write_part(len(parts), waiting))
                    waiting = []
        if waiting or not parts:
            parts.append(self._write_part(len(parts), waiting or [SCHEMA.empty_table()]))
        total.lists = +total.lists
        return total, parts

    def _write_part(self, number: int, tables: list[Any]) -> str:
        name = f"part-{number:06}.parquet"
        with replacing(self.path / name) as scratch:
            pq.write_table(pa.concat_tables(tables), scratch, compression="zstd")
        return name

    def finish(self, account: Account, parts: list[str]) -> None:
        self._manifest |= {"parts": parts, "account": vars(account)}
        self._write_manifest()
