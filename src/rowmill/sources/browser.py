"""Running a page's scripts in Chromium, and recording where each element was drawn."""

import asyncio
import os
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import httpx2

from rowmill import limits
from rowmill.errors import FetchError, needs_extra
from rowmill.page import Page
from rowmill.page.parsing import too_large
from rowmill.sources.fetch import Identity, cookie_pairs, origin_of
from rowmill.sources.unfolding import Unfolder, snapshot
from rowmill.threads import DaemonPool

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext, Playwright, Route
    from playwright.async_api import Page as Tab

_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
# Playwright's own Chromium, then the browsers that it finds where Windows and macOS install them.
_CHANNELS = (None, "chrome", "msedge")
# A page that has no address is given one, under a name that is reserved never to resolve.
_NOWHERE = "http://page.invalid/"
# Some pages never stop making requests.
_QUIET_NETWORK_MILLISECONDS = 5_000
_OPEN_SHADOWS = """{
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) { return attach.call(this, { ...options, mode: "open" }); };
}"""


@dataclass(frozen=True)
class Unfolding:
    """How often to ask a page for more of its list, and the seconds between.

    `is_wanted` sees the page as it first shows, and `go_on` is called after each time that it showed more.
    """

    most: int = 0
    pause: float = 0.0
    is_wanted: Callable[[Page], bool] = lambda page: True
    go_on: Callable[[], bool] = lambda: True


def render_page(page: Page, *, address: str | None = None, headers: Mapping[str, str] | None = None) -> Page:
    """The page after its scripts have run, as if it had been opened at `address` (by default, its own).

    `headers` go only with requests to the page's own site.
    """
    return render_views(page, address, Identity(headers or {}), Unfolding())[0]


def render_views(page: Page, address: str | None, identity: Identity, unfolding: Unfolding) -> list[Page]:
    """`render_page` with the cookies of earlier requests, and with more of the page's list: see `Unfolder.views`."""

    def render() -> list[str]:
        # Only this loop can start a program on Windows, and Jupyter makes the other one the default.
        loop_factory = getattr(asyncio, "ProactorEventLoop") if sys.platform == "win32" else None  # noqa: B009
        with asyncio.Runner(loop_factory=loop_factory) as runner:
            return runner.run(_render(page, address or page.url or _NOWHERE, identity, unfolding))

    # A thread of its own, because the caller's may already run an event loop, as a notebook's does.
    with DaemonPool(1) as thread:
        views = thread.submit(render).result()
    if len(views[0]) > limits.PAGE_BYTES:
        raise too_large(page.name)
    return [Page(html, page.url, page.name) for html in views]


async def _render(page: Page, address: str, identity: Identity, unfolding: Unfolding) -> list[str]:
    with needs_extra("render"):
        from playwright.async_api import Error, async_playwright

    async with async_playwright() as playwright:
        browser = await _launched(playwright)
        try:
            tab = await asyncio.wait_for(_opened(browser, page, address, identity), limits.FETCH_SECONDS)
            views = [await snapshot(tab)]
            if unfolding.most and unfolding.is_wanted(Page(views[0], page.url)):
                views = await Unfolder(tab).views(views[0], unfolding.most, unfolding.pause, unfolding.go_on)
            jar = httpx2.Cookies(identity.cookies)
            for cookie in await tab.context.cookies():
                jar.set(cookie["name"], cookie["value"], cookie["domain"], cookie["path"])
            return views
        except TimeoutError as error:
            raise FetchError(f"{page.name} did not render within {limits.FETCH_SECONDS} seconds") from error
        except Error as error:
            raise FetchError(f"cannot render {page.name}: {error.message.splitlines()[0]}") from error
        finally:
            await browser.close()


async def _launched(playwright: "Playwright") -> "Browser":
    from playwright.async_api import Error

    named = os.environ.get("ROWMILL_BROWSER")
    ways: list[dict[str, Any]] = [{"executable_path": path} for path in map(shutil.which, _BROWSER_NAMES) if path]
    for way in [{"executable_path": named}] if named else [*ways, *({"channel": name} for name in _CHANNELS)]:
        with suppress(Error):
            return await playwright.chromium.launch(**way)
    raise FetchError("cannot start Chromium, Chrome or Edge; install one, or set ROWMILL_BROWSER to its program's path")


async def _opened(browser: "Browser", page: Page, address: str, identity: Identity) -> "Tab":
    from playwright.async_api import TimeoutError as BrowserTimeout

    site = origin_of(address) if address.lower().startswith("http") else ""
    headers = {name.lower(): value for name, value in identity.headers_for(site, site).items()} if site else {}
    served = False

    async def answer(route: "Route") -> None:
        nonlocal served
        if not served:
            # The page has been fetched and decoded already, within the limits.
            served = True
            await route.fulfill(body=page.html, content_type="text/html; charset=utf-8")
        elif route.request.url.startswith(_NOWHERE):
            await route.abort()
        elif headers and route.request.url.startswith(site + "/"):
            await route.continue_(headers={**route.request.headers, **headers})
        else:
            await route.continue_()

    context = await browser.new_context()
    await _give_cookies(context, identity, site, headers.pop("cookie", ""))
    await context.add_init_script(_OPEN_SHADOWS)
    tab = await context.new_page()
    await tab.route("**/*", answer)
    await tab.goto(address, wait_until="domcontentloaded", timeout=0)
    with suppress(BrowserTimeout):
        await tab.wait_for_load_state("networkidle", timeout=_QUIET_NETWORK_MILLISECONDS)
    return tab


async def _give_cookies(context: "BrowserContext", identity: Identity, site: str, typed: str) -> None:
    """A browser ignores a Cookie header, and sends only what is in its own store."""
    from playwright.async_api import Error

    cookies: list[Any] = [{"name": name, "value": value, "url": site} for name, value in cookie_pairs(typed).items()]
    host = httpx2.URL(site).host
    for kept in identity.cookies:
        # The standard library files a host with no dot, such as localhost, under ".local".
        domain = host if kept.domain == f"{host}.local" else kept.domain
        cookies.append(
            {"name": kept.name, "value": kept.value or "", "domain": domain, "path": kept.path, "secure": kept.secure}
        )
    for cookie in cookies:
        with suppress(Error):  # One that a browser would not have taken from the site either.
            await context.add_cookies([cookie])
