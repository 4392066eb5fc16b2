"""Whether a source still has the columns that a recipe was saved with."""

from collections.abc import Sequence
from dataclasses import replace

from rowmill.finish.draft import Draft, Role
from rowmill.lazy import lazy_regex
from rowmill.recipes.column_prints import MOSTLY, PLAIN_LOOKS, likeness, print_of, prints_of
from rowmill.recipes.draft_columns import shown
from rowmill.recipes.edits import HideEdit, RenameEdit
from rowmill.recipes.like_sources import conformed
from rowmill.recipes.recipe import ColumnPrint, Learned, Recipe
from rowmill.text.tokens import letters

_NUMBER = lazy_regex(r"\d+")
_USUAL = 0.5  # A column that was filled at least this often is missed when it is empty.
_FEW = 0.15  # Of the share that it had.
_FEW_FIELDS = 0.25


def as_saved(draft: Draft, recipe: Recipe, source: str, notes: list[str], problems: list[str]) -> Draft:
    """A named draft with just the columns that the recipe was saved with, and what no longer fits told."""
    saved = (recipe.learned or Learned()).columns
    hidden = {edit.column for edit in recipe.edits if isinstance(edit, HideEdit)}
    if recipe.column or not (recipe.fields or recipe.wrapper or "select" in recipe.layout):
        if recipe.examples and not recipe.column and len(shown(draft)) == len(saved):
            # Examples that are lists have no names, and another source's values may suggest others.
            names = iter(column.name for column in saved)
            draft = replace(
                draft, fields=[one if one.spare else replace(one, name=next(names)) for one in draft.fields]
            )
        else:
            draft, changes = with_saved_headers(draft, saved)
            renamed = {edit.column for edit in recipe.edits if isinstance(edit, RenameEdit)}
            for name, header in changes.items():
                said = f"the column {name!r} is headed {header!r} in {source}"
                is_expected = name in renamed and _NUMBER.sub("", letters(header)) == _NUMBER.sub("", letters(name))
                (notes if is_expected or name in hidden else problems).append(said)
            draft, new = only(draft, saved)
            notes += (f"{source} has a column {name!r} that the recipe lacks; it is left out" for name in new)
    filled = {name for name, field in shown(draft).items() if field.texts}
    headings = {column.name for column in saved if column.role == Role.HEADING} - filled
    for name, fault in misfits(saved, draft, source).items():
        is_said = any(note.startswith(f"field {name!r} is not found") for note in notes)  # By the wrapper.
        if (
            name not in hidden and not is_said
        ):  # A heading above all the records is no column, so a page may well lack one.
            is_optional = (name in headings and draft.title) or name in absent_from_one_record(draft)
            (notes if is_optional else problems).append(fault)
    return draft


def absent_from_one_record(draft: Draft) -> set[str]:
    """The few fields that a lone record lacks. One record cannot tell an absent value from a changed source."""
    empty = {name for name, field in shown(draft).items() if not field.texts} if len(draft) == 1 else set()
    return empty if len(empty) <= _FEW_FIELDS * len(shown(draft)) else set()


def with_saved_headers(draft: Draft, saved: Sequence[ColumnPrint]) -> tuple[Draft, dict[str, str]]:
    """A column with a new header, in the place of a like one that is gone, is that one. Also gives those headers."""
    fields = [field for field in draft.fields if not field.spare]
    if len(fields) != len(saved):
        return draft, {}
    prints = list(map(print_of, fields))
    now, before = {column.label for column in prints}, {column.label for column in saved}
    changes = {
        id(field): old
        for field, old, new in zip(fields, saved, prints, strict=True)
        if old.label and new.label and old.label not in now and new.label not in before
        if not likeness(old, new) and _family(_usual_look(old)) == _family(_usual_look(new))
    }
    if 2 * len(changes) > len(saved) + sum(bool(_NUMBER.search(old.label)) for old in changes.values()):
        return draft, {}  # It is another table.
    headers = {changes[id(field)].name: field.header or field.caption or "" for field in fields if id(field) in changes}
    fields = [replace(one, header=changes[id(one)].label) if id(one) in changes else one for one in draft.fields]
    return replace(draft, fields=fields), headers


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
        is_now = was if _family(was) == _family(is_now) and old.label else is_now
        if old.filled >= _USUAL and not new.looks:
            found[old.name] = f"field {old.name!r} is not found in {source}"
        elif old.filled >= _USUAL and new.filled < _FEW * old.filled and not (old.label and old.label == new.label):
            found[old.name] = f"field {old.name!r} is found in only {new.filled:.0%} of the records of {source}"
        elif was and is_now and was not in PLAIN_LOOKS and is_now not in (was, "text with digits"):
            found[old.name] = f"field {old.name!r} looks wrong in {source}: it held {was} values, and now {is_now}"
        elif was == "words" and is_now and is_now not in PLAIN_LOOKS and not old.label:
            found[old.name] = f"field {old.name!r} looks wrong in {source}: it held words, and now {is_now} values"
    return found


def _usual_look(column: ColumnPrint) -> str | None:
    return next((look for look, share in column.looks.items() if share >= MOSTLY), None)


def _family(look: str | None) -> str | None:
    """A currency's sign or a time of day may come and go under one header."""
    return {"money": "number", "datetime": "date", "text with digits": "words"}.get(look or "", look)
