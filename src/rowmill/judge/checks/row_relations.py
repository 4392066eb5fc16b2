"""Relations within a row: a total across it, a quantity times a price, and a share of a count."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rowmill.judge.checks.figures import Amounts, Column, Figures, rows_named
from rowmill.judge.rows.totals import says_total
from rowmill.table.checks import Check

_MOSTLY, _FEW = 0.75, 0.1
_FEWEST_ROWS = 3  # In which a relation holds and is not trivial, unless a header says that it is a total.
_ROWS_SEARCHED = 16
_MOST_FACTORS = 16
_MOST_STRIDE = 4  # Between the columns of a sum, as under a header of two levels.
_ROUNDED_FROM = 1_000
_COMPUTED = 1e-4  # A figure with a finer last digit was rounded to its own length, whatever the total's is.
_CLOSE = 0.02  # Rounding that could explain a greater share of a figure makes a relation say nothing.


class _Test(NamedTuple):
    """For each row: whether a relation can be tested in it, whether it holds, and whether that means anything."""

    applies: np.ndarray
    holds: np.ndarray
    tells: np.ndarray


Numbers = Callable[[Column], tuple[Amounts, Amounts]]


class _Relation(NamedTuple):
    kind: str
    said: str
    result: Column
    test: Callable[[Numbers], _Test]
    is_stated: bool = False


def row_checks(figures: Figures) -> Iterator[Check]:
    """For each column, the relation to others that most of its rows hold, if there is one."""
    columns, used = figures.columns, list[set[Column]]()
    if len(columns) < 2:
        return
    for at, column in enumerate(columns):
        found = [*_sums(columns, at), *_products(columns[-_MOST_FACTORS:], column), *_shares(columns, at)]
        rated = [(_support(relation), relation, parts) for relation, parts in found]
        support, relation, parts = max(rated, key=lambda one: one[0], default=(0, None, []))
        if relation and support and {column, *parts} not in used:
            used.append({column, *parts})
            check = _check(relation, parts, figures)
            yield from [check] * (len(check.rows) <= max(2, _FEW * len(figures.draft)))


def _first(column: Column) -> tuple[Amounts, Amounts]:
    return column.first_values, column.first_steps


def _support(relation: _Relation) -> int:
    """The first rows that speak for a relation. None do, unless most of them hold it."""
    applies, holds, tells = relation.test(_first)
    count, telling = int((holds & tells & applies).sum()), int((tells & applies).sum())
    fewest = 2 if relation.is_stated or count == applies.sum() else _FEWEST_ROWS
    return count if count >= fewest and count >= (0.6 if relation.is_stated else _MOSTLY) * telling else 0


def _check(relation: _Relation, parts: Sequence[Column], figures: Figures) -> Check:
    applies, holds, _ = relation.test(lambda column: (column.values, column.steps))
    lacking = [row for row, cell in enumerate(relation.result.field.values) if not cell]
    is_shifted = len(lacking) == 1 and any(part.values[lacking[0]] > 0 for part in parts)
    wrong = sorted({*np.flatnonzero(applies & ~holds).tolist(), *lacking * is_shifted}.difference(figures.total_rows))
    if wrong:
        return Check(
            relation.kind, False, f"{relation.result.name} is not {relation.said} in {rows_named(wrong)}", wrong
        )
    return Check(relation.kind, True, f"{relation.result.name} is {relation.said} in every row", [])


def _sums(columns: Sequence[Column], at: int) -> Iterator[tuple[_Relation, list[Column]]]:
    """Runs of columns on either side, next to each other or evenly spaced, that the first rows suggest."""
    result = columns[at]
    wanted = result.first_values[:_ROWS_SEARCHED]
    for step in (step * side for side in (-1, 1) for step in range(1, _MOST_STRIDE + 1)):
        others = [columns[place] for place in range(at + step, len(columns) if step > 0 else -1, step)]
        if len(others) > 1:
            running = np.cumsum([np.nan_to_num(one.first_values[:_ROWS_SEARCHED]) for one in others], axis=0)
            near = (np.abs(running - wanted) <= 3 * result.first_steps[:_ROWS_SEARCHED]).sum(axis=1)
            count = int(near[1:].argmax()) + 2
            count += int(np.argmin([*(near[count:] >= near[count - 1]), False]))
            if 2 * near[count - 1] >= (~np.isnan(wanted)).sum() > 0:
                yield _sum_of(others[:count][:: 1 if step > 0 else -1], result), others[:count]


def _sum_of(parts: list[Column], result: Column) -> _Relation:
    def test(numbers: Numbers) -> _Test:
        (wanted, steps), values = numbers(result), np.array([numbers(part)[0] for part in parts])
        count = (np.nan_to_num(values) != 0).sum(axis=0)
        is_rounded = (np.abs(wanted) >= _ROUNDED_FROM * steps) | (steps < 1)
        slack = steps * np.where(is_rounded & (steps != 0.01), np.sqrt(count), 0.5 + (steps == 0.01))
        own_steps = np.array([numbers(part)[1] for part in parts])
        slack += 1e-9 * np.abs(wanted) + (own_steps * (own_steps < _COMPUTED)).sum(axis=0) / 2
        is_withheld = np.array([_is_withheld(part, numbers) for part in parts]).any(axis=0)
        holds = np.abs(np.nansum(values, axis=0) - wanted) <= slack
        return _Test(~np.isnan(wanted) & (count > 0) & (holds | ~is_withheld), holds, count > 1)

    said = f"the sum of {parts[0].name} {'and' if len(parts) == 2 else 'to'} {parts[-1].name}"
    return _Relation("total", said, result, test, says_total(result.field.header or ""))


def _is_withheld(column: Column, numbers: Numbers) -> np.ndarray:
    """Where a cell has a mark in place of a figure that is not 0."""
    missing, texts = np.isnan(numbers(column)[0]), column.field.values
    for row in np.flatnonzero(missing).tolist():
        missing[row] = bool((texts[row] or "").strip("-–—"))
    return missing


def _products(columns: Sequence[Column], result: Column) -> Iterator[tuple[_Relation, list[Column]]]:
    others = [column for column in columns if column is not result and not column.is_share]
    if len(others) > 1 and not result.is_share:
        values = np.array([one.first_values[:_ROWS_SEARCHED] for one in others])
        wanted = result.first_values[:_ROWS_SEARCHED]
        near = (np.abs(np.abs(values[:, None] * values[None]) - np.abs(wanted)) < _CLOSE * np.abs(wanted)).sum(axis=2)
        for one, other in zip(*np.nonzero(2 * np.triu(near, 1) > (~np.isnan(wanted)).sum()), strict=True):
            yield _product_of(others[one], others[other], result), [others[one], others[other]]


def _product_of(one: Column, other: Column, result: Column) -> _Relation:
    def test(numbers: Numbers) -> _Test:
        (a, a_steps), (b, b_steps), (wanted, steps) = map(numbers, (one, other, result))
        rounded = np.abs(b) * a_steps * (a_steps < 1) * (a != np.round(a)) + np.abs(a) * b_steps * (b_steps < 1) * (
            b != np.round(b)
        )
        exact = np.abs(np.abs(a * b) - np.abs(wanted)) <= steps * 0.51
        is_always_exact = exact.sum() >= _MOSTLY * (~np.isnan(a * b * wanted)).sum()
        holds = exact | (not is_always_exact and np.abs(np.abs(a * b) - np.abs(wanted)) <= (steps + rounded) * 0.51)
        return _Test(~np.isnan(a * b * wanted), holds, (np.abs(a) != 1) & (np.abs(b) != 1) & (wanted != 0))

    return _Relation("product", f"{one.name} times {other.name}", result, test)


def _shares(columns: Sequence[Column], at: int) -> Iterator[tuple[_Relation, list[Column]]]:
    result = columns[at]
    counts = [column for column in columns if not column.is_share]
    if not result.is_share or not counts:
        return
    values, wanted = (
        np.array([one.first_values[:_ROWS_SEARCHED] for one in counts]),
        result.first_values[:_ROWS_SEARCHED],
    )
    near = (np.abs(100 * values[:, None] / values[None] - wanted) <= result.first_steps[:_ROWS_SEARCHED]).sum(axis=2)
    for part, whole in zip(*np.nonzero(2 * near > (~np.isnan(wanted)).sum()), strict=True):
        yield _share_of(counts[part], counts[whole], result), [counts[part], counts[whole]]
    if at and not columns[at - 1].is_share:
        yield _share_of(columns[at - 1], None, result), [columns[at - 1]]


def _share_of(part: Column, whole: Column | None, result: Column) -> _Relation:
    """With no `whole`, the share is of the column's sum."""

    def test(numbers: Numbers) -> _Test:
        (values, own_steps), (wanted, steps) = numbers(part), numbers(result)
        bases = numbers(whole)[0] if whole else np.nansum(part.values)
        shares = 100 * values / bases
        slack = steps * 1.01 + np.abs(shares) * (own_steps / values) * (own_steps < 1)
        holds = np.abs(shares - wanted) <= np.nan_to_num(slack)
        return _Test(np.isfinite(shares * wanted), holds, (wanted > 2 * steps) & (wanted != 100))

    return _Relation("product", f"{part.name} as a share of {whole.name if whole else 'its sum'}", result, test)
