"""The ruling lines of a straightened page."""

from collections.abc import Sequence
from itertools import compress

import cv2
import numpy as np

from rowmill.sources.office.pdf.geometry import Stroke
from rowmill.sources.scans.ink import Mask, Picture, odd, square, threshold_of

_FAINTEST = 20  # Of 255. A spreadsheet's grid is hardly darker.
_SHRED_SHADE, _BAR_SHADE = 0.6, 0.8  # Of the shade that counts as ink, and of a bar's usual one.
# In capitals' heights.
_SHORTEST, _TALLEST_BRACKET, _SHORTEST_ALONE = 1.6, 2.3, 4.5
_SHRED = 0.22
_THICKEST = 0.45
_LONGEST_BREAK = 0.5
_NEAR, _REACH = 0.4, 0.9
_PAST_CORE = 0.3  # How far letters reach above and below the core of their line.
_IN_TEXT = 0.6  # Of a line's pixels.


def ruling_lines(ink: Picture, dark: Picture, cores: Mask, letter: float) -> tuple[list[Stroke], list[Stroke], Picture]:
    """The lines across, those down, and the ink without them. The edge of a `dark` area counts as one.

    `cores` are the middles of the lines of text, whose blurred letters may run together into a line.
    """
    edges = cv2.morphologyEx(dark, cv2.MORPH_GRADIENT, square(3))
    text = cv2.dilate(cores.astype(np.uint8), np.ones((odd(2 * _PAST_CORE * letter), 1), np.uint8))
    across, across_labels = _lines(ink, edges, text, letter)
    down, down_labels = _lines(cv2.transpose(ink), cv2.transpose(edges), cv2.transpose(text), letter)
    long_across, long_down = (
        [stroke for stroke in strokes if stroke.end - stroke.start > _SHORTEST_ALONE * letter]
        for strokes in (across, down)
    )
    are_across = [_is_rule(stroke, long_across, long_down, letter) for stroke in across]
    are_down = [_is_rule(stroke, long_down, long_across, letter) for stroke in down]
    drawn = np.array([False, *are_across])[across_labels] | np.array([False, *are_down])[down_labels].T
    rest = _without(ink, drawn.astype(np.uint8), letter)
    across, down = list(compress(across, are_across)), list(compress(down, are_down))
    across, down = _in_line(across, down, letter), _in_line(down, across, letter)
    return _reaching(across, down, _REACH * letter), _reaching(down, across, _REACH * letter), rest


def _lines(ink: Picture, edges: Picture, text: Picture, letter: float) -> tuple[list[Stroke], Picture]:
    """What is long, level and thin, and a picture with the number of each, from 1."""
    along = np.ones((1, odd(_SHORTEST * letter)), np.uint8)
    # A line that wavers by a pixel is still one.
    long = cv2.morphologyEx(cv2.dilate(ink, np.ones((2, 1), np.uint8)), cv2.MORPH_OPEN, along)
    thin = cv2.morphologyEx(long, cv2.MORPH_TOPHAT, np.ones((odd(_THICKEST * letter), 1), np.uint8))
    # Blur joins a word's letters faintly, but a rule is about as dark all along.
    usual = cv2.blur(ink, along.shape[::-1])
    found = ((thin > _FAINTEST) & (thin > usual // 2)) | (cv2.morphologyEx(edges, cv2.MORPH_OPEN, along) > 0)
    # A bar is thick, but long and even.
    bar = np.ones((1, odd(_SHORTEST_ALONE * letter)), np.uint8)
    even = cv2.morphologyEx(ink, cv2.MORPH_OPEN, bar)
    found |= (even > 2 * _FAINTEST) & (even > cv2.convertScaleAbs(usual, alpha=_BAR_SHADE))
    mended = cv2.morphologyEx(
        found.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, odd(_LONGEST_BREAK * letter)), np.uint8)
    )
    count, labels, boxes, middles = cv2.connectedComponentsWithStats(mended)
    is_kept = np.bincount(labels[text > 0], minlength=count) < _IN_TEXT * boxes[:, cv2.CC_STAT_AREA]
    is_kept[0] = False
    places = zip(boxes[is_kept].tolist(), middles[is_kept].tolist(), strict=True)
    numbers = (np.cumsum(is_kept) * is_kept).astype(np.int32)
    return [Stroke(y, x, x + width) for (x, _, width, *_), (_, y) in places], numbers[labels] * found


def _is_rule(stroke: Stroke, along: Sequence[Stroke], crossing: Sequence[Stroke], letter: float) -> bool:
    """A short line may be a letter's or a bracket. It is a rule only from one long line to another."""
    length, near = (stroke.end - stroke.start) / letter, _NEAR * letter
    if length > _SHORTEST_ALONE:
        return True
    if length < _TALLEST_BRACKET and not any(abs(other.at - stroke.at) < near / 2 for other in along):
        return False
    return all(_met(stroke.at, end, crossing, near) is not None for end in (stroke.start, stroke.end))


def _met(at: float, end: float, crossing: Sequence[Stroke], near: float) -> float | None:
    """Where the nearest crossing line is, if a line ends near one."""
    met = [other.at for other in crossing if abs(other.at - end) < near and other.start - near < at < other.end + near]
    return min(met, key=lambda place: abs(place - end), default=None)


def _without(ink: Picture, drawn: Picture, letter: float) -> Picture:
    """The ink without the lines, and without the shreds that their ragged edges would leave."""
    rest = np.where(cv2.dilate(drawn, np.ones((2, 2), np.uint8), anchor=(0, 0)), np.uint8(0), ink)
    count, labels = cv2.connectedComponents((rest > threshold_of(ink) * _SHRED_SHADE).astype(np.uint8))
    is_beside = cv2.dilate(drawn, square(2 * _SHRED * letter)) > 0
    is_shred = np.bincount(labels[~is_beside], minlength=count) == 0
    rest[is_shred[labels]] = 0
    return rest


def _in_line(strokes: Sequence[Stroke], crossing: Sequence[Stroke], letter: float) -> list[Stroke]:
    """With those that are nearly level on one level, in order, and joined over a break that parts no two frames."""
    near = _NEAR * letter
    levels: list[list[Stroke]] = []
    for stroke in sorted(strokes):
        if levels and stroke.at - levels[-1][-1].at <= near:
            levels[-1].append(stroke)
        else:
            levels.append([stroke])
    joined: list[Stroke] = []
    for level in levels:
        at = max(level, key=lambda stroke: stroke.end - stroke.start).at
        for _, start, end in sorted(level, key=lambda stroke: stroke.start):
            if joined and joined[-1].at == at and start <= joined[-1].end + _REACH * letter:
                frames = {_met(at, place, crossing, near) for place in (joined[-1].end, start)}
                if len(frames - {None}) < 2:
                    start, end = joined[-1].start, max(end, joined.pop().end)
            joined.append(Stroke(at, start, end))
    return joined


def _reaching(strokes: Sequence[Stroke], crossing: Sequence[Stroke], near: float) -> list[Stroke]:
    """With each end that is near a crossing line on that line."""
    return [Stroke(at, *(_met(at, end, crossing, near) or end for end in ends)) for at, *ends in strokes]
