"""Keeping Python's garbage collector out of work that makes many objects and few cycles."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_ends_soon = Event()


@contextmanager
def no_collecting() -> Iterator[None]:
    """Looking for cycles among a source's cells or nodes, all of which are in use, nearly doubles their cost."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if _ends_soon.is_set() and gc.get_count()[0] > _OBJECTS_BETWEEN_COLLECTIONS:
            gc.freeze()
        if was_enabled:
            gc.enable()


def collect_seldom() -> None:
    """For a process that is rowmill's own. At its exit, a last search for cycles would take a quarter of its time."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def end_soon() -> None:
    """For a process that makes one table and ends, so that a large one need never be searched for cycles."""
    _ends_soon.set()
