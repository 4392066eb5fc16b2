"""A running balance, in either order of dates, and the opening and closing figures around it."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from rowmill.finish.draft import Role
from rowmill.judge.checks.figures import Amounts, Column, Figures, figures_in, mending, rows_named
from rowmill.lazy import lazy_regex
from rowmill.table.checks import Check
from rowmill.text.kinds import kind_of

_MOST_COLUMNS = 8
_FEWEST_STEPS = 3
_MOSTLY = 0.7
_OPENING = lazy_regex(
    r"(?:opening|beginning|starting|previous) balance|brought forward|\bb/f\b|alter (?:konto|saldo)|anfangssaldo"
    r"|(?:ancien solde|solde (?:initial|précédent))|saldo (?:anterior|inicial|iniziale)|beginsaldo",
    re.I,
)
_CLOSING = lazy_regex(
    r"(?:closing|ending|new|final) balance|carried forward|\bc/f\b|neuer (?:konto|saldo)|endsaldo"
    r"|nouveau solde|solde final|saldo (?:final|actual|atual)|eindsaldo",
    re.I,
)


class _Flow(NamedTuple):
    """What each row adds: one column's amount, less another's. With no `sign`, the amounts have none either."""

    plus: Column
    minus: Column | None
    sign: int

    def amounts(self, is_whole: bool) -> Amounts:
        plus, minus = (
            np.nan_to_num(one.values if is_whole else one.first_values) if one else 0 for one in (self.plus, self.minus)
        )
        return np.asarray((np.abs(plus) - np.abs(minus) if self.minus else plus) * (self.sign or 1))

    @property
    def name(self) -> str:
        return f"{self.plus.name} and {self.minus.name}" if self.minus else self.plus.name


class _Balance(NamedTuple):
    column: Column
    flow: _Flow
    is_reversed: bool

    def gaps(self, is_whole: bool) -> tuple[np.ndarray, Amounts, np.ndarray]:
        """The rows that show a balance, what each after the first lacks, and whether anything moved."""
        values, amounts = self.column.values if is_whole else self.column.first_values, self.flow.amounts(is_whole)
        rows = np.flatnonzero(~np.isnan(values))
        moved = np.diff(np.cumsum(amounts)[rows] - amounts[rows] * self.is_reversed)
        changes = np.diff(values[rows]) * (-1 if self.is_reversed else 1)
        return rows, changes - moved if self.flow.sign else np.abs(changes) - np.abs(moved), moved != 0

    @property
    def slack(self) -> float:
        steps = self.column.first_steps
        return float(steps[steps > 0].min(initial=1)) * 0.51


def balance_checks(figures: Figures) -> Iterator[Check]:
    """A check of each step from one balance to the next, and one of the ends."""
    columns = [column for column in figures.columns if not column.is_share][-_MOST_COLUMNS:]
    balance = _balance_among(columns)
    if balance:
        yield _steps(balance, figures)
    opening, closing = (_stated(figures, words, at) for words, at in ((_OPENING, 0), (_CLOSING, -1)))
    if balance and (opening is not None or closing is not None):
        yield _ends(balance, opening, closing)
    elif opening is not None and closing is not None and columns:
        yield _between(columns, opening, closing, figures)


def _flows(columns: list[Column]) -> Iterator[_Flow]:
    yield from (_Flow(column, None, sign) for column in columns for sign in (1, -1))
    yield from (_Flow(a, b, sign) for a, b in combinations(columns, 2) for sign in (1, -1) if _are_either(a, b))
    yield from (_Flow(column, None, 0) for column in columns)


def _are_either(one: Column, other: Column) -> bool:
    """Whether rows have an amount in only one of the two, as a rule."""
    return bool(np.mean(np.nan_to_num(one.first_values * other.first_values) != 0) < 1 - _MOSTLY)


def _balance_among(columns: list[Column]) -> _Balance | None:
    best, most, flows = None, _FEWEST_STEPS - 1, list(_flows(columns))
    for column in columns:
        for flow, is_reversed in product((flow for flow in flows if column not in flow), (False, True)):
            _, gaps, moves = (balance := _Balance(column, flow, is_reversed)).gaps(False)
            agree = (np.abs(gaps) <= balance.slack) & moves
            count = int(agree.sum())
            if count > most and count >= _MOSTLY * len(gaps) and len(set(flow.amounts(False))) > 2:
                best, most = balance, count
    return best


def _steps(balance: _Balance, figures: Figures) -> Check:
    """A new group may start afresh. Two steps that are wrong by the same amount have one wrong balance between."""
    rows, gaps, _ = balance.gaps(True)
    afresh = set(figures.breaks if len(figures.breaks) < len(rows) / 3 else ()) - _dated_breaks(figures)
    wrong = [int(at) for at in np.flatnonzero(np.abs(gaps) > balance.slack) if rows[at + 1] not in afresh]
    if not wrong:
        return Check("balance", True, f"{balance.column.name} follows from {balance.flow.name} in every row", [])
    suspects: dict[int, None] = {}
    for at in wrong:
        if at + 1 in wrong[:200] and abs(gaps[at] + gaps[at + 1]) <= balance.slack:
            suspects[int(rows[at + 1])] = None
        elif int(rows[at]) not in suspects or abs(gaps[at] + gaps[at - 1]) > balance.slack:
            first = int(rows[at]) + (not balance.is_reversed)
            suspects |= dict.fromkeys(range(first, first + rows[at + 1] - rows[at]))
    lacking, around = float(gaps[wrong[0]]), range(rows[wrong[0]], rows[wrong[0] + 1] + 1)
    message = (
        f"{balance.column.name} does not follow from {balance.flow.name} in {rows_named(suspects)}: it is out by "
        f"{balance.column.written(abs(lacking))}{mending(figures, balance.column, lacking, balance.slack, around)}"
    )
    return Check("balance", False, message, sorted(suspects))


def _dated_breaks(figures: Figures) -> set[int]:
    """A new day starts no new account."""
    texts = figures.draft.fields[0].values
    return {row for row in figures.breaks if (text := texts[row]) and kind_of(text) in ("date", "datetime")}


def _stated(figures: Figures, words: re.Pattern[str], at: int) -> float | None:
    """The figure of the first or last line that was set aside and has these words."""
    point = figures.columns[-1].point if figures.columns else "."
    texts = [aside.text for aside in figures.asides] + [total.line.text for total in figures.draft.totals]
    found = [
        own[-1][0] for text in texts if (said := words.search(text)) and (own := figures_in(text[said.end() :], point))
    ]
    return found[at] if len(set(found)) == 1 or (found and not _has_several_accounts(figures)) else None


def _has_several_accounts(figures: Figures) -> bool:
    return any(field.role is Role.HEADING for field in figures.draft.fields)


def _ends(balance: _Balance, opening: float | None, closing: float | None) -> Check:
    values, amounts = balance.column.values, balance.flow.amounts(True)
    order = np.arange(len(values))[:: -1 if balance.is_reversed else 1]
    shown = np.flatnonzero(~np.isnan(values[order]))
    before, after = amounts[order[: shown[0] + 1]].sum(), amounts[order[shown[-1] + 1 :]].sum()
    starts = [values[order[shown[0]]] - before * sign for sign in ((1,) if balance.flow.sign else (1, -1))]
    for word, stated, found, row in (
        ("opening", opening, starts, order[0]),
        ("closing", closing, [values[order[shown[-1]]] + after], order[-1]),
    ):
        if stated is not None and all(abs(abs(stated) - abs(own)) > balance.slack for own in found):
            said, own = map(balance.column.written, (stated, found[0]))
            return Check("balance", False, f"the {word} balance is {said}, and the rows give {own}", [int(row)])
    ends = " and ".join(word for word, stated in (("opening", opening), ("closing", closing)) if stated is not None)
    return Check("balance", True, f"{balance.column.name} agrees with the {ends} balance", [])


def _between(columns: list[Column], opening: float, closing: float, figures: Figures) -> Check:
    """With no column of balances, the amounts must lead from the one figure to the other."""
    flows = [flow for flow in _flows(columns) if flow.sign]
    lacking, flow = min(
        ((closing - opening - flow.amounts(True).sum(), flow) for flow in flows), key=lambda one: abs(one[0])
    )
    slack = _Balance(flow.plus, flow, False).slack
    if abs(lacking) <= slack:
        return Check("balance", True, f"{flow.name} leads from the opening balance to the closing one", [])
    mend = mending(figures, flow.plus, lacking, slack, range(len(figures.draft)))
    message = f"{flow.name} does not lead from the opening balance to the closing one: it is out by"
    return Check("balance", False, f"{message} {flow.plus.written(abs(lacking))}{mend}", [])
