"""Columns from the page that each record links to: by name, by one example, or by what differs between the pages."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, NamedTuple

from rowmill import limits
from rowmill.errors import ExampleError, NoTableError, RowmillError
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.recipes.column_changes import misfits
from rowmill.recipes.column_prints import prints_of
from rowmill.recipes.draft_columns import free_name, named, shown
from rowmill.recipes.like_sources import Stack, conformed, origin_itself, stacked
from rowmill.recipes.recipe import ColumnPrint, Learned, Recipe
from rowmill.recipes.stored_wrappers import restored, stored, table_draft
from rowmill.sources.pages import is_url
from rowmill.sources.statuses import RefusedError
from rowmill.sources.walk import Walk
from rowmill.table.display import counted
from rowmill.table.origins import PieceOrigin
from rowmill.text.tokens import letters

_PAGES_AT_ONCE = 40
_SHARED_PAGES = 3  # The first pages go with every batch, so that a small last one has something to differ from.
_DIGITS = lazy_regex(r"\d+")
_WORD = lazy_regex(r"[^\W\d]{2}")
_REPEATS = 0.9  # A detail that says what a column of the listing says this often is not added.


class _Visit(NamedTuple):
    address: str
    page: Page
    links: list[str]  # That led to it.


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
        pages = self._own_pages(self._visits(links), _names_by_link(listing, links), row_of)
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

    def _own_pages(
        self, visits: Iterator[_Visit], names: Mapping[str, list[str]], row_of: dict[str | None, int]
    ) -> Iterator[Page]:
        """The pages that are their records' own. `row_of` is told which of them each link led to."""
        from rowmill.discover.blocks import reached
        from rowmill.recipes.fellow_pages import Fellows

        fellows, read = Fellows(self.base), 0
        while batch := list(islice(visits, _PAGES_AT_ONCE)):
            own_names = [[name for link in visit.links for name in names[link]] for visit in batch]
            for visit, fault in zip(batch, fellows.faults([visit.page for visit in batch], own_names), strict=True):
                if fault:
                    self.problems.append(f"{reached(visit.address, visit.page)} is {fault}, so it gives no details")
                    self.walk.forget(visit.address)
                else:
                    row_of |= dict.fromkeys(visit.links, read)
                    read += 1
                    yield visit.page

    def _visits(self, links: Sequence[str | None]) -> Iterator[_Visit]:
        """Each page once or, where records link to several #anchors of a page, each one's part."""
        from rowmill.discover.blocks import block_of

        alike: dict[str, dict[str, None]] = {}
        for link in filter(None, links):
            alike.setdefault(link.partition("#")[0], {})[link] = None
        anchors = [{link.partition("#")[2] for link in own} - {""} for own in alike.values()]
        # An anchor that most pages have, as "#reviews", is no record's own.
        are_parts = any(len(own) > 1 for own in anchors) and 2 * len(set().union(*anchors)) > sum(map(len, anchors))
        blocks, texts = 0, set()
        for done, (link, spellings) in enumerate(alike.items()):
            progress = f"stopped after {done} of {counted(len(alike), 'detail page')}"
            if blocks == limits.BLOCKS_IN_A_ROW:
                self.problems.append(f"{progress}, as the site blocks each")
                return
            if not self.walk.goes_on("details", done, len(alike)):
                self.notes.append(f"{progress}; run it again to go on")
                return
            try:
                address = self.walk.address(self.base, link) if link else self.base.name
                page = self.walk.linked_views(address)[0] if link else self.base
                page.root  # noqa: B018 - a page past the limits fails here, alone, and not with its batch.
            except RowmillError as error:
                self.problems.append(str(error))
                blocks += isinstance(error, RefusedError)
                continue
            text = hash(_DIGITS.sub("", page.text))
            blocks = blocks + 1 if text in texts and block_of(page, self.base) else 0
            texts.add(text)
            if are_parts and anchors[done]:
                yield from self._parts(_Visit(address, page, list(spellings)))
            else:
                yield _Visit(address, page, list(spellings))
        self.walk.goes_on("details", len(alike), len(alike))

    def _parts(self, whole: _Visit) -> Iterator[_Visit]:
        from rowmill.recipes.page_parts import parts_of

        parts = parts_of(whole.page, [anchor for link in whole.links if (anchor := link.partition("#")[2])])
        for link in whole.links:
            if part := parts.get(anchor := link.partition("#")[2]):
                yield _Visit(whole.address, part, [link])
            elif anchor:
                self.problems.append(f"{whole.page.name} has no part #{anchor}, so that gives no details")
                self.walk.forget(whole.address)
            else:
                yield whole._replace(links=[link])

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


def _names_by_link(listing: Draft, links: Sequence[str | None]) -> dict[str, list[str]]:
    """The texts that only one record has, and that its own page is likely to show."""
    names: dict[str, list[str]] = {link: [] for link in links if link}
    for field in listing.fields:
        counts = Counter(field.texts)
        for link, cell in zip(links, field.cells, strict=True) if field.role is Role.TEXT else ():
            if link and cell and counts[cell.text] == 1 and _WORD.search(cell.text) and not is_url(cell.text):
                names[link].append(cell.text)
    return names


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
