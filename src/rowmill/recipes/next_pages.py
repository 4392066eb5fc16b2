"""A listing and its next pages, as one draft whose columns mean the same on all of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING

from rowmill.errors import ExampleError
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.finishing import tidied
from rowmill.recipes.column_changes import only
from rowmill.recipes.column_prints import prints_of
from rowmill.recipes.draft_columns import named, texts_of
from rowmill.recipes.like_sources import Stack, stacked
from rowmill.recipes.stored_wrappers import table_draft
from rowmill.sources.pages import is_url
from rowmill.table.display import counted

if TYPE_CHECKING:
    from rowmill.discover.following import NextPages

if TYPE_CHECKING:
    from rowmill.wrappers import Wrapper

_AS_VARIED = 0.8


@dataclass
class Listing:
    """Reads a first page and its next ones."""

    pages: "NextPages"
    links: list[str | None] = field(default_factory=list)  # Each record's own, once they are read.
    first_batch: tuple[Draft, Draft] | None = None  # Before and after its columns were picked.

    def draft(self, table: int, ask: Callable[[Draft], Draft], is_asked: bool) -> Draft:
        """All the records that are like those of one table of the first page. `ask` picks their columns."""
        stack = Stack(is_asked)
        from rowmill.layouts.pages.tables.page_drafts import site_drafts

        for batch in self.pages.batches(lambda some: list(texts_of(site_drafts(some, table)))):
            whole = tidied(site_drafts(batch, table))
            try:
                draft = ask(whole)
            except ExampleError:
                if self.first_batch is None:
                    raise
                draft = only(whole, prints_of(self.first_batch[1]))[0]  # The examples were on a page in between.
            if self.first_batch is None:
                self.first_batch = whole, named(draft)
            else:
                draft = draft.of_rows(range(_shared_rows(draft, whole, len(site_drafts(batch[:1], table))), len(draft)))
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
        return draft.of_rows(list(first_at.values()))


def _shared_rows(draft: Draft, whole: Draft, own: int) -> int:
    """How many of a batch's `own` first records are still in its draft. Examples leave out some."""
    if len(draft) == len(whole):
        return own
    places = {piece.place for field in whole.fields for cell in field.cells[:own] if cell for piece in cell.pieces}
    records = zip(*(field.cells for field in draft.fields if field.role is not Role.HEADING), strict=True)
    return sum(any(piece.place in places for cell in cells if cell for piece in cell.pieces) for cells in records)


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
