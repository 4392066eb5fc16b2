"""The edits that rename, hide, order, split, merge or fill columns."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise

from msgspec.structs import replace as changed

from rowmill.errors import InputError
from rowmill.finish.draft import Cells, Draft, DraftField
from rowmill.finish.naming import name_fields
from rowmill.finish.splitting import split_field
from rowmill.lazy import lazy_regex
from rowmill.recipes.draft_columns import free_name
from rowmill.recipes.edits import FillEdit, HideEdit, MergeEdit, OrderEdit, RenameEdit, SplitEdit
from rowmill.table.display import counted
from rowmill.text.excerpts import Excerpt, joined, trimmed_part
from rowmill.text.patterns import UserPattern

ColumnEdit = RenameEdit | HideEdit | OrderEdit | SplitEdit | MergeEdit | FillEdit
FieldsAndNotes = tuple[list[DraftField], list[str]]
_ODD_SPACE = lazy_regex(r"\s{2,}|[^\S ]")


def fields_after(draft: Draft, edit: ColumnEdit, targets: list[DraftField], taken: list[str]) -> FieldsAndNotes:
    """The fields that stand in for the edit's targets, and notes of what it could not do."""
    first = targets[0]
    match edit:
        case RenameEdit():
            return [replace(first, name=free_name(edit.to.strip() or edit.column, taken))], []
        case HideEdit():
            return [replace(first, spare=True)], []
        case OrderEdit():
            return targets, []
        case MergeEdit():
            records = zip(*(field.cells for field in targets), strict=True)
            cells: Cells = [joined(filter(None, record), edit.joint) if any(record) else None for record in records]
            return [DraftField(cells, first.role, free_name(edit.to or first.name or "", taken))], []
        case SplitEdit():
            return _split(draft, first, edit, taken)
        case FillEdit():
            return [_filled(first) if edit.down else _unfilled(first)], []


def _filled(field: DraftField) -> DraftField:
    rows = accumulate((row if cell else 0 for row, cell in enumerate(field.cells)), max)
    return field.of_rows(list(rows))


def _unfilled(field: DraftField) -> DraftField:
    """A cell that was filled down is the very text of the one above it, at the same place."""
    repeats = [bool(a and b and b.pieces and a.pieces == b.pieces) for a, b in pairwise([None, *field.cells])]
    return field.of_rows([None if is_repeat else row for row, is_repeat in enumerate(repeats)])


def _split(draft: Draft, field: DraftField, edit: SplitEdit, taken: list[str]) -> FieldsAndNotes:
    notes: list[str] = []
    if edit.matching:
        pattern = UserPattern(edit.matching, "split matching")
        if not pattern.groups or edit.at or edit.into or edit.examples:
            raise InputError("split matching: name the parts by groups, as in (?P<year>\\d+), and in no other way")
        edit = changed(edit, into=tuple(pattern.groups))
        cut, notes = _matched(field, pattern, edit.column)
    else:
        cut = [_cut(cell, edit.at, len(edit.into)) if cell and edit.at else [] for cell in field.cells]
    if edit.matching or edit.at:
        width = len(edit.into) or max([1, *map(len, cut)])
        parts = [DraftField([own[at] if at < len(own) else None for own in cut], field.role) for at in range(width)]
    else:
        unnamed = replace(field, name=None, header=None, caption=None)
        parts = split_field(unnamed, width=len(edit.into) or None, examples=edit.examples or None)
    if len(parts) == 1 and not edit.into:
        return [field], notes
    named: list[DraftField] = []
    for part, name in zip(parts, edit.into or name_fields(replace(draft, fields=parts)), strict=False):
        named.append(replace(part, name=free_name(name, [*taken, *(other.name or "" for other in named)])))
    return named, notes


def _matched(field: DraftField, pattern: UserPattern, name: str) -> tuple[list[Cells], list[str]]:
    """Each cell's parts. One that does not match stays whole, as one with no separator does, and is noted."""
    cut: list[Cells] = [[cell] if cell else [] for cell in field.cells]
    missed: list[int] = []
    for row, cell in enumerate(field.cells):
        if not cell:
            continue
        shown = cell.without(_ODD_SPACE, " ")  # The pattern is written from the table, which shows plain spaces.
        if match := pattern.search(shown.text):
            cut[row] = [trimmed_part(shown, *match.span(group)) for group in pattern.groups.values()]
        else:
            missed.append(row + 1)
    if not missed:
        return cut, []
    return cut, [f"the pattern does not split {counted(len(missed), 'cell')} of {name!r}, the first in row {missed[0]}"]


def _cut(cell: Excerpt, separator: str, most: int) -> Cells:
    """The cell's parts. The last of `most` keeps whatever is left."""
    pattern = r"\s+" if separator.isspace() else re.escape(separator)
    marks = [match.span() for match in re.finditer(pattern, cell.text)][: most - 1 if most else None]
    parts = (part.stripped() for part in cell.between(marks))
    return [part if part.text else None for part in parts]
