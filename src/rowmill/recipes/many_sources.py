"""Several sources as one table, with a `source` column. One that cannot be read costs only itself."""

from collections.abc import Iterator
from dataclasses import replace

from msgspec.structs import replace as changed

from rowmill.errors import ExampleError, MissingExtraError, NoTableError, RowmillError
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.leftovers import OTHER_TABLE, SetAside, set_aside
from rowmill.judge.checks import checked
from rowmill.recipes.column_changes import as_saved, misfits
from rowmill.recipes.column_prints import prints_of
from rowmill.recipes.draft_columns import free_name, shown
from rowmill.recipes.inputs import Several, Single, name_of, opened
from rowmill.recipes.like_sources import Stack, stacked
from rowmill.recipes.recipe import Learned, Recipe
from rowmill.recipes.source_draft import Making
from rowmill.sources.walk import Walk
from rowmill.table.display import counted
from rowmill.table.origins import SheetOrigin
from rowmill.text.excerpts import Excerpt

SOURCE = "source"


class Stacking:
    """Works out `draft`. The first source that can be read says which table is meant, and teaches the examples."""

    def __init__(self, several: Several, recipe: Recipe, walk: Walk) -> None:
        self.recipe, self.walk = recipe, walk
        self.notes = list(several.notes)
        self.problems: list[str] = []
        self.set_aside: list[SetAside] = []
        self._taught = recipe
        self._errors: list[RowmillError] = []
        stack = Stack(is_asked=bool(recipe.fields or recipe.examples or recipe.wrapper))
        places = []
        for place, making in self._makings(several.sources):
            stack.add(_checked(making))
            places.append(place)
        if not places:
            if len(self._errors) == 1 or any(isinstance(error, ExampleError) for error in self._errors):
                raise self._errors[0]
            reason = f": {self._errors[0]}" if self._errors else ""
            raise NoTableError(f"none of the {len(several.sources)} sources gave a table{reason}")
        order = sorted(range(len(places)), key=places.__getitem__)
        self._records = stacked([stack.drafts[at] for at in order])
        if recipe.learned and not recipe.details:
            self._records = as_saved(self._records, recipe, "the sources", self.notes, self.problems)
        self.starts = [places[at] for at in order for _ in range(len(stack.drafts[at]))]  # Each record's source.
        names = [Excerpt(name_of(several.sources[place]), ()) for place in self.starts]
        column = DraftField([*names], name=free_name(SOURCE, shown(self._records)))
        self.draft: Draft = replace(self._records, fields=[*self._records.fields, column], title=None)

    def _makings(self, sources: list[Single]) -> Iterator[tuple[int, Making]]:
        """Each source's place and making. Those before the one that holds the examples are read again after it."""
        waiting: list[int] = []
        for place, source in enumerate(sources):
            if place and not self.walk.goes_on("files", place, len(sources)):
                self.notes.append(f"stopped after {place} of {counted(len(sources), 'source')}, as asked")
                break
            try:
                yield place, self._making(source)
            except RowmillError as error:
                if isinstance(error, ExampleError) and not self._taught.learned:
                    waiting.append(place)
                    self._errors.append(error)
                else:
                    self._skip(source, error)
        for place in waiting if self._taught.learned else ():
            try:
                yield place, self._making(sources[place])
            except RowmillError as error:
                self._skip(sources[place], error)
        self.walk.goes_on("files", len(sources), len(sources))

    def _making(self, source: Single) -> Making:
        making = Making(opened(source, self._taught, self.walk), self._taught, self.walk, is_one_of_many=True)
        if not self._taught.learned:
            self._taught = making.own_recipe()
        elif self.recipe.learned:
            self.notes += misfits(self.recipe.learned.columns, making.draft, making.source.name).values()
        self.notes += making.notes
        self.problems += making.problems
        left = set_aside(making.draft, list(shown(making.draft).values()))
        self.set_aside += left
        if other := next((piece for piece in left if piece.reason == OTHER_TABLE), None):
            sheet = f", on the sheet {other.origin.sheet!r}" if isinstance(other.origin, SheetOrigin) else ""
            self.notes.append(f"left out another table of {making.source.name}{sheet}")
        return making

    def _skip(self, source: Single, error: RowmillError) -> None:
        self._errors.append(error)
        name = name_of(source)
        is_named = name in str(error) and not isinstance(error, MissingExtraError)
        self.problems.append(f"skipped: {error}" if is_named else f"skipped {name}: {error}")

    def own_recipe(self) -> Recipe:
        """The recipe with the columns of all the sources."""
        if self.recipe.learned or self.recipe.details:
            return self._taught
        return changed(
            self._taught, learned=changed(self._taught.learned or Learned(), columns=prints_of(self._records))
        )


def _checked(making: Making) -> Draft:
    """Each source is checked against itself, and its checks name it."""
    draft = checked(making.draft)
    checks = [check._replace(message=f"{making.source.name}: {check.message}") for check in draft.checks or ()]
    return replace(draft, checks=checks)
