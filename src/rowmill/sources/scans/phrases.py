"""A straightened page's ink, cut into phrases: runs of words on one line, with no rule or wide gap in them.

The finder knows text from dirt and parts lines that touch, but it joins close cells and misses lone digits and dashes.
So its finds are cut by the ink itself, and what it left is looked at too.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from rowmill.sources.office.pdf.geometry import Stroke
from rowmill.sources.scans.ink import Mask, Picture, odd, runs, threshold_of

_GROWTH = 1.5  # The finder's own measure of how far text reaches past its core, in area over perimeter.
# In capitals' heights.
_WIDE_GAP = 1.3
_LEAST_LINE, _LOWEST_LETTER, _DESCENT = 0.6, 0.48, 0.35
_MOST_LEFT_OVER = 2.5
_WORD_GAP = 0.6
_DUST, _SPECK = 0.007, 0.012  # Of a capital's height squared.
_SHORTEST_DASH = 0.25
_CLEAN_PAPER = 30  # Of 255.
_FLAT = 1.5  # A dash is so many times as wide as high.


class Phrase(NamedTuple):
    """The ink of a phrase, which of it is solid, and where its top left corner is on the page."""

    ink: Picture
    solid: Mask
    left: int
    top: int
    is_found: bool = True  # The finder took it for text.

    def part(self, rows: tuple[int, int], columns: tuple[int, int]) -> "Phrase":
        at = slice(*rows), slice(*columns)
        return Phrase(self.ink[at], self.solid[at], self.left + columns[0], self.top + rows[0], self.is_found)


def found_phrases(ink: Picture, cores: Mask, letter: float) -> tuple[list[Phrase], Mask]:
    """What the finder took for text, and the solid ink that is in none of it."""
    usual, is_free, found = threshold_of(ink), np.ones(ink.shape, bool), []
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(cores.astype(np.uint8))[2][1:].tolist():
        growth = round(_GROWTH * width * height / (2 * (width + height))) + 1
        side = max(growth, round(letter))
        left, top = max(0, x - side), max(0, y - growth)
        at = slice(top, y + height + growth), slice(left, x + width + side)
        # Some text is fainter than the rest.
        solid = ink[at] > min(usual, threshold_of(ink[y : y + height, x : x + width]))
        _, labels, blobs, _ = cv2.connectedComponentsWithStats((solid & is_free[at]).astype(np.uint8))
        xs, ys, widths, heights, areas = (blobs + np.array([left, top, 0, 0, 0])).T
        is_level = (ys < y + height) & (ys + heights > y)
        is_inside = (ys > top) & (ys + heights < y + height + growth) & (heights < _LEAST_LINE * letter)
        is_near = (xs < x + width + growth / 2) & (xs + widths > x - growth / 2)
        is_own = (is_level | is_inside) & is_near & (areas > _DUST * letter**2)
        is_own[0] = False
        if is_own.any():
            found.append(Phrase(ink[at], is_own[labels], left, top))
            is_free[at] &= ~found[-1].solid
    return found, is_free & (ink > usual)


def left_over(ink: Picture, rest: Mask, letter: float) -> list[Phrase]:
    """The groups of blobs that are the size of letters or dashes, and stand on clean paper as a picture's do not."""
    _, labels, blobs, _ = cv2.connectedComponentsWithStats(rest.astype(np.uint8))
    heights, areas = blobs.T[3:]
    is_kept = (heights < _MOST_LEFT_OVER * letter) & (areas > _SPECK * letter**2)
    is_kept[0] = False
    kept = is_kept[labels]
    reach = np.ones((odd(_WORD_GAP * letter / 2), odd(_WORD_GAP * letter)), np.uint8)
    _, groups, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(kept.astype(np.uint8), reach))
    found, margin = [], round(_WORD_GAP * letter)
    for number, (x, y, width, height, _) in enumerate(boxes[1:].tolist(), 1):
        at = slice(y, y + height), slice(x, x + width)
        around = slice(max(0, y - margin), y + height + margin), slice(max(0, x - margin), x + width + margin)
        paper = ink[around][groups[around] != number]
        if paper.size and np.median(paper) < _CLEAN_PAPER:
            found.append(Phrase(ink[at], kept[at] & (groups[at] == number), x, y, is_found=False))
    return found


def cut(phrase: Phrase, down: Sequence[Stroke], letter: float) -> Iterator[Phrase]:
    """The phrase's parts between rules, wide gaps and blank rows, each without its blank margins."""
    rows = _lines(phrase.solid, letter)
    if not rows:
        return
    top, bottom = rows[0][0], rows[-1][1]
    middle = phrase.top + (top + bottom) / 2
    walls = [stroke.at - phrase.left for stroke in down if stroke.start < middle < stroke.end]
    widest = _WIDE_GAP * max(letter, min(stop - start for start, stop in rows) / (1 + _DESCENT))
    columns: list[tuple[int, int]] = []
    for start, stop in runs(phrase.solid, 0):
        if (
            columns
            and start - columns[-1][1] < widest
            and not any(columns[-1][1] - 1 <= at <= start + 1 for at in walls)
        ):
            start = columns.pop()[0]
        columns.append((start, stop))
    if len(columns) > 1:
        parts = [phrase.part((top, bottom), own) for own in columns]
    elif len(rows) > 1:
        parts = [phrase.part(own, columns[0]) for own in rows]
    else:
        yield phrase.part(rows[0], columns[0])
        return
    for part in parts:
        yield from cut(part, down, letter)


def _lines(solid: Mask, letter: float) -> list[tuple[int, int]]:
    """The runs of rows with ink. One too low for a line, as accents are, goes with the nearest that is not."""
    bands = runs(solid, 1)
    lines = [[start, stop] for start, stop in bands if stop - start >= _LEAST_LINE * letter]
    if not lines:
        return [(bands[0][0], bands[-1][1])] if bands else []
    for start, stop in bands:
        line = min(lines, key=lambda line: max(line[0] - stop, start - line[1]))
        if max(line[0] - stop, start - line[1]) < _LEAST_LINE * letter / 2:
            line[:] = min(line[0], start), max(line[1], stop)
    return [(start, stop) for start, stop in lines]


def joined(phrases: Sequence[Phrase], ink: Picture, down: Sequence[Stroke], letter: float) -> list[Phrase]:
    """With those that stand side by side, no further apart than words do, as one."""
    done: list[Phrase] = []
    reaching: list[Phrase] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.left):
        done += [other for other in reaching if _right(other) < phrase.left - _WORD_GAP * letter]
        reaching = [other for other in reaching if _right(other) >= phrase.left - _WORD_GAP * letter]
        at = next((at for at, other in enumerate(reaching) if _are_one(other, phrase, down, letter)), None)
        reaching.append(phrase if at is None else _union(reaching.pop(at), phrase, ink))
    return done + reaching


def is_speck(phrase: Phrase, letter: float) -> bool:
    """Whether it is neither as tall as a letter nor shaped as a dash."""
    height, width = map(int, phrase.solid.shape)
    return height < _LOWEST_LETTER * letter and width < max(_SHORTEST_DASH * letter, _FLAT * height)


def _are_one(first: Phrase, second: Phrase, down: Sequence[Stroke], letter: float) -> bool:
    if first.top > second.top + len(second.solid) or second.top > first.top + len(first.solid):
        return False
    top, bottom = min(first.top, second.top), max(_bottom(first), _bottom(second))
    if bottom - top > max(len(first.solid), len(second.solid)) + _DESCENT * letter:
        return False
    if _LEAST_LINE * letter < min(len(first.solid), len(second.solid)) < (bottom - top) / 2:  # Type of two sizes.
        return False
    middle = (top + bottom) / 2
    return not any(start < middle < end and _right(first) - 1 <= at <= second.left + 1 for at, start, end in down)


def _union(first: Phrase, second: Phrase, ink: Picture) -> Phrase:
    top = min(first.top, second.top)
    own = ink[top : max(_bottom(first), _bottom(second)), first.left : max(_right(first), _right(second))]
    solid = np.zeros(own.shape, bool)
    for part in (first, second):
        solid[part.top - top : _bottom(part) - top, part.left - first.left : _right(part) - first.left] |= part.solid
    return Phrase(own, solid, first.left, top, first.is_found or second.is_found)


def _right(phrase: Phrase) -> int:
    return phrase.left + len(phrase.solid.T)


def _bottom(phrase: Phrase) -> int:
    return phrase.top + len(phrase.solid)
