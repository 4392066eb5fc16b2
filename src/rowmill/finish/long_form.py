"""A cross-tab in long form: a row for each filled value, with a column for each level of its header."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from rowmill.finish.bulk import BulkCells, BulkRecords
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.lazy import OnDemand
from rowmill.table.display import counted
from rowmill.table.typed.flags import without_flag
from rowmill.table.values import Stored
from rowmill.text.excerpts import Excerpt
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import WORD

Item = TypeVar("Item")
VALUE, FLAG = "value", "flag"
_LONGEST_FLAG = 3
_CELLS_LOOKED_AT = 200
_MOSTLY, _NEARLY_ALL = 0.6, 0.8


def long_form(draft: Draft) -> Draft:
    """The other columns, then the header's levels, then `value`, row by row. Any other table is as it was."""
    wide = draft
    flags = {id(own): field for own, field in pairwise(draft.fields) if _marks_values_of(field, own)}
    draft = replace(draft, fields=[field for field in draft.fields if not any(field is own for own in flags.values())])
    spread = _value_fields(draft)
    if not spread or not flags.keys() <= set(map(id, spread)):
        flags, draft = {}, wide
        spread = _value_fields(draft)
    if not spread:
        return replace(draft, notes=[*draft.notes, "the table has no header over columns of values, so it stays wide"])
    is_filled, is_mark = (np.array([own.forms.where(test) for own in spread]).T for test in (bool, _is_no_value))
    is_mark &= any(any(map(str.isdigit, text)) for field in spread for text in field.texts)
    rows, places = (own.tolist() for own in np.nonzero(is_filled & ~is_mark))
    others = replace(draft, fields=[field for field in draft.fields if not any(field is own for own in spread)])
    long = others.of_rows(rows)
    stacks = _factored([field.levels or [field.header or ""] for field in spread])
    added = [DraftField(_names_at(level, stacks, places), is_stated=True) for level in range(max(map(len, stacks)))]
    added.append(DraftField(_gathered(spread, rows, places), header=VALUE, is_stated=True))
    if flags:
        marks = [flags.get(id(field)) or DraftField([None] * len(draft)) for field in spread]
        added.append(DraftField(_gathered(marks, rows, places), header=FLAG, is_stated=True))
    fields = [] if flags else _in_bulk(long.fields, added)  # A flag beside no value must be found to be left out.
    fields = fields or [*long.fields, *(replace(own, cells=list(own.cells)) for own in added)]
    blanks = int(is_mark.sum())
    notes = [f"gave no row to {counted(blanks, 'cell')} with only a mark for no value"] * bool(blanks)
    return replace(long, fields=fields, notes=[*draft.notes, *notes])


def _names_at(level: int, stacks: Sequence[Sequence[str]], places: Sequence[int]) -> BulkCells:
    names = [stack[level] if level < len(stack) else None for stack in stacks]
    cells = [Excerpt(name, ()) if name else None for name in names]
    return BulkCells(BulkRecords([[names[at] for at in places]], lambda row, _: cells[places[row]], (), ()), 0)


def _gathered(fields: Sequence[DraftField], rows: Sequence[int], places: Sequence[int]) -> BulkCells:
    """For each of the rows, its cell in the field at that place."""

    def picked(columns: Sequence[Sequence[Item]]) -> list[Item]:
        return [columns[at][row] for row, at in zip(rows, places, strict=True)]

    def stored(_: int) -> list[Stored | None]:
        return picked([field.stored or [None] * len(field.cells) for field in fields])

    def cell_at(row: int, _: int) -> Excerpt | None:
        return fields[places[row]].cells[rows[row]]

    texts = picked([field.values for field in fields])
    return BulkCells(BulkRecords([texts], cell_at, (), (), stored=OnDemand(1, stored)), 0)


def _in_bulk(kept: Sequence[DraftField], added: Sequence[DraftField]) -> list[DraftField]:
    """All the fields as columns of the same records. Empty unless those that were kept were read in bulk."""
    bulk, fields = kept[0].bulk if kept else None, [*kept, *added]
    if not bulk or not all(isinstance(own.cells, BulkCells) and not own.cells.changed for own in kept):
        return []
    records = replace(
        bulk,
        columns=[field.values for field in fields],
        cell_at=lambda row, at: fields[at].cells[row],
        stored=OnDemand(len(fields) * bool(bulk.stored), lambda at: fields[at].stored),
        forms=(),
        share_lines=True,
    )
    return [replace(field, cells=BulkCells(records, at)) for at, field in enumerate(fields)]


def _marks_values_of(field: DraftField, values: DraftField) -> bool:
    """Whether a column has only marks such as "p" for provisional, under the name of the figures before it."""
    is_beside = bool(values.header) and field.header in (None, values.header) and field.role is Role.TEXT
    are_marks = is_beside and all(len(text) <= _LONGEST_FLAG and not text[-1].isdigit() for text in field.texts)
    return are_marks and _holds_figures(values) and any(text[-1].isdigit() for text in values.texts)


def _is_no_value(text: str) -> bool:
    return not WORD.search(text) and without_flag(text)[0] is None


def _factored(names: list[Sequence[str]]) -> list[Sequence[str]]:
    """Names of one level in two, where they are a few beginnings with each of a few ends, as "2024 Men" is."""
    words = [own[0].split(" ") for own in names if len(own) == 1]
    fewest = min(map(len, words)) if len(words) == len(names) and not all(kind_of(own[0]) for own in names) else 0
    for cut in (cut for count in range(1, fewest) for cut in (count, -count)):
        pairs = [(" ".join(own[:cut]), " ".join(own[cut:])) for own in words]
        starts, ends = map(Counter, zip(*pairs, strict=True))
        is_crossed = len(set(pairs)) >= _NEARLY_ALL * len(starts) * len(ends)
        if is_crossed and len(starts) > 1 < len(ends):
            return list(pairs)
    return names


def _value_fields(draft: Draft) -> list[DraftField]:
    """The named columns of figures after those that say what a row is. With none, all but the first column."""
    fields = [field for field in draft.fields if field.role is Role.TEXT and not field.spare]
    are_figures = [_holds_figures(field) for field in fields]
    if not any(are_figures[1:]):
        return [field for field in fields[1:] if field.header]
    last = max(at for at, is_figures in enumerate(are_figures) if is_figures)
    first = 1 + max((at for at in range(last) if not are_figures[at] and len(fields[at].levels) < 2), default=0)
    while first < last and _is_key(fields[first], fields[first + 1 :]):
        first += 1
    return [field for field in fields[first : last + 1] if field.header]


def _holds_figures(field: DraftField) -> bool:
    texts = [text for text in field.first_texts(_CELLS_LOOKED_AT) if without_flag(text)[0]]
    return sum(2 * sum(map(str.isalpha, text)) < len(text) for text in texts) >= _MOSTLY * len(texts)


def _is_key(field: DraftField, later: Sequence[DraftField]) -> bool:
    """Whether a column of figures is the rows' year or date, where the next holds something else."""
    kinds = [{kind_of(text) for text in own.first_texts(_CELLS_LOOKED_AT)} for own in (field, later[0])]
    return bool(kinds[0]) and kinds[0] <= {"year", "period", "date", "datetime"} and kinds[0] != kinds[1]
