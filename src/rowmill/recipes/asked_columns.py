"""From a source's drafts to the one with the columns that the user asked for, by name or by example."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rowmill.errors import ExampleError
from rowmill.finish.draft import Draft
from rowmill.finish.examples import follow_examples
from rowmill.finish.fields import pick_fields
from rowmill.recipes.recipe import Recipe


class Wanted(NamedTuple):
    """Examples as rows of equal length under names. Those of examples given as lists are only placeholders."""

    names: list[str]
    rows: list[list[str | None]]
    is_named: bool


def wanted_by(recipe: Recipe) -> Wanted:
    """The recipe's examples. One given as a list takes the names of `fields`, or of the other examples."""
    keys = list(dict.fromkeys(key for example in recipe.examples if isinstance(example, Mapping) for key in example))
    widths = {len(example) for example in recipe.examples if not isinstance(example, Mapping)}
    if recipe.fields and (strangers := [key for key in keys if key not in recipe.fields]):
        raise ExampleError(f"an example has {strangers[0]!r}, which is not among the fields; add it, or leave it out")
    names = list(recipe.fields) if widths and recipe.fields else keys
    is_named = bool(names)
    names = names or [f"column_{at + 1}" for at in range(max(widths, default=0))]
    if odd := widths - {len(names)}:
        raise ExampleError(
            f"an example has {min(odd)} values, and the table {len(names)} columns; leave missing ones empty"
        )
    rows = [
        [example.get(name) for name in names] if isinstance(example, Mapping) else list(example)
        for example in recipe.examples
    ]
    rows = [[(value or "").strip() or None for value in row] for row in rows]
    if not all(map(any, rows)):
        raise ExampleError("an example is empty; give one row's values as you want them")
    return Wanted(names, rows, is_named)


def asked(drafts: Sequence[Draft], recipe: Recipe) -> Draft:
    """The draft that answers the recipe's examples and fields. With neither, the first."""
    if not recipe.examples:
        return pick_fields(drafts, recipe.fields) if recipe.fields else drafts[0]
    return taught(drafts, recipe)


def taught(drafts: Iterable[Draft], recipe: Recipe) -> Draft:
    """The draft that answers the recipe's examples, and any further fields."""
    wanted = wanted_by(recipe)
    draft = follow_examples(drafts, wanted.names, wanted.rows)
    if not wanted.is_named:
        return replace(draft, fields=[replace(field, name=None) for field in draft.fields])
    return _with_other_fields(draft, recipe.fields) if recipe.fields else draft


def _with_other_fields(draft: Draft, names: Sequence[str]) -> Draft:
    """Fields that no example shows are found by name, among what the examples left."""
    taught = {field.name: field for field in draft.fields if not field.spare}
    left = [replace(field, spare=False) for field in draft.fields if field.spare]
    if untaught := [name for name in names if name not in taught]:
        blank = replace(draft.fields[0], cells=[None] * len(draft), name=None, header=None, caption=None, spare=True)
        draft = pick_fields([replace(draft, fields=left or [blank])], untaught)
        taught |= {field.name: field for field in draft.fields if not field.spare}
    return replace(draft, fields=[*(taught[name] for name in names), *(field for field in draft.fields if field.spare)])
