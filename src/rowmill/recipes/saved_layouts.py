"""The layout that a recipe keeps of a guess, and whether a later source still keeps to it."""

from collections.abc import Iterator, Mapping
from typing import Any

from rowmill.finish.draft import Draft
from rowmill.page import Page
from rowmill.recipes.column_changes import misfits, with_saved_headers
from rowmill.recipes.inputs import Items
from rowmill.recipes.like_sources import conformed
from rowmill.recipes.recipe import Learned, Recipe
from rowmill.sources.lines import Document

_SAME_COLUMNS = 0.9
_MOST_MISFITS = 0.1  # Of a template's records. Cuts allow none, since one through a word changes two values.


def guessed_layouts(content: Document | Page | Items, draft: Draft, recipe: Recipe) -> Iterator[dict[str, Any]]:
    """What may be kept of a named draft's layout, the fullest first."""
    if isinstance(content, Page):
        from rowmill.layouts.pages.selector_writing import selectors_of

        layout = {} if recipe.layout.get("select") or recipe.as_is or recipe.long else selectors_of(content, draft)
        if recipe.details or recipe.listings:  # They need the records' links, which may be no column.
            layout.pop("select", None)
    else:
        layout = dict(draft.layout())
    # The lines that carry examples to another source have no places to cut at.
    if not ("cuts" in layout and recipe.learned and recipe.learned.sample):
        yield layout
    if "select" in layout or "cuts" in layout:
        yield {key: value for key, value in layout.items() if key not in ("select", "cuts")}


def needs_trial(content: Document | Page | Items, layout: Mapping[str, Any]) -> bool:
    """Whether the layout was written from the table, and not the table made by it."""
    return isinstance(content, Page) or "cuts" in layout


def keeps_to(draft: Draft, recipe: Recipe) -> bool:
    """Whether a named draft, which the recipe's layout gave, has the saved columns and few records that do not fit."""
    saved = (recipe.learned or Learned()).columns
    allowed = 0 if "cuts" in recipe.layout else _MOST_MISFITS if "records" in recipe.layout else 1
    if sum(draft.misfits) > allowed * len(draft):
        return False
    if "select" in recipe.layout or recipe.fields or recipe.examples:
        return not misfits(saved, draft, "")
    like = conformed(with_saved_headers(draft, saved)[0] if "cuts" not in recipe.layout else draft, saved)
    return like.fit >= _SAME_COLUMNS and not misfits(saved, like.draft, "")
