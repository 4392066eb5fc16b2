"""A listing and its next pages, as one draft whose columns mean the same on all of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TYPE_CHECKING

from rowmill import discover
from rowmill.discover.following import NextPages
from rowmill.errors import NoTableError
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.finishing import tidied
from rowmill.page import Page
from rowmill.recipes.columns import named, records_of, texts_of
from rowmill.recipes.conforming import Stack, conformed, stacked
from rowmill.recipes.prints import prints_of
from rowmill.recipes.recipe import ColumnPrint
from rowmill.recipes.wrapping import table_draft
from rowmill.sources.pages import is_url
from rowmill.table.display import counted

if TYPE_CHECKING:
    from rowmill.wrappers import Wrapper

_PAGES_AT_ONCE = 25  # Pages are aligned together, and a parsed one takes some megabytes.
_TABLES_TRIED = 6
_LEAST_FIT = 0.5
_AS_VARIED = 0.8


@dataclass
class Listing:
    """Reads a first page and its next ones."""

    pages: NextPages
    links: list[str | None] = field(default_factory=list)  # Each record's own, once they are read.

    def draft(self, table: int, ask: Callable[[Draft], Draft], is_asked: bool) -> Draft:
        """All the records that are like those of one table of the first page. `ask` picks their columns."""
        model = tidied(discover.page_drafts(self.pages.first)[table])
        pages = self._with_new_records(model)
        stack = Stack(is_asked)
        # The first page goes with every batch, since the examples and the columns are its own.
        while (batch := list(islice(pages, _PAGES_AT_ONCE))) or not stack.drafts:
            draft = ask(_together([self.pages.first, *batch], table, model))
            if stack.drafts:
                draft = records_of(draft, range(len(model), len(draft)))
            self.links += own_links(draft)
            stack.add(draft)
        return self._without_overlap(stacked(stack.drafts))

    def wrapped(self, wrapper: "Wrapper") -> Draft:
        """The records that a wrapper finds on all the pages. What it finds wrong with one is a problem."""
        drafts: list[Draft] = []
        seen = set()
        for page in chain([self.pages.first], self.pages):
            table, problems = wrapper.apply(page)
            if drafts and (not table or hash(repr(table.rows)) in seen):
                self.pages.end_at(page)
                break
            seen.add(hash(repr(table.rows)))
            self.pages.failures += (problem.message for problem in problems)
            self.pages.notes += table.notes
            drafts.append(table_draft(table))
        draft = stacked(drafts)
        self.links = own_links(draft)
        return self._without_overlap(draft)

    def _with_new_records(self, model: Draft) -> Iterator[Page]:
        prints, seen = prints_of(named(model)), {hash(tuple(texts_of(model)))}
        for page in self.pages:
            like = _like(page, prints)
            if like is None or (rows := hash(tuple(texts_of(like)))) in seen:
                self.pages.end_at(page)
                return
            seen.add(rows)
            yield page

    def _without_overlap(self, draft: Draft) -> Draft:
        """A list that holds only the rows in view shows some of them twice as it is scrolled."""
        if not self.pages.views:
            return draft
        first_at: dict[object, int] = {}
        for at, row in enumerate(zip(texts_of(draft), self.links, strict=True)):
            first_at.setdefault(row, at)
        if repeated := len(draft) - len(first_at):
            self.pages.notes.append(f"left out {counted(repeated, 'row')} that the page showed more than once")
        self.links = [self.links[at] for at in first_at.values()]
        return records_of(draft, list(first_at.values()))


def _together(pages: list[Page], table: int, model: Draft) -> Draft:
    if site_drafts := getattr(discover, "site_drafts", None):
        return tidied(site_drafts(pages, table))
    stack = Stack(False)
    for draft in [model, *(_like(page, prints_of(named(model))) for page in pages[1:])]:
        assert draft is not None
        stack.add(draft)
    return stacked(stack.drafts)


def _like(page: Page, prints: Sequence[ColumnPrint]) -> Draft | None:
    try:
        drafts = map(tidied, islice(discover.page_drafts(page), _TABLES_TRIED))
        return next((draft for draft in drafts if conformed(draft, prints).fit >= _LEAST_FIT), None)
    except NoTableError:
        return None


def link_field(draft: Draft) -> DraftField | None:
    """The field of the records' own links: the first that leads to about as many places as any does."""
    fields = [field for field in draft.fields if field.role is Role.LINK] or [
        field
        for field in draft.fields
        if field.role is Role.TEXT and any(field.cells) and all(map(is_url, field.texts))
    ]
    places = [len(set(field.texts)) for field in fields]
    return next((field for field, own in zip(fields, places, strict=True) if own >= _AS_VARIED * max(places)), None)


def own_links(draft: Draft) -> list[str | None]:
    """Each record's own link."""
    own = link_field(draft)
    return [cell.text if cell else None for cell in own.cells] if own else [None] * len(draft)
