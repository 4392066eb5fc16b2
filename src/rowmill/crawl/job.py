"""A harvest from start to end: plan its tasks, run those that are not done, and join their tables."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile

from rowmill.crawl.account import Account
from rowmill.crawl.folder import Folder
from rowmill.crawl.listing import Listed
from rowmill.crawl.options import Options
from rowmill.crawl.report import write_report
from rowmill.crawl.supervising import Outcome
from rowmill.crawl.tasks import Task, in_few_requests, shown, tasks_of
from rowmill.crawl.trial import Trial
from rowmill.errors import RowmillError

Run = Callable[[Iterable[tuple[int, Task]]], Generator[tuple[int, Outcome | BaseException], None, None]]

_MOST_FAILURES_IN_A_ROW = 100  # More than the tasks of a small file. The server is down, and is best left alone.


def run_job(
    files: Sequence[Listed],
    output: Path,
    options: Options,
    limit: int | None,
    run: Run,
    progress: Callable[[int, int], None],
) -> Account:
    with TemporaryFile() as spool:
        trial = Trial(spool)
        tasks = list(tasks_of(files) if limit is None else trial.first_pages(tasks_of(files), limit))
        plan = sha256(ascii(tasks).encode()).hexdigest()
        folder = Folder(output, {**asdict(options), "limit": limit, "sources": plan})
        if account := folder.finished():
            return account
        if limit is None:
            tasks = list(in_few_requests(tasks))
        with folder.locked():
            undone = folder.undone(len(tasks))
            failures, in_a_row = [], 0
            with closing(run((number, trial.with_bytes(tasks[number])) for number in undone)) as results:
                for done, (number, outcome) in enumerate(results, len(tasks) - len(undone) + 1):
                    if isinstance(outcome, BaseException):
                        failures.append(_explained(tasks[number], outcome))
                    else:
                        folder.put(number, *outcome)
                    progress(done, len(tasks))
                    in_a_row = in_a_row + 1 if isinstance(outcome, BaseException) else 0
                    if in_a_row == _MOST_FAILURES_IN_A_ROW:
                        break
            if failures:
                raise RowmillError(
                    f"{len(failures)} of {len(tasks)} tasks failed; run again to do only what is left. "
                    f"The first: {failures[0]}"
                )
            account, seals = folder.merge(len(tasks), options.keep_repeats)
            write_report(folder.path, seals, account)
            folder.finish(account, seals)
    return account


def _explained(task: Task, error: BaseException) -> str:
    if isinstance(error, RowmillError):
        return str(error)
    return f"{shown(task.paths[0])}: {type(error).__name__} {error}"
