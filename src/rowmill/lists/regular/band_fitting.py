"""A line's words, shared out among the bands. A value that is too long pushes those after it to the right."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, product
from math import inf
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.lists.regular.bands import Band
from rowmill.lists.regular.gutters import alignment
from rowmill.text.placed import NEAR, WIDE, Word, Words, phrases

_DIGIT = lazy_regex(r"\d")
_LETTER = lazy_regex(r"[^\W\d_]")
_USUAL = 0.85
_MOST_STEPS = 4_000  # Words times bands. A line with more is cut where the bands are.
_LEEWAY = 3  # Characters by which a centred name may be off.
_OVERLONG = 6  # Characters. A shorter word across a cut is more likely prose.
# What each oddity costs in the search for a line's cells.
_PUSHED = 0.4
_SHIFT, _ODD_VALUE, _MISSING, _GAP_INSIDE, _NO_GAP, _EXTRA_WORD = 1.0, 1.2, 1.0, 1.6, 0.6, 0.7


class Fit(NamedTuple):
    """The words of each band, and how odd it is to read the line so: 0 if each word is where its band is."""

    cells: list[Words]
    cost: float


class _BandHabit(NamedTuple):
    """What a band's values are like."""

    edge: float
    is_flush_right: bool
    filled: float
    most_words: int
    looks: frozenset[int]
    is_set_off: bool  # By a wide gap.


class BandFitter:
    """Learns each band's habits from the lines that keep to the bands."""

    def __init__(self, bands: Sequence[Band], sample: Sequence[Words]) -> None:
        self.bands = bands
        self.cuts = [band.cut for band in bands[1:]]
        kept = [cells for words in sample if (cells := self._in_place(words))]
        self.habits = [_habit(band, at, kept) for at, band in enumerate(bands)]

    def fit(self, words: Words) -> Fit:
        cells = self._in_place(words)
        if cells and not self._looks_pushed(cells):
            return Fit(cells, 0.0)
        if len(words) * len(self.bands) > _MOST_STEPS:
            return Fit(self.cut(words), float(not cells))
        return self._search(words)

    def names(self, words: Words, spanning: bool = False) -> list[Words]:
        """A header line's words. With `spanning`, a phrase over several bands is given to each of them."""
        cells: list[Words] = [()] * len(self.bands)
        runs = phrases(words)
        if len(runs) == len(cells):
            return list(runs)
        for run, after in pairwise([*runs, ()]):
            under = [at for at, band in enumerate(self.bands) if band.left < run[-1].right and run[0].left < band.right]
            homes = [self._nearest(word) for word in run]
            if len(under) < 2:
                homes = [under[0] if under else self._nearest(run[0]._replace(right=run[-1].right))] * len(run)
            elif spanning and not self._is_parted(run, homes):
                for at in self._centred_under(run, under, cells, after):
                    cells[at] = cells[at] or run
                continue
            for word, home in zip(run, homes, strict=True):
                cells[home] = [*cells[home], word]
        return cells

    def spans(self, words: Words) -> list[Words]:
        """The phrases of a line that does not keep to the bands. Each is given to all the bands that it stands over."""
        cells: list[Words] = [()] * len(self.bands)
        for run in phrases(words):
            first = max(bisect_right(self.cuts, run[0].left + NEAR), 0)
            last = max(
                first,
                bisect_left(self.cuts, run[-1].right)
                - (run[-1].right < self.bands[bisect_left(self.cuts, run[-1].right)].left),
            )
            whole = [*cells[first], *run]
            cells = [
                whole if first <= at <= last or (cell and cell is cells[first]) else cell
                for at, cell in enumerate(cells)
            ]
        return cells

    def _centred_under(self, run: Words, under: Sequence[int], taken: Sequence[Words], after: Words) -> range:
        """The most bands that a group's name is centred over, as far as its neighbours leave them free."""
        bands, middle = self.bands, (run[0].left + run[-1].right) / 2
        firsts = [at for at in range(1, under[0] + 1) if not any(taken[at : under[0] + 1])]
        reach = (middle + (after[0].left + after[-1].right) / 2 + _LEEWAY) / 2 if after else inf
        lasts = [at for at in range(under[-1], len(bands)) if (bands[at].left + bands[at].right) / 2 < reach]
        spans = [
            range(first, last + 1)
            for first, last in product(firsts, lasts)
            if abs((bands[first].left + bands[last].right) / 2 - middle) < _LEEWAY
        ]
        return max(spans, key=len, default=range(under[0], under[-1] + 1))

    def _is_parted(self, run: Words, homes: Sequence[int]) -> bool:
        """Whether the words are names of their own, each in line with its band."""
        firsts = [(word, self.bands[homes[at]]) for at, word in enumerate(run) if not at or homes[at] != homes[at - 1]]
        in_line = [abs(word.left - band.left) <= NEAR or abs(word.right - band.right) <= NEAR for word, band in firsts]
        return len(firsts) > 1 and (sum(in_line) > len(firsts) / 2 or len(firsts) == len(run) > 2)

    def _nearest(self, word: Word) -> int:
        at = bisect_right(self.cuts, word.left)
        near = range(at, min(len(self.bands), at + 3))
        return max(near, key=lambda n: min(word.right, self.bands[n].right) - max(word.left, self.bands[n].left))

    def cut(self, words: Words) -> list[Words]:
        lefts = [word.left for word in words]
        stops = [bisect_left(lefts, cut) for cut in self.cuts]
        return [words[first:last] for first, last in pairwise([0, *stops, len(words)])]

    def _in_place(self, words: Words) -> list[Words] | None:
        cells = self.cut(words)
        for cell, cut in zip(cells, self.cuts, strict=False):
            if cell and cell[-1].right > cut:
                return None
        return cells

    def _looks_pushed(self, cells: Sequence[Words]) -> bool:
        """No word may cross a cut and yet a cell be in the wrong band: it then starts a mere space after another."""
        right = -inf
        for cell, habit in zip(cells, self.habits, strict=True):
            if cell:
                edge = cell[-1].right if habit.is_flush_right else cell[0].left
                if habit.is_set_off and cell[0].left - right < WIDE and abs(edge - habit.edge) > NEAR:
                    return True
                right = cell[-1].right
        return False

    def _search(self, words: Words) -> Fit:
        """For each count of words used up, the cheapest way so far: its cost, its shift and where its cells end."""
        ways: dict[int, tuple[float, float, tuple[int, ...]]] = {0: (0.0, 0.0, ())}
        gaps = [0, *accumulate(int(word.left - before.right >= WIDE) for before, word in pairwise(words))]
        for at, (band, habit) in enumerate(zip(self.bands, self.habits, strict=True)):
            is_last = at == len(self.bands) - 1
            onward: dict[int, tuple[float, float, tuple[int, ...]]] = {}
            for first, (cost, shift, stops) in ways.items():
                longest = len(words) if habit.most_words > 1 else min(len(words), first + 3)
                for last in [len(words)] if is_last else range(first, min(longest, first + habit.most_words + 4) + 1):
                    if last == first:
                        more, moved = _MISSING * habit.filled, shift
                    else:
                        more, moved = _cost(words, gaps, first, last, band, habit, shift)
                    if last not in onward or cost + more < onward[last][0]:
                        onward[last] = cost + more, moved, (*stops, last)
            best = min(way[0] for way in onward.values())
            ways = {last: way for last, way in onward.items() if way[0] <= best + 4 * _SHIFT}
        cost, _, stops = ways[len(words)]
        return Fit([words[first:last] for first, last in pairwise((0, *stops))], max(cost, NEAR))


def _cost(
    words: Words, gaps: Sequence[int], first: int, last: int, band: Band, habit: _BandHabit, shift: float
) -> tuple[float, float]:
    """`gaps` counts the wide ones before each word."""
    left, right = words[first].left, words[last - 1].right
    moved = (right if habit.is_flush_right else left) - habit.edge
    cost = 0.0
    is_pushed = first > 0 and words[first - 1].right > band.left + max(shift, 0) - 1 and abs(moved - shift) > NEAR
    if is_pushed and _is_overlong(words[first - 1], band, shift):
        cost += _PUSHED
    elif min(abs(moved), abs(moved - shift)) > NEAR:
        outside = max(0.0, band.left - right, left - band.right - max(shift, 0))
        cost += _SHIFT * (1 if moved > 0 else 1.3) * min(1.0, 0.4 + abs(moved - shift) / 8) + outside / 12
    if first and habit.is_set_off and left - words[first - 1].right < WIDE and abs(moved) > NEAR:
        cost += _NO_GAP / (1 + is_pushed)
    cost += _GAP_INSIDE * (gaps[last - 1] - gaps[first])
    cost += _EXTRA_WORD * max(0, last - first - habit.most_words) / habit.most_words
    return cost + _ODD_VALUE * (bool(habit.looks) and _look(words[first].text) not in habit.looks), moved


def _is_overlong(word: Word, band: Band, shift: float) -> bool:
    """Whether a word runs into the next band from well before it."""
    return word.left < band.left + max(shift, 0) - _OVERLONG


def _habit(band: Band, at: int, rows: Sequence[list[Words]]) -> _BandHabit:
    cells = [row[at] for row in rows if row[at]]
    if not cells:
        return _BandHabit(band.left, False, 0.0, 1, frozenset(), False)
    left, on_left = alignment(cell[0].left for cell in cells)
    right, on_right = alignment(cell[-1].right for cell in cells)
    gaps = Counter(row[at][0].left - row[at - 1][-1].right >= WIDE for row in rows if at and row[at] and row[at - 1])
    return _BandHabit(
        right if on_right > on_left else left,
        on_right > on_left,
        len(cells) / len(rows),
        max(map(len, cells)),
        frozenset(_look(cell[0].text) for cell in cells),
        gaps[True] >= _USUAL * gaps.total() and at > 0,
    )


@lru_cache(maxsize=1 << 12)
def _look(word: str) -> int:
    """Whether a word has digits, letters, both or neither."""
    return bool(_DIGIT.search(word)) + 2 * bool(_LETTER.search(word))
