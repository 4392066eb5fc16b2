"""A crawl's files, wherever they are: on this machine, on a web server, or in any store that fsspec knows."""

import os
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from rowmill.errors import InputError, RowmillError, needs_extra
from rowmill.files import name_of, reading
from rowmill.sources.pages import is_url

Result = TypeVar("Result")


class CrawlFile(Protocol):
    size: int | None

    def measure(self) -> int | None:
        """Its size, or None if it cannot be read in ranges."""

    def fetch(self, start: int, stop: int) -> bytes:
        """The bytes of a range; fewer only at the file's end."""


def is_remote(path: str) -> bool:
    return "://" in path


def crawl_file(path: str, size: int | None = None) -> CrawlFile:
    if is_url(path):
        from rowmill.crawl.remote import WebFile

        return WebFile(path, size)
    return _StoredFile(path, size) if is_remote(path) else _LocalFile(path)


class _LocalFile:
    size: int | None = None

    def __init__(self, path: str) -> None:
        self._path = path

    def measure(self) -> int | None:
        with reading(self._path) as stream:
            return stream.seek(0, os.SEEK_END)

    def fetch(self, start: int, stop: int) -> bytes:
        with reading(self._path) as stream:
            stop = min(stop, stream.seek(0, os.SEEK_END))
            return stream.read(stop - stream.seek(start)) if start < stop else b""


class _StoredFile:
    def __init__(self, path: str, size: int | None) -> None:
        self._path, self.size = path, size

    def measure(self) -> int:
        self.size = int(ask_store(self._path, lambda system, inner: system.size(inner)))
        return self.size

    def fetch(self, start: int, stop: int) -> bytes:
        stop = min(stop, self.measure() if self.size is None else self.size)
        if start >= stop:
            return b""
        return ask_store(self._path, lambda system, inner: bytes(system.cat_file(inner, start=start, end=stop)))


def store_of(path: str) -> tuple[Any, str]:
    """The fsspec file system of a URL, and the path within it."""
    with needs_extra("crawl"):
        import fsspec

    try:
        system, inner = fsspec.core.url_to_fs(path)
    except Exception as error:  # Each store's package has its own errors.
        raise _unreadable(path, error) from error
    return system, inner


def ask_store(path: str, question: Callable[[Any, str], Result]) -> Result:
    """Call a function of the file system and the path within it, again if the store is busy."""
    from rowmill.crawl.remote import patiently
    from rowmill.sources.retries import PassingError

    system, inner = store_of(path)

    def attempt() -> Result:
        try:
            return question(system, inner)
        except RowmillError:
            raise
        except Exception as error:
            # A missing file and a refusal have classes of their own. s3fs gives a plain OSError for "Slow Down".
            if type(error) is OSError or isinstance(error, ConnectionError | TimeoutError):
                raise PassingError(f"the store answered {str(error)!r}") from error
            raise _unreadable(path, error) from error

    return patiently(path, path.partition("://")[0], attempt)


def _unreadable(path: str, error: Exception) -> InputError:
    reason = "no such file" if isinstance(error, FileNotFoundError) else str(error) or type(error).__name__
    return InputError(f"cannot read {name_of(path)}: {reason}")
