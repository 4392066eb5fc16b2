"""One source's draft, as a recipe wants it: chosen, asked, followed and checked, but not yet edited."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial

from msgspec.structs import replace as changed

from rowmill.errors import ExampleError, InputError, NoTableError
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.fields import pick_fields
from rowmill.page import Page
from rowmill.recipes import saved_examples
from rowmill.recipes.asked_columns import asked, wanted_by
from rowmill.recipes.column_changes import as_saved, only
from rowmill.recipes.column_prints import prints_of
from rowmill.recipes.data_pages import DataPages
from rowmill.recipes.detail_pages import Details
from rowmill.recipes.draft_columns import named, shown, texts_of, with_names_of
from rowmill.recipes.inputs import Items, Opened
from rowmill.recipes.line_roles import with_texts
from rowmill.recipes.next_pages import Listing, own_links
from rowmill.recipes.one_column import as_it_stands, with_column_split
from rowmill.recipes.recipe import Learned, Recipe, layout_digest, layout_of, without_guesses
from rowmill.recipes.saved_layouts import guessed_layouts, keeps_to, needs_trial
from rowmill.recipes.stored_wrappers import restored, stored
from rowmill.recipes.table_choice import SourceTables
from rowmill.sources.data import Data
from rowmill.sources.lines import Document
from rowmill.sources.walk import Walk

_ROWS_FOR_EACH_CORRECTION = 6


class Making:
    """Works out `draft`, whose columns have their names, and keeps what its recipe and its other tables need.

    `is_one_of_many` leaves it to the caller to give the draft the saved columns.
    """

    def __init__(self, source: Opened, recipe: Recipe, walk: Walk, is_one_of_many: bool = False) -> None:
        self.source, self.recipe, self.walk = source, recipe, walk
        self.learned = recipe.learned or Learned()
        self.notes: list[str] = []
        self.problems = list(source.content.problems) if isinstance(source.content, Document) else []
        self.tables: SourceTables | None = None
        self.chosen: Draft | None = None  # One of `tables`, with the columns that were asked for.
        self.starts: list[int] | None = None  # For each record of a walk, which of the source's `starts` led to it.
        self._is_walk = bool(recipe.follow or source.starts.addresses)
        self._links: list[str | None] | None = None
        self._first_batch: tuple[Draft, Draft] | None = None
        self._wrapper: dict[str, object] | None = None
        self._details: Details | None = None
        draft = self._by_saved_layout() or named(self._with_first_names(self._records()))
        if self.learned.columns and not is_one_of_many:
            draft = as_saved(draft, recipe, source.name, self.notes, self.problems)
        self.draft = self._without_details = draft
        if recipe.details:
            base = source.content if isinstance(source.content, Page) else Page("", name=source.name)
            self._details = Details(recipe, walk, base, self.notes, self.problems)
            self.draft = self._details.added_to(draft, own_links(draft) if self._links is None else self._links)

    def _with_first_names(self, draft: Draft) -> Draft:
        """A line's role renames no column, since edits go by the names that were guessed without it."""
        if self.recipe.roles and not (self.recipe.learned or self.recipe.column):
            with suppress(NoTableError):
                before = SourceTables(self.source, changed(self.recipe, roles=(), fields=(), examples=())).chosen()
                return with_names_of(named(before), draft)
        return draft

    def _by_saved_layout(self) -> Draft | None:
        """The records by a layout that was guessed on an earlier source. If it does not fit, it is given up."""
        saved = self.recipe
        if not self.learned.guessed:
            return None
        with suppress(InputError, NoTableError, ExampleError):
            if keeps_to(draft := named(self._records()), saved):
                self.tables = SourceTables(self.source, without_guesses(saved))
                return draft
        self.recipe, self.tables, self.chosen = without_guesses(saved), None, None
        self.notes[:] = [f"the recipe's layout does not fit {self.source.name}, so its columns were found afresh"]
        return None

    def _records(self) -> Draft:
        recipe, content = self.recipe, self.source.content
        if isinstance(content, Data) and recipe.follow and not (recipe.wrapper or recipe.column):
            return self._of_data_pages()
        if not isinstance(content, Page) and (recipe.wrapper or recipe.follow):
            what = "a wrapper reads" if recipe.wrapper else "next pages are followed from"
            raise InputError(f"{what} a web page, and {self.source.name} is not one")
        if (recipe.as_is or recipe.long) and (recipe.wrapper or recipe.follow or recipe.column):
            raise InputError("as_is and long shape one table, so they do not go with a wrapper, follow or column")
        if recipe.wrapper:
            draft = self._by_wrapper(recipe.wrapper)
            return pick_fields([draft], recipe.fields) if recipe.fields else draft
        if recipe.column:
            return self._one_column(recipe.column)
        if (
            recipe.examples
            and self.learned.source
            and "select" not in recipe.layout
            and (
                (self.learned.by_columns and self._is_walk) or self.learned.source != saved_examples.digest_of(content)
            )
        ):
            return self._by_carried_examples()
        return self._of_tables(recipe)

    def _of_data_pages(self) -> Draft:
        """Every page is read at the first one's path, and the columns are asked for in them all together."""
        plain = changed(self.recipe, fields=(), examples=(), learned=None)
        path = dict(SourceTables(self.source, plain).chosen().layout())
        pages = DataPages(
            self.source,
            lambda page: SourceTables(page, changed(plain, layout=path, match=None)).chosen(),
            plain,
            self.walk,
        )
        self.notes += pages.notes
        self.problems += pages.problems
        return asked(
            [replace(pages.draft, fields=[replace(one, name=None) for one in pages.draft.fields])], self.recipe
        )

    def _of_tables(self, recipe: Recipe) -> Draft:
        self.tables = SourceTables(self.source, recipe)
        may_be_one_record = len(recipe.examples) == 1 and not (recipe.table or recipe.match or self._is_walk)
        if may_be_one_record and self.tables.record() is not None:
            return self._by_learned_wrapper()
        try:
            self.chosen = self.tables.chosen()
        except ExampleError:
            if may_be_one_record and isinstance(self.source.content, Page):
                with suppress(ExampleError):
                    return self._by_learned_wrapper()
            if not self._is_walk:
                raise
            self.tables = SourceTables(self.source, changed(recipe, examples=()))  # They may be on a later page.
            self.chosen = self.tables.chosen()
        if may_be_one_record and isinstance(self.source.content, Page) and _is_lone_example(self.chosen):
            with suppress(ExampleError):
                return self._by_learned_wrapper()
        self.notes += self.tables.notes
        number = self.tables.place_of(self.chosen, self.tables.lists) if self._is_walk else None
        if number is None:
            return self.chosen
        listing, read = self._listing(), partial(self.tables.of_pages, number)
        if self.recipe.examples and not (recipe.examples or recipe.fields):
            draft = listing.draft(read, lambda draft: only(draft, self.learned.columns)[0], is_asked=True)
        else:
            draft = listing.draft(read, lambda draft: asked([draft], recipe), bool(recipe.fields or recipe.examples))
        self._links, self.starts, self._first_batch = listing.links, listing.starts, listing.first_batch
        return draft

    def _by_learned_wrapper(self) -> Draft:
        """For an example that is in none of a page's lists, as on a page about one thing."""
        from rowmill.wrappers.learning import learn_quietly

        page, wanted = self.source.content, wanted_by(self.recipe)
        assert isinstance(page, Page)
        example = {name: value for name, value in zip(wanted.names, wanted.rows[0], strict=True) if value}
        self._wrapper = stored(learn_quietly([(page, [example])]))
        return self._as_wanted(self._by_wrapper(self._wrapper))

    def _as_wanted(self, draft: Draft) -> Draft:
        """A wrapper's draft with just the columns that were asked for. One that no example shows is empty."""
        found, names = shown(draft), self.recipe.fields or wanted_by(self.recipe).names
        if not wanted_by(self.recipe).is_named and self.learned.columns and names[0] not in found:
            names = [column.name for column in self.learned.columns]
        return replace(draft, fields=[found.get(name) or DraftField([None] * len(draft), name=name) for name in names])

    def _listing(self) -> Listing:
        from rowmill.discover.following import NextPages  # A text starts sooner without the page readers.

        page, views, starts = self.source.content, self.source.views, self.source.starts
        assert isinstance(page, Page)
        return Listing(NextPages(page, views, self.recipe.follow, self.walk, self.notes, self.problems, starts))

    def _by_wrapper(self, wrapper: dict[str, object]) -> Draft:
        listing = self._listing()
        draft = listing.wrapped(restored(wrapper))
        self._links, self.starts = listing.links, listing.starts
        return draft

    def _by_carried_examples(self) -> Draft:
        content, recipe = self.source.content, self.recipe
        plain = changed(recipe, examples=(), fields=())
        if self.learned.by_columns:
            return only(self._of_tables(plain), self.learned.columns)[0]
        if isinstance(content, Page) and self.learned.wrapper:
            return self._as_wanted(self._by_wrapper(self.learned.wrapper))
        if isinstance(content, Page) or not self.learned.sample:
            self.problems.append(f"the examples are not from {self.source.name}, so their fields were found by name")
            return self._of_tables(changed(plain, fields=tuple(column.name for column in self.learned.columns)))
        first = SourceTables(self.source, plain).chosen()
        both = self.source._replace(content=saved_examples.with_sample(content, self.learned.sample, first))
        return saved_examples.without_sample(SourceTables(both, recipe).chosen(), content, first)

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
            learned = changed(learned, parts=parts.columns, source=parts.source, sample=parts.sample)
        elif self._wrapper:
            learned = changed(learned, source=saved_examples.digest_of(content), wrapper=self._wrapper)
        elif recipe.examples and self.chosen is not None:
            learned = self._with_examples(
                changed(learned, source=saved_examples.digest_of(content)), named(self.chosen)
            )
        return self._with_layout(changed(recipe, learned=changed(learned, layout=layout_digest(recipe.layout))))

    def _with_layout(self, recipe: Recipe) -> Recipe:
        """The recipe with as much of the guessed layout as gives the same table when it is run."""
        learned, content = recipe.learned or Learned(), self.source.content
        if self.chosen is None or self._is_walk or learned.wrapper or recipe.column:
            return recipe
        for guessed in guessed_layouts(content, self._without_details, recipe):
            layout = layout_of(changed(recipe, layout=guessed | recipe.layout)).to_dict()
            keys = tuple(key for key in layout if key not in recipe.layout)
            whole = changed(recipe, layout=layout, learned=changed(learned, guessed=keys, layout=layout_digest(layout)))
            if not keys or not needs_trial(content, guessed) or self._gives_the_same(whole):
                return whole if keys else recipe
        return recipe

    def _gives_the_same(self, recipe: Recipe) -> bool:
        again = Making(self.source, changed(recipe, details=False), self.walk)
        is_kept = again.recipe.layout == recipe.layout
        return is_kept and list(texts_of(again.draft)) == list(texts_of(self._without_details))

    def _with_examples(self, learned: Learned, taught: Draft) -> Learned:
        content, recipe = self.source.content, self.recipe
        with suppress(NoTableError):
            untaught, all_taught = self._first_batch or (
                SourceTables(self.source, changed(recipe, examples=(), fields=(), learned=learned)).chosen(),
                taught,
            )
            if _differ_only_in(len(recipe.examples), only(untaught, learned.columns)[0], all_taught):
                return changed(learned, by_columns=True)
        if not isinstance(content, Page):
            return changed(learned, sample=tuple(saved_examples.sample_of(content, taught, wanted_by(recipe).rows)))
        is_here = self.tables is not None and bool(self.tables.recipe.examples)
        return changed(
            learned, wrapper=saved_examples.wrapper_of(content, taught, bool(recipe.details)) if is_here else None
        )


def _is_lone_example(draft: Draft) -> bool:
    """Whether no other record has half of the example's fields, so that it is of no list."""
    fields = shown(draft).values()
    return 2 * sum(len(field.texts) == 1 for field in fields) >= len(fields)


def _differ_only_in(count: int, one: Draft, other: Draft) -> bool:
    """Whether two drafts have the same rows but for so many corrected ones, which are few among them."""
    ours, theirs = Counter(texts_of(one)), Counter(texts_of(other))
    return max((ours - theirs).total(), (theirs - ours).total()) <= min(count, len(other) // _ROWS_FOR_EACH_CORRECTION)
