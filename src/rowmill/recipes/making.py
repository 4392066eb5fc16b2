"""One source's draft, as a recipe wants it: chosen, asked, followed and checked, but not yet edited."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec.structs import replace as changed

from rowmill.discover.following import NextPages
from rowmill.errors import ExampleError, InputError, RowmillError
from rowmill.finish.draft import Draft
from rowmill.finish.fields import pick_fields
from rowmill.finish.finishing import finished
from rowmill.page import Page
from rowmill.recipes import carrying
from rowmill.recipes.asking import asked, wanted_by
from rowmill.recipes.choosing import SourceTables
from rowmill.recipes.columns import named, shown
from rowmill.recipes.conforming import conformed
from rowmill.recipes.details import Details
from rowmill.recipes.edits import HideEdit
from rowmill.recipes.listing import Listing, link_field, own_links
from rowmill.recipes.one_column import as_it_stands, with_column_split
from rowmill.recipes.opening import Items, Opened
from rowmill.recipes.prints import misfits, prints_of
from rowmill.recipes.recipe import Learned, Recipe
from rowmill.recipes.roles import with_texts
from rowmill.recipes.wrapping import restored, stored
from rowmill.sources.lines import Document
from rowmill.sources.walk import Walk

_OWN_LINK = "link to the details"


class Making:
    """Works out `draft`, whose columns have their names, and keeps what its recipe and its other tables need.

    `is_one_of_many` leaves it to the caller to give the draft the saved columns.
    """

    def __init__(self, source: Opened, recipe: Recipe, walk: Walk, is_one_of_many: bool = False) -> None:
        self.source, self.recipe, self.walk = source, recipe, walk
        self.learned = recipe.learned or Learned()
        self.notes: list[str] = []
        self.problems: list[str] = []
        self.tables: SourceTables | None = None
        self.chosen: Draft | None = None  # One of `tables`, with the columns that were asked for.
        self._links: list[str | None] | None = None
        self._details: Details | None = None
        draft = named(self._records())
        if self.learned.columns and not is_one_of_many:
            draft = as_saved(draft, recipe, source.name, self.notes, self.problems)
        self.draft = self._without_details = draft
        if recipe.details:
            base = source.content if isinstance(source.content, Page) else Page("", name=source.name)
            self._details = Details(recipe, walk, base, self.notes, self.problems)
            self.draft = self._details.added_to(draft, own_links(draft) if self._links is None else self._links)

    def _records(self) -> Draft:
        recipe, content = self.recipe, self.source.content
        if not isinstance(content, Page) and (recipe.wrapper or recipe.follow):
            what = "a wrapper reads" if recipe.wrapper else "next pages are followed from"
            raise InputError(f"{what} a web page, and {self.source.name} is not one")
        if recipe.wrapper:
            draft = self._by_wrapper(recipe.wrapper)
            return pick_fields([draft], recipe.fields) if recipe.fields else draft
        if recipe.column:
            return self._one_column(recipe.column)
        try:
            self.tables = SourceTables(self.source, recipe)
            self.chosen = self.tables.chosen()
        except ExampleError:
            if not (recipe.examples and recipe.learned):
                raise
            return self._by_carried_examples()
        self.notes += self.tables.notes
        number = self.tables.place_of(self.chosen, self.tables.lists) if recipe.follow else None
        if number is None:
            return self.chosen
        listing = self._listing()
        draft = listing.draft(number, lambda draft: asked([draft], recipe), bool(recipe.fields or recipe.examples))
        self._links = listing.links
        return draft

    def _listing(self) -> Listing:
        assert isinstance(self.source.content, Page)
        return Listing(
            NextPages(self.source.content, self.source.views, self.recipe.follow, self.walk, self.notes, self.problems)
        )

    def _by_wrapper(self, wrapper: dict[str, object]) -> Draft:
        return self._listing().wrapped(restored(wrapper))

    def _by_carried_examples(self) -> Draft:
        content, recipe = self.source.content, self.recipe
        plain = changed(recipe, examples=(), fields=(), learned=None)
        if isinstance(content, Page) and self.learned.wrapper:
            draft = self._by_wrapper(self.learned.wrapper)
            return replace(draft, fields=[replace(field, spare=field.name == _OWN_LINK) for field in draft.fields])
        if isinstance(content, Page) or not self.learned.sample:
            self.notes.append(f"{self.source.name} does not hold the examples, so their fields were found by name")
            self.recipe = changed(plain, fields=tuple(column.name for column in self.learned.columns))
            draft, self.recipe = self._records(), recipe
            return draft
        first = SourceTables(self.source, plain).chosen()
        both = self.source._replace(content=carrying.with_sample(content, self.learned.sample, first))
        return carrying.without_sample(SourceTables(both, recipe).chosen(), content)

    def _one_column(self, column: str) -> Draft:
        def split(items: Items) -> Draft:
            learned = self.recipe.learned and changed(self.learned, columns=self.learned.parts)
            inner = Recipe(fields=self.recipe.fields, examples=self.recipe.examples, learned=learned)
            self._parts = Making(Opened(items, self.source.name), inner, self.walk, is_one_of_many=True)
            return self._parts.draft

        recipe, content = self.recipe, self.source.content
        if isinstance(content, Items):
            raise InputError("a list of items has no columns to choose from; leave the column out")
        whole = None
        if isinstance(content, Document) and not (recipe.table or recipe.match):
            whole = as_it_stands(content, column, recipe.header_row)
        if whole is None:
            whole = SourceTables(self.source, changed(recipe, fields=(), examples=(), learned=None)).verbatim()
        return with_column_split(whole, column, self.source.name, [*recipe.fields, *wanted_by(recipe).names], split)

    def own_recipe(self) -> Recipe:
        """The recipe, with what was learned here unless it had learned already."""
        content, recipe = self.source.content, self.recipe
        if isinstance(content, Document):
            recipe = changed(recipe, roles=with_texts(recipe.roles, content.source))
        if recipe.learned:
            return recipe
        learned = Learned(prints_of(self._without_details))
        if self._details:
            learned = changed(learned, details=self._details.prints, detail_wrapper=self._details.wrapper)
        if recipe.column and not recipe.wrapper:
            parts = self._parts.own_recipe().learned or Learned()
            learned = changed(learned, parts=parts.columns, sample=parts.sample)
        elif recipe.examples and self.chosen is not None:
            if isinstance(content, Page):
                learned = changed(learned, wrapper=_wrapper_of(content, self.chosen, bool(recipe.details)))
            else:
                sample = carrying.sample_of(content, named(self.chosen), wanted_by(recipe).rows)
                learned = changed(learned, sample=tuple(sample))
        return changed(recipe, learned=learned)


def as_saved(draft: Draft, recipe: Recipe, source: str, notes: list[str], problems: list[str]) -> Draft:
    """A named draft with just the columns that the recipe was saved with, and what no longer fits told."""
    saved = (recipe.learned or Learned()).columns
    if not (recipe.fields or recipe.wrapper) or recipe.column:
        names = [column.name for column in saved]
        if recipe.examples and not recipe.column and len(shown(draft)) == len(saved):
            draft = _called(draft, names)
        elif prints_of(draft) != saved:
            draft, new, _ = conformed(draft, saved)
            notes += (f"{source} has a column {name!r} that the recipe lacks; it is left out" for name in new)
            draft = replace(
                draft, fields=[replace(field, spare=field.spare or field.name in new) for field in draft.fields]
            )
    hidden = {edit.column for edit in recipe.edits if isinstance(edit, HideEdit)}
    problems += (problem for name, problem in misfits(saved, draft, source).items() if name not in hidden)
    return draft


def _called(draft: Draft, names: Sequence[str]) -> Draft:
    given = iter(names)
    return replace(draft, fields=[field if field.spare else replace(field, name=next(given)) for field in draft.fields])


def _wrapper_of(page: Page, draft: Draft, with_links: bool) -> dict[str, object] | None:
    """A wrapper that gives the draft's table back, if one can be learned. It may add the records' own links."""
    from rowmill.discover.saving import wrapper_of_table

    links = link_field(draft := named(draft))
    if links and links.spare and with_links:
        draft = replace(draft, fields=[*draft.fields, replace(links, name=_OWN_LINK, spare=False)])
    table = finished(draft)
    try:
        wrapper = wrapper_of_table(page, table)
    except RowmillError:
        return None
    return stored(wrapper) if wrapper.extract(page).rows == table.rows else None
