"""The pages of an API or a feed, each of which names the next, as one draft."""

from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urljoin

from rowmill.errors import NoTableError, RowmillError
from rowmill.finish.draft import Draft
from rowmill.recipes.draft_columns import named, texts_of
from rowmill.recipes.inputs import Linked, Opened, opened
from rowmill.recipes.like_sources import detached, stacked
from rowmill.recipes.recipe import Recipe
from rowmill.sources.data import Data
from rowmill.sources.pages import is_url
from rowmill.sources.walk import Walk
from rowmill.table.display import counted
from rowmill.text.tokens import letters

_DEPTH = 3  # Of the objects around the list, in which its links and its count are looked for.
_NEXT = ("next", "nexturl", "nextpage", "nextpageurl", "nextlink", "odatanextlink", "nextpagelink", "hydranext")
_MORE = ("hasmore", "hasnext", "hasnextpage", "nextcursor", "nextpagetoken", "nexttoken", "continuationtoken")
_COUNT = ("total", "totalcount", "totalresults", "totalitems", "totalrecords", "totalelements", "odatacount", "count")


class DataPages:
    """Works out `draft`. `read` gives one page's records, and `notes` and `problems` say why the pages ended."""

    def __init__(self, first: Opened, read: Callable[[Opened], Draft], recipe: Recipe, walk: Walk) -> None:
        self.notes: list[str] = []
        self.problems: list[str] = []
        self._read, self._recipe, self._walk = read, recipe, walk
        drafts, seen, repeats = [], set[tuple[str | None, ...]](), 0
        for draft in self._drafts(first):
            rows = list(texts_of(draft))
            drafts.append(draft.of_rows([at for at, row in enumerate(rows) if row not in seen]))
            repeats += len(draft) - len(drafts[-1])
            seen.update(rows)
        self.draft = stacked(drafts)
        if repeats:
            self.notes.append(f"left out {counted(repeats, 'row')} that an earlier page had too")
        claim = claimed_by(first)
        if claim and claim > len(self.draft) and not (self.problems or self._is_cut):
            self.problems.append(
                f"{first.name} says that it has {counted(claim, 'record')}, but only {len(self.draft):,} could be read"
            )

    def _drafts(self, page: Opened) -> Iterator[Draft]:
        yield detached(named(self._read(page)))
        visited, self._is_cut = {page.name}, False
        while address := self._next(page):
            if len(visited) > self._recipe.follow or not self._walk.goes_on(
                "pages", len(visited), self._recipe.follow + 1
            ):
                self.notes.append(f"stopped after {counted(len(visited), 'page')}, as asked; there are more")
                self._is_cut = True
                return
            if address in visited:
                self.problems.append(f"{page.name} leads back to {address}")
                return
            visited.add(address)
            try:
                page = opened(Linked(address), self._recipe, self._walk)
                if not isinstance(page.content, Data):
                    self._walk.forget(address)
                    self.problems.append(f"{page.name} is not JSON or XML, as the pages before it are")
                    return
                yield detached(named(self._read(page)))
            except RowmillError as error:
                if not (isinstance(error, NoTableError) and _has_an_empty_list(page)):
                    self.problems.append(str(error) if address in str(error) else f"{address}: {error}")
                return

    def _next(self, page: Opened) -> str | None:
        assert isinstance(page.content, Data)
        around = list(_around(page.content.value))
        links = [_link(value) for key, value in around if key in _NEXT]
        links += [
            _link(own)
            for key, value in around
            if key in ("link", "links")
            for own in _listed(value)
            if own.get("rel") == "next"
        ]
        link = next((link for link in links if link and ("/" in link or "?" in link)), None)
        if link and is_url(address := urljoin(page.content.url or "", link)):
            return address
        if any(links) or any(value for key, value in around if key in _MORE):
            self.problems.append(
                f"there seem to be more pages after {page.name}, but it gives no address; give a range"
            )
        return None


def claimed_by(page: Opened) -> int | None:
    """How many records an API says that there are in all."""
    values = dict(_around(page.content.value)) if isinstance(page.content, Data) else {}
    return next((int(value) for key in _COUNT if isinstance(value := values.get(key), str) and value.isdecimal()), None)


def _around(value: Any, depth: int = _DEPTH) -> Iterator[tuple[str, Any]]:
    for key, own in value.items() if isinstance(value, dict) and depth else ():
        yield letters(key), own
        yield from _around(own, depth - 1)


def _listed(value: Any) -> list[dict[str, Any]]:
    return [own for own in (value if isinstance(value, list) else [value]) if isinstance(own, dict)]


def _link(value: Any) -> str | None:
    link = value.get("href") or value.get("url") if isinstance(value, dict) else value
    return link if isinstance(link, str) else None


def _has_an_empty_list(page: Opened) -> bool:
    return isinstance(page.content, Data) and any(value == [] for _, value in _around(page.content.value))
