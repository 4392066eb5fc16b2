"""A crawl's first pages. Counting them reads them, so a remote file's bytes are kept for the tasks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from typing import IO

from rowmill.crawl.stores import crawl_file, is_remote
from rowmill.crawl.tasks import Task, ranges_of, shown
from rowmill.sources.warc import Window, captures, is_packed

_NEXT_RECORD_BYTES = 2_000  # A task looks at the start of the record after its last.


class Trial:
    """`spool` is a temporary file for the fetched bytes."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._spooled: dict[tuple[str, int], tuple[int, int]] = {}

    def first_pages(self, tasks: Iterable[Task], limit: int) -> Iterator[Task]:
        """The tasks, cut off after so many pages."""
        for _, group in groupby(tasks, key=lambda task: task.paths):
            for task, window in self._windows(next(group)):
                path = task.paths[0]
                if window is None:
                    task, count = Task(task.paths[:limit]), len(task.paths)
                else:
                    found = captures(window, shown(path), bool(task.packed), task.start, task.stop)
                    places = list(islice((capture.offset for capture in found if not capture.fault), limit))
                    count = len(places)
                    task = replace(task, stop=places[-1] + 1) if count == limit else task
                    if is_remote(path):
                        self._keep(task, window)
                yield task
                if (limit := limit - count) <= 0:
                    return

    @staticmethod
    def _windows(first: Task) -> Iterator[tuple[Task, Window | None]]:
        """The tasks of the first's file, which share one window."""
        if not first.stop:
            yield first, None
            return
        path = first.paths[0]
        file = crawl_file(path, first.size)
        window = Window(file.fetch)
        packed = is_packed(path, window.read)
        size = first.size or file.size or 0
        for task in ranges_of(path, size):
            yield replace(task, packed=packed), window

    def _keep(self, task: Task, window: Window) -> None:
        held = window.read(task.start, window.furthest - task.start + _NEXT_RECORD_BYTES)
        self._spooled[task.paths[0], task.start] = self._spool.tell(), self._spool.write(held)

    def with_bytes(self, task: Task) -> Task:
        """The task, carrying what was fetched for it."""
        if (place := self._spooled.get((task.paths[0], task.start))) is None:
            return task
        self._spool.seek(place[0])
        return replace(task, held=self._spool.read(place[1]))
