"""Columns from the page that each record links to: by name, by one example, or by what differs between the pages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from rowmill.errors import ExampleError, NoTableError, RowmillError
from rowmill.finish.draft import Draft, DraftField
from rowmill.page import Page
from rowmill.recipes.column_changes import misfits
from rowmill.recipes.column_prints import prints_of
from rowmill.recipes.draft_columns import free_name, named, shown
from rowmill.recipes.like_sources import Stack, conformed, origin_itself, stacked
from rowmill.recipes.recipe import ColumnPrint, Learned, Recipe
from rowmill.recipes.stored_wrappers import restored, stored, table_draft
from rowmill.sources.walk import Walk
from rowmill.table.display import counted
from rowmill.table.origins import PieceOrigin
from rowmill.text.tokens import letters

_PAGES_AT_ONCE = 40
_SHARED_PAGES = 3  # The first pages go with every batch, so that a small last one has something to differ from.
_REPEATS = 0.9  # A detail that says what a column of the listing says this often is not added.


@dataclass
class Details:
    """Reads the detail pages of one listing. `prints` and `wrapper` are then what a recipe keeps of them."""

    recipe: Recipe
    walk: Walk
    base: Page  # The page that the links are on.
    notes: list[str]
    problems: list[str]
    prints: tuple[ColumnPrint, ...] = ()
    wrapper: dict[str, Any] | None = None

    def added_to(self, listing: Draft, links: Sequence[str | None]) -> Draft:
        """The named listing with the details beside it. A record whose page cannot be had keeps its row."""
        if not any(links):
            raise NoTableError(f"the records of {self.base.name} have no links, so they have no detail pages")
        if unlinked := links.count(None):
            self.notes.append(f"no details for {counted(unlinked, 'row')} with no link")
        row_of: dict[str | None, int] = {}
        pages = self._pages([link for link in links if link], row_of)
        saved = (self.recipe.learned or Learned()).details
        found = self._read(pages)
        if found is None:
            names = [old.name for old in saved] or ([] if self.recipe.details is True else self.recipe.details or [])
            found, saved = Draft([DraftField([], name=name) for name in names], 0), ()
        elif saved:
            found = conformed(found, saved).draft if self.recipe.details is True else found
            self.problems += misfits(saved, found, "the detail pages").values()
        self.prints = saved or prints_of(found)
        beside = found.of_rows([row_of.get(link) for link in links])
        if self.recipe.details is True:
            kept = {old.name for old in saved} or {n for n, one in shown(beside).items() if not _repeats(one, listing)}
            self.prints = tuple(column for column in self.prints if column.name in kept)
            beside = replace(beside, fields=[field for field in beside.fields if field.name in kept])
        return _joined(listing, beside)

    def _pages(self, links: list[str], row_of: dict[str | None, int]) -> Iterator[Page]:
        """Each page once. `row_of` is told which of them each link led to."""
        alike: dict[str, list[str]] = {}
        for link in links:
            alike.setdefault(link.partition("#")[0], []).append(link)
        read = 0
        for done, (link, spellings) in enumerate(alike.items()):
            if not self.walk.goes_on("details", done, len(alike)):
                self.notes.append(
                    f"stopped after {done} of {counted(len(alike), 'detail page')}; run it again to go on"
                )
                return
            try:
                page = self.walk.linked_page(self.walk.address(self.base, link))
                page.root  # noqa: B018 - a page past the limits fails here, alone, and not with its batch.
            except RowmillError as error:
                self.problems.append(str(error))
                continue
            row_of |= dict.fromkeys(spellings, read)
            read += 1
            yield page
        self.walk.goes_on("details", len(alike), len(alike))

    def _read(self, pages: Iterator[Page]) -> Draft | None:
        """One record for each page, named and detached."""
        from rowmill.layouts.pages.facts import site_draft

        if isinstance(self.recipe.details, Mapping):
            return self._by_example(pages, {name: value for name, value in self.recipe.details.items() if value})
        names = () if isinstance(self.recipe.details, bool) else self.recipe.details
        stack = Stack(is_asked=bool(names))
        shared: list[Page] = []
        while batch := list(islice(pages, _PAGES_AT_ONCE)):
            draft = site_draft([*shared, *batch], names)
            stack.add(draft.of_rows(range(len(shared), len(draft))))
            shared = shared or batch[:_SHARED_PAGES]
        return stacked(stack.drafts) if stack.drafts else None

    def _by_example(self, pages: Iterator[Page], example: dict[str, str]) -> Draft | None:
        from rowmill.wrappers.learning import learn_quietly

        self.wrapper = (self.recipe.learned or Learned()).detail_wrapper
        before = []
        while self.wrapper is None and (page := next(pages, None)):
            before.append(Page(page.html, page.url, page.name))  # Unparsed, it takes little memory.
            shown_there = letters(page.text)
            if all(letters(value) in shown_there or value in page.html for value in example.values()):
                self.wrapper = stored(learn_quietly([(page, [example])], many=False))
        if self.wrapper is None:
            if not before or self.walk.is_cut_short:
                return None
            raise ExampleError("no detail page shows all of the example's values; copy them from one of the pages")
        wrapper, drafts = restored(self.wrapper), []
        for page in chain(before, pages):
            draft = table_draft(wrapper.extract(Page(page.html, page.url, page.name)))
            drafts.append(draft.of_rows([0 if len(draft) else None]))
        return named(stacked(drafts)) if drafts else None


def _repeats(detail: DraftField, listing: Draft) -> bool:
    filled = [(row, cell.text) for row, cell in enumerate(detail.cells) if cell]
    return any(
        sum((own := field.cells[row]) is not None and own.text == text for row, text in filled)
        >= _REPEATS * len(filled)
        for field in shown(listing).values()
    )


def _joined(listing: Draft, details: Draft) -> Draft:
    def locate(place: Any, start: int, end: int) -> PieceOrigin:
        return (origin_itself if isinstance(place, PieceOrigin) else listing.locate)(place, start, end)

    names, fields = list(shown(listing)), list(listing.fields)
    share = len(names) / (len(names) + len(details.fields))
    for field in details.fields:
        names.append(free_name(field.name or "", names))
        fields.append(replace(field, name=names[-1]))
    score = share * listing.score + (1 - share) * details.score
    return replace(listing, fields=fields, score=score, notes=[*listing.notes, *details.notes], locate=locate)
