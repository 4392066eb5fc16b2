"""The worker processes, which keep slow work from holding up other requests."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from rowmill import limits
from rowmill.errors import RowmillError
from rowmill.isolation import Worker


class BusyError(RowmillError):
    """Too many requests are waiting."""


class Pool:
    def __init__(self) -> None:
        # More than there are cores, so that a few slow requests leave room for quick ones.
        size = min(8, (os.cpu_count() or 1) + 2)
        self._workers = [Worker() for _ in range(size)]
        self._idle = list(self._workers)
        self._threads = ThreadPoolExecutor(size)
        self._pending = 0

    async def run(self, function: Callable[..., bytes], *args: Any) -> bytes:
        if self._pending >= limits.REQUESTS_WAITING + len(self._workers):
            raise BusyError("the app is busy; try again in a moment")
        self._pending += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(self._run, function, *args))
        finally:
            self._pending -= 1

    def _run(self, function: Callable[..., bytes], *args: Any) -> bytes:
        worker = self._idle.pop()  # The last one used, which has the model loaded.
        try:
            return worker.run(limits.REQUEST_SECONDS, function, *args)
        finally:
            self._idle.append(worker)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
