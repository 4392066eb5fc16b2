"""What a user does to a table's columns by hand. Each edit names columns as the edits before it left them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from msgspec import Struct

from rowmill.finish.draft import Cells, Draft, DraftField
from rowmill.finish.naming import name_fields
from rowmill.finish.splitting import split_field
from rowmill.recipes.draft_columns import free_name, shown
from rowmill.text.excerpts import Excerpt, joined


class _Edit(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="edit"):
    pass


class RenameEdit(_Edit, frozen=True, tag="rename"):
    """Call a column by another name."""

    column: str
    to: str


class HideEdit(_Edit, frozen=True, tag="hide"):
    """Leave a column out."""

    column: str


class OrderEdit(_Edit, frozen=True, tag="order"):
    """Put these columns first, in this order."""

    columns: tuple[str, ...]


class SplitEdit(_Edit, frozen=True, tag="split"):
    """Cut a column `at` some text, or else as `split` cuts lines. `into` names the parts, and so counts them."""

    column: str
    into: tuple[str, ...] = ()
    at: str = ""
    examples: tuple[tuple[str | None, ...], ...] = ()


class MergeEdit(_Edit, frozen=True, tag="merge"):
    """Join columns into one, which has the first one's place and, unless `to` is given, its name."""

    columns: tuple[str, ...]
    to: str = ""
    joint: str = " "


Edit = RenameEdit | HideEdit | OrderEdit | SplitEdit | MergeEdit


def edited(draft: Draft, edits: Sequence[Edit]) -> tuple[Draft, list[str]]:
    """A draft whose columns have their names, after the edits; and a problem for each edit that could not be made."""
    problems: list[str] = []
    for edit in edits:
        columns = shown(draft)
        names = list(dict.fromkeys(edit.columns)) if isinstance(edit, OrderEdit | MergeEdit) else [edit.column]
        problems += (
            f"there is no column {name!r} to {edit.__struct_config__.tag}; the columns are {', '.join(columns)}"
            for name in names
            if name not in columns
        )
        if targets := [columns[name] for name in names if name in columns]:
            others = [name for name in columns if name not in names]
            made = _made(draft, edit, targets, others)
            if not others and all(field.spare for field in made):
                problems.append(f"the column {names[0]!r} is not hidden, since it is the only one")
                continue
            fields = [field for field in draft.fields if not any(field is target for target in targets[1:])]
            at = next(at for at, field in enumerate(fields) if field is targets[0])
            del fields[at]
            place = 0 if isinstance(edit, OrderEdit) else at
            draft = replace(draft, fields=[*fields[:place], *made, *fields[place:]])
    return draft, problems


def _made(draft: Draft, edit: Edit, targets: list[DraftField], taken: list[str]) -> list[DraftField]:
    """The fields that stand in for the edit's targets."""
    first = targets[0]
    match edit:
        case RenameEdit():
            return [replace(first, name=free_name(edit.to.strip() or edit.column, taken))]
        case HideEdit():
            return [replace(first, spare=True)]
        case OrderEdit():
            return targets
        case MergeEdit():
            records = zip(*(field.cells for field in targets), strict=True)
            cells: Cells = [joined(filter(None, record), edit.joint) if any(record) else None for record in records]
            return [DraftField(cells, first.role, free_name(edit.to or first.name or "", taken))]
        case SplitEdit():
            return _split(draft, first, edit, taken)


def _split(draft: Draft, field: DraftField, edit: SplitEdit, taken: list[str]) -> list[DraftField]:
    if edit.at:
        cut = [_cut(cell, edit.at, len(edit.into)) if cell else [] for cell in field.cells]
        width = len(edit.into) or max([1, *map(len, cut)])
        parts = [DraftField([own[at] if at < len(own) else None for own in cut], field.role) for at in range(width)]
    else:
        unnamed = replace(field, name=None, header=None, caption=None)
        parts = split_field(unnamed, width=len(edit.into) or None, examples=edit.examples or None)
    if len(parts) == 1 and not edit.into:
        return [field]
    named: list[DraftField] = []
    for part, name in zip(parts, edit.into or name_fields(replace(draft, fields=parts)), strict=False):
        named.append(replace(part, name=free_name(name, [*taken, *(other.name or "" for other in named)])))
    return named


def _cut(cell: Excerpt, separator: str, most: int) -> Cells:
    """The cell's parts. The last of `most` keeps whatever is left."""
    pattern = r"\s+" if separator.isspace() else re.escape(separator)
    marks = [match.span() for match in re.finditer(pattern, cell.text)][: most - 1 if most else None]
    parts = (part.stripped() for part in cell.between(marks))
    return [part if part.text else None for part in parts]
