"""A harvest from start to end."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from rowmill import limits
from rowmill.crawl.account import Account
from rowmill.crawl.executors import outcomes
from rowmill.crawl.folder import Folder
from rowmill.crawl.report import write_report
from rowmill.crawl.stages import Options
from rowmill.crawl.tasks import files_of, first_pages, tasks_of
from rowmill.errors import InputError, RowmillError
from rowmill.files import PathLike
from rowmill.lists.methods import METHODS
from rowmill.page.parsing import decode_html
from rowmill.wrappers import Wrapper
from rowmill.wrappers.file_format import dumps


def harvest(
    sources: Iterable[PathLike] | PathLike,
    output: PathLike,
    *,
    min_lines: int = 5,
    max_lines: int = 50,
    max_letters: int = 100,
    min_columns: int = 2,
    min_score: float = 0.0,
    keep_repeats: bool = False,
    records: bool = False,
    wrapper: Wrapper | PathLike | None = None,
    method: str = "learned",
    encoding: str | None = None,
    limit: int | None = None,
    base: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    page_seconds: float = limits.HARVEST_PAGE_SECONDS,
    progress: Callable[[int, int], None] | None = None,
) -> Account:
    """Turn the lists of a crawl into Parquet files in the folder `output`. Run it again to go on after a stop.

    `sources` are WARC files, folders of HTML, or files that list them (relative to `base`), as paths or
    fsspec URLs. The filters default to the ListExtract paper's. `records` also keeps what `read` finds, and
    `wrapper` is applied in place of both. `limit` is a number of pages. `scheduler` is the address of a Dask
    scheduler. `progress` is told how many tasks are done, and how many there are.
    """
    if method not in METHODS:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    if (
        not 0 < min_lines <= max_lines
        or not 0 <= min_score <= 1
        or any(n is not None and n < 1 for n in (limit, workers))
    ):
        raise InputError(
            "min_lines must be from 1 to max_lines, min_score from 0 to 1, and limit and workers at least 1"
        )
    decode_html(b"", "", encoding)
    rules = None if wrapper is None else dumps(wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper))
    options = Options(
        min_lines, max_lines, max_letters, min_columns, min_score, keep_repeats, records, method, rules, encoding
    )
    named = [sources] if isinstance(sources, str | os.PathLike) else sources
    planned = tasks_of(_once(file for source in named for file in files_of(os.fspath(source), base)))
    tasks = list(planned if limit is None else first_pages(planned, limit))
    plan = sha256(ascii(tasks).encode()).hexdigest()
    folder = Folder(Path(output), {**asdict(options), "limit": limit, "sources": plan})
    if account := folder.finished():
        return account
    with folder.locked():
        waiting = [(number, task) for number, task in enumerate(tasks) if not folder.has(number)]
        failures = []
        with closing(outcomes(waiting, options, page_seconds, workers, scheduler)) as results:
            for done, (number, outcome) in enumerate(results, len(tasks) - len(waiting) + 1):
                if isinstance(outcome, BaseException):
                    failures.append(f"{tasks[number].paths[0]}: {outcome or type(outcome).__name__}")
                else:
                    folder.put(number, *outcome)
                if progress:
                    progress(done, len(tasks))
        if failures:
            raise RowmillError(
                f"{len(failures)} of {len(tasks)} tasks failed; run again to do only those. The first: {failures[0]}"
            )
        account, parts = folder.merge(len(tasks), keep_repeats)
        write_report(folder.path, account)
        folder.finish(account, parts)
    return account


def _once(files: Iterable[tuple[str, int]]) -> Iterable[tuple[str, int]]:
    seen = set()
    for file in files:
        if file not in seen:
            seen.add(file)
            yield file
