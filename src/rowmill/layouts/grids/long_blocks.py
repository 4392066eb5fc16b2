"""A long table is judged by its ends, a sample and its odd rows. The others are then read in bulk."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress, filterfalse, islice, pairwise, takewhile
from operator import itemgetter, not_
from statistics import median
from typing import TypeVar

import numpy as np

from rowmill.finish.bulk import FEW_ROWS, BulkCells, BulkRecords
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.judge.checks.figures import Amounts, figures_of
from rowmill.judge.grid import RowRole, sampled
from rowmill.judge.rows.roles import JudgedGrid
from rowmill.judge.rows.totals import says_total, wording_of
from rowmill.lazy import OnDemand
from rowmill.sources.lines import Block, Sums
from rowmill.table.values import Stored
from rowmill.text.excerpts import Excerpt
from rowmill.text.forms import Forms

Value = TypeVar("Value")
FIRST_ROWS = 200
_LAST_ROWS, _ROWS_BETWEEN = 30, 100
_HEADER_ROWS, _COLUMNS_OF_LABELS = 5, 2
_ROWS_AROUND = 2  # A row is judged by its neighbours too, and a ditto mark stands for the value above it.
_PARTS_OF_A_RECORD = (RowRole.WRAP, RowRole.LEAD)
_FEW_FORMS, _ROWS_OF_A_FORM = 50, 3
_NEARLY_ALWAYS = 0.98


def is_long(rows: int) -> bool:
    return rows > FEW_ROWS


class LongBlock:
    """`is_kept` says of each of the block's rows whether it has to be judged."""

    def __init__(self, block: Block) -> None:
        self.block, self._rows = block, range(len(block.starts) - 1)
        self._forms = OnDemand(len(block.columns), lambda at: Forms.of(block.columns[at]))
        self._values: dict[tuple[int, str], Amounts] = {}
        self._is_odd, rows = self._odd_rows(), self._rows
        self.is_kept = np.convolve(self._is_odd, np.ones(2 * _ROWS_AROUND + 1, bool), "same")
        self.is_kept[[*rows[:FIRST_ROWS], *rows[-_LAST_ROWS:], *sampled(rows, _ROWS_BETWEEN)]] = True
        self.is_kept[[row for place in range(len(block.columns)) for row in self._first_of_rare_forms(place)]] = True

    def _odd_rows(self) -> np.ndarray:
        """Those that may be no records: marked, lone, lacking a usual cell, or saying "total" or the header again."""
        columns, is_odd = self.block.columns, np.zeros(len(self._rows), bool)
        is_odd[list(self.block.marked)] = True
        empties = [np.fromiter(map(not_, column), bool, len(column)) for column in filterfalse(all, columns)]
        blanks = sum(empties, np.zeros(len(is_odd), int))
        is_lone = len(columns) - blanks < min(2, len(columns))
        for is_empty in empties:
            is_odd |= is_empty & ((is_empty & ~is_lone).mean() <= 1 - _NEARLY_ALWAYS)
        tops = set(islice(zip(*columns, strict=True), _HEADER_ROWS))
        for row in compress(self._rows, map({top[0] for top in tops}.__contains__, columns[0])):
            is_odd[row] |= tuple(column[row] for column in columns) in tops
        for has_total in (forms.where(says_total) for forms in self._forms[:_COLUMNS_OF_LABELS]):
            is_odd |= has_total & ((blanks > 0) | (has_total.mean() <= 1 - _NEARLY_ALWAYS))
        return np.asarray(is_odd | is_lone)

    def _first_of_rare_forms(self, place: int) -> Iterator[int]:
        column = self.block.columns[place]
        shown = column[_HEADER_ROWS:FIRST_ROWS]
        if 2 * shown.count(None) > len(shown):
            yield from islice(compress(self._rows[FIRST_ROWS:], column[FIRST_ROWS:]), _ROWS_OF_A_FORM)
        if len(Forms.of(shown).texts) <= _FEW_FORMS:
            codes = self._forms[place].codes
            counts = np.bincount(codes)
            counts[codes[_HEADER_ROWS:FIRST_ROWS]] = 0
            for code in rare if len(rare := np.flatnonzero(counts)) <= _FEW_FORMS else ():
                yield from np.flatnonzero(codes == code)[:_ROWS_OF_A_FORM]

    @cached_property
    def _filled_columns(self) -> list[int]:
        return [at for at, column in enumerate(self.block.columns) if any(column)]

    @cached_property
    def _gaps(self) -> list[tuple[int, int]]:
        """The kept rows above and below each run of others."""
        return [(above, below) for above, below in pairwise(np.flatnonzero(self.is_kept).tolist()) if below > above + 1]

    def sums_left_out(self) -> Iterator[tuple[int, Sums]]:
        """Each kept row that follows others, with their sums. A grid has no empty columns, so those are not counted."""
        return ((below, partial(self._sum, above + 1, below)) for above, below in self._gaps)

    def _sum(self, first: int, stop: int, column: int, point: str) -> tuple[int, float]:
        if column >= len(self._filled_columns):
            return 0, 0
        if (key := (place := self._filled_columns[column], point)) not in self._values:
            self._values[key] = figures_of(self.block.columns[place], self._forms[place], point)[0]
        values = self._values[key][first:stop]
        return int((~np.isnan(values)).sum()), float(np.nansum(values))

    def in_full(self, draft: Draft, judged: JudgedGrid, judged_rows: Sequence[int]) -> Draft | None:
        """The draft with the rows left out, if they stand among its records and those came through as they are.

        `judged_rows` are the places in the block of the grid's rows.
        """
        places = [row for row, role in zip(judged_rows, judged.roles, strict=True) if role is RowRole.RECORD]
        headings = list(takewhile(lambda field: field.role is Role.HEADING, draft.fields))
        if len(places) != len(draft) or not self._are_records(judged, judged_rows, places, headings):
            return None
        cells = list(map(self.block.cells_of, places))
        own = _columns_of(draft.fields[len(headings) :], cells, len(self.block.columns))
        if own is None or (own != self._filled_columns and any(wording_of(row).has_total for row in judged.grid.rows)):
            return None
        records = self._records(draft.fields, own, places)

        def spread(values: Sequence[Value], usual: Value) -> list[Value]:
            found = [usual] * len(records.starts) if values else []
            for row, value in zip(records.examined, values, strict=False):
                found[row] = value
            return found

        return replace(
            draft,
            fields=[replace(field, cells=BulkCells(records, at)) for at, field in enumerate(draft.fields)],
            row_scores=spread(draft.row_scores, median(draft.row_scores or [1])),
            misfits=spread(draft.misfits, False),
            totals=[total._replace(row=total.row and records.examined[total.row - 1] + 1) for total in draft.totals],
        )

    def _are_records(
        self, judged: JudgedGrid, judged_rows: Sequence[int], places: Sequence[int], headings: Sequence[DraftField]
    ) -> bool:
        """Whether each run that was left out lies between two records under the same headings.

        Whatever else stands among the records must be odd, so that no row of its kind was left out.
        """
        number = {row: at for at, row in enumerate(places)}
        for above, below in self._gaps:
            if above not in number or below not in number:
                return False
            if any(own.cells[number[above]] != own.cells[number[below]] for own in headings):
                return False
        first, last = self._gaps[0][0], self._gaps[-1][1]
        others = (pair for pair in zip(judged_rows, judged.roles, strict=True) if pair[1] is not RowRole.RECORD)
        return all(role not in _PARTS_OF_A_RECORD and self._is_odd[row] for row, role in others if first < row < last)

    def _records(self, fields: Sequence[DraftField], own: Sequence[int], places: Sequence[int]) -> BulkRecords:
        """`own` are the block's columns that the last fields are, and `places` its rows that they have."""
        block, first = self.block, len(fields) - len(own)
        rows = np.sort(np.concatenate([places, np.flatnonzero(~self.is_kept)]))
        starts = np.array(block.starts, np.int64)
        examined = dict(zip(np.searchsorted(rows, places).tolist(), range(len(places)), strict=True))
        above = np.searchsorted(places, rows, "right") - 1  # For each record, the last one that was judged.
        is_a_run = rows[-1] - rows[0] + 1 == len(rows)
        pick = itemgetter(slice(rows[0], rows[-1] + 1)) if is_a_run else itemgetter(*rows.tolist())
        columns = [list(map(field.values.__getitem__, above.tolist())) for field in fields[:first]]
        columns += [list(pick(block.columns[at])) for at in own]
        judged_values = [dict(zip(examined, field.values, strict=True)) for field in fields]
        for column, values in zip(columns, judged_values, strict=True):
            for row, text in values.items():
                column[row] = text

        def cell_at(row: int, at: int) -> Excerpt | None:
            if at < first or row in examined:
                return fields[at].cells[int(above[row])]
            return (block.cells_of(int(rows[row])) or ())[own[at - first]]

        def forms(at: int) -> Forms:
            if at < first:
                return fields[at].forms.of_rows(above)
            return self._forms[own[at - first]].of_rows(rows).with_values(judged_values[at])

        def stored(at: int) -> Sequence[Stored | None]:
            return pick(block.stored[own[at - first]]) if at >= first else [None] * len(rows)

        firsts, stops = (array("q", starts[own].tobytes()) for own in (rows, rows + 1))  # A fifth of a list's memory.
        return BulkRecords(
            columns, cell_at, firsts, stops, list(examined),
            stored=OnDemand(len(fields) * bool(block.stored), stored), forms=OnDemand(len(fields), forms),
            nodes=pick(block.nodes) if block.nodes else (), headings=first,
        )  # fmt: skip


def _columns_of(
    fields: Sequence[DraftField], rows: Sequence[Sequence[Excerpt | None] | None], width: int
) -> list[int] | None:
    """For each field, the column of the rows whose very cells it has. None unless every filled column is a field."""
    known = [cells is not None for cells in rows]
    columns = [[cells[at] if at < len(cells) else None for cells in rows if cells is not None] for at in range(width)]
    found: list[int] = []
    for field in fields:
        later, cells = range(found[-1] + 1 if found else 0, width), list(compress(field.cells, known))
        if field.machine or field.whole or (at := next((at for at in later if columns[at] == cells), None)) is None:
            return None
        found.append(at)
    return None if any(any(cells) for at, cells in enumerate(columns) if at not in found) else found
