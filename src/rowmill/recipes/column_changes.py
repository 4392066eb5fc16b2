"""Whether a source still has the columns that a recipe was saved with."""

from collections.abc import Sequence
from dataclasses import replace

from rowmill.finish.draft import Draft
from rowmill.recipes.column_prints import MOSTLY, PLAIN_LOOKS, prints_of
from rowmill.recipes.draft_columns import shown
from rowmill.recipes.edits import HideEdit
from rowmill.recipes.like_sources import conformed
from rowmill.recipes.recipe import ColumnPrint, Learned, Recipe

_USUAL = 0.5  # A column that was filled at least this often is missed when it is empty.
_FEW = 0.15  # Of the share that it had.


def as_saved(draft: Draft, recipe: Recipe, source: str, notes: list[str], problems: list[str]) -> Draft:
    """A named draft with just the columns that the recipe was saved with, and what no longer fits told."""
    saved = (recipe.learned or Learned()).columns
    if recipe.column or not (recipe.fields or recipe.wrapper or "select" in recipe.layout):
        if recipe.examples and not recipe.column and len(shown(draft)) == len(saved):
            # Examples that are lists have no names, and another source's values may suggest others.
            names = iter(column.name for column in saved)
            draft = replace(
                draft, fields=[one if one.spare else replace(one, name=next(names)) for one in draft.fields]
            )
        else:
            draft, new = only(draft, saved)
            notes += (f"{source} has a column {name!r} that the recipe lacks; it is left out" for name in new)
    hidden = {edit.column for edit in recipe.edits if isinstance(edit, HideEdit)}
    problems += (problem for name, problem in misfits(saved, draft, source).items() if name not in hidden)
    return draft


def only(draft: Draft, saved: Sequence[ColumnPrint]) -> tuple[Draft, list[str]]:
    """The draft with the saved columns and no other, and the names of those that it had besides."""
    if prints_of(draft) == tuple(saved):
        return draft, []
    draft, new, _ = conformed(draft, saved)
    return replace(draft, fields=[replace(one, spare=one.spare or one.name in new) for one in draft.fields]), new


def misfits(saved: Sequence[ColumnPrint], draft: Draft, source: str) -> dict[str, str]:
    """By column, how a named draft no longer fits what was saved."""
    now = {column.name: column for column in prints_of(draft)}
    found = {}
    for old in saved:
        if (new := now.get(old.name)) is None or new == old:
            continue
        was, is_now = _usual_look(old), _usual_look(new)
        if old.filled >= _USUAL and not new.looks:
            found[old.name] = f"field {old.name!r} is not found in {source}"
        elif old.filled >= _USUAL and new.filled < _FEW * old.filled:
            found[old.name] = f"field {old.name!r} is found in only {new.filled:.0%} of the records of {source}"
        elif was and is_now and was not in PLAIN_LOOKS and is_now not in (was, "text with digits"):
            found[old.name] = f"field {old.name!r} looks wrong in {source}: it held {was} values, and now {is_now}"
        elif was == "words" and is_now and is_now not in PLAIN_LOOKS and not old.label:
            found[old.name] = f"field {old.name!r} looks wrong in {source}: it held words, and now {is_now} values"
    return found


def _usual_look(column: ColumnPrint) -> str | None:
    return next((look for look, share in column.looks.items() if share >= MOSTLY), None)
