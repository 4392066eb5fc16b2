"""A long table is judged by its ends, a sample and its odd rows. The others are then read in bulk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from operator import itemgetter, not_
from statistics import median
from typing import TypeVar

import numpy as np

from rowmill.finish.bulk import FEW_ROWS, BulkCells, BulkRecords
from rowmill.finish.draft import Draft
from rowmill.judge.grid import RowRole, sampled
from rowmill.judge.rows.roles import JudgedGrid
from rowmill.judge.rows.totals import wording_of
from rowmill.lazy import OnDemand
from rowmill.sources.lines import Block
from rowmill.text.excerpts import Excerpt
from rowmill.text.forms import Forms

Value = TypeVar("Value")
FIRST_ROWS = 200
_LAST_ROWS, _ROWS_BETWEEN = 30, 100
_HEADER_ROWS = 5
_FEW_FORMS, _ROWS_OF_A_FORM = 50, 3
_NEARLY_ALWAYS = 0.98


def is_long(rows: int) -> bool:
    return rows > FEW_ROWS


class LongBlock:
    """`is_kept` says of each of the block's rows whether it has to be judged."""

    def __init__(self, block: Block) -> None:
        self.block, self._rows = block, range(len(block.starts) - 1)
        self._forms = OnDemand(len(block.columns), lambda at: Forms.of(block.columns[at]))
        self.is_kept = np.zeros(len(self._rows), bool)
        filled = np.full(len(self._rows), len(block.columns))
        for at, column in enumerate(block.columns):
            if not all(column):
                filled -= (is_empty := np.fromiter(map(not_, column), bool, len(column)))
                self.is_kept[_against_the_habit(is_empty)] = True
            self.is_kept[list(self._odd_rows(at))] = True
        rows = self._rows
        self.is_kept[[*rows[:FIRST_ROWS], *rows[-_LAST_ROWS:], *sampled(rows, _ROWS_BETWEEN), *block.marked]] = True
        self.is_kept[[row - 1 for row in block.marked]] = True  # A ditto mark stands for the value above it.
        self.is_kept |= filled < min(2, len(block.columns))

    def _odd_rows(self, place: int) -> Iterator[int]:
        """The first few with each rare form of a value, and those that say the header again."""
        column = self.block.columns[place]
        if len(Forms.of(column[_HEADER_ROWS:FIRST_ROWS]).texts) <= _FEW_FORMS:
            codes = self._forms[place].codes
            counts = np.bincount(codes)
            counts[codes[_HEADER_ROWS:FIRST_ROWS]] = 0
            for code in rare if len(rare := np.flatnonzero(counts)) <= _FEW_FORMS else ():
                yield from np.flatnonzero(codes == code)[:_ROWS_OF_A_FORM]
        if place < 2:
            names = {*column[:_HEADER_ROWS]} - {None, *column[_HEADER_ROWS:FIRST_ROWS]}
            yield from compress(self._rows, map(names.__contains__, column))

    def in_full(self, draft: Draft, judged: JudgedGrid, places: Sequence[int]) -> Draft | None:
        """The draft with the rows left out, if they stand among its records and those came through as they are.

        `places` are the records' rows in the block.
        """
        block, left_out = self.block, np.flatnonzero(~self.is_kept)
        if len(places) != len(draft) or not 0 <= places[0] < left_out[0] <= left_out[-1] < places[-1] < len(self._rows):
            return None
        own = (
            _columns_of(draft, list(map(block.cells_of, places)), len(block.columns)) if _is_unbroken(judged) else None
        )
        if own is None:
            return None
        rows = np.sort(np.concatenate([places, left_out]))
        examined = dict(zip(np.searchsorted(rows, places).tolist(), range(len(places)), strict=True))
        is_a_run = rows[-1] - rows[0] + 1 == len(rows)
        pick = itemgetter(slice(rows[0], rows[-1] + 1)) if is_a_run else itemgetter(*rows.tolist())
        columns, starts = [list(pick(block.columns[at])) for at in own], np.asarray(block.starts)
        judged_values = [dict(zip(examined, field.values, strict=True)) for field in draft.fields]
        for column, values in zip(columns, judged_values, strict=True):
            for row, text in values.items():
                column[row] = text

        def cell_at(row: int, column: int) -> Excerpt | None:
            if row in examined:
                return draft.fields[column].cells[examined[row]]
            return (block.cells_of(int(rows[row])) or ())[own[column]]

        def spread(values: Sequence[Value], usual: Value) -> list[Value]:
            found = [usual] * len(rows) if values else []
            for row, value in zip(examined, values, strict=False):
                found[row] = value
            return found

        records = BulkRecords(
            columns,
            cell_at,
            starts[rows].tolist(),
            starts[rows + 1].tolist(),
            list(examined),
            OnDemand(len(own) * bool(block.stored), lambda column: pick(block.stored[own[column]])),
            OnDemand(len(own), lambda at: self._forms[own[at]].of_rows(rows).with_values(judged_values[at])),
            pick(block.nodes) if block.nodes else (),
        )
        return replace(
            draft,
            fields=[replace(field, cells=BulkCells(records, at)) for at, field in enumerate(draft.fields)],
            row_scores=spread(draft.row_scores, median(draft.row_scores or [1])),
            misfits=spread(draft.misfits, False),
            totals=[total._replace(row=total.row and len(rows)) for total in draft.totals],
        )


def _against_the_habit(is_empty: np.ndarray) -> np.ndarray:
    """The empty cells of a column that is nearly always filled, or the first filled ones of one that mostly is not."""
    if is_empty.mean() <= 1 - _NEARLY_ALWAYS:
        return np.flatnonzero(is_empty)
    return np.flatnonzero(~is_empty)[: _ROWS_OF_A_FORM if is_empty.mean() > 0.5 else 0]


def _is_unbroken(judged: JudgedGrid) -> bool:
    """Whether nothing stands between the records, and no row may be a total, which only all the rows could prove."""
    roles, rows = judged.roles, judged.grid.rows
    first, stop = roles.index(RowRole.RECORD), len(roles) - roles[::-1].index(RowRole.RECORD)
    has_total = RowRole.TOTAL in roles or any(wording_of(row).is_only_total for row in rows)
    has_total = has_total or any(wording_of(row).has_total for row in rows[stop - 1 :])
    return not has_total and stop - first == roles.count(RowRole.RECORD)


def _columns_of(draft: Draft, rows: Sequence[Sequence[Excerpt | None] | None], width: int) -> list[int] | None:
    """For each field, the column of the rows whose very cells it has. None unless every filled column is a field."""
    known = [cells is not None for cells in rows]
    columns = [[cells[at] if at < len(cells) else None for cells in rows if cells is not None] for at in range(width)]
    found: list[int] = []
    for field in draft.fields:
        later, cells = range(found[-1] + 1 if found else 0, width), list(compress(field.cells, known))
        if field.machine or field.whole or (at := next((at for at in later if columns[at] == cells), None)) is None:
            return None
        found.append(at)
    return None if any(any(cells) for at, cells in enumerate(columns) if at not in found) else found
