"""The columns of lines that are laid out with spaces. Each is a band between two gutters."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from rowmill import limits
from rowmill.lists.regular.gutters import Gutter, Valley, parts_columns
from rowmill.text.placed import NEAR, WIDE, Word, Words, phrases

_VALLEY = 0.5  # A gutter has at most this share of the ink on either side of it: some values overflow.


@dataclass
class Band:
    """A column's ink, and the `cut` from which words belong to it."""

    cut: float
    left: float
    right: float


def find_bands(body: Sequence[Words], header: Sequence[Words] = (), ruler: Words = ()) -> list[Band]:
    """The body's gaps propose the gutters, and a model weighs each, with the header and the ruler as evidence."""
    valleys = list(_valleys(body))
    if len(valleys) > 2 * limits.COLUMNS:
        return []
    lefts = [[word.left for word in words] for words in body]
    names = max(reversed(header), key=len, default=())
    tightness = sum(valley.right - valley.left < WIDE for valley in valleys) / (len(valleys) or 1)
    cuts = [-inf]
    for valley, stop in zip(valleys, [*(later.cut for later in valleys[1:]), inf], strict=False):
        gutter = Gutter(valley, cuts[-1], len(body), tightness, names, ruler)
        for words, own in zip(body, lefts, strict=True):
            first, middle, last = bisect_left(own, cuts[-1]), bisect_left(own, valley.cut), bisect_left(own, stop)
            if middle < last and not (middle and words[middle - 1].right > valley.cut):
                gutter.before.append(words[first:middle])
                gutter.after.append(words[middle:last])
        if parts_columns(gutter):
            cuts.append(valley.cut)
    bands = [band for start, stop in pairwise([*cuts, inf]) if (band := _band(body, lefts, start, stop))]
    return _with_empty_bands(bands, ruler or _spans(names))


def _valleys(body: Sequence[Words]) -> Iterator[Valley]:
    steps: Counter[float] = Counter()
    for words in body:
        for word in words:
            steps[word.left] += 1
            steps[word.right] -= 1
    ink = peak = 0
    lowest: Valley | None = None
    for left, right in pairwise(sorted(edge for edge, step in steps.items() if step)):
        ink += steps[left]
        if lowest and ink and _VALLEY * ink >= lowest.crossing:
            yield lowest
            lowest, peak = None, 0
        peak = max(peak, ink)
        if ink <= (lowest.crossing if lowest else _VALLEY * peak) and (right - left > NEAR or not ink):
            lowest = Valley(left, right, ink)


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
