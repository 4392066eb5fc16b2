"""Following "next page" links into one table."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import urldefrag

from rowmill.discover.reading import read_pages
from rowmill.errors import RowmillError
from rowmill.layouts.pages.tables.addresses import host_of
from rowmill.page import Node, Page
from rowmill.sources.walk import Walk
from rowmill.table import Cell, Table
from rowmill.table.result import distinct_names
from rowmill.text.tokens import fold, words

_NEXT_WORDS = frozenset(
    (
        "next older weiter nächste suivant suivante siguiente próxima próximo seguinte successiva "
        "successivo avanti volgende nästa neste næste następna další далее следующая 次へ 次のページ 下一页 "
        "下一頁 다음"
    ).split()
)
_ARROWS = {"›": 2, ">": 2, "→": 2, "❯": 2, "»": 1, ">>": 1}
_NEXT_NAME = re.compile(r"(?<![a-z])next(?![a-z])", re.I)
_LOAD_MORE = re.compile(r"(?:load|show|see|view) more(?: results| items| products| posts)?")
_PAGES_AT_ONCE = 25  # Pages are aligned together, and a parsed one takes some megabytes.


def next_address(page: Page, number: int) -> str | None:
    """Where the page's link to the next one leads, if that is on its site. `number` is the page's own."""
    declared = page.dom.css_first("link[rel~=next][href]")
    links = [(_nextness(node, number), node.link) for node in page.nodes if node.tag == "a"]
    links.append((5, page.resolve(declared.attributes["href"]) if declared else None))
    own = urldefrag(page.url or "")[0]
    found = [(score, urldefrag(link)[0]) for score, link in links if score and link and _site(link) == _site(own)]
    return max(((score, link) for score, link in found if link != own), key=lambda pair: pair[0], default=(0, None))[1]


def has_no_next_link(page: Page) -> bool:
    """Whether more of a first page's list, if there is any, must be asked for in a browser."""
    return next_address(page, 1) is None


def _site(url: str) -> str:
    return host_of(url).lower().removeprefix("www.")


def _nextness(link: Node, number: int) -> float:
    if "next" in (link.attrs.get("rel") or "").lower().split():
        return 5
    for label in (link.text, link.attrs.get("aria-label"), link.attrs.get("title")):
        parts = words(fold(label or ""))
        if 0 < len(parts) <= 2 and _NEXT_WORDS.intersection(parts):
            return 4 if len(parts) == 1 or "pag" in " ".join(parts) else 2.5
    if _LOAD_MORE.fullmatch(" ".join(words(fold(link.text)))) and re.search(
        rf"\D{number + 1}\b|offset|start", link.link or ""
    ):
        return 2.5
    if any(_NEXT_NAME.search(node.attrs.get("class") or "") for node in (link, link.parent or link)):
        return 3
    beside_numbers = link.parent and any(map(str.isdigit, (link.parent.parent or link.parent).text[:200].split()))
    return _ARROWS.get(link.text) or 0.5 * bool(link.text == str(number + 1) and beside_numbers)


@dataclass
class NextPages:
    """Up to `most` pages after the first, each fetched when it is asked for. Why they end is told.

    `views` are the later states of a first page that was made to show more in a browser, and stand in for pages.
    """

    first: Page
    views: Sequence[Page]
    most: int
    walk: Walk
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Page]:
        if self.views or not self.most:
            yield from self.views
            return
        page = self.first
        visited, shown = {page.url or page.name}, {hash(page.text)}
        for number in count(1):
            goes_on = self.walk.goes_on("pages", number, self.most + 1) and number <= self.most
            if (link := next_address(page, number)) is None:
                if goes_on and not (number == 1 and self.walk.render):
                    advice = '; if it has a "load more" button or scrolls, render it' * (number == 1)
                    self.notes.append(f"stopped after page {number}: it has no next link{advice}")
                return
            try:
                address = self.walk.address(page, link)
                if address not in visited and not goes_on:
                    self.notes.append(f"stopped after page {number}, as asked; there are more")
                    return
                page = page if address in visited else self.walk.linked_page(address)
                is_repeated = hash(page.text) in shown
            except RowmillError as error:
                self.failures += [f"stopped after page {number}: {error}"] * goes_on
                return
            if is_repeated:
                self.notes.append(f"stopped after page {number}: its next link leads back")
                return
            visited |= {address, page.url or page.name}
            shown.add(hash(page.text))
            yield page

    def end_at(self, page: Page) -> None:
        """Say that a page was not taken."""
        self.notes.append(f"stopped at {page.name}, which holds no new rows")

    def batches(self, rows_of: Callable[[list[Page]], Sequence[object]]) -> Iterator[list[Page]]:
        """Yield the pages that have new rows, in at least one batch. `rows_of` aligns the records of some pages.

        Each batch starts with the first page, since the table, its columns and any examples are that page's.
        """
        own = rows_of([self.first])
        seen, batch = {hash(repr(own))}, [self.first]
        for page in self:
            try:
                new = rows_of([self.first, page])[len(own) :]
            except RowmillError as error:
                self.failures.append(f"stopped: {error}")
                break
            if not new or hash(repr(new)) in seen:
                self.end_at(page)
                break
            seen.add(hash(repr(new)))
            if len(batch) > _PAGES_AT_ONCE:
                yield batch
                batch = [self.first]
            batch.append(page)
        yield batch


def followed(pages: NextPages, table: Table, place: int) -> Table:
    """Extend one of `read`'s tables with the rows of the next pages. After a failure, the rows so far are kept."""
    names: dict[object, str] = {}
    rows: list[dict[object, Cell]] = []
    scores: list[float] = []
    for batch in pages.batches(lambda some: read_pages(some, place).rows):
        part, start = read_pages(batch, place), len(table) if rows else 0
        # In every batch a column is known by its cells on the first page, or if it has none there, by its name.
        firsts = [repr(cells) if any(cells) else None for cells in zip(*part.rows[: len(table)], strict=True)]
        keys = distinct_names([first or name for first, name in zip(firsts, part.columns, strict=True)])
        names |= {key: name for key, name in zip(keys, part.columns, strict=True) if key not in names}
        rows += (dict(zip(keys, row, strict=True)) for row in part.rows[start:])
        scores += part.row_scores[start:]
    cells = [[row.get(key) for key in names] for row in rows]
    notes = [*table.notes, *pages.failures, *pages.notes]
    return Table(cells, list(names.values()), score=table.score, row_scores=scores, title=table.title, notes=notes)
