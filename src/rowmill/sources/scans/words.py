"""A phrase's words: what they say, and from its ink where each stands, on what baseline, and how large and bold."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple
from unicodedata import east_asian_width

import cv2
import numpy as np

from rowmill.sources.office.pdf.geometry import PageWord
from rowmill.sources.scans.engine import Letter, Strip, read_lines
from rowmill.sources.scans.ink import Mask, runs, square
from rowmill.sources.scans.phrases import Phrase

CAPITAL = 0.7  # A capital's height, as a share of the type's size.

_TALL = frozenset("ABCDEFGHIKLMNOPRSTUVWXYZbdhkl0123456789")
_SHORT = frozenset("acemnorsuvwxz")
_SMALL_LETTER = 0.72  # Of a capital's height.
_MARGIN, _SIDE_MARGIN = 0.22, 0.5  # Of the line's height. With less at the side, a thin first letter gets lost.
_FULL_INK = 0.92  # Of the darkest.
_BEARING = 0.04  # Of the type's size: the blank beside a letter that is part of it.
# The reader knows Chinese too, and may give a dash or a bracket in its form.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("一ー。、", "--.,")
_THICKEST_DASH, _LONGEST_DASH = 0.3, 1.6  # Of a capital's height.
_RIM, _WHOLE_SIDE = 0.14, 0.85  # Of a tick box's side.
_EMPTY_BOX, _FULL_BOX = 0.05, 0.7  # Of its inside.
_TAIL = 0.09  # Of a capital's height. A comma hangs further below the line.
_SURE_POINT = 0.98
_SPACE, _SPACE_OVER_USUAL = 0.33, 2.5  # Of a capital's height, and times the usual gap between two letters.
_THIN = frozenset("iIljJtfr")
_WIDEST_LETTER = 0.85  # Of a capital's height, on average in a word.
_UNREAD = 0.4  # The confidence in a word that has more shapes than letters.


class Reading(NamedTuple):
    """A phrase with its letters, whose places count from its left edge."""

    phrase: Phrase
    letters: list[Letter]

    @property
    def text(self) -> str:
        return "".join(letter.text for letter in self.letters).strip()

    @property
    def confidence(self) -> float:
        return float(np.mean([letter.confidence for letter in self.letters if letter.text.strip()] or [0]))


def read(phrases: Sequence[Phrase], letter: float) -> list[Reading]:
    """Recognise each phrase."""
    marks = [_plain_mark(phrase.solid, letter) for phrase in phrases]
    strips = [_strip(phrase, letter) for phrase, mark in zip(phrases, marks, strict=True) if not mark]
    lines, readings = zip(strips, read_lines(strips), strict=True), []
    for phrase, mark in zip(phrases, marks, strict=True):
        width = phrase.solid.shape[1]
        if mark:
            letters = [Letter(mark, width / 2, 1.0)]
        else:
            strip, letters = next(lines)
            narrow = {} if any(is_ideograph(one.text) for one in letters) else _NARROW
            margin = (strip.ink.shape[1] - width) / 2
            letters = [one._replace(text=one.text.translate(narrow), at=one.at - margin) for one in letters]
        readings.append(Reading(phrase, letters))
    return readings


def _strip(phrase: Phrase, letter: float) -> Strip:
    """The phrase on blank paper, at full contrast."""
    height, width = phrase.solid.shape
    above = round(_MARGIN * max(height, letter) + max(0, letter - height) / 2)
    side = round(_SIDE_MARGIN * max(height, letter))
    near = cv2.dilate(phrase.solid.astype(np.uint8), square(5))
    ink = cv2.convertScaleAbs(phrase.ink * near, alpha=255 / max(int(phrase.ink[phrase.solid].max()) * _FULL_INK, 1))
    middles = [(start + stop) / 2 for start, stop in runs(phrase.solid, 0)]
    return Strip(
        cv2.copyMakeBorder(ink, above, above, side, side, cv2.BORDER_CONSTANT),
        max(height * CAPITAL, min(height, letter), letter * _SMALL_LETTER),
        median([after - before for before, after in pairwise(middles)] or [width]),
    )


def _plain_mark(solid: Mask, letter: float) -> str | None:
    """A dash or a tick box, which the reader hardly knows when it stands alone."""
    height, width = solid.shape
    if height < _THICKEST_DASH * letter and width < _LONGEST_DASH * letter and solid.any(axis=0).all():
        return "-"
    rim = max(2, round(_RIM * height))
    if height < _SMALL_LETTER * letter or abs(width - height) > rim:
        return None
    sides = solid[:rim], solid[-rim:], solid.T[:rim], solid.T[-rim:]
    if not all(side.any(axis=0).mean() > _WHOLE_SIDE for side in sides):
        return None
    inside = solid[rim + 1 : -rim - 1, rim + 1 : -rim - 1].mean()
    return "☐" if inside < _EMPTY_BOX else "☒" if inside < _FULL_BOX else None


def is_ideograph(character: str) -> bool:
    """Whether it is Chinese or Japanese, and no mere stroke."""
    return east_asian_width(character) == "W" and character.isalpha() and ord(character) not in _NARROW


def words_of(reading: Reading, letter: float) -> list[PageWord]:
    """The words, in the page's pixels."""
    phrase = reading.phrase
    baseline, capital = _measures(reading, letter)
    inked = runs(phrase.solid, 0)
    gaps = [(before[1], after[0]) for before, after in pairwise(inked)]
    letters = _with_spaces(_with_commas(reading, baseline, capital), gaps, capital)
    groups = [list(run) for is_space, run in groupby(letters, lambda one: one.text.isspace()) if not is_space]
    edges = [0.0]
    for before, after in pairwise(groups):
        start, stop = before[-1].at, after[0].at
        between = [gap for gap in gaps if gap[1] > start and gap[0] < stop and gap[0] > edges[-1]]
        edges += max(between, key=lambda gap: gap[1] - gap[0], default=((start + stop) / 2,) * 2)
    edges.append(phrase.solid.shape[1])
    size = capital / CAPITAL
    words: list[PageWord] = []
    for group, left, right in zip(groups, edges[::2], edges[1::2], strict=False):
        text, confidence = "".join(one.text for one in group), min(one.confidence for one in group)
        # The reader passes over a letter that it does not know, and is sure of the rest.
        shapes = sum(left <= start < right and stop - start > capital / 3 for start, stop in inked)
        if (
            shapes > len(text)
            and right - left > _WIDEST_LETTER * capital * len(text)
            and not any(map(is_ideograph, text))
        ):
            confidence = min(confidence, _UNREAD)
        box = phrase.left + left - _BEARING * size, phrase.left + max(right, left + 1) + _BEARING * size
        words.append(PageWord(text, *box, phrase.top + baseline, size, is_placed=not words, confidence=confidence))
    return words


def _with_commas(reading: Reading, baseline: float, capital: float) -> list[Letter]:
    """With a comma for a point between digits whose ink hangs below the line. In small type the reader mixes them."""
    letters = list(reading.letters)
    for at, (before, one, after) in enumerate(zip(letters, letters[1:], letters[2:], strict=False), 1):
        if one.text == "." and before.text.isdigit() and after.text.isdigit():
            below = reading.phrase.solid[round(baseline + _TAIL * capital) :]
            beside = below[:, : max(0, round(before.at - capital))], below[:, round(after.at + capital) :]
            hangs = below[:, max(0, round(before.at)) : round(after.at)].any()
            if hangs and (one.confidence < _SURE_POINT or not any(part.any() for part in beside)):
                letters[at] = one._replace(text=",", confidence=min(one.confidence, _SURE_POINT))
    return letters


def _with_spaces(letters: Sequence[Letter], gaps: Sequence[tuple[int, int]], capital: float) -> list[Letter]:
    """With the spaces that the reader left out between wide letters."""
    least = max(_SPACE * capital, _SPACE_OVER_USUAL * median([stop - start for start, stop in gaps] or [0]))
    middles = [(start + stop) / 2 for start, stop in gaps if stop - start > least]
    spaced = list(letters[:1])
    for before, one in pairwise(letters):
        are_wide = all(
            text.isalpha() and text not in _THIN and not is_ideograph(text) for text in (before.text, one.text)
        )
        if are_wide and any(before.at < middle < one.at for middle in middles):
            spaced.append(Letter(" ", (before.at + one.at) / 2, 1.0))
        spaced.append(one)
    return spaced


def stroke_width(phrase: Phrase) -> float:
    """How thick its letters are drawn, in pixels: their ink over half their outline."""
    ink = np.pad(phrase.ink * cv2.dilate(phrase.solid.astype(np.uint8), np.ones((3, 3), np.uint8)), 1).astype(
        np.float32
    )
    outline = np.hypot(*np.gradient(ink)).sum()
    return float(2 * ink.sum() / max(outline, 1))


def _measures(reading: Reading, letter: float) -> tuple[float, float]:
    """The baseline, from the phrase's top, and the height of a capital. Each letter tells by what it is."""
    solid = reading.phrase.solid
    reach = max(1, len(solid) // 4)
    bottoms, heights = [], []
    for one in reading.letters:
        rows = np.flatnonzero(solid[:, max(0, round(one.at) - reach) : max(0, round(one.at) + reach)].any(axis=1))
        if len(rows) and (one.text in _TALL or one.text in _SHORT):
            bottoms.append(int(rows[-1]) + 1)
            heights.append((bottoms[-1] - int(rows[0])) / (1 if one.text in _TALL else _SMALL_LETTER))
    if bottoms:
        return median(bottoms), median(heights)
    capital = max(letter, len(solid) * CAPITAL)
    return (len(solid) + capital * (_SMALL_LETTER if len(solid) < letter / 2 else 1)) / 2, capital
