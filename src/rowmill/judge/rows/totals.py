"""The evidence that a row is a total: what it says, and whether its figures are the sums of other rows'."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import starmap, takewhile
from math import sqrt
from operator import add
from typing import NamedTuple

from rowmill.judge.grid import GridRow, sampled
from rowmill.judge.habits import ColumnHabit, look_of
from rowmill.lazy import lazy_regex
from rowmill.table.typed.flags import without_flag
from rowmill.table.typed.quantities import decimal_mark
from rowmill.table.typed.quantity import quantity_in, size_of
from rowmill.text.tokens import letters

Figures = Sequence[tuple[float, float] | None]  # Each with what its last digit counts.

_SUM = (
    r"(?:grand[ -]?|sub[ -]?|sous[ -])?tota(?:ls?|le?s|le|al|ux|lt|is|li)|sum|\w{0,12}summe|gesamt\w{0,8}|insgesamt"
    r"|zusammen|ensemble|suma|summa|somme|razem|ogółem|celkem|spolu|összesen|toplam|yhteensä|jumlah|итого|всего|разом"
    r"|усього|合\s?[计計]|小\s?[计計]|[总總総]\s?[计計数]|합\s?계|소\s?계|총\s?계"
)
_OTHER_SUMMARY = (
    r"(?:opening|closing|beginning|ending|starting|previous|new) balance|(?:balance )?(?:brought|carried) forward"
    r"|übertrag|average|mean|overall|vat|tax|mwst|tva|iva"
)
_STATISTIC = lazy_regex(
    r"(?<!\w)(?:change|difference|growth|increase|vari[ae]\w{3,6}|veränderung|to date|ytd|latest|median|min(?:imum)?"
    r"|max(?:imum)?|std|standard (?:error|dev\w*)|rse|confidence|moyenne|durchschnitt|promedio|m[eé]dia|среднее)(?!\w)"
    r"|^\W*[%∆Δ]|(?<!\w)(?:per ?cent|share) of",
    re.I,
)
_TOTAL_WORD = lazy_regex(rf"(?<![a-z])(?:{_SUM})(?![a-z])")
_TOTAL_OF = lazy_regex(rf"{_TOTAL_WORD.pattern}(?: (?:for|of|de|du|für)\b)?")
ONLY_TOTAL = lazy_regex(rf"\W*(?:{_SUM})(?: \w{{3,7}}al)?\W*(?:\(.*\)\W*)?", re.I)
SUMMARY_WORD = lazy_regex(rf"(?<!\w)(?:{_OTHER_SUMMARY})(?!\w)", re.I)
_LONGEST_LABEL = 100
_CELLS_OF_A_LABEL = 4
_MOST_COLUMNS = 8
_MOST_GROUPS = 40  # That one total is tried against, besides the whole table.
_ROUNDED_FROM = 1_000  # Whole numbers that are smaller are counts, and add up exactly.


class Wording(NamedTuple):
    """What a row's label says of it."""

    has_total: bool = False
    is_only_total: bool = False
    is_summary: bool = False  # A balance, an average or a tax.


class Sum(NamedTuple):
    """How well a row adds up."""

    share: float = 0.0  # Of its figures, those that are sums.
    columns: int = 0  # The same as a count.
    parts: int = 0  # The figures that were added, in the fullest of those columns.
    is_above: bool = False  # It stands above them.
    rows: tuple[int, int] = (0, 0)  # The place of the first of them, and that after the last.

    @property
    def holds(self) -> bool:
        return self.parts > 1 and (self.share >= 0.5 or self.columns > 1)


def says_total(text: str) -> bool:
    """A search that ignores case is several times slower than this."""
    return _TOTAL_WORD.search(text.lower()) is not None


def names_a_statistic(label: str) -> bool:
    """Whether a row's label may be that of figures worked out from other rows, such as a change or a median."""
    return len(label) < _LONGEST_LABEL and _STATISTIC.search(label) is not None


def what_is_totalled(label: str) -> str:
    """The letters of "Rent" in "Total for Rent" or "Rent total". Empty for any other label."""
    rest, count = _TOTAL_OF.subn("", label.lower()) if len(label) < _LONGEST_LABEL else ("", 0)
    return letters(rest) if count else ""


def wording_of(row: GridRow) -> Wording:
    labels = [cell.text for cell in row.own_cells[:_CELLS_OF_A_LABEL] if 1 < len(cell.text) < _LONGEST_LABEL]
    return _wording(*labels)


@lru_cache(maxsize=1 << 12)
def _wording(*labels: str) -> Wording:
    text = "\t".join(labels)
    has_total = says_total(text)
    return Wording(has_total, has_total and any(map(ONLY_TOTAL.fullmatch, labels)), bool(SUMMARY_WORD.search(text)))


class _Running(NamedTuple):
    """For each column, the count and the sum of the figures before some place."""

    counts: tuple[int, ...]
    sums: tuple[float, ...]
    place: int = 0

    def plus(self, figures: Figures, at: int = 0) -> "_Running":
        return _Running(
            tuple(count + bool(figure) for count, figure in zip(self.counts, figures, strict=True)),
            tuple(own + (figure[0] if figure else 0) for own, figure in zip(self.sums, figures, strict=True)),
            at + 1,
        )

    def plus_sums(self, sums: Sequence[tuple[int, float]]) -> "_Running":
        counts, amounts = zip(*sums, strict=True)
        return _Running(tuple(map(add, self.counts, counts)), tuple(map(add, self.sums, amounts)), self.place)


def sums_of(rows: Sequence[GridRow], habits: Sequence[ColumnHabit], suspects: Collection[int]) -> dict[int, Sum]:
    """For each suspect, the run of rows that it best adds up. One that is a sum is left out of later sums."""
    columns = _summed_columns(rows, habits) if suspects else {}
    running = _Running((0,) * len(columns), (0.0,) * len(columns))
    breaks, found, waiting = [running], {}, []
    for at, row in enumerate(rows if columns else ()):
        if row.line.left_out:
            running = running.plus_sums(list(starmap(row.line.left_out, columns.items())))
        figures = _figures_of(row, columns)
        is_blank = not any(figures) or row.is_declared_header
        if is_blank or row.gap or (at and row.filled[:1] < rows[at - 1].filled[:1]):
            breaks += [running] * (running is not breaks[-1])
        if at in suspects and not is_blank:
            found[at] = max(_agreement(figures, start, running) for start in [*breaks[:2], *breaks[-_MOST_GROUPS:]])
            wording = wording_of(row)
            if wording.has_total and not found[at].holds:
                waiting.append((at, figures, len(breaks), running, wording.is_only_total))
            if found[at].holds or wording.is_only_total or (wording.has_total and found[at].share == 1):
                breaks.append(running)
                continue
        if not is_blank:
            running = running.plus(figures, at)
    for at, figures, later, start, is_left_out in waiting:
        start = start if is_left_out else start.plus(figures, at)
        below = max(_agreement(figures, start, end) for end in [*breaks[later : later + _MOST_GROUPS], running])
        found[at] = below._replace(is_above=True) if below.holds else found[at]
    return found


def closing_totals(rows: Sequence[GridRow], habits: Sequence[ColumnHabit]) -> set[int]:
    """The places of a last group that is called "Total", if each of its rows adds up the earlier ones of its name."""
    ending = range(len(rows))[-_MOST_GROUPS:]
    starts = [at for at in ending if rows[at].filled[:1] == [0] and ONLY_TOTAL.fullmatch(rows[at].own_cells[0].text)]
    for start in starts:
        place = int(len(rows[start].filled) > 1)  # Of the names: under the group's heading, or beside it.
        group = list(takewhile(lambda at: len(rows[at].filled) > 1, range(start + 1 - place, len(rows))))
        names = {at: rows[at].texts[place] for at in group}
        if len(group) < 2 or not all(name and look_of(name).is_words for name in names.values()):
            continue
        columns = _summed_columns(rows, habits)
        nothing = _Running((0,) * len(columns), (0.0,) * len(columns))
        sums = dict.fromkeys(names.values(), nothing)
        for row in (row for row in rows[:start] if row.cells and row.texts[place] in sums):
            sums[row.texts[place]] = sums[row.texts[place]].plus(_figures_of(row, columns))
        held = [_agreement(_figures_of(rows[at], columns), nothing, sums[names[at]]).holds for at in group]
        if 2 * sum(held) > len(held):
            return {start, *group}
    return set()


def _summed_columns(rows: Sequence[GridRow], habits: Sequence[ColumnHabit]) -> dict[int, str]:
    """The fullest columns of figures, with their decimal marks."""
    numeric = [at for at, habit in enumerate(habits) if _starts_with_digits(habit)]
    return {at: _decimal_mark_of(rows, at) for at in sorted(numeric, key=lambda at: -habits[at].filled)[:_MOST_COLUMNS]}


def _figures_of(row: GridRow, columns: Mapping[int, str]) -> Figures:
    cells = ((row.cells[at] if row.cells else None, point) for at, point in columns.items())
    return [figure_in(cell.text, point) if cell else None for cell, point in cells]


def _starts_with_digits(habit: ColumnHabit) -> bool:
    return habit.values >= 0.5 or 2 * sum(text[0].isdigit() for text in habit.texts) > len(habit.texts)


def _agreement(figures: Figures, start: _Running, end: _Running) -> Sum:
    most_parts = right = given = 0
    for at, figure in enumerate(figures):
        if figure and figure[0]:
            (value, step), parts = figure, max(0, end.counts[at] - start.counts[at])
            slack = step * sqrt(parts) if abs(value) >= _ROUNDED_FROM * step else 0
            given += 1
            if parts and abs(end.sums[at] - start.sums[at] - value) <= slack + 1e-9 * abs(value):
                right, most_parts = right + 1, max(most_parts, parts)
    return Sum(right / given, right, most_parts, rows=(start.place, end.place)) if right else Sum()


def _decimal_mark_of(rows: Sequence[GridRow], column: int) -> str:
    texts = {cell.text for row in sampled(rows) if row.cells and (cell := row.cells[column])}
    return decimal_mark([text for text in sorted(texts) if quantity_in(text)]) or "."


@lru_cache(maxsize=1 << 14)
def figure_in(text: str, point: str) -> tuple[float, float] | None:
    """A cell's number, and what its last digit counts."""
    bare = without_flag(text)[0]
    found = (quantity_in(bare) or quantity_in(bare.partition(" ")[0])) if bare else None
    size = found and size_of(found.figures, point)
    if not found or size is None:
        return None
    sign = -1 if found.sign in ("-", "()", "trailing", "DR") else 1
    return sign * float(size) * found.scale, 10.0 ** int(size.as_tuple().exponent) * found.scale
