"""Seeing more of a list in a browser, by pressing "load more" and by scrolling."""

import asyncio
import time
from collections.abc import Callable
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from rowmill import limits
from rowmill.page.visibility import RENDERED

if TYPE_CHECKING:
    from playwright.async_api import Page as Tab
    from playwright.async_api import Request

_POLL_SECONDS = 0.05
_QUIET_SECONDS = 1.0  # With no request under way and no new text for this long, nothing more is coming.
_SETTLED_SECONDS = 0.2
_LONGEST_WAIT_SECONDS = 10  # Some pages never stop making requests.
_MOST_SCREENS = 2_000
_LOST_LINES = 3  # Fewer lines than this go when a counter or a button changes; more, and rows were replaced.


async def snapshot(tab: "Tab") -> str:
    """The tab's HTML as it is drawn, with each element's box and font."""
    return str(await asyncio.wait_for(tab.evaluate(_script("measure.js"), RENDERED), limits.FETCH_SECONDS))


def _script(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


class Unfolder:
    """Gets a tab to show more of its list, a step at a time."""

    def __init__(self, tab: "Tab") -> None:
        self.tab = tab
        self._waiting: set[Request] = set()
        self._seen: set[str] = set()
        self._script = _script("more.js")
        tab.on("request", lambda request: self._waiting.add(request))
        tab.on("requestfinished", lambda request: self._waiting.discard(request))
        tab.on("requestfailed", lambda request: self._waiting.discard(request))

    async def views(self, first: str, most: int, pause: float, go_on: Callable[[], bool]) -> list[str]:
        """The page's HTML after up to `most` steps that showed something new, each of which `go_on` is told of.

        A list that grows gives one view. One whose rows are replaced gives a view for each step.
        """
        from playwright.async_api import Error

        views = [first]
        try:
            shown = set(await self._do("lines"))
            for _ in range(most):
                self._seen |= shown
                await asyncio.sleep(pause)
                if not (await self._pressed() or await self._scrolled()):
                    break
                before, shown, html = shown, set(await self._do("lines")), await snapshot(self.tab)
                if len(html) > limits.PAGE_BYTES:
                    break
                views[len(views) - (len(before - shown) < _LOST_LINES) :] = [html]
                if not go_on():
                    break
        except (Error, TimeoutError):
            pass  # The tab went elsewhere or hangs. What it had shown stands.
        return views

    async def _do(self, action: str) -> Any:
        return await asyncio.wait_for(self.tab.evaluate(f"({self._script}\n).{action}()"), limits.FETCH_SECONDS)

    async def _pressed(self) -> bool:
        return bool(await self._do("press")) and await self._shows_more(_QUIET_SECONDS)

    async def _scrolled(self) -> bool:
        for _ in range(_MOST_SCREENS):
            if not await self._do("scroll"):
                break
            if await self._shows_more(_POLL_SECONDS):
                return True
        return await self._shows_more(_QUIET_SECONDS)

    async def _shows_more(self, patience: float) -> bool:
        """Whether new text came, once the page is at rest."""
        start = busy = time.monotonic()
        new: set[str] = set()
        while (now := time.monotonic()) < min(
            busy + (_SETTLED_SECONDS if new else patience), start + _LONGEST_WAIT_SECONDS
        ):
            await asyncio.sleep(_POLL_SECONDS)
            before, new = new, set(await self._do("lines")) - self._seen
            if new != before or any(request.resource_type in ("xhr", "fetch") for request in self._waiting):
                busy = now + _POLL_SECONDS
        return bool(new)
