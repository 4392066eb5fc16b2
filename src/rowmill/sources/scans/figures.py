"""A lone 0 and an O look alike, and so do a 1 and an l. The column that one stands in tells which it is."""

from collections.abc import Sequence

import numpy as np

from rowmill.lazy import lazy_regex
from rowmill.sources.scans.engine import Letter
from rowmill.sources.scans.words import Reading

_FIGURE = lazy_regex(r"[^\w]*\d[\d\W]*")
_LOOK_ALIKE = {"O": "0", "o": "0", "〇": "0", "○": "0", "l": "1", "I": "1", "|": "1"}
_LONGEST = 12  # Characters.
_NEIGHBOURS, _FEWEST_FIGURES = 6, 5
_UNSURE, _POSSIBLE = 0.9, 0.002  # The reader's confidence in the letter, and in the digit.
_MENDED = 0.6  # The confidence in a digit that the reader took for a letter.


def with_figures(readings: Sequence[Reading]) -> list[Reading]:
    """With digits for doubtful letters, in a phrase that is then a number and has numbers above and below it."""
    boxes = np.array([(one.phrase.left, one.phrase.top, one.phrase.solid.shape[1]) for one in readings] or [(0, 0, 0)])
    lefts, tops, widths = boxes.T
    are_figures = np.array([bool(_FIGURE.fullmatch(one.text)) for one in readings])
    mended = list(readings)
    for at, reading in enumerate(readings):
        if are_figures[at] or len(reading.text) > _LONGEST:
            continue
        figure = reading._replace(letters=list(map(_as_digit, reading.letters)))
        if not _FIGURE.fullmatch(figure.text):
            if len(reading.text) > 1 or not reading.text.isalpha():
                continue
            # It stays a letter, but a doubtful one.
            figure = reading._replace(
                letters=[one._replace(confidence=min(one.confidence, _MENDED)) for one in reading.letters]
            )
        column = np.flatnonzero((lefts < lefts[at] + widths[at]) & (lefts + widths > lefts[at]) & (tops != tops[at]))
        nearest = column[np.argsort(abs(tops[column] - tops[at]), kind="stable")[:_NEIGHBOURS]]
        if are_figures[nearest].sum() >= _FEWEST_FIGURES - (len(reading.text) == 1):
            mended[at] = figure
    return mended


def _as_digit(letter: Letter) -> Letter:
    if digit := _LOOK_ALIKE.get(letter.text):
        return letter._replace(text=digit, confidence=_MENDED)
    if letter.text.isalpha() and letter.confidence < _UNSURE and letter.digit_confidence > _POSSIBLE:
        return letter._replace(text=letter.digit, confidence=_MENDED)
    return letter
