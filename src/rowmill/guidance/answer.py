"""A guide's answer as a recipe. Only names, examples and a layout are read from it."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from rowmill.errors import InputError
from rowmill.recipes.edits import Edit, HideEdit, RenameEdit
from rowmill.recipes.recipe import Recipe, without_guesses
from rowmill.recipes.result import Tabulation

Run = Callable[[Recipe], Tabulation]
_LONGEST_ANSWER = 100_000
_LONGEST_NAME = 200
_MOST_ROWS = 5
_ROWS_COMPARED = 2_000


class Answer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """No other key is allowed, so that a source's text cannot have a guide name a file or an address."""

    names: list[str | None] | None = None
    rows: list[list[str | int | float | None]] | None = None
    layout: dict[str, Any] | None = None


def json_in(reply: object) -> dict[str, Any] | None:
    """The JSON object of a reply, whatever words or fences stand around it. Its numbers stay as they are written."""
    text = reply[:_LONGEST_ANSWER] if isinstance(reply, str) else ""
    try:
        found: dict[str, Any] = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
        if isinstance(found.get("rows"), list):
            found["rows"] = json.JSONDecoder(parse_float=str, parse_int=str).raw_decode(text, text.index("{"))[0][
                "rows"
            ]
    except (ValueError, RecursionError):
        return None
    return found


def answer_of(keys: dict[str, Any] | None) -> Answer:
    """Raises an `InputError` that a guide can act on."""
    if keys is None:
        raise InputError("it is not a JSON object")
    try:
        answer = msgspec.convert(keys, Answer)
    except msgspec.ValidationError as error:
        raise InputError(
            f'it may only have "names", "rows" and "layout", each of its own type ({str(error)[:99]})'
        ) from error
    names = [name.strip() for name in answer.names or () if name is not None]
    if not all(0 < len(name) <= _LONGEST_NAME and name.isprintable() for name in names):
        raise InputError("a name is empty, or is not a short line")
    if answer.names and not names:
        raise InputError("it drops every column")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"it has the name {twice[0]!r} twice")
    return answer


def steered(table: Tabulation, recipe: Recipe, answer: Answer, run: Run) -> tuple[Tabulation, Recipe]:
    """The table as an answer wants it, and the recipe that gives that. What the user said in `recipe` holds."""
    recipe = without_guesses(recipe)
    if answer.layout and (layout := answer.layout | recipe.layout) != recipe.layout:
        table = run(recipe := recipe.changed(layout=layout))
    is_named = bool(recipe.fields or recipe.examples)  # By the user.
    names: Sequence[str | None] = [name and name.strip() for name in answer.names or ()] or table.columns
    if answer.rows:
        examples = _examples(table.columns if is_named else names, answer.rows[:_MOST_ROWS])
        table = run(recipe := recipe.changed(examples=[*recipe.examples, *examples]))
        _refuse_written_cells(table)
    elif list(names) != table.columns and not is_named:
        table = run(recipe := recipe.changed(edits=[*recipe.edits, *_renaming(table.columns, names)]))
    return table, recipe


def _examples(names: Sequence[str | None], rows: Sequence[Sequence[object]]) -> list[dict[str, str | None]]:
    kept = [name for name in names if name]
    if odd := {len(row) for row in rows} - {len(names), len(kept)}:
        raise InputError(f"a row has {min(odd)} values, and there are {len(names)} names")
    return [
        {
            name: None if value is None else str(value)
            for name, value in zip(names if len(row) == len(names) else kept, row, strict=True)
            if name
        }
        for row in rows
    ]


def _renaming(columns: Sequence[str], names: Sequence[str | None]) -> list[Edit]:
    """A name that another column still has is given last, by way of one that none has."""
    if len(names) != len(columns):
        raise InputError(f"it has {len(names)} names for {len(columns)} columns; to change the columns, give rows too")
    pairs = [(old, new) for old, new in zip(columns, names, strict=True) if new and new != old]
    taken = {old for old, _ in pairs}
    return [
        *(HideEdit(old) for old, new in zip(columns, names, strict=True) if not new),
        *(RenameEdit(old, f"{new} (new)" if new in taken else new) for old, new in pairs),
        *(RenameEdit(f"{new} (new)", new) for _, new in pairs if new in taken),
    ]


def _refuse_written_cells(table: Tabulation) -> None:
    """An example's own row comes out as it was given, so its cells must be the source's, and no other record's."""
    given = {row for row, score in enumerate(table.row_scores) if score == 1}
    for row in sorted(given)[: 4 * _MOST_ROWS]:
        near = table.origins[max(0, row - 1) : row] + table.origins[row + 1 : row + 2]
        far = table.origins[max(0, row - _ROWS_COMPARED) : max(0, row - 1)] + table.origins[row + 2 :][:_ROWS_COMPARED]
        for at, (cell, origin) in enumerate(zip(table.rows[row], table.origins[row], strict=True)):
            is_shared = any(origin in own for own in near)
            if cell and (origin is None or (not is_shared and any(origin in own for own in far))):
                raise InputError(f"{table.columns[at]!r} is not {cell!r} in that record of the source")
