"""The sources that a range stands for, or that a table's links lead to, as one table."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace as changed

from rowmill.errors import ExampleError, InputError, NoTableError, RowmillError
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.leftovers import SetAside
from rowmill.page import Page
from rowmill.recipes.detail_pages import Details
from rowmill.recipes.draft_columns import free_name, shown
from rowmill.recipes.inputs import Linked, Opened, Several, Single, name_of, opened
from rowmill.recipes.like_sources import detached, origin_itself
from rowmill.recipes.many_sources import SOURCE, Stacking
from rowmill.recipes.next_pages import link_field
from rowmill.recipes.recipe import Learned, Recipe
from rowmill.recipes.source_draft import Making
from rowmill.recipes.table_choice import SourceTables
from rowmill.sources.ranges import Starts, expanded, has_range
from rowmill.sources.walk import Walk
from rowmill.table.display import counted
from rowmill.text.excerpts import Excerpt

_PAGES_COMPARED = 5  # A first listing may be empty or have one record, so the fullest of some shows what to read.
_MOST_TRIED = 20
_CAPTIONS = 0.4  # Of a table's texts. In one of captions and values, half are the same on every page.


class _Sample(NamedTuple):
    place: int
    source: Opened
    texts: set[str]  # Of its table.
    is_listing: bool


class _OneRecordEach:
    """Pages about one thing each, read together as a listing's detail pages are."""

    def __init__(self, addresses: Sequence[str], recipe: Recipe, walk: Walk) -> None:
        self.recipe = recipe
        self.notes: list[str] = []
        self.problems: list[str] = []
        asked = changed(recipe, details=recipe.fields or True)
        self._details = Details(asked, walk, Page("", name=addresses[0]), self.notes, self.problems)
        sources = DraftField([Excerpt(address, ()) for address in addresses], name=free_name(SOURCE, recipe.fields))
        draft = self._details.added_to(Draft([sources], 1, locate=origin_itself), addresses)
        self.starts = [row for row in range(len(draft)) if any(field.cells[row] for field in draft.fields[1:])]
        self.draft = replace(draft, fields=[*draft.fields[1:], draft.fields[0]]).of_rows(self.starts)

    def own_recipe(self) -> Recipe:
        return changed(self.recipe, learned=Learned(details=self._details.prints))


class Gathering:
    """Works out `draft` from some addresses. `starts` says for each record which of them it came from.

    Web pages that list records are read together, as a listing's next pages are. Files are stacked.
    """

    def __init__(self, starts: Starts, recipe: Recipe, walk: Walk) -> None:
        self.recipe, self.walk = recipe, walk
        self.set_aside: list[SetAside] = []
        samples = [] if recipe.as_is or recipe.long or recipe.column else self._samples(starts)
        model = self._model(samples, starts.are_listings)
        making = model and Making(model.source._replace(starts=starts._replace(own=model.place)), recipe, walk)
        is_plain = not (recipe.examples or recipe.wrapper or recipe.details or (recipe.learned or Learned()).columns)
        self._made: Making | Stacking | _OneRecordEach
        if making and making.starts is not None:
            self._made, self.draft, self.starts = making, making.draft, making.starts
        else:
            are_things = samples and not model and all(isinstance(one.source.content, Page) for one in samples)
            if are_things and is_plain:
                self._made = _OneRecordEach(starts.addresses, recipe, walk)
            else:
                self._made = Stacking(Several([*map(Linked, starts.addresses)], []), recipe, walk)
                self.set_aside = self._made.set_aside
            self.starts, draft = self._made.starts, self._made.draft
            # The first table's own links say where a listing's records are from.
            self.draft = replace(draft, fields=draft.fields[: -1 if starts.are_listings else None])
        self.notes, self.problems = self._made.notes, self._made.problems

    def own_recipe(self) -> Recipe:
        """The recipe, with what was learned here."""
        return self._made.own_recipe()

    def _samples(self, starts: Starts) -> list[_Sample]:
        samples: list[_Sample] = []
        plain = changed(self.recipe, examples=(), fields=())
        for place, address in enumerate(starts.addresses[:_MOST_TRIED]):
            try:
                samples.append(self._sample(place, opened(Linked(address), self.recipe, self.walk), plain))
            except RowmillError:
                continue  # It is told when its turn comes.
            if len(samples) == _PAGES_COMPARED:
                break
        return samples

    def _model(self, samples: list[_Sample], are_listings: bool) -> _Sample | None:
        """The page whose records the others' are to be like, if they are listings."""
        listings = [sample for sample in samples if sample.is_listing]
        if not listings or (not are_listings and (2 * len(listings) <= len(samples) or _are_facts(samples))):
            return None

        def worth(sample: _Sample) -> tuple[bool, int]:
            # What all the pages have is a menu.
            shared = set.intersection(*(_lines_of(other.source) for other in samples)) if len(samples) > 1 else set()
            return self._has_examples(sample.source), len(sample.texts - shared)

        return max(listings, key=worth)

    def _sample(self, place: int, source: Opened, recipe: Recipe) -> _Sample:
        if not isinstance(source.content, Page):
            return _Sample(place, source, set(), False)
        if recipe.wrapper:
            from rowmill.recipes.stored_wrappers import restored

            rows = restored(recipe.wrapper).extract(source.content).rows
            return _Sample(place, source, {str(cell) for row in rows for cell in row if cell}, len(rows) > 1)
        tables = SourceTables(source, recipe)
        fields = [field for field in tables.chosen().fields if field.role is Role.TEXT and not field.spare]
        texts = {text for field in fields for text in field.texts}
        return _Sample(place, source, texts, tables.record(self.recipe.fields) is None)

    def _has_examples(self, source: Opened) -> bool:
        try:
            return bool(self.recipe.examples and not self.recipe.learned and SourceTables(source, self.recipe).chosen())
        except ExampleError:
            return False


def _are_facts(samples: list[_Sample]) -> bool:
    """Whether the pages have headings of their own and much the same table, as pages about one thing each do."""
    pages = [sample.source.content for sample in samples if isinstance(sample.source.content, Page)]
    headings = {next((node.text for node in page.nodes if node.tag == "h1"), None) for page in pages}
    shared = set.intersection(*(sample.texts for sample in samples))
    return len(headings) == len(samples) > 1 and all(len(shared) >= _CAPTIONS * len(one.texts) for one in samples)


def _lines_of(source: Opened) -> set[str]:
    return {node.text for node in source.content.nodes if node.is_text} if isinstance(source.content, Page) else set()


def of_range(url: str, recipe: Recipe, walk: Walk) -> Gathering:
    """The table of all the addresses that a range stands for."""
    addresses = expanded(url)
    return Gathering(Starts(list(map(walk.named_site, addresses))), recipe, walk)


class Listings:
    """Works out `draft`: the records that each link of a source's table leads to, beside that table's own columns."""

    def __init__(self, source: Single, recipe: Recipe, walk: Walk) -> None:
        self.recipe = recipe
        saved = (recipe.learned or Learned()).index
        # The options that choose a table are the first table's, and those that ask for columns are the listings'.
        own = Recipe(recipe.encoding, recipe.pages, recipe.sheet, recipe.render, recipe.header_row, recipe.roles)
        own = changed(
            own, ocr=recipe.ocr, table=recipe.table, match=recipe.match, learned=Learned(saved) if saved else None
        )
        rest = changed(
            recipe, pages=None, sheet=None, header_row=None, roles=(), table=None, match=None, listings=False
        )
        self._index, base = _index_of(source, changed(own, listings=recipe.listings, follow=recipe.follow), walk)
        index = detached(self._index.draft)
        self.notes, self.problems = self._index.notes, self._index.problems
        rows_of = self._rows_by_address(index, base, walk)
        self._listed = listed = Gathering(Starts(list(rows_of), are_listings=True), rest, walk)
        self.notes += listed.notes
        self.problems += listed.problems
        self.set_aside = listed.set_aside
        rows = list(rows_of.values())
        pairs = sorted((row, at) for at, start in enumerate(listed.starts) for row in rows[start])
        first, records = (
            index.of_rows([row for row, _ in pairs]),
            detached(listed.draft).of_rows([at for _, at in pairs]),
        )
        names, fields = list(shown(records)), []
        for name, field in shown(first).items():
            names.append(free_name(f"listing_{name}" if name in shown(records) else name, names))
            fields.append(replace(field, name=names[-1]))
        self.draft: Draft = replace(
            records, fields=[*fields, *records.fields], title=index.title, notes=[*index.notes, *records.notes]
        )

    def own_recipe(self) -> Recipe:
        """The recipe, with what was learned of the first table and of the listings."""
        learned = self._listed.own_recipe().learned or Learned()
        return changed(
            self.recipe, learned=changed(learned, index=(self._index.own_recipe().learned or Learned()).columns)
        )

    def _rows_by_address(self, index: Draft, base: Page, walk: Walk) -> dict[str, list[int]]:
        wanted = self.recipe.listings
        field = shown(index).get(wanted) if isinstance(wanted, str) else link_field(index)
        if field is None or not field.texts:
            what = f"column {wanted!r}" if isinstance(wanted, str) else "links"
            raise NoTableError(f"the table of {base.name} has no {what} to follow; it has {', '.join(shown(index))}")
        if unlinked := field.cells.count(None):
            self.notes.append(f"left out {counted(unlinked, 'row')} of {base.name} with no link")
        rows_of: dict[str, list[int]] = {}
        for row, cell in enumerate(field.cells):
            try:
                if cell:
                    rows_of.setdefault(walk.address(base, cell.text), []).append(row)
            except InputError as error:
                self.problems.append(str(error))
        if not rows_of:
            raise InputError(self.problems[-1])
        return rows_of


def _index_of(source: Single, recipe: Recipe, walk: Walk) -> tuple[Making | Gathering, Page]:
    """The first table, and the page that its links start from."""
    if has_range(source):
        return of_range(str(source), recipe, walk), Page("", name=name_of(source))
    first = opened(source, recipe, walk)
    if not isinstance(first.content, Page):
        return Making(first, changed(recipe, follow=0), walk), Page("", name=first.name)
    if not (recipe.table or recipe.match):
        # A page of categories may pass for a menu, or for a page about one thing.
        tables = SourceTables(first, changed(recipe, table=1)).drafts
        linked = (
            number
            for number, table in enumerate(islice(tables, _PAGES_COMPARED), 1)
            if len(table) > 1 and link_field(table)
        )
        recipe = changed(recipe, table=next(linked, 1))
    return Making(first, recipe, walk), first.content
