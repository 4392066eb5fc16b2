"""The columns of lines that are laid out with spaces. Each is a band between two gutters."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import NamedTuple

from rowmill.text.kinds import kind_of
from rowmill.text.placed import NEAR, WIDE, Word, Words, phrases

_VALLEY = 0.4  # A gutter has at most this share of the ink on either side of it: some values overflow.
_MOST = 0.75
_FEWEST_WITNESSES = 3  # Fewer lines share a space by chance.
_SIGN = re.compile(r"[$€£¥₹*<>~≈+±%]|R\$|[CD]R|[AP]M")


@dataclass
class Band:
    """A column's ink, and the `cut` from which words belong to it."""

    cut: float
    left: float
    right: float


class _Valley(NamedTuple):
    left: float
    right: float
    crossing: int  # The lines that have ink in it.

    @property
    def cut(self) -> float:
        return self.right - NEAR


@dataclass
class _Sides:
    """What stands beside a valley, in each line that has words right after it."""

    before: list[Words] = field(default_factory=list)
    after: list[Words] = field(default_factory=list)
    narrow: int = 0  # The lines in which only a space parts the two.
    padded: int = 0  # Those in which more does.


def find_bands(body: Sequence[Words], header: Sequence[Words] = (), ruler: Words = ()) -> list[Band]:
    """The body's gaps propose the gutters. A ruler and a header settle those that are only one space wide."""
    valleys = list(_valleys(body))
    lefts = [[word.left for word in words] for words in body]
    names = max(reversed(header), key=len, default=())
    is_tight = not names or len(phrases(names)) < _MOST * len(names)
    cuts = [-inf]
    for at, valley in enumerate(valleys):
        stop = valleys[at + 1].cut if at + 1 < len(valleys) else inf
        sides = _sides(body, lefts, cuts[-1], valley.cut, stop)
        verdict = _ruler_verdict(valley, sides, ruler, names, cuts[-1])
        if verdict is None:
            verdict = _is_gutter(valley, sides, len(body), names, is_tight, cuts[-1])
        if verdict:
            cuts.append(valley.cut)
    bands = [band for start, stop in pairwise([*cuts, inf]) if (band := _band(body, lefts, start, stop))]
    return _with_empty_bands(bands, ruler or _spans(names))


def alignment(edges: Iterable[float]) -> tuple[float, float]:
    """The commonest of some edges, and the share of them that are in line with it."""
    ordered = sorted(edges)
    counts = {edge: bisect_right(ordered, edge + NEAR) - bisect_left(ordered, edge - NEAR) for edge in set(ordered)}
    best = max(sorted(counts), key=counts.__getitem__, default=0.0)
    return best, counts.get(best, 0) / (len(ordered) or 1)


def _valleys(body: Sequence[Words]) -> Iterator[_Valley]:
    steps: Counter[float] = Counter()
    for words in body:
        for word in words:
            steps[word.left] += 1
            steps[word.right] -= 1
    ink = peak = 0
    lowest: _Valley | None = None
    for left, right in pairwise(sorted(edge for edge, step in steps.items() if step)):
        ink += steps[left]
        if lowest and ink and _VALLEY * ink >= lowest.crossing:
            yield lowest
            lowest, peak = None, 0
        peak = max(peak, ink)
        if ink <= (lowest.crossing if lowest else _VALLEY * peak) and (right - left > NEAR or not ink):
            lowest = _Valley(left, right, ink)


def _sides(body: Sequence[Words], lefts: Sequence[list[float]], start: float, cut: float, stop: float) -> _Sides:
    sides = _Sides()
    for words, own in zip(body, lefts, strict=True):
        first, middle, last = bisect_left(own, start), bisect_left(own, cut), bisect_left(own, stop)
        if middle < last and not (middle and words[middle - 1].right > cut):
            sides.before.append(words[first:middle])
            sides.after.append(words[middle:last])
            if first < middle:
                is_narrow = words[middle].left - words[middle - 1].right < WIDE
                sides.narrow += is_narrow
                sides.padded += not is_narrow
    return sides


def _ruler_verdict(valley: _Valley, sides: _Sides, ruler: Words, names: Words, start: float) -> bool | None:
    """Whether a stroke starts with the words after the valley. None where the ruler does not say."""
    if not ruler or not sides.after:
        return None
    befores = [words[0] for words in sides.before if words]
    own = _stroke_over(ruler, [words[0] for words in sides.after])
    other = _stroke_over(ruler, befores) if befores else None
    if own is None or (befores and other is None):
        return None
    if own != other:
        return own.left > start
    named = [word for word in _spans(names) if word.right > own.left and word.left < own.right]
    return None if len(named) > 1 else False


def _stroke_over(ruler: Words, words: Words) -> Word | None:
    overlaps = [sum(max(0.0, min(w.right, s.right) - max(w.left, s.left)) for w in words[:30]) for s in ruler]
    return ruler[overlaps.index(max(overlaps))] if any(overlaps) else None


def _is_gutter(valley: _Valley, sides: _Sides, lines: int, names: Words, is_tight: bool, start: float) -> bool:
    count = len(sides.after)
    if not count:
        return False
    left, on_left = alignment(words[0].left for words in sides.after)
    right, on_right = alignment(words[-1].right for words in sides.after)
    reach = max(words[-1].right for words in sides.after)
    name_at = next((at for at, word in enumerate(names) if word.left >= valley.left - NEAR), 0)
    name, other = (names[name_at], names[name_at - 1]) if name_at else (None, None)
    is_named = bool(name and other and name.left < reach and other.right <= valley.right and other.right > start)
    is_named_apart = bool(is_named and name and other and name.left - other.right >= WIDE)
    is_in_line = is_named and any(abs(w.left - left) <= NEAR or abs(w.right - right) <= NEAR for w in names[name_at:])
    is_aligned = max(on_left, on_right) >= _MOST
    clear = count - sides.narrow
    is_nearly_clear = is_tight and is_aligned and count >= max(8 * valley.crossing, _MOST * lines)
    if valley.crossing > (count if is_in_line else clear / 2 if is_aligned else clear / 5) and not is_nearly_clear:
        return False
    if _share(_SIGN, sides.before) > _MOST or (_share(_SIGN, sides.after) > _MOST and not is_named):
        return False
    if not sides.narrow:
        return count > 1 or is_named or lines <= _FEWEST_WITNESSES or not sides.padded
    if is_named_apart and (is_aligned or clear >= sides.narrow):
        return True
    if is_in_line and is_aligned and (sides.padded or (is_tight and 2 * count > lines)):
        return True
    if _is_one_value(sides):
        return False
    if names and not is_named and names[0].left < valley.left:
        return clear > 3 * sides.narrow
    if clear:
        return (
            clear > 2 * sides.narrow
            or (is_aligned and count >= _FEWEST_WITNESSES and 5 * clear >= count - 5)
            or (is_aligned and count >= _MOST * lines and sides.padded > 0 and count >= _FEWEST_WITNESSES)
        )
    return not names and count >= max(_FEWEST_WITNESSES, _MOST * lines) and _are_two_values(sides)


def _share(pattern: re.Pattern[str], cells: Sequence[Words]) -> float:
    texts = [_text(words) for words in cells if words]
    return sum(bool(pattern.fullmatch(text)) for text in texts) / (len(texts) or 1)


def _text(words: Words) -> str:
    return " ".join(word.text for word in words)


def _is_one_value(sides: _Sides) -> bool:
    """Whether the words on both sides make up a date, an amount or the like."""
    pairs = [(before, after) for before, after in zip(sides.before, sides.after, strict=True) if before][:20]
    kinds = [kind_of(_text([*before, *after])) for before, after in pairs]
    return sum(kind is not None for kind in kinds) > _MOST * len(kinds)


def _are_two_values(sides: _Sides) -> bool:
    """With no header and no padding: a word that never changes is a caption or a unit, unless both are such."""
    befores, afters = ({_text(words) for words in side} for side in (sides.before, sides.after))
    if len(befores) == 1 < len(afters) and next(iter(befores)).rstrip(".:").isalpha():
        return False
    return not (len(afters) == 1 < len(befores) and len(next(iter(afters))) <= 2)


def _band(body: Sequence[Words], lefts: Sequence[list[float]], start: float, stop: float) -> Band | None:
    cells = [words[bisect_left(own, start) : bisect_left(own, stop)] for words, own in zip(body, lefts, strict=True)]
    if not any(cells):
        return None
    right = max((cell[-1].right for cell in cells if cell and cell[-1].right <= stop), default=stop)
    return Band(start, min(cell[0].left for cell in cells if cell), right)


def _spans(words: Words) -> list[Word]:
    return [run[0]._replace(right=run[-1].right) for run in phrases(words)]


def _with_empty_bands(bands: list[Band], names: Words) -> list[Band]:
    """A name over no ink has an empty column, unless it stands beside a column that has no name."""

    def touches(band: Band, name: Word) -> bool:
        return band.left < name.right and name.left < band.right

    found = list(bands)
    for name in names:
        at = bisect_left([band.left for band in bands], name.left)
        beside = bands[max(0, at - 1) : at + 1]
        if all(not touches(band, name) and any(touches(band, other) for other in names) for band in beside):
            found.append(Band(name.left - NEAR, name.left, name.right))
    found.sort(key=lambda band: band.left)
    for before, band in pairwise(found):
        band.cut = band.cut if band.cut > before.left else band.left - NEAR
    if found:
        found[0].cut = -inf
    return found
