"""Fetching pages over HTTP, within limits and, for a crawl, politely."""

import time
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from protego import Protego

from rowmill import __version__, limits
from rowmill.errors import FetchError, InputError, LimitError
from rowmill.page import Page
from rowmill.page.parsing import decode_html, too_large

_ROBOT = "rowmill"
_DEFAULT_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; {_ROBOT}/{__version__})",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}
_PASSING_FAULTS = frozenset({429, 500, 502, 503, 504})
_REFUSALS = frozenset({401, 403})
_FIRST_BACKOFF_SECONDS = 0.5
_READ_BYTES = 1 << 16


class Reply(NamedTuple):
    """A server's last answer, after redirects. Only a successful one has a body."""

    url: str
    status: int
    content_type: str
    body: bytes


class Fetcher:
    """Fetches pages over reused connections.

    A `polite` one obeys robots.txt. `delay` is the least number of seconds between requests to one host.
    """

    def __init__(self, *, headers: Mapping[str, str] | None = None, polite: bool = False, delay: float = 0.0) -> None:
        self.headers = dict(headers or {})
        self.polite = polite
        self.delay = delay
        self._pools: dict[str | None, urllib3.PoolManager] = {}
        self._robots: dict[str, Protego] = {}
        self._last_request: dict[str, float] = {}

    def page(self, url: str, *, encoding: str | None = None) -> Page:
        """The page at an http(s) address. Its `url` is the one that redirects ended at."""
        reply = self._follow_redirects(url, self.polite)
        if reply.status >= 300:
            advice = "; it may want a Cookie or User-Agent, given with --header" * (reply.status in _REFUSALS)
            raise FetchError(f"cannot fetch {url}: the server answered HTTP {reply.status}{advice}")
        media_type = reply.content_type.partition(";")[0].strip().lower()
        if media_type and not (media_type.startswith("text/") or media_type.endswith(("html", "xml"))):
            raise FetchError(f"{url} is {media_type}, not a web page")
        return Page(decode_html(reply.body, url, encoding, reply.content_type), reply.url)

    def _follow_redirects(self, start: str, obey_robots: bool) -> Reply:
        url = start
        for _ in range(limits.FETCH_REDIRECTS + 1):
            origin = origin_of(url)
            if obey_robots and not self._rules_of(origin).can_fetch(url, _ROBOT):
                raise FetchError(f"the site's robots.txt does not allow fetching {url}")
            # The user's headers may be credentials, which are not for other sites.
            trusted = origin in (origin_of(start), origin_of(start).replace("http:", "https:", 1))
            reply, location = self._request(url, self.headers if trusted else {})
            if not location:
                return reply
            url = urljoin(url, location)
        raise FetchError(f"cannot fetch {start}: it redirects more than {limits.FETCH_REDIRECTS} times")

    def _rules_of(self, origin: str) -> Protego:
        """RFC 9309: a missing robots.txt allows everything, and one that the server fails to give, nothing."""
        if origin not in self._robots:
            reply = self._follow_redirects(f"{origin}/robots.txt", obey_robots=False)
            if reply.status >= 500:
                raise FetchError(f"cannot tell what {origin} allows: robots.txt gave HTTP {reply.status}")
            self._robots[origin] = Protego.parse(reply.body.decode("utf-8-sig", "replace"))
        return self._robots[origin]

    def _request(self, url: str, own_headers: Mapping[str, str]) -> tuple[Reply, str | None]:
        """The reply and where it redirects to, after retrying faults that may pass."""
        headers = urllib3.HTTPHeaderDict(_DEFAULT_HEADERS)
        headers.update(own_headers)
        for attempt in range(limits.FETCH_RETRIES + 1):
            self._wait_turn(origin_of(url))
            pause: float = _FIRST_BACKOFF_SECONDS * 2**attempt
            last = attempt == limits.FETCH_RETRIES
            try:
                response, body = self._exchange(url, headers)
            except (urllib3.exceptions.HTTPError, ValueError) as error:
                if last or not isinstance(error, urllib3.exceptions.ProtocolError):
                    raise FetchError(f"cannot fetch {url}: {_reason(error)}") from error
            else:
                pause = _retry_after(response) or pause
                if last or response.status not in _PASSING_FAULTS or pause > limits.FETCH_SECONDS:
                    break
            time.sleep(pause)
        reply = Reply(url, response.status, response.headers.get("Content-Type", ""), body)
        return reply, response.get_redirect_location() or None

    def _exchange(self, url: str, headers: Mapping[str, str]) -> tuple[urllib3.BaseHTTPResponse, bytes]:
        deadline = time.monotonic() + limits.FETCH_SECONDS
        response = self._pool_for(url).request(
            "GET",
            url,
            headers=headers,
            timeout=limits.FETCH_SECONDS,
            retries=False,
            redirect=False,
            preload_content=False,
        )
        body = bytearray()
        try:
            while response.status < 300 and (piece := response.read1(_READ_BYTES, decode_content=True)):
                body += piece
                if len(body) > limits.PAGE_BYTES:
                    raise too_large(url)
                if time.monotonic() > deadline:
                    raise urllib3.exceptions.TimeoutError
        finally:
            response.close()
        return response, bytes(body)

    def _pool_for(self, url: str) -> urllib3.PoolManager:
        parts = urlsplit(url)
        proxy = None if proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)
        if proxy not in self._pools:
            self._pools[proxy] = urllib3.ProxyManager(proxy) if proxy else urllib3.PoolManager()
        return self._pools[proxy]

    def _wait_turn(self, origin: str) -> None:
        rules = self._robots.get(origin)
        asked = (rules and rules.crawl_delay(_ROBOT)) or 0
        if asked > limits.CRAWL_DELAY_SECONDS:
            raise LimitError(
                f"{origin} asks for {asked:g} s between requests, past the limit of {limits.CRAWL_DELAY_SECONDS}"
            )
        if origin in self._last_request:
            time.sleep(max(0.0, self._last_request[origin] + max(self.delay, asked) - time.monotonic()))
        self._last_request[origin] = time.monotonic()


def origin_of(url: str) -> str:
    """The scheme, host and port of an http(s) address."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise InputError(f"{url} is not a valid address: {error}") from error
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise FetchError(f"cannot fetch {url}: only http:// and https:// addresses are fetched")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def _retry_after(response: urllib3.BaseHTTPResponse) -> float | None:
    try:
        return urllib3.Retry().get_retry_after(response)
    except urllib3.exceptions.InvalidHeader:
        return None


def _reason(error: Exception) -> str:
    if isinstance(error, urllib3.exceptions.NameResolutionError):
        return "no such host was found; check the address"
    if isinstance(error, urllib3.exceptions.NewConnectionError):
        return "the server cannot be reached"
    if isinstance(error, urllib3.exceptions.TimeoutError):
        return f"no full reply within {limits.FETCH_SECONDS} seconds"
    return str(error.args[0] if error.args else error)
