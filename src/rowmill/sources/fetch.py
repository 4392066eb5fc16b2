"""Fetching over HTTP, within limits and, for a crawl, politely. The client does proxies."""

import re
import weakref
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import NamedTuple

import httpx2

from rowmill import __version__, limits
from rowmill.errors import FetchError, InputError
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.parsing import decode_html
from rowmill.sources.exchange import Exchanger
from rowmill.sources.formats import refuse_other_kinds
from rowmill.sources.manners import ROBOT, Manners
from rowmill.sources.refreshes import refresh_target
from rowmill.sources.retries import PASSING_STATUSES, PassingError, Retries
from rowmill.sources.statuses import ERROR_OF_STATUS, RefusedError

_DEFAULT_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; {ROBOT}/{__version__})",
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
}
# A cookie goes back as the bytes that it came as. In this encoding each byte is a character, and none of UTF-8's is a
# space, which the jar would strip.
COOKIE_BYTES = "cp437"
_FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 30
_HEADER_NAME = lazy_regex(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")  # RFC 9110, 5.6.2
_HOST = lazy_regex(rb"[\w.-]+|[0-9A-Fa-f.]*:[\w:.%]+")  # A name, or an IPv6 address.
_CREDENTIALS = lazy_regex(r"(?<=://)[^/?#]*@")


class Reply(NamedTuple):
    """A server's last answer, after redirects. Only a successful one has a body."""

    url: str
    status: int
    content_type: str
    body: bytes


@dataclass
class Identity:
    """What the user's requests carry. Their `headers` may be credentials, so those go only to the site asked for.

    With a `home` they go only to that site, wherever its pages link.
    """

    headers: Mapping[str, str] = field(default_factory=dict)
    home: str | None = None
    cookies: CookieJar = field(default_factory=CookieJar)
    logins: dict[str, str] = field(default_factory=dict)  # By site, from addresses with a name and password.

    def __post_init__(self) -> None:
        for name, value in self.headers.items():
            if not (isinstance(value, str) and _HEADER_NAME.fullmatch(name)) or re.search(r"[\r\n\0]", value):
                raise InputError(f"the header {name!r} cannot be sent: it needs a plain name and one line of text")

    @property
    def credentials(self) -> object:
        """All that the user gave by which a site could know them, in a form that is the same on every run."""
        headers = sorted((name.lower(), value) for name, value in self.headers.items())
        return headers, self.home if headers else None, sorted(self.logins.items())

    def headers_for(self, origin: str, asked: str) -> dict[str, str]:
        """The user's own headers for one site, on the way to an address at the site `asked`."""

        def is_same(site: str) -> bool:
            return origin in (site, site.replace("http:", "https:", 1))

        own = dict(self.headers) if is_same(self.home or asked) else {}
        logins = [value for site, value in list(self.logins.items()) if is_same(site)]
        return {"Authorization": logins[0], **own} if logins else own


class Fetcher:
    """Fetches over reused connections, one address at a time, and keeps the cookies that it is given.

    A `polite` one obeys robots.txt. `delay` is the least number of seconds between requests to one host.
    Fetchers may share an `identity` and `manners`, which then stand in for `headers` and `delay`.
    """

    def __init__(
        self,
        *,
        headers: Mapping[str, str] | None = None,
        polite: bool = False,
        delay: float = 0.0,
        identity: Identity | None = None,
        manners: Manners | None = None,
        retries: int = limits.FETCH_RETRIES,
    ) -> None:
        self.polite, self.retries = polite, retries
        self.identity = identity or Identity(headers or {})
        self.manners = manners or Manners(delay)

    def page(self, url: str, *, encoding: str | None = None) -> Page:
        """The page at an http(s) address. Its `url` is the one that redirects ended at."""
        return page_of(self.get(url, limits.PAGE_BYTES), encoding)

    def get(self, url: str, most_bytes: int) -> Reply:
        """Whatever is at an http(s) address."""
        reply = self._follow_redirects(self.signed_in(url), self.polite, most_bytes)
        if reply.status >= 300:
            kind = ERROR_OF_STATUS.get(reply.status, FetchError)
            advice = "; it may want a Cookie or User-Agent header" * (kind is RefusedError)
            raise kind(f"cannot fetch {public(url)}: the server answered HTTP {reply.status}{advice}")
        return reply

    def signed_in(self, url: str) -> str:
        """The address without its name and password, which are kept for every request to its site."""
        origin, parts = origin_of(url), httpx2.URL(url)
        if parts.userinfo:
            self.identity.logins[origin] = "Basic " + b64encode(f"{parts.username}:{parts.password}".encode()).decode()
        return public(url)

    @cached_property
    def _exchanger(self) -> Exchanger:
        no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=()))  # The client fails on any that is not ASCII.
        try:
            client = httpx2.Client(headers=_DEFAULT_HEADERS, cookies=no_cookies)
        except (ValueError, OSError, httpx2.InvalidURL) as error:
            raise FetchError("the environment's proxy or certificate settings cannot be used; check them") from error
        weakref.finalize(self, client.close)
        return Exchanger(client)

    def _follow_redirects(self, start: str, obey_robots: bool, most_bytes: int) -> Reply:
        """Each hop is taken here, since each may need another site's robots.txt, turn and headers."""
        url = start
        for _ in range(limits.FETCH_REDIRECTS + 1):
            if obey_robots:
                self.manners.check(url, origin_of(url), self._robots_txt)
            reply, onward = self._retried(url, origin_of(start), most_bytes)
            if onward is None:
                return reply
            url = public(onward)
            try:
                origin_of(url)
            except (InputError, FetchError) as error:
                raise FetchError(f"cannot fetch {start}: it redirects to {url}, which is no web address") from error
        raise FetchError(f"cannot fetch {start}: it redirects more than {limits.FETCH_REDIRECTS} times")

    def _robots_txt(self, origin: str) -> bytes:
        """RFC 9309: a missing robots.txt allows everything, and one that the server fails to give, nothing."""
        reply = self._follow_redirects(f"{origin}/robots.txt", False, limits.PAGE_BYTES)
        if reply.status >= 500:
            raise FetchError(f"robots.txt gave HTTP {reply.status}")
        return reply.body

    def _retried(self, url: str, asked: str, most_bytes: int) -> tuple[Reply, str | None]:
        """The reply, and the address that it sends its reader on to."""

        def attempt() -> tuple[Reply, str | None]:
            response, body = self._exchanger.send(self._request(url, asked), most_bytes)
            status, headers = response.status_code, response.headers
            reply = Reply(url, status, headers.get("Content-Type", ""), body)
            onward = response.next_request and str(response.next_request.url)
            onward = onward or refresh_target(url, reply.content_type, body, headers.get("Refresh"))
            headers.encoding = COOKIE_BYTES
            httpx2.Cookies(self.identity.cookies).extract_cookies(response)
            if status in PASSING_STATUSES:
                raise PassingError(f"HTTP {status}", status, headers.get("Retry-After", ""))
            return reply, onward

        patience = limits.CRAWL_DELAY_SECONDS if self.polite else limits.FETCH_SECONDS
        retries = Retries(self.retries, _FIRST_BACKOFF_SECONDS, _LONGEST_BACKOFF_SECONDS, patience)
        try:
            return retries.run(attempt, self.manners, url, origin_of(url))
        except PassingError as error:
            if not error.status:
                raise
            return Reply(url, error.status, "", b""), None

    def _request(self, url: str, asked: str) -> httpx2.Request:
        own = {name.title(): value for name, value in self.identity.headers_for(origin_of(url), asked).items()}
        typed = cookie_pairs(own.pop("Cookie", "").encode(errors="replace").decode(COOKIE_BYTES))
        encoded = {name.encode(): value.strip().encode(errors="replace") for name, value in own.items()}
        request = self._exchanger.client.build_request("GET", url, headers=encoded)
        request.headers.encoding = COOKIE_BYTES
        httpx2.Cookies(self.identity.cookies).set_cookie_header(request)
        if typed:  # What the site has set since is newer than what the user typed.
            pairs = {**typed, **cookie_pairs(request.headers.get("Cookie", ""))}
            request.headers["Cookie"] = "; ".join(map("=".join, pairs.items()))
        return request


def page_of(reply: Reply, encoding: str | None) -> Page:
    """A reply as a web page, or an error if it is something else."""
    refuse_other_kinds(reply.body, reply.url, reply.content_type)
    media_type = reply.content_type.partition(";")[0].strip().lower()
    if media_type and not (media_type.startswith("text/") or media_type.endswith(("html", "xml"))):
        raise FetchError(f"{reply.url} is {media_type}, not a web page")
    return Page(decode_html(reply.body, reply.url, encoding, reply.content_type), reply.url)


def cookie_pairs(header: str) -> dict[str, str]:
    """The names and values of a Cookie header."""
    return {name: value for name, _, value in (pair.strip().partition("=") for pair in header.split(";")) if name}


def public(url: str) -> str:
    """The address without a name and password, fit to show and to store."""
    return _CREDENTIALS.sub("", url, 1) if _CREDENTIALS.match(url, url.find("://") + 3) else url


def origin_of(url: str) -> str:
    """The scheme, host and port of an http(s) address."""
    try:
        parts = httpx2.URL(url)
    except (httpx2.InvalidURL, ValueError) as error:
        raise InputError(f"{public(url)} is not a valid address") from error
    if parts.scheme not in ("http", "https") or not parts.raw_host:
        raise FetchError(f"cannot fetch {public(url)}: only http:// and https:// addresses are fetched")
    if not _HOST.fullmatch(parts.raw_host):  # The client would escape it, and look that up.
        raise InputError(f"{public(url)} is not a valid address")
    return f"{parts.scheme}://{parts.netloc.decode()}"
