"""Ranges of a file over HTTP, asked for as Common Crawl wishes: seldom, and more slowly after a refusal."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import cache
from tempfile import TemporaryFile
from typing import IO, TypeVar

import httpx2

from rowmill import __version__, limits
from rowmill.errors import FetchError
from rowmill.lazy import lazy_regex
from rowmill.sources.fetch import origin_of, public
from rowmill.sources.manners import ROBOT, Manners
from rowmill.sources.retries import PASSING_STATUSES, PassingError, Retries

Result = TypeVar("Result")

# Common Crawl's status page asks for at most one retry a second.
FIRST_PAUSE_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 30.0
_RETRIES_TO_CONNECT = 2  # A wrong address should not take minutes to report.
_LONGEST_RETRY_AFTER_SECONDS = 600
_THROTTLED = 403  # Common Crawl answers so to a client that asks too often.
_CONTENT_RANGE = lazy_regex(r"bytes (\d+)-\d+/(\d+)")

_manners = Manners()  # One for the process, so that a refusal of one task slows them all.
_retries = ContextVar("retries", default=limits.HARVEST_RETRIES)


@contextmanager
def retrying(count: int) -> Iterator[None]:
    """Set how often this thread's requests are tried again."""
    token = _retries.set(count)
    try:
        yield
    finally:
        _retries.reset(token)


def patiently(address: str, place: str, attempt: Callable[[], Result]) -> Result:
    """Try until there is no `PassingError`, leaving the server `place` alone for longer each time."""
    retries = Retries(_retries.get(), FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS, _LONGEST_RETRY_AFTER_SECONDS)
    try:
        return retries.run(attempt, _manners, address, place)
    except PassingError as error:
        raise FetchError(f"cannot read {address}: {error}") from error


@cache
def _client() -> httpx2.Client:
    headers = {"User-Agent": f"{ROBOT}/{__version__}", "Accept-Encoding": "identity"}
    return httpx2.Client(headers=headers, timeout=limits.FETCH_SECONDS, follow_redirects=True)


class WebFile:
    """A file at an http(s) address. From a server that has no ranges it is fetched whole, to a temporary file."""

    def __init__(self, url: str, size: int | None = None) -> None:
        self._url, self._name, self._origin = url, public(url), origin_of(url)
        self.size = size
        self._copy: IO[bytes] | None = None

    def measure(self) -> int | None:
        """Its size, if the server tells that and offers ranges."""

        def attempt() -> int | None:
            with self._reply("HEAD", {}) as reply:
                if reply.status_code in (404, 410):
                    raise self._refused(reply)
                if reply.status_code != _THROTTLED:
                    length = reply.headers.get("Content-Length", "")
                    has_ranges = reply.is_success and reply.headers.get("Accept-Ranges") == "bytes"
                    return int(length) if has_ranges and length.isdecimal() else None
            # A signed address allows no HEAD, so only a GET tells whether the server is throttling.
            with self._reply("GET", {"Range": "bytes=0-0"}) as reply:
                sent = _CONTENT_RANGE.fullmatch(reply.headers.get("Content-Range", ""))
                return int(sent[2]) if sent else None

        self.size = patiently(self._name, self._origin, attempt)
        return self.size

    def fetch(self, start: int, stop: int) -> bytes:
        """The bytes of a range. If the connection breaks, only the rest is asked for again."""
        content = bytearray()
        while not self._copy and start + len(content) < (stop if self.size is None else min(stop, self.size)):
            patiently(self._name, self._origin, lambda: self._extend(content, start + len(content), stop))
        if not self._copy:
            return bytes(content)
        self._copy.seek(start)
        return self._copy.read(stop - start)

    def _extend(self, content: bytearray, start: int, stop: int) -> None:
        last = min(stop, self.size or stop) - 1
        with self._reply("GET", {"Range": f"bytes={start}-{last}"}) as reply:
            if reply.status_code == 200:
                self._keep_whole(reply)
            elif reply.status_code == 416 and self.size is None:
                self.size = start
            elif reply.status_code != 206:
                raise self._refused(reply)
            elif (
                not (sent := _CONTENT_RANGE.fullmatch(reply.headers.get("Content-Range", ""))) or int(sent[1]) != start
            ):
                raise FetchError(f"cannot read {self._name}: the server sent other bytes than were asked for")
            else:
                self._check_size(int(sent[2]))
                before = len(content)
                for piece in reply.iter_raw():
                    content += piece
                    if len(content) - before > last + 1 - start:
                        del content[before + last + 1 - start :]
                        break
                if len(content) == before:
                    raise PassingError("the server sent no bytes")

    def _keep_whole(self, reply: httpx2.Response) -> None:
        copy = TemporaryFile()  # noqa: SIM115
        copy.writelines(reply.iter_raw())
        self._check_size(copy.tell())
        self._copy = copy

    def _check_size(self, size: int) -> None:
        if self.size not in (None, size):
            raise FetchError(f"{self._name} changed while it was being read")
        self.size = size

    def _refused(self, reply: httpx2.Response) -> FetchError:
        return FetchError(f"cannot read {self._name}: the server answered HTTP {reply.status_code}")

    @contextmanager
    def _reply(self, method: str, headers: dict[str, str]) -> Iterator[httpx2.Response]:
        try:
            request = _client().build_request(method, self._url, headers=headers)
            with closing(_client().send(request, stream=True)) as reply:
                if reply.status_code in PASSING_STATUSES or (reply.status_code, method) == (_THROTTLED, "GET"):
                    reason = f"the server answered HTTP {reply.status_code}"
                    raise PassingError(reason, reply.status_code, reply.headers.get("Retry-After", ""))
                yield reply
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise PassingError(
                f"the server could not be reached ({error})", most_retries=_RETRIES_TO_CONNECT
            ) from error
        except (httpx2.TimeoutException, httpx2.NetworkError, httpx2.RemoteProtocolError) as error:
            raise PassingError("the reply broke off") from error
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            raise FetchError(f"cannot read {self._name}: {error}") from error
