"""Printed totals and subtotals, against the sums of the rows that they are of."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import sqrt
from textwrap import shorten

import numpy as np

from rowmill.judge.checks.figures import Column, Figures, figures_in, mending
from rowmill.judge.rows.totals import SUMMARY_WORD, figure_in, says_total
from rowmill.lazy import lazy_regex
from rowmill.table.checks import Check
from rowmill.text.tokens import collapse

_GROUPS_TRIED = 40
_MOST_ADJUSTMENTS = 6  # Taxes, discounts and the like between a subtotal and its total.
_ROUNDED_FROM = 1_000  # Whole numbers that are smaller are counts, and add up exactly.
_NESTED = 1.3  # Rows that add up to so many times their total hold some subtotals.
_FEWEST_NESTED, _FEW_FIGURES = 8, 4
_ROUNDING = 1.2  # Last digits, for each square root of the number of parts: about four standard errors.
_NEAR_MISS = 0.12  # A figure that is out by no more is meant as the sum, whatever its label says.
_VERY_NEAR = 0.04  # The same, for a figure in a line above the table.
_UNRELATED = 5  # A figure so many times its column's sum is the total of something else.
_LABEL_SHOWN = 60
_LONGEST_LABEL = 2  # Words.
_WORD = lazy_regex(r"[^\W\d]{3,}")
Figure = tuple[float, float]


@dataclass
class _Total:
    """`row` records stand above it, and `own` is 1 if it is a record itself. `loose` figures are in no column."""

    row: int
    label: str
    figures: dict[Column, Figure]
    loose: list[Figure] = field(default_factory=list)
    own: int = 0
    rows: range = range(0)
    agreeing: list[Column] = field(default_factory=list)

    @property
    def has_few_figures(self) -> bool:
        """Among many, one is near some sum by chance."""
        return len(self.figures or self.loose) <= _FEW_FIGURES


class _Sums:
    """The sum of any run of a column's rows, without those that are totals themselves."""

    def __init__(self, column: Column, figures: Figures) -> None:
        values = np.nan_to_num(column.values)
        values[figures.total_rows] = 0
        self.values, self.running = values, np.append(0, np.cumsum(values))
        self.counts = np.append(0, np.cumsum(values != 0))
        others = values.copy()
        others[list(figures.rows_with_total)] = 0
        self._of_others = np.append(0, np.cumsum(others))  # Such a row may be a subtotal, or a shop called Total.
        self.are_counts = False
        self.step = float(column.steps[column.steps > 0].min(initial=1e9))

    def of(self, rows: range) -> float:
        return float(self.running[rows.stop] - self.running[rows.start])

    def slack(self, rows: range, figure: Figure) -> float:
        """What rounding may explain. Money is not rounded as it is added, and nor are counts."""
        (value, step), parts = figure, int(self.counts[rows.stop] - self.counts[rows.start])
        step = max(step, self.step if self.step < 1e9 else 0)
        is_exact = (step == 1 and (abs(value) < _ROUNDED_FROM or self.are_counts)) or step == 0.01
        return step * (
            0.5 + (step == 0.01 and parts > 2) if is_exact else max(0.5, _ROUNDING * sqrt(parts))
        ) + 1e-9 * abs(value)

    def gives(self, rows: range, figure: Figure) -> bool:
        sums = [self.of(rows), self._of_others[rows.stop] - self._of_others[rows.start]]
        sums += [sums[0] / 2] * (len(rows) >= _FEWEST_NESTED)  # The rows may hold their own subtotals.
        return any(abs(abs(own) - abs(figure[0])) <= self.slack(rows, figure) for own in sums)


def total_checks(figures: Figures) -> Iterator[Check]:
    """One check for each total that is a sum of rows, or that says so and is none."""
    totals = list(_totals_of(figures)) if figures.columns else []
    if not totals:
        return
    sums = {column: _Sums(column, figures) for column in figures.columns}
    edges = sorted({0, len(figures.draft), *figures.breaks, *(one.row + own for one in totals for own in {0, one.own})})
    for total in totals:
        _find_rows(total, edges, sums)
    exact = [
        sums[one].of(total.rows) == total.figures[one][0]
        for total in totals
        for one in total.agreeing
        if len(total.rows) >= _FEWEST_NESTED
    ]
    if exact.count(True) > 1 and exact.count(False) <= 1:  # Sums of rounded figures are seldom exact.
        for own in sums.values():
            own.are_counts = True
    agreeing = Counter(column for total in totals for column in total.agreeing)
    given = Counter(column for total in totals if total.agreeing for column in total.figures)
    for at, total in enumerate(totals):
        if total.agreeing:
            additive = [one for one in _near(total, sums) if 2 * agreeing[one] >= given[one] - 1]
            yield _check(total, [*total.agreeing, *additive], sums, figures)
        elif adjusted := _adjusted(total, totals[:at], sums):
            yield adjusted
        elif wrong := _unexplained(total, totals, len(figures.draft), sums, agreeing):
            yield _check(total, wrong, sums, figures)


def _totals_of(figures: Figures) -> Iterator[_Total]:
    by_key = {column.field.key: column for column in figures.columns if column.field.key}
    found = []
    for printed in figures.summaries:
        placed = {
            column: figure
            for key, cell in printed.cells.items()
            if (column := by_key.get(key)) and (figure := figure_in(cell.text, column.point))
        }
        loose = [] if placed else figures_in(printed.line.text, figures.columns[-1].point)
        found.append(_Total(printed.row, collapse(printed.line.text), placed, loose))
    for row in figures.total_rows:
        placed = {one: (one.values[row], one.steps[row]) for one in figures.columns if not np.isnan(one.values[row])}
        found.append(_Total(row, f"total in row {row + 1:,}", placed, own=1))
    return iter(sorted((total for total in found if total.figures or total.loose), key=lambda total: total.row))


def _runs(total: _Total, edges: Sequence[int]) -> list[range]:
    """The runs of rows that it may be of: from the start of a group down to it, or from it to the end of one."""
    at, after = bisect_left(edges, total.row), bisect_right(edges, total.row + total.own)
    above = [range(start, total.row) for start in [*edges[max(0, at - _GROUPS_TRIED) : at][::-1], 0]]
    below = [range(total.row + total.own, stop) for stop in [*edges[after : after + _GROUPS_TRIED], edges[-1]]]
    return [rows for rows in (*above, *below, range(edges[-1])) if rows]


def _find_rows(total: _Total, edges: Sequence[int], sums: dict[Column, _Sums]) -> None:
    """Take the run whose sums most of its figures are. A lone figure must be the sum of several, or say so."""
    pairs = [*total.figures.items(), *product(sums, total.loose)]
    for rows in _runs(total, edges):
        agreeing = {column: figure for column, figure in pairs if figure[0] and sums[column].gives(rows, figure)}
        is_telling = len(agreeing) > 1 or (len(rows) > 1 and total.has_few_figures) or says_total(total.label)
        is_only_a_share = all(column.is_share for column in agreeing) and len(total.figures) > len(agreeing)
        if len(agreeing) > len(total.agreeing) and is_telling and not is_only_a_share:
            total.rows, total.agreeing, found = rows, list(agreeing), agreeing
            total.figures = _in_order(total.loose, found, list(sums)) if total.loose else total.figures
            if len(agreeing) == len(pairs):
                return


def _in_order(loose: list[Figure], agreeing: dict[Column, Figure], columns: list[Column]) -> dict[Column, Figure]:
    """Figures that agree show which columns their neighbours in the line are of, if they all stand alike."""
    shifts = [{columns.index(one) - at for at, own in enumerate(loose) if own == agreeing[one]} for one in agreeing]
    if len(shared := set.intersection(*shifts)) != 1:
        return agreeing
    places = enumerate(loose, shared.pop())
    return {columns[at]: figure for at, figure in places if 0 <= at < len(columns)} | agreeing


def _near(total: _Total, sums: dict[Column, _Sums]) -> list[Column]:
    """The other columns whose figures are meant as sums: larger than any part, as no mean or rate is."""
    found = []
    for column, (value, _) in total.figures.items():
        parts, own = sums[column].values[total.rows.start : total.rows.stop], abs(sums[column].of(total.rows))
        is_no_mean = abs(value) > np.abs(parts).max() or own < np.abs(parts).max()
        is_related = own / _UNRELATED < abs(value) < own * _UNRELATED
        if column not in total.agreeing and not (column.is_share or value == 100) and is_no_mean and is_related:
            found.append(column)
    return found


def _adjusted(total: _Total, earlier: Sequence[_Total], sums: dict[Column, _Sums]) -> Check | None:
    """A total that is the rows' sum with the taxes, fees or discounts that stand between."""
    between = [one for one in earlier if one.row == total.row]
    amounts = [[*one.figures.values(), *one.loose][-1][0] for one in between if not one.agreeing][-_MOST_ADJUSTMENTS:]
    if not amounts or not says_total(total.label):
        return None
    rows = next((one.rows for one in between if one.agreeing), range(total.row))
    for column, figure in [*total.figures.items(), *product(sums, total.loose[-1:])]:
        for signs in product((1, -1, 0), repeat=len(amounts)):
            if sums[column].gives(rows, (figure[0] - float(np.dot(signs, amounts)), figure[1])):
                total.rows = rows
                return Check("total", True, f"{_said(total)} is the sum of {column.name} with what is added to it", [])
    return None


def _unexplained(
    total: _Total, totals: Sequence[_Total], count: int, sums: dict[Column, _Sums], agreeing: Counter[Column]
) -> list[Column]:
    """The columns in which a total that agrees with no run of rows is meant as a sum. It is given the nearest run."""
    beside = [one for one in totals if one.row == total.row and one is not total and says_total(one.label)]
    if any(one.rows.start == 0 < one.rows.stop for one in beside):
        return []  # It goes on from another, by amounts that may not be shown.
    pairs = [*total.figures.items(), *product(agreeing or sums, total.loose[-1:])]
    pairs = [(column, figure) for column, figure in pairs if not column.is_share and figure[0]]
    last = max((one.row + one.own for one in totals if one.row < total.row), default=0)
    following = min((one.row for one in totals if one.row > total.row), default=count)
    runs = (
        [range(last, total.row), range(total.row)]
        if total.row
        else [range(total.own, following), range(total.own, count)]
    )
    runs = list(filter(None, runs))
    if not pairs or not runs:
        return []

    def distance(rows: range, column: Column, figure: Figure) -> float:
        less, more = sorted(map(abs, (sums[column].of(rows), figure[0])))
        return 1 - less / more + (total.loose != [] and figure[1] != column.first_steps.max())

    apart, rows, column, figure = min(
        ((distance(rows, *pair), rows, *pair) for rows in runs for pair in pairs), key=lambda one: one[0]
    )
    is_plain = says_total(total.label) and (agreeing or total.own or len(_WORD.findall(total.label)) <= _LONGEST_LABEL)
    is_near = apart < _NEAR_MISS and len(rows) > 2 and (total.has_few_figures or agreeing[column])
    is_sum = is_plain or (is_near and not SUMMARY_WORD.search(total.label))
    is_nested = len(rows) >= _FEWEST_NESTED and abs(sums[column].of(rows)) > _NESTED * abs(figure[0])
    is_a_title = total.loose and not total.row and (apart > _VERY_NEAR or len(rows) < _FEWEST_NESTED)
    if not is_sum or is_nested or is_a_title or figure[0] == len(rows):
        return []
    total.rows, total.figures = rows, {column: figure} if total.loose else total.figures
    return [column for column in _near(total, sums) if agreeing[column] or not agreeing]


def _check(total: _Total, doubted: Sequence[Column], sums: dict[Column, _Sums], figures: Figures) -> Check:
    rows = total.rows
    wrong = [column for column in doubted if not sums[column].gives(rows, total.figures[column])]
    of_rows = f"rows {rows.start + 1:,} to {rows.stop:,}" if len(rows) > 1 else f"row {rows.stop:,}"
    if not wrong:
        names = ", ".join(column.name for column in total.agreeing)
        return Check("total", True, f"{_said(total)} is the sum of {names} in {of_rows}", [])
    column = wrong[-1]
    figure, own = total.figures[column], sums[column]
    lacking, slack = abs(figure[0]) - abs(own.of(rows)), own.slack(rows, figure)
    surplus = [row for row in rows if lacking < 0 and abs(abs(own.values[row]) + lacking) <= slack]
    message = (
        f"{column.name} in {of_rows} adds up to {column.written(own.of(rows))}, and not to the "
        f"{column.written(figure[0])} of {_said(total)}{mending(figures, column, lacking, slack, rows)}"
    )
    return Check("total", False, message, surplus or list(rows if len(rows) + total.own < len(own.values) else ()))


def _said(total: _Total) -> str:
    return f"the {total.label}" if total.own else repr(shorten(total.label, _LABEL_SHOWN, placeholder="…"))
