"""Running a page's scripts in Chromium, and recording where each element was drawn."""

import asyncio
import os
import shutil
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any
from urllib.parse import urldefrag, urlsplit

from rowmill import limits
from rowmill.errors import FetchError, needs_extra
from rowmill.page import Page
from rowmill.page.parsing import too_large
from rowmill.sources.browser_cookies import give_cookies, take_cookies
from rowmill.sources.browser_requests import NOWHERE, steer_requests
from rowmill.sources.fetch import Identity, origin_of, public
from rowmill.sources.unfolding import Ending, Unfolder, View, snapshot
from rowmill.threads import DaemonPool

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright
    from playwright.async_api import Page as Tab

_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
# Playwright's own Chromium, then the browsers that it finds where Windows and macOS install them.
_CHANNELS = (None, "chrome", "msedge")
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
    `ending` is told why it showed no more.
    """

    most: int = 0
    pause: float = 0.0
    is_wanted: Callable[[Page], bool] = lambda page: True
    go_on: Callable[[], bool] = lambda: True
    ending: Ending = field(default_factory=Ending)


def render_page(page: Page, *, address: str | None = None, headers: Mapping[str, str] | None = None) -> Page:
    """The page after its scripts have run, as if it had been opened at `address` (by default, its own).

    `headers` go only with requests to the page's own site.
    """
    return render_views(page, address, Identity(headers or {}), Unfolding())[0]


def render_views(page: Page, address: str | None, identity: Identity, unfolding: Unfolding) -> list[Page]:
    """`render_page` with the cookies of earlier requests, and with more of the page's list: see `Unfolder.views`."""

    start = address or page.url or NOWHERE

    def render() -> list[View]:
        # Only this loop can start a program on Windows, and Jupyter makes the other one the default.
        loop_factory = getattr(asyncio, "ProactorEventLoop") if sys.platform == "win32" else None  # noqa: B009
        with asyncio.Runner(loop_factory=loop_factory) as runner:
            return runner.run(_render(page, start, identity, unfolding))

    # A thread of its own, because the caller's may already run an event loop, as a notebook's does.
    with DaemonPool(1) as thread:
        views = thread.submit(render).result()
    if len(views[0].html) > limits.PAGE_BYTES:
        raise too_large(page.name)
    return [_page_of(view, page, start) for view in views]


def _page_of(view: View, opened: Page, start: str) -> Page:
    """The view as a page, whose links start from wherever on the web its scripts took it."""
    url = urldefrag(view.url)[0]
    if url.startswith("chrome-error:"):
        raise FetchError(f"cannot render {opened.name}: its scripts lead to a page that cannot be had")
    has_moved = url != urldefrag(start)[0] and url.startswith(("http://", "https://")) and not url.startswith(NOWHERE)
    return Page(view.html, public(url)) if has_moved else Page(view.html, opened.url, opened.name)


async def _render(page: Page, address: str, identity: Identity, unfolding: Unfolding) -> list[View]:
    with needs_extra("render"):
        from playwright.async_api import Error, async_playwright

    site = origin_of(address) if address.lower().startswith("http") else ""
    identity = replace(identity, home=identity.home or site)
    async with async_playwright() as playwright:
        browser = await _launched(playwright)
        try:
            tab = await asyncio.wait_for(_opened(browser, page, address, identity, site), limits.FETCH_SECONDS)
            views = [await snapshot(tab)]
            if unfolding.most and unfolding.is_wanted(_page_of(views[0], page, address)):
                unfolder = Unfolder(tab, unfolding.pause, unfolding.ending)
                views = await unfolder.views(views[0], unfolding.most, unfolding.go_on)
            await take_cookies(tab.context, identity, site)
            return views
        except TimeoutError as error:
            raise FetchError(f"{page.name} did not render within {limits.FETCH_SECONDS} seconds") from error
        except Error as error:
            raise FetchError(f"cannot render {page.name}: {error.message.splitlines()[0]}") from error
        finally:
            await browser.close()


async def _launched(playwright: "Playwright") -> "Browser":
    from playwright.async_api import Error

    # Playwright turns the sandbox off unless told, and Chromium will not start in it as root.
    is_sandboxed = not (hasattr(os, "geteuid") and os.geteuid() == 0)
    named = os.environ.get("ROWMILL_BROWSER")
    ways: list[dict[str, Any]] = [{"executable_path": path} for path in map(shutil.which, _BROWSER_NAMES) if path]
    fault = "cannot start Chromium, Chrome or Edge; install one, or set ROWMILL_BROWSER to its program's path"
    for way in [{"executable_path": named}] if named else [*ways, *({"channel": name} for name in _CHANNELS)]:
        try:
            return await playwright.chromium.launch(**way, chromium_sandbox=is_sandboxed)
        except Error as error:
            if is_sandboxed and "sandbox" in error.message.lower():
                fault = "Chromium cannot start its sandbox here; install the system's own Chromium, Chrome or Edge"
    raise FetchError(fault)


async def _opened(browser: "Browser", page: Page, address: str, identity: Identity, site: str) -> "Tab":
    from playwright.async_api import Error
    from playwright.async_api import TimeoutError as BrowserTimeout

    context = await browser.new_context()
    await give_cookies(context, identity, site)
    if site and _is_local(site):
        # The browser did not fetch the page itself, so it takes it for a public one, which may not call local servers.
        with suppress(Error):  # An older one has no such rule.
            await context.grant_permissions(["local-network-access"], origin=site)
    await context.add_init_script(_OPEN_SHADOWS)
    tab = await context.new_page()
    await steer_requests(tab, page.html, identity)
    await tab.goto(address, wait_until="domcontentloaded", timeout=0)
    with suppress(BrowserTimeout):
        await tab.wait_for_load_state("networkidle", timeout=_QUIET_NETWORK_MILLISECONDS)
    return tab


def _is_local(site: str) -> bool:
    host = urlsplit(site).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
