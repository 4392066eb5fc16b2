"""A draft's columns of numbers, and the lines of its source that are in no cell."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, compress
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rowmill.finish.draft import Draft, DraftField, PrintedTotal, Role
from rowmill.finish.leftovers import OTHER_TABLE
from rowmill.judge.grid import sampled
from rowmill.judge.rows.totals import ONLY_TOTAL, SUMMARY_WORD, figure_in, says_total
from rowmill.lazy import lazy_regex
from rowmill.table.typed.flags import without_flag
from rowmill.table.typed.quantities import decimal_mark
from rowmill.table.typed.quantity import quantity_in
from rowmill.text.excerpts import Excerpt
from rowmill.text.forms import Forms

Amounts = NDArray[np.float64]
ROWS_TRIED = 60  # A relation is looked for in so many rows, and then tested in all.
_MOST_COLUMNS = 40
_FEWEST_ROUND = 12  # So many figures that all end in 0 were rounded to that.
_NUMERIC = 0.7
_MOST_ASIDES = 2_000
_LONGEST_LINE = 400
_ROWS_NAMED = 5
_BARE_NUMBER, _LEADING_ZERO = lazy_regex(r"-?[0-9]+(?:\.[0-9]+)?"), lazy_regex(r"-?0\d")
_DIGIT = lazy_regex(r"\d")
_FIGURE = lazy_regex(r"(?<![\w/:.,-])[(−-]?[^\w\s(]?\d(?:[\d.,'’]*\d)?\)?(?:-| ?[CD]R)?(?![\w/:%-]|[.,]\d)")


class Column:
    """`values` are NaN where a cell has no number, and `steps` are what each one's last digit counts."""

    def __init__(self, field: DraftField, name: str, point: str) -> None:
        self.field, self.name, self.point = field, name, point
        first = field.values[:ROWS_TRIED]
        self.first_values, self.first_steps = self._read(first, Forms.of(first))
        self.is_share = any("%" in text for text in (field.header or "", *field.first_texts(3)))

    @cached_property
    def _whole(self) -> tuple[Amounts, Amounts]:
        is_short = len(self.field.cells) <= ROWS_TRIED
        return (self.first_values, self.first_steps) if is_short else self._read(self.field.values, self.field.forms)

    @property
    def values(self) -> Amounts:
        return self._whole[0]

    @property
    def steps(self) -> Amounts:
        return self._whole[1]

    def _read(self, texts: Sequence[str | None], forms: Forms) -> tuple[Amounts, Amounts]:
        values, steps = figures_of(texts, forms, self.point)
        whole = np.nan_to_num(values)
        is_many = np.count_nonzero(whole) >= _FEWEST_ROUND
        rounding = max(unit for unit in (1, 10, 100, 1_000) if unit == 1 or (is_many and not (whole % unit).any()))
        return values, steps * (rounding if (steps[steps > 0] == 1).all() else 1)

    def written(self, amount: float) -> str:
        """An amount with as many decimals as the column has."""
        steps = self.first_steps[self.first_steps > 0]
        return f"{amount:,.{max(0, round(-np.log10(steps.min()))) if len(steps) else 2}f}"


class Aside(NamedTuple):
    """A line of the source that is in no cell, under so many records."""

    line: int
    row: int
    text: str
    reason: str


class Figures:
    """What the checks share. Each part is worked out when it is first asked for."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.fields = [own for own in draft.fields if own.role is Role.TEXT and (own.header or not own.spare)]

    @cached_property
    def columns(self) -> list[Column]:
        found: list[tuple[DraftField, str, str | None]] = []
        for at, field in enumerate(self.fields):
            values = filter(None, sampled(field.values, ROWS_TRIED // 2))
            texts = [text for value in values if (text := without_flag(value)[0])] or field.first_texts(9)
            numbers = sorted(filter(quantity_in, set(texts)))
            if texts and len(numbers) >= _NUMERIC * len(set(texts)) and len(found) < _MOST_COLUMNS:
                found.append((field, name_of(field, at), decimal_mark(numbers)))
        usual = next((point for _, _, point in found if point), ".")
        return [Column(field, name, point or usual) for field, name, point in found]

    @cached_property
    def breaks(self) -> list[int]:
        """The rows at which a group starts: under a new heading, or a new value of a first column that has few."""
        fields = [own for own in self.draft.fields if own.role is Role.HEADING] + self.fields[:2]
        found = {0}
        for field in fields:
            texts = field.values
            starts = [row for row in range(1, len(texts)) if texts[row] != texts[row - 1] and texts[row]]
            found.update(starts if field.role is Role.HEADING or 2 * len(starts) < len(texts) else ())
        return sorted(found)

    @cached_property
    def starts(self) -> Sequence[int]:
        """The line on which each record's own cells start, where the source has lines."""
        if bulk := next((own.bulk for own in self.fields if own.bulk), None):
            return list(accumulate(bulk.starts, max))
        found = [0]
        for cells in zip(*(own.cells for own in self.fields[-3:] if self.draft.source), strict=True):
            lines = [cell.pieces[0].place for cell in cells if cell and cell.pieces]
            found.append(max(found[-1], min((line for line in lines if isinstance(line, int)), default=0)))
        return found[1:]

    @cached_property
    def asides(self) -> list[Aside]:
        draft = self.draft
        lines = sorted(line for line in draft.reasons if isinstance(line, int) and line < len(draft.source))
        lines = [line for line in lines if draft.reasons[line] not in (OTHER_TABLE, "header")][:_MOST_ASIDES]
        used = draft.places() if lines else set()
        return [
            Aside(line, bisect_left(self.starts, line), text, draft.reasons[line])
            for line in lines
            if line not in used and 0 < len(text := draft.source[line].strip()) < _LONGEST_LINE
        ]

    @cached_property
    def summaries(self) -> list[PrintedTotal]:
        """The totals and balances that were set aside, whether or not they stood in the table's columns."""
        if self.draft.totals:
            return list(self.draft.totals)
        return [
            PrintedTotal(aside.row, Excerpt.of(aside.text, aside.line), {})
            for aside in self.asides
            if says_total(aside.text) or SUMMARY_WORD.search(aside.text)
        ]

    @cached_property
    def total_rows(self) -> list[int]:
        """The records that only say that they are totals, as in a table that was taken at its word."""
        return [row for row, label in self.rows_with_total.items() if ONLY_TOTAL.fullmatch(label)]

    @cached_property
    def rows_with_total(self) -> dict[int, str]:
        """The labels that have a word for a total in them, by row."""
        labels = [own for own in self.fields[:3] if not any(own is column.field for column in self.columns[1:])]
        found = [(own.values, own.rows_where(says_total)) for own in labels]
        return dict(sorted((row, texts[row] or "") for texts, rows in found for row in rows))


def figures_of(texts: Sequence[str | None], forms: Forms, point: str) -> tuple[Amounts, Amounts]:
    """Each text's number, or NaN, and what its last digit counts. Forms that are bare numbers are read all at once."""

    def step_of(text: str | None) -> float:
        is_bare = text and _BARE_NUMBER.fullmatch(text) and (point == "." or "." not in text)
        return figure[1] if is_bare and (figure := figure_in(_DIGIT.sub("1", text or ""), point)) else 0

    values, steps = np.full(len(texts), nan), np.array(list(map(step_of, forms.texts)), np.float64)[forms.codes]
    is_bare = steps > 0
    is_bare[[row for row, text in enumerate(texts) if text and text < "1" and _LEADING_ZERO.match(text)]] = False
    values[is_bare] = list(map(float, filter(None, compress(texts, is_bare.tolist()))))
    for row in np.flatnonzero(~is_bare).tolist():
        values[row], steps[row] = ((text := texts[row]) and figure_in(text, point)) or (nan, 0)
    return values, steps


def name_of(field: DraftField, at: int) -> str:
    """What a message calls a column."""
    name = field.name or field.header
    return repr(name) if name else f"column {at + 1}"


def figures_in(text: str, point: str) -> list[tuple[float, float]]:
    """The numbers in a line, each with what its last digit counts. Dates, times and percentages are none."""
    return [figure for match in _FIGURE.finditer(text) if (figure := figure_in(match[0], point))]


def rows_named(rows: Iterable[int]) -> str:
    """Rows as a message names them, from 1."""
    numbers = [f"{row + 1:,}" for row in rows]
    more = f" and {len(numbers) - _ROWS_NAMED:,} more" * (len(numbers) > _ROWS_NAMED)
    return f"row{'s' * (len(numbers) > 1)} {', '.join(numbers[:_ROWS_NAMED])}{more}"


def mending(figures: Figures, column: Column, lacking: float, slack: float, rows: range) -> str:
    """The end of a message, if a line that was set aside among these rows has just the amount that is lacking."""
    for aside in figures.asides:
        if (
            not aside.reason.startswith("page")
            and rows.start <= aside.row <= rows.stop
            and any(abs(abs(value) - abs(lacking)) <= slack for value, _ in figures_in(aside.text, column.point))
        ):
            return f"; it would with {' '.join(aside.text.split())[:60]!r}, which was set aside"
    return ""
