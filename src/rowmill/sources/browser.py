"""Running a page's scripts in Chromium, and recording where each element was drawn."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from importlib.resources import files
from typing import TYPE_CHECKING

from rowmill import limits
from rowmill.errors import FetchError, needs_extra
from rowmill.page import Page
from rowmill.page.parsing import too_large
from rowmill.page.visibility import RENDERED

if TYPE_CHECKING:
    from playwright.async_api import Browser, Route

_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
# A page that has no address is given one, under a name that is reserved never to resolve.
_NOWHERE = "http://page.invalid/"
# Some pages never stop making requests.
_QUIET_NETWORK_MILLISECONDS = 5_000


def render_page(page: Page, *, address: str | None = None, headers: Mapping[str, str] | None = None) -> Page:
    """The page after its scripts have run, as if it had been opened at `address` (by default, its own).

    `headers` go only with requests to the page's own site.
    """
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    # A thread of its own, because the caller's may already run an event loop, as a notebook's does.
    with ThreadPoolExecutor(1) as thread:
        work = _render(page, address or page.url or _NOWHERE, headers or {})
        html = thread.submit(asyncio.run, work).result()
    if len(html) > limits.PAGE_BYTES:
        raise too_large(page.name)
    return Page(html, page.url, page.name)


async def _render(page: Page, address: str, headers: Mapping[str, str]) -> str:
    import asyncio

    with needs_extra("render"):
        from playwright.async_api import Error, async_playwright

    found = os.environ.get("ROWMILL_BROWSER") or next(filter(None, map(shutil.which, _BROWSER_NAMES)), None)
    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(executable_path=found)
        except Error as error:
            raise FetchError(
                "cannot start Chromium; install it, or set ROWMILL_BROWSER to the path of its program"
            ) from error
        try:
            return await asyncio.wait_for(_run_scripts(browser, page, address, headers), limits.FETCH_SECONDS)
        except TimeoutError as error:
            raise FetchError(f"{page.name} did not render within {limits.FETCH_SECONDS} seconds") from error
        except Error as error:
            raise FetchError(f"cannot render {page.name}: {error.message.splitlines()[0]}") from error
        finally:
            await browser.close()


async def _run_scripts(browser: "Browser", page: Page, address: str, headers: Mapping[str, str]) -> str:
    from playwright.async_api import TimeoutError as BrowserTimeout

    site = "/".join(address.split("/")[:3]) + "/"
    served = False

    async def answer(route: "Route") -> None:
        nonlocal served
        if not served:
            # The page has been fetched and decoded already, within the limits.
            served = True
            await route.fulfill(body=page.html, content_type="text/html; charset=utf-8")
        elif route.request.url.startswith(_NOWHERE):
            await route.abort()
        elif headers and route.request.url.startswith(site):
            await route.continue_(headers={**route.request.headers, **headers})
        else:
            await route.continue_()

    tab = await browser.new_page()
    await tab.route("**/*", answer)
    await tab.goto(address, wait_until="domcontentloaded", timeout=0)
    with suppress(BrowserTimeout):
        await tab.wait_for_load_state("networkidle", timeout=_QUIET_NETWORK_MILLISECONDS)
    await tab.evaluate(files(__package__).joinpath("measure.js").read_text("utf-8"), RENDERED)
    return await tab.content()
