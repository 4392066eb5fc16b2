"""The worker processes, which keep slow work from holding up other requests."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from rowmill import limits
from rowmill.errors import RowmillError
from rowmill.isolation import CrashError, Workers

Result = TypeVar("Result")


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
        self._workers = Workers(self._size)
        self._is_closed = False

    async def run(self, seconds: float, function: Callable[..., Result], *args: Any) -> Result:
        if self._pending >= limits.REQUESTS_WAITING + self._size:
            raise BusyError("the app is busy; try again in a moment")
        self._pending += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(self._run, seconds, function, *args))
        finally:
            self._pending -= 1

    def _run(self, seconds: float, function: Callable[..., Result], *args: Any) -> Result:
        try:
            with self._workers.borrowed() as worker:
                return worker.run(seconds, function, *args)
        except (CrashError, InterruptedError):
            if not self._is_closed:
                raise
        raise BusyError("the app is stopping")

    def close(self) -> None:
        """End the work in flight. It and all later work is refused, so that every request gets its answer."""
        self._is_closed = True
        self._workers.close()
