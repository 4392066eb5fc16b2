"""Running tasks on this machine's cores, or on Dask. Either way each page is handled in a child process."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from rowmill.crawl.account import READ, Account
from rowmill.crawl.stages import Options, harvest_page
from rowmill.crawl.tasks import Task, read_task
from rowmill.errors import FetchError, InputError, LimitError, needs_extra
from rowmill.isolation import CrashError, OverTimeError, Worker
from rowmill.sources.warc import Capture

Outcome = tuple[list[dict[str, Any]], Account]

_EXPECTED = ("not HTML", "not a success")
_FAULTS = {OverTimeError: "took too long", CrashError: "crashed", LimitError: "past a limit"}
_CONNECT_SECONDS = 15
_idle: SimpleQueue[Worker] = SimpleQueue()


def run_task(task: Task, options: Options, seconds: float, stopped: Event | None = None) -> Outcome:
    try:
        worker = _idle.get_nowait()
    except Empty:
        worker = Worker()
    tables, account = [], Account()
    try:
        for source, capture in read_task(task):
            if stopped and stopped.is_set():
                raise InterruptedError
            fault, detail = capture.fault, ""
            if not fault:
                try:
                    rows, fates = _run_page(worker, capture, source, options, seconds)
                except (OverTimeError, CrashError, InputError) as error:
                    fault, detail = _FAULTS.get(type(error), "wrong encoding"), f": {error}"
                else:
                    tables += rows
                    account.lists.update(fates)
            account.pages[fault or READ] += 1
            if fault and fault not in _EXPECTED:
                account.faults.append(
                    (f"{source} at byte {capture.offset}" if task.stop else source, capture.url, fault + detail)
                )
    finally:
        _idle.put(worker)
    return tables, account


def _run_page(worker: Worker, capture: Capture, source: str, options: Options, seconds: float) -> Any:
    try:
        return worker.run(seconds, harvest_page, capture, source, options)
    except CrashError:
        # The worker may have been killed from outside. Only a page that kills two is to blame.
        return worker.run(seconds, harvest_page, capture, source, options)


@contextmanager
def _executor(workers: int | None, scheduler: str | None) -> Iterator[tuple[Executor, Callable[[], int], Event | None]]:
    """An executor, how many tasks it can take now, and for a local one the event that stops its tasks."""
    if scheduler:
        with needs_extra("dask"):
            from distributed import Client
        try:
            client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise FetchError(
                f"cannot reach a Dask scheduler at {scheduler}; start one with `dask scheduler`"
            ) from error
        with client:
            yield client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values())), None
        return
    cores = workers or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1
    pool, stopped = ThreadPoolExecutor(cores), Event()
    try:
        yield pool, lambda: cores, stopped
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)
        while not _idle.empty():
            _idle.get().close()


def outcomes(
    tasks: Iterable[tuple[int, Task]], options: Options, seconds: float, workers: int | None, scheduler: str | None
) -> Generator[tuple[int, Outcome | BaseException], None, None]:
    """Each task's number with its result or its error, as it ends. Few tasks are ever waiting."""
    with _executor(workers, scheduler) as (executor, capacity, stopped):
        running: dict[Future[Outcome], int] = {}
        waiting = iter(tasks)
        while True:
            for _, (number, task) in zip(range(2 * capacity() - len(running)), waiting, strict=False):
                running[executor.submit(run_task, task, options, seconds, stopped)] = number
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.exception() or future.result()
