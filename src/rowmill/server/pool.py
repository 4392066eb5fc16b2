"""The worker processes, which keep slow work from holding up other requests."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from rowmill import limits
from rowmill.errors import RowmillError
from rowmill.isolation import CrashError, Worker


class BusyError(RowmillError):
    """Too many requests are waiting."""


class Pool:
    def __init__(self) -> None:
        # More than there are cores, so that a few slow requests leave room for quick ones.
        self._size = min(8, (os.cpu_count() or 1) + 2)
        self._threads = ThreadPoolExecutor(self._size)
        self._pending = 0
        self.open()

    def open(self) -> None:
        """Take work, also after `close`. A worker's process starts when it is first needed."""
        self._workers = [Worker() for _ in range(self._size)]
        self._idle = list(self._workers)
        self._is_closed = False

    async def run(self, seconds: float, function: Callable[..., bytes], *args: Any) -> bytes:
        if self._pending >= limits.REQUESTS_WAITING + len(self._workers):
            raise BusyError("the app is busy; try again in a moment")
        self._pending += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(self._run, seconds, function, *args))
        finally:
            self._pending -= 1

    def _run(self, seconds: float, function: Callable[..., bytes], *args: Any) -> bytes:
        worker = self._idle.pop()  # The last one used, which has the model loaded.
        try:
            return worker.run(seconds, function, *args)
        except (CrashError, InterruptedError):
            if not self._is_closed:
                raise
        finally:
            self._idle.append(worker)
        raise BusyError("the app is stopping")

    def close(self) -> None:
        """End the work in flight. It and all later work is refused, so that every request gets its answer."""
        self._is_closed = True
        for worker in self._workers:
            worker.abandon()
        for worker in list(self._idle):
            worker.close()
