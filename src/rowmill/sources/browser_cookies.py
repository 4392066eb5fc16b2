"""Cookies on their way into a browser and back, with the flags that keep them from scripts and from plain HTTP."""

import re
from contextlib import suppress
from http.cookiejar import Cookie
from typing import TYPE_CHECKING, Any

import httpx2

from rowmill.lazy import lazy_regex
from rowmill.sources.fetch import COOKIE_BYTES, Identity, cookie_pairs

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext

_FOR_SCRIPTS = lazy_regex(r"[cx]srf", re.I)  # A site's scripts must read these to make their requests.


async def give_cookies(context: "BrowserContext", identity: Identity, site: str) -> None:
    """Put the typed and the kept cookies in the store of a browser that opens `site`, since it ignores the header."""
    from playwright.async_api import Error

    # A header does not say which cookies were HttpOnly, and one that is typed is most often a session's.
    cookies: list[Any] = [
        {"name": name, "value": value, "url": site, "httpOnly": not _FOR_SCRIPTS.search(name)}
        for name, value in _typed(identity, site).items()
    ]
    host = httpx2.URL(site).host
    cookies += (
        {
            "name": _as_text(kept.name),
            "value": _as_text(kept.value or ""),
            "domain": host if kept.domain == _as_filed(host) else kept.domain,
            "path": kept.path,
            "secure": kept.secure,
            # The standard library finds this flag only as the site spelled it.
            "httpOnly": "httponly" in map(str.lower, vars(kept)["_rest"]),
        }
        for kept in identity.cookies
    )
    for cookie in cookies:
        with suppress(Error):  # One that a browser would not have taken from the site either.
            await context.add_cookies([cookie])


async def take_cookies(context: "BrowserContext", identity: Identity, site: str) -> None:
    """Keep the browser's cookies for later requests. The typed ones stay headers, which go to fewer sites."""
    typed = _typed(identity, site)
    given = {(_as_text(kept.name), _as_text(kept.value or "")) for kept in identity.cookies} | set(typed.items())
    for cookie in await context.cookies():
        if (cookie["name"], cookie["value"]) not in given:
            name, value = (
                text.encode(errors="replace").decode(COOKIE_BYTES) for text in (cookie["name"], cookie["value"])
            )
            is_shared = cookie["domain"].startswith(".")
            kept = Cookie(
                version=0, name=name, value=value, port=None, port_specified=False,
                domain=_as_filed(cookie["domain"]), domain_specified=is_shared, domain_initial_dot=is_shared,
                path=cookie["path"], path_specified=True, secure=cookie["secure"], expires=None, discard=True,
                comment=None, comment_url=None, rest={"HttpOnly": ""} if cookie["httpOnly"] else {},
            )  # fmt: skip
            identity.cookies.set_cookie(kept)


def _typed(identity: Identity, site: str) -> dict[str, str]:
    headers = identity.headers_for(site, site) if site else {}
    return cookie_pairs(next((value for name, value in headers.items() if name.lower() == "cookie"), ""))


def _as_text(kept: str) -> str:
    sent = kept.encode(COOKIE_BYTES, "replace")
    try:
        return sent.decode()
    except UnicodeDecodeError:
        return sent.decode("latin-1")


def _as_filed(host: str) -> str:
    """The standard library files a host with no dot, such as localhost, under ".local"."""
    return host if "." in host else f"{host}.local"
