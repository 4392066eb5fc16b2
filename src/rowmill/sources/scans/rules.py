"""The ruling lines of a straightened page."""

from collections.abc import Sequence

import cv2
import numpy as np

from rowmill.sources.office.pdf.geometry import Stroke
from rowmill.sources.scans.ink import Picture, odd, square, threshold_of

_FAINTEST = 20  # Of 255. A spreadsheet's grid is hardly darker.
_SHRED_SHADE, _BAR_SHADE = 0.6, 0.8  # Of the shade that counts as ink, and of a bar's usual one.
# In capitals' heights.
_SHORTEST, _TALLEST_BRACKET, _SHORTEST_ALONE = 1.6, 2.3, 4.5
_SHRED = 0.22
_THICKEST = 0.45
_LONGEST_BREAK = 0.8
_NEAR = 0.4


def ruling_lines(ink: Picture, dark: Picture, letter: float) -> tuple[list[Stroke], list[Stroke], Picture]:
    """The lines across, those down, and the ink without them. The edge of a `dark` area counts as one."""
    edges = cv2.morphologyEx(dark, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    across, across_labels = _lines(ink, edges, letter)
    down, down_labels = _lines(cv2.transpose(ink), cv2.transpose(edges), letter)
    long_across, long_down = (
        [stroke for stroke in strokes if stroke.end - stroke.start > _SHORTEST_ALONE * letter]
        for strokes in (across, down)
    )
    near = _NEAR * letter
    are_across = [_is_rule(stroke, long_across, long_down, letter) for stroke in across]
    are_down = [_is_rule(stroke, long_down, long_across, letter) for stroke in down]
    drawn = np.array([False, *are_across])[across_labels] | np.array([False, *are_down])[down_labels].T
    rest = _without(ink, drawn.astype(np.uint8), letter)
    across = _in_line([stroke for stroke, is_rule in zip(across, are_across, strict=True) if is_rule], near)
    down = _in_line([stroke for stroke, is_rule in zip(down, are_down, strict=True) if is_rule], near)
    return _reaching(across, down, 2 * near), _reaching(down, across, 2 * near), rest


def _lines(ink: Picture, edges: Picture, letter: float) -> tuple[list[Stroke], Picture]:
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
    _, labels, boxes, middles = cv2.connectedComponentsWithStats(mended)
    strokes = [
        Stroke(y, x, x + width) for (x, _, width, *_), (_, y) in zip(boxes.tolist(), middles.tolist(), strict=True)
    ]
    return strokes[1:], labels * found


def _is_rule(stroke: Stroke, along: Sequence[Stroke], crossing: Sequence[Stroke], letter: float) -> bool:
    """A short line may be a letter's or a bracket. It is a rule only from one long line to another."""
    length, near = (stroke.end - stroke.start) / letter, _NEAR * letter
    if length > _SHORTEST_ALONE:
        return True
    if length < _TALLEST_BRACKET and not any(abs(other.at - stroke.at) < near / 2 for other in along):
        return False
    met = [other.at for other in crossing if other.start - near < stroke.at < other.end + near]
    return all(any(abs(at - end) < near for at in met) for end in (stroke.start, stroke.end))


def _without(ink: Picture, drawn: Picture, letter: float) -> Picture:
    """The ink without the lines, and without the shreds that their ragged edges would leave."""
    rest = np.where(cv2.dilate(drawn, np.ones((2, 2), np.uint8)), np.uint8(0), ink)
    count, labels = cv2.connectedComponents((rest > threshold_of(ink) * _SHRED_SHADE).astype(np.uint8))
    is_beside = cv2.dilate(drawn, square(2 * _SHRED * letter)) > 0
    is_shred = np.bincount(labels[~is_beside], minlength=count) == 0
    rest[is_shred[labels]] = 0
    return rest


def _in_line(strokes: Sequence[Stroke], near: float) -> list[Stroke]:
    """With those that are nearly level on one level, in order, and joined where they meet."""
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
            if joined and joined[-1].at == at and start <= joined[-1].end + 2 * near:
                start, end = joined[-1].start, max(end, joined.pop().end)
            joined.append(Stroke(at, start, end))
    return joined


def _reaching(strokes: Sequence[Stroke], crossing: Sequence[Stroke], near: float) -> list[Stroke]:
    """With each end that is near a crossing line on that line."""

    def moved(end: float, at: float) -> float:
        met = [
            other.at for other in crossing if abs(other.at - end) < near and other.start - near < at < other.end + near
        ]
        return min(met, key=lambda place: abs(place - end), default=end)

    return [Stroke(at, moved(start, at), moved(end, at)) for at, start, end in strokes]
