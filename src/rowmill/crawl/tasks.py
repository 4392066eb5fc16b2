"""Cutting a crawl into tasks of bounded size, and reading the pages of one."""

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from rowmill import limits
from rowmill.errors import InputError, needs_extra
from rowmill.files import decode
from rowmill.sources.pages import HTML_SUFFIXES, WARC_SUFFIXES
from rowmill.sources.warc import Capture, captures

with needs_extra("crawl"):
    import fsspec

TASK_BYTES = 4_000_000
_LEAST_TASK_BYTES = 250_000
_TASKS_A_FILE = 64  # With a few large tasks, all cores but one would wait for the last.
_TASK_FILES = 50
_LISTING_SUFFIXES = (".paths", ".paths.gz", ".txt", ".txt.gz", ".lst")


@dataclass(frozen=True)
class Task:
    """The records of one WARC file that begin from `start` up to `stop`, or else some HTML files."""

    paths: tuple[str, ...]
    start: int = 0
    stop: int = 0


def _opened(path: str) -> tuple[Any, str]:
    try:
        system, inner = fsspec.core.url_to_fs(path)
    except (ImportError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    return system, inner


def _named(system: Any, inner: str) -> str:
    return inner if "file" in system.protocol else str(system.unstrip_protocol(inner))


def files_of(source: str, base: str | None) -> Iterator[tuple[str, int]]:
    """Each WARC or HTML file that a source names, with its size."""
    system, inner = _opened(source)
    try:
        if source.lower().endswith(_LISTING_SUFFIXES):
            with system.open(inner, compression="infer") as stream:
                lines = decode(stream.read(limits.LIST_BYTES), name=source).splitlines()
            for line in filter(None, map(str.strip, lines)):
                if line.lower().endswith(_LISTING_SUFFIXES):
                    raise InputError(f"{source} lists {line}, which is another list; list only WARC and HTML files")
                yield from files_of(_beside(line, base or _named(system, inner).rpartition("/")[0]), None)
            return
        if glob.has_magic(inner) and not system.exists(inner):
            found = system.glob(inner, detail=True)
        elif not source.lower().endswith(HTML_SUFFIXES + WARC_SUFFIXES) and system.isdir(inner):
            found = system.find(inner, detail=True)
        else:
            found = {inner: system.info(inner)}
    except (OSError, EOFError) as error:
        raise InputError(f"cannot read {source}: {getattr(error, 'strerror', None) or type(error).__name__}") from error
    names = sorted(name for name in found if name.lower().endswith(HTML_SUFFIXES + WARC_SUFFIXES))
    if not names:
        raise InputError(f"{source} holds no .warc, .warc.gz or .html files")
    yield from ((_named(system, name), found[name]["size"]) for name in names)


def _beside(line: str, base: str) -> str:
    if "://" in line or os.path.isabs(line):
        return line
    return urljoin(base.rstrip("/") + "/", line) if base.startswith("http") else f"{base.rstrip('/')}/{line}"


def tasks_of(files: Iterable[tuple[str, int]]) -> Iterator[Task]:
    pages: list[str] = []
    for path, size in files:
        if path.lower().endswith(WARC_SUFFIXES):
            step = min(TASK_BYTES, max(_LEAST_TASK_BYTES, size // _TASKS_A_FILE))
            yield from (Task((path,), start, min(size, start + step)) for start in range(0, size, step))
        else:
            pages.append(path)
        if len(pages) == _TASK_FILES:
            yield Task(tuple(pages))
            pages = []
    if pages:
        yield Task(tuple(pages))


def first_pages(tasks: Iterable[Task], limit: int) -> Iterator[Task]:
    """The tasks, cut off after so many pages."""
    for task in tasks:
        places = (
            [capture.offset for _, capture in read_task(task) if not capture.fault]
            if task.stop
            else range(len(task.paths))
        )
        if len(places) >= limit:
            yield replace(task, stop=places[limit - 1] + 1) if task.stop else Task(task.paths[:limit])
            return
        limit -= len(places)
        yield task


def read_task(task: Task) -> Iterator[tuple[str, Capture]]:
    """Each response with the file that holds it. An `OSError` is left to the caller: it may pass."""
    for path in task.paths:
        system, inner = _opened(path)
        with system.open(inner) as stream:
            if not task.stop:
                body = stream.read(limits.PAGE_BYTES + 1)
                url = path if "://" in path else Path(path).as_uri()
                yield (
                    path,
                    Capture(0, url, body) if len(body) <= limits.PAGE_BYTES else Capture(0, url, fault="past a limit"),
                )
                continue
            try:
                yield from ((path, capture) for capture in captures(stream, task.start, task.stop))
            except InputError as error:
                raise InputError(f"cannot read {path}: {error}") from error
