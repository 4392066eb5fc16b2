"""Cutting a crawl into tasks of bounded size, and reading the pages of one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from rowmill import limits
from rowmill.crawl.listing import Listed, has_suffix
from rowmill.crawl.stores import crawl_file, is_remote
from rowmill.files import name_of
from rowmill.sources.codings import PAST_A_LIMIT
from rowmill.sources.pages import WARC_SUFFIXES
from rowmill.sources.warc import Capture, Window, captures, is_packed

TASK_BYTES = 4_000_000
# The record across a cut is fetched twice, which must be a small share of a task.
REMOTE_TASK_BYTES = 8_000_000
WHOLE_FILE = 1 << 62  # The `stop` of a task whose file was not measured.

_LEAST_TASK_BYTES = 250_000
_TASKS_A_FILE = 64  # With a few large tasks, all cores but one would wait for the last.
_TASK_FILES = 50
_MOST_MEASURED_FILES = 500  # More remote files than this keep any cluster busy uncut, and each size costs a request.


@dataclass(frozen=True)
class Task:
    """The records of one WARC file that begin from `start` up to `stop`, or else some HTML files.

    The other fields save requests: what is known of the file, and its bytes from `start` on if they were fetched.
    They are not in the `repr`, whose hash tells a stored harvest's input from another.
    """

    paths: tuple[str, ...]
    start: int = 0
    stop: int = 0
    size: int | None = field(default=None, repr=False)
    packed: bool | None = field(default=None, repr=False)
    held: bytes = field(default=b"", repr=False)
    retries: int = field(default=limits.HARVEST_RETRIES, repr=False)


def tasks_of(files: Sequence[Listed]) -> Iterator[Task]:
    """The tasks, with each file measured only when its turn comes."""
    are_many = sum(is_remote(file.path) and file.size is None for file in files) > _MOST_MEASURED_FILES
    pages: list[str] = []
    for path, size in files:
        if has_suffix(path, WARC_SUFFIXES):
            if size is None and not (are_many and is_remote(path)):
                size = crawl_file(path).measure()
            yield from [Task((path,), 0, WHOLE_FILE)] if size is None else ranges_of(path, size)
        else:
            pages.append(path)
        if len(pages) == _TASK_FILES:
            yield Task(tuple(pages))
            pages = []
    if pages:
        yield Task(tuple(pages))


def ranges_of(path: str, size: int) -> list[Task]:
    step = min(TASK_BYTES, max(_LEAST_TASK_BYTES, size // _TASKS_A_FILE))
    return [Task((path,), start, min(size, start + step), size) for start in range(0, size, step)]


def in_few_requests(tasks: Iterable[Task]) -> Iterator[Task]:
    """The tasks, with those of each remote file joined into equal ranges of up to `REMOTE_TASK_BYTES`."""
    for (path, *_), group in groupby(tasks, key=lambda task: task.paths):
        first, *others = group
        if not (others and first.size and is_remote(path)):
            yield from (first, *others)
            continue
        size, count = first.size, -(-first.size // REMOTE_TASK_BYTES)
        packed = is_packed(path, crawl_file(path, size).fetch) if count > 1 else None
        for at in range(count):
            yield replace(first, start=size * at // count, stop=size * (at + 1) // count, packed=packed)


def read_task(task: Task) -> Iterator[tuple[str, Capture]]:
    """Each response, with the name of the file that holds it. A file that cannot be read is an error."""
    for path in task.paths:
        file, name = crawl_file(path, task.size), shown(path)
        if task.stop:
            window = Window(file.fetch, task.start, task.stop, task.held)
            packed = is_packed(path, file.fetch if task.start else window.read) if task.packed is None else task.packed
            yield from ((name, capture) for capture in captures(window, name, packed, task.start, task.stop))
        else:
            body, url = file.fetch(0, limits.PAGE_BYTES + 1), name if is_remote(path) else Path(path).as_uri()
            yield name, Capture(0, url, body) if len(body) <= limits.PAGE_BYTES else Capture(0, url, fault=PAST_A_LIMIT)


def shown(path: str) -> str:
    """A file's path as it is stored and printed: with no password, and as valid text."""
    if not is_remote(path):
        return name_of(path)
    from rowmill.sources.fetch import public

    return public(path)
