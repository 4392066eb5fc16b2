"""Telling a page's text from what dirt, stamps, holes and icons were read as. Text stands in lines and columns."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from rowmill.sources.scans.words import Reading, is_ideograph

LEGIBLE, SURE, CERTAIN = 0.5, 0.9, 0.98  # Confidences.

# In capitals' heights.
_IN_LINE, _BESIDE = 0.35, 2.0
_LOWEST_FIGURE, _TALLEST_FIGURE = 0.65, 2.0
_LONE_MARKS = "-–—−*+=%$€£&/#✓✔√×☐☑☒□■●○ "
_LONGEST_STRAY = 2  # Characters.
_MOSTLY, _FAIR = 0.6, 0.75  # Of a column, and a confidence.


def sifted(readings: Sequence[Reading], letter: float) -> tuple[list[Reading], list[Reading]]:
    """The text, and the stray marks. An illegible phrase that stands where text does is kept, to be doubted."""
    readings = [one for one in readings if one.phrase.is_found or _may_be_text(one, letter)]
    boxes = [(one.phrase.left, one.phrase.top, *one.phrase.solid.shape) for one in readings]
    lefts, tops, heights, widths = np.array(boxes, float).reshape(-1, 4).T
    rights, middles = lefts + widths, tops + heights / 2
    is_plain = np.array([len(one.text) > _LONGEST_STRAY and one.confidence > LEGIBLE for one in readings], bool)
    is_certain = np.array([one.confidence > CERTAIN and _is_figure(one, letter) for one in readings], bool)
    is_sure = np.array([one.confidence > _FAIR for one in readings], bool)
    anchors = middles[is_plain]
    is_level = np.array([(abs(anchors - middle) < _IN_LINE * letter).any() for middle in middles], bool)
    is_kept = is_plain.copy()
    for at in np.flatnonzero(~is_plain):
        gaps = np.maximum(lefts - rights[at], lefts[at] - rights)
        is_beside = is_plain & (abs(middles - middles[at]) < _IN_LINE * letter) & (gaps < _BESIDE * letter)
        offsets = abs(np.array([lefts - lefts[at], rights - rights[at], (lefts + rights - lefts[at] - rights[at]) / 2]))
        column = offsets.min(axis=0) < _IN_LINE * letter
        is_in_column = (is_sure & (is_plain | is_level) | is_certain)[column].mean() >= _MOSTLY
        has_company = is_certain[at] or column.sum() > 1 or (is_level[at] and is_sure[at])
        is_placed = readings[at].phrase.is_found or is_level[at] or is_certain[at]
        is_kept[at] = is_placed and ((is_beside.any() and is_sure[at]) or (is_in_column and has_company))
    is_stray = [one.phrase.is_found and not kept for one, kept in zip(readings, is_kept, strict=True)]
    return list(compress(readings, is_kept)), list(compress(readings, is_stray))


def _may_be_text(reading: Reading, letter: float) -> bool:
    """For what the finder passed over."""
    return reading.confidence > LEGIBLE and (_is_figure(reading, letter) or not reading.text.strip(_LONE_MARKS))


def _is_figure(reading: Reading, letter: float) -> bool:
    is_tall = _LOWEST_FIGURE < len(reading.phrase.solid) / letter < _TALLEST_FIGURE
    return is_tall and any(map(str.isalnum, reading.text)) and not any(map(is_ideograph, reading.text))
