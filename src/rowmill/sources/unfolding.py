"""Seeing more of a list in a browser, by pressing "load more" or a pager, and by scrolling."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from rowmill import limits
from rowmill.page.visibility import RENDERED

if TYPE_CHECKING:
    from playwright.async_api import Page as Tab
    from playwright.async_api import Request, Response

_POLL_SECONDS = 0.05
_QUIET_SECONDS = 1.0  # With no request under way and no new text for this long, nothing more is coming.
_SETTLED_SECONDS = 0.2
_LONGEST_WAIT_SECONDS = 10  # Some pages never stop making requests.
_MOST_SCREENS = 2_000
_LOST_LINES = 3  # Fewer lines than this go when a counter or a button changes; more, and rows were replaced.
_DATA_REQUESTS = ("xhr", "fetch", "document")
_NO_SUCH_PAGE = (400, 404, 410, 416, 422)  # What servers answer past the end of a list.
_NAVIGATIONS = 5  # In a row, each of which ends a script that was running.


class View(NamedTuple):
    """A tab's HTML as it is drawn, with each element's box and font, and the address that it was then at."""

    html: str
    url: str


@dataclass
class Ending:
    """How often a page showed more, and why no oftener: the steps ran out, one failed, or else it had no more."""

    steps: int = 0
    is_cut: bool = False
    fault: str | None = None


async def snapshot(tab: "Tab") -> View:
    """The tab as it is now."""
    return View(str(await _evaluated(tab, _script("measure.js"), RENDERED)), tab.url)


async def _evaluated(tab: "Tab", script: str, argument: object) -> Any:
    """A script's result, in whichever page the tab has gone on to."""
    from playwright.async_api import Error

    for _ in range(_NAVIGATIONS):
        try:
            await tab.wait_for_load_state("domcontentloaded")
            return await asyncio.wait_for(tab.evaluate(script, argument), limits.FETCH_SECONDS)
        except Error as error:
            if "navigat" not in error.message:
                raise
    raise Error("it keeps going to other pages")


def _script(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


class Unfolder:
    """Gets a tab to show more of its list, a step at a time, and tells `ending` why it stopped."""

    def __init__(self, tab: "Tab", pause: float, ending: Ending) -> None:
        self.tab, self.pause, self.ending = tab, pause, ending
        self._waiting: set[Request] = set()
        self._seen: set[str] = set()
        self._script = _script("more.js")
        self._site = urlsplit(tab.url).hostname
        self._failure: str | None = None  # Of a request in the present step.
        self._number = 1
        self._letters: list[str] = []
        tab.on("request", lambda request: self._waiting.add(request))
        tab.on("requestfinished", lambda request: self._waiting.discard(request))
        tab.on("requestfailed", self._note_failure)
        tab.on("response", self._note_refusal)

    async def views(self, first: View, most: int, go_on: Callable[[], bool]) -> list[View]:
        """The page after up to `most` steps that showed something new, each of which `go_on` is told of.

        A list that grows gives one view. One whose rows are replaced gives a view for each step.
        """
        from playwright.async_api import Error

        views = [first]
        try:
            shown = set(await self._do("lines"))
            for _ in range(most):
                self._seen |= shown
                self._failure = None
                step = await self._pressed() or await self._scrolled() or await self._spelled()
                if not step:
                    self.ending.fault = self._failure
                    return views
                before, shown, view = shown, set(await self._do("lines")), await snapshot(self.tab)
                if view.url.startswith("chrome-error:"):
                    self.ending.fault = self._failure or "the next page could not be had"
                    return views
                if len(view.html) > limits.PAGE_BYTES:
                    self.ending.fault = f"it grew past the limit of {limits.PAGE_BYTES // limits.MB} MB"
                    return views
                has_grown = len(before - shown) < (_LOST_LINES if step == "more" else 1)
                views[len(views) - has_grown :] = [view]
                self.ending.steps += 1
                if not go_on():
                    break
            self.ending.is_cut = True
        except (Error, TimeoutError):
            self.ending.fault = "the browser's tab failed or hung"
        return views

    def _note_failure(self, request: "Request") -> None:
        self._waiting.discard(request)
        if self._is_for_data(request) and "ABORTED" not in (request.failure or ""):
            self._failure = f"its request for {request.url} failed"

    def _note_refusal(self, response: "Response") -> None:
        if self._is_for_data(response.request) and response.status >= 400 and response.status not in _NO_SUCH_PAGE:
            self._failure = f"the server answered HTTP {response.status} for {response.url}"

    def _is_for_data(self, request: "Request") -> bool:
        return request.resource_type in _DATA_REQUESTS and urlsplit(request.url).hostname == self._site

    async def _do(self, action: str, argument: object = None) -> Any:
        return await _evaluated(self.tab, f"(argument) => ({self._script}\n).{action}(argument)", argument)

    async def _pressed(self) -> str:
        await asyncio.sleep(self.pause)
        self._number += 1
        step: str = await self._do("press", self._number)
        return step if step and await self._shows_more(_QUIET_SECONDS) else ""

    async def _scrolled(self) -> str:
        for _ in range(_MOST_SCREENS):
            if not await self._do("scroll"):
                break
            if await self._shows_more(_POLL_SECONDS):
                return "more"
        return "more" if await self._shows_more(_QUIET_SECONDS) else ""

    async def _spelled(self) -> str:
        while not self._failure and (letter := await self._do("spell", self._letters)):
            self._letters.append(letter)
            self._number = 1
            if await self._shows_more(_QUIET_SECONDS):
                return "page"
            await asyncio.sleep(self.pause)
        return ""

    async def _shows_more(self, patience: float) -> bool:
        """Whether new text came, once the page is at rest."""
        start = busy = time.monotonic()
        new: set[str] = set()
        while (now := time.monotonic()) < min(
            busy + (_SETTLED_SECONDS if new else patience), start + _LONGEST_WAIT_SECONDS
        ):
            await asyncio.sleep(_POLL_SECONDS)
            before, new = new, set(await self._do("lines")) - self._seen
            if new != before or any(request.resource_type in _DATA_REQUESTS for request in self._waiting):
                busy = now + _POLL_SECONDS
        return bool(new)
