"""Recognising one page: from its picture to its words and ruling lines."""

from collections.abc import Sequence
from itertools import islice
from statistics import mean, median
from typing import NamedTuple

import cv2
import numpy as np

from rowmill.sources.office.pdf.geometry import PageContent, PageWord, Stroke, text_lines
from rowmill.sources.scans.engine import text_cores
from rowmill.sources.scans.figures import with_figures
from rowmill.sources.scans.ink import Picture, ink_of, letter_height
from rowmill.sources.scans.phrases import Phrase, cut, found_phrases, is_speck, joined, left_over
from rowmill.sources.scans.rules import ruling_lines
from rowmill.sources.scans.sifting import LEGIBLE, SURE, sifted
from rowmill.sources.scans.straightening import Matrix, straightening
from rowmill.sources.scans.words import CAPITAL, Reading, read, stroke_width, words_of

ILLEGIBLE = "illegible"

_NO_TEXT = PageContent([], {}, [], [], 0, 0, 0, is_drawn=True)
# Pixels.
_LETTER_HEIGHTS = 16, 24  # A page is scaled so that its capitals are in this range.
_FINDER_LETTER = 10
_GLANCE_PIXELS = 1_000_000
_MOST_PIXELS, _LONGEST_SIDE = 16_000_000, 30_000
_TRIED, _TRIED_LENGTH = 6, 9  # To see which way is up: so many phrases, each for so many capitals' heights.
_STRICTNESS = 4  # Text on its head is read too, with fair confidence.
_WORTH_A_TURN = 1.1  # Times as sure as the page reads as it is.
_PAPER_SHADES, _PAPER_SHARE = 12, 0.6  # So much of a scan or screenshot is within so many shades of one.
_PLAINLY_TEXT = 0.8
_SAME_SIZE = 0.2
_BOLD, _PLAIN_PERCENTILE = 1.22, 35  # Times the stroke of plain text, which is at this percentile of the page's.
_TURNED = 2.0  # A phrase so many times as tall as wide may run up or down.


class _View(NamedTuple):
    """A page, straightened. `matrix` leads here from its picture."""

    ink: Picture  # Without the rules.
    across: list[Stroke]
    down: list[Stroke]
    found: list[Phrase]
    left_over: list[Phrase]
    letter: float
    matrix: Matrix


def recognised(grey: Picture, scale: tuple[float, float]) -> PageContent:
    """The page's content. `scale` is the width and height of a pixel, in the units that its origins are to have."""
    view = _view(grey, 0) if _may_hold_text(grey) else None
    if view and (turns := _turns(view)):
        view = _view(grey, turns)
    if not view or not view.found:
        return _NO_TEXT
    turned, level = _turned_words(view)
    phrases = [part for phrase in (*level, *view.left_over) for part in cut(phrase, view.down, view.letter)]
    phrases = [one for one in joined(phrases, view.ink, view.down, view.letter) if not is_speck(one, view.letter)]
    readings = [reading for reading in read(phrases, view.letter) if reading.text]
    texts, strays = sifted(with_figures(readings), view.letter)
    if not any(one.confidence > SURE and len(one.text) > 1 for one in texts):
        return _NO_TEXT
    words, asides = _words(texts, view.letter), {ILLEGIBLE: _words(strays, view.letter)}
    back = tuple((np.diag([*scale, 1]) @ np.linalg.inv(view.matrix)).ravel().tolist())
    ordered = [word for line in text_lines(words) for word in line] + sorted(turned, key=lambda word: word.left)
    height, width = view.ink.shape
    return PageContent(ordered, asides, view.across, view.down, width, height, 0, True, back)


def _may_hold_text(grey: Picture) -> bool:
    """Glance at what is no plain paper. A photo's texture looks like tiny letters, which are slow to rule out."""
    small = _scaled(grey, min(1, (_GLANCE_PIXELS / grey.size) ** 0.5))
    sample = grey[:: len(grey) // len(small), :: len(grey) // len(small)]
    is_paper = np.mean(abs(sample - np.median(sample)) < _PAPER_SHADES) > _PAPER_SHARE
    return bool(is_paper or text_cores(255 - small, 1, _PLAINLY_TEXT).any())


def _view(grey: Picture, turns: int) -> _View | None:
    """The page after these quarter turns to the left, or None if it has no letters."""
    matrix = np.eye(3)
    for _ in range(turns):
        matrix = np.array([[0, 1, 0], [-1, 0, grey.shape[1]], [0, 0, 1]]) @ matrix
        grey = np.rot90(grey)
    most = min((_MOST_PIXELS / grey.size) ** 0.5, _LONGEST_SIDE / max(grey.shape))
    first = min(1, most)
    if not (letter := letter_height(_scaled(grey, first))):
        return None
    scale = min(float(np.clip(letter, *_LETTER_HEIGHTS)) / letter * first, most)
    letter *= scale / first
    ink, dark = ink_of(_scaled(grey, scale), letter)
    straight, size = straightening(ink, letter)
    ink, dark = (cv2.warpPerspective(one, straight, size, flags=cv2.INTER_CUBIC) for one in (ink, dark))
    cores = text_cores(ink, _FINDER_LETTER / letter)
    if not cores.any():
        return None
    across, down, ink = ruling_lines(ink, dark, cores, letter)
    found, rest = found_phrases(ink, cores, letter)
    matrix = straight @ np.diag([scale, scale, 1]) @ matrix
    return _View(ink, across, down, found, left_over(ink, rest, letter), letter, matrix)


def _scaled(grey: Picture, scale: float) -> Picture:
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC))


def _turns(view: _View) -> int:
    """The quarter turns to the left after which most of the text reads best."""
    shapes = [phrase.solid.shape for phrase in view.found]
    is_level = sum(width for height, width in shapes if width > height) >= sum(h for h, w in shapes if h > w)
    best, most = 0, 0.0
    for turns in (0, 2) if is_level else (0, 1, 3):
        longest = sorted((_turned(one, turns) for one in view.found), key=lambda one: -one.solid.shape[1])
        starts = (one.part((0, len(one.solid)), (0, round(_TRIED_LENGTH * view.letter))) for one in longest)
        parts = (part for one in starts for part in islice(cut(one, (), view.letter), 1))
        readings = read(list(islice(parts, _TRIED)), view.letter)
        letters = [one for reading in readings for one in reading.letters if one.text.isalnum()]
        sureness = sum(one.confidence**_STRICTNESS for one in letters)
        if is_level and not turns and sureness > SURE * max(len(letters), 2 * _TRIED):
            return 0
        if sureness > most * (1 if best else _WORTH_A_TURN):
            best, most = turns, sureness
    return best


def _turned(phrase: Phrase, turns: int) -> Phrase:
    return phrase._replace(ink=np.rot90(phrase.ink, turns), solid=np.rot90(phrase.solid, turns))


def _turned_words(view: _View) -> tuple[list[PageWord], list[Phrase]]:
    """Text that runs up or down, as in a narrow column's header, and the other phrases."""
    words, level = [], []
    for phrase in view.found:
        rows, columns = (np.flatnonzero(phrase.solid.any(axis=axis)).tolist() or [0] for axis in (1, 0))
        own = phrase.part((rows[0], rows[-1] + 1), (columns[0], columns[-1] + 1))
        height, width = own.solid.shape
        if height > _TURNED * max(width, view.letter):
            best = max(read([_turned(own, 3), _turned(own, 1)], view.letter), key=lambda one: one.confidence)
            parts = read(list(islice(cut(own, (), view.letter), _TRIED)), view.letter)
            least = min(SURE, max(mean(part.confidence for part in parts), LEGIBLE))
            if best.confidence > least and len(set(filter(str.isalpha, best.text))) > 1:
                sureness = min(one.confidence for one in best.letters if one.text.strip())
                box = own.left, own.left + width, own.top + height, height
                words.append(PageWord(best.text, *box, is_upright=False, confidence=sureness))
                continue
        level.append(phrase)
    return words, level


def _words(readings: Sequence[Reading], letter: float) -> list[PageWord]:
    """Their words. Sizes that differ by no more than measuring does are made one."""
    phrases = [words_of(reading, letter) for reading in readings]
    usual = median([word.size for words in phrases for word in words] or [letter / CAPITAL])
    strokes = [stroke_width(reading.phrase) for reading in readings]
    thin = float(np.percentile(strokes or [0], _PLAIN_PERCENTILE))
    for words, stroke in zip(phrases, strokes, strict=True):
        for word in words:
            word.size = usual if abs(word.size / usual - 1) < _SAME_SIZE else word.size
            word.is_marked = stroke > _BOLD * thin * max(1, word.size / usual) ** 0.5
    return [word for words in phrases for word in words]
