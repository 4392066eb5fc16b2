"""A page's words, from the characters that PDFium finds."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import median
from typing import Any, NamedTuple
from unicodedata import bidirectional, normalize

from rowmill.lazy import lazy_regex
from rowmill.sources.office.pdf.geometry import Box, PageWord, turned
from rowmill.sources.office.pdf.objects import address_of
from rowmill.text.runs import FOOTNOTE_MARK, raised_text

HIDDEN, WATERMARK = "hidden text", "watermark"
_WATERMARK_SIZE = 1.5  # Times that of the page's text. A header may be slanted too.
_MARKED_FONT = lazy_regex(rb"bold|black|heavy|semib|demi|ital|obli|-(?:bd|it)\b|cmbx|cmti|-medi\b", re.I)
_LIGATURE = lazy_regex("[\ufb00-\ufb06]")
# Accents that are drawn as characters of their own, and the marks that combine with a letter.
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_SLANTED, _ASKEW = 0.1, 4  # A share of a quarter turn; and the turns of text that is more slanted, as a watermark is.
_IN_LINE = 4  # So many texts that start at one place are a column.
_LINE_END_HYPHEN = 2  # PDFium's code for it.
# Shares of the type's size.
_TOUCHING, _RAISED, _SMALLER, _SPACE = 0.17, 0.15, 0.86, 0.6


class _Fragment(NamedTuple):
    """Characters of one height that touch, in the page's own coordinates."""

    text: str
    box: Box
    first: int  # Its first character.
    is_spaced: bool  # White space stands before it.
    is_shown: bool
    drawn_by: int  # The address of its text object.


def page_words(
    textpage: Any, frame: Box, windows: Mapping[int, Box]
) -> tuple[list[PageWord], dict[str, list[PageWord]], int]:
    """The words, those that are set aside by their reasons, and the quarter turns that make the text upright.

    `frame` is the page's box, and `windows` are those in which some of its text objects are shown.
    """
    import pypdfium2.raw as pdfium

    matrix, x, y, name = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    width, height = frame[2] - frame[0], frame[3] - frame[1]
    found = []
    for fragment in _fragments(textpage, windows):
        left, bottom, right, top = fragment.box
        if right < frame[0] or left > frame[2] or top < frame[1] or bottom > frame[3]:
            continue
        pdfium.FPDFText_GetMatrix(textpage, fragment.first, matrix)
        pdfium.FPDFText_GetCharOrigin(textpage, fragment.first, x, y)
        pdfium.FPDFText_GetFontInfo(textpage, fragment.first, name, len(name), None)
        stated = pdfium.FPDFText_GetFontSize(textpage, fragment.first)
        quarters = (math.atan2(matrix.b, matrix.a) + math.pi * (stated < 0)) / (math.pi / 2)
        turns = round(quarters) % 4 if abs(quarters - round(quarters)) < _SLANTED else _ASKEW
        size, seen = abs(stated) * math.hypot(matrix.c, matrix.d), right - left if turns % 2 else top - bottom
        size = size if seen / 3 < size < 3 * seen else max(seen, 1.0)  # Bitmap fonts have units of their own.
        box = left - frame[0], frame[3] - top, right - frame[0], frame[3] - bottom
        origin = (x.value - frame[0], frame[3] - y.value) * 2
        found.append((fragment, box, origin, size, turns, bool(_MARKED_FONT.search(name.value))))
    turnings = Counter(item[4] for item in found if item[4] != _ASKEW)
    usual = max(turnings, key=turnings.__getitem__, default=0)
    firsts = [
        item
        for before, item in zip([None, *found], found, strict=False)
        if not before or before[0].drawn_by != item[0].drawn_by
    ]
    edges = Counter(round(origin[usual % 2], 1) for fragment, _, origin, *_ in firsts if fragment.is_spaced)
    placed = {fragment.first for fragment, _, origin, *_ in firsts if edges[round(origin[usual % 2], 1)] >= _IN_LINE}
    words: list[PageWord] = []
    asides: dict[str, list[PageWord]] = {FOOTNOTE_MARK: [], HIDDEN: [], WATERMARK: []}
    usual_size = median([item[3] for item in found] or [0])
    for fragment, box, origin, size, turns, is_marked in found:
        left, top, right, bottom = turned(box, usual, width, height)
        word = PageWord(
            fragment.text, left, right, turned(origin, usual, width, height)[1], size, fragment.first, is_marked
        )
        word.is_placed = fragment.first in placed
        word.follows_space = fragment.is_spaced and not pdfium.FPDFText_IsGenerated(textpage, fragment.first - 1)
        if turns != usual:
            word.baseline, word.size, word.is_upright = bottom, max(bottom - top, 1.0), False
        if not fragment.is_shown:
            asides[HIDDEN].append(word)
        elif turns == _ASKEW and size > _WATERMARK_SIZE * usual_size:
            asides[WATERMARK].append(word)
        elif not (words and _is_taken_in(word, words[-1], fragment.is_spaced, asides[FOOTNOTE_MARK])):
            words.append(word)
    return words, asides, usual


def _is_taken_in(word: PageWord, last: PageWord, is_spaced: bool, notes: list[PageWord]) -> bool:
    """Make the word part of the last one, or a footnote mark on it, if it is either."""
    size, rise = max(word.size, last.size), last.baseline - word.baseline
    if not (word.is_upright and last.is_upright) or abs(rise) > _SPACE * size:
        return False
    gap = max(word.left - last.right, last.left - word.right)
    if gap < _SPACE * size and rise > _RAISED * size and word.size < _SMALLER * size and word.left > last.left:
        if (text := raised_text(last.text + " " * is_spaced, word.text)) is None:
            notes.append(word)
            return True
        word.text = text
    runs_leftward = gap < _SPACE * size and _is_leftward(word.text) and _is_leftward(last.text)
    if not runs_leftward and (is_spaced or word.is_placed or gap > _TOUCHING * size or word.right < last.left):
        return False
    is_reversed = runs_leftward and word.left > last.left
    first, second = (word.text, last.text) if is_reversed else (last.text, word.text)
    last.text = first + " " * is_spaced + second
    last.baseline = word.baseline if word.size > last.size else last.baseline
    last.left, last.right, last.size = min(last.left, word.left), max(last.right, word.right), size
    return True


def _is_leftward(text: str) -> bool:
    return text[0] >= "\u0590" and bidirectional(text[0]) in ("R", "AL")


def _fragments(textpage: Any, windows: Mapping[int, Box]) -> Iterator[_Fragment]:
    import pypdfium2.raw as pdfium

    code_at, box_at, rect = pdfium.FPDFText_GetUnicode, pdfium.FPDFText_GetLooseCharBox, pdfium.FS_RECTF()
    pointer = ctypes.byref(rect)

    def object_at(index: int) -> int:
        return address_of(pdfium.FPDFText_GetTextObject(textpage, index))

    characters: list[str] = []
    left = bottom = right = top = 0.0
    first, is_spaced, was_shown, accent = 0, True, True, ""
    count = pdfium.FPDFText_CountChars(textpage)
    for index in range(count + 1):
        code = code_at(textpage, index) if index < count else 32
        character = "-" if code == _LINE_END_HYPHEN else chr(code) if 32 <= code < 0x110000 else " "
        is_space = character.isspace() or not box_at(textpage, index, pointer)
        if character in _ACCENTS and not is_space and (side := _accented_side(textpage, index, rect)):
            if side < 0 and characters:
                characters.append(_ACCENTS[character])
            accent = _ACCENTS[character] * (side > 0)
            continue
        if accent and not is_space:
            character, accent = character.replace("ı", "i") + accent, ""
        is_shown = is_space or not windows or _is_in_window(rect, windows.get(object_at(index)))
        if characters and not is_space and is_shown == was_shown:
            x0, y0, x1, y1 = rect.left, rect.bottom, rect.right, rect.top
            height = top - bottom
            is_beside = abs(y0 - bottom) + abs(y1 - top) < 0.2 * height and max(x0 - right, left - x1) < 0.15 * height
            width = right - left
            # Text that is drawn over the end of other text may be the next column's.
            is_beside = is_beside and (x0 > right - 0.03 * height or object_at(index) == object_at(first))
            if is_beside or (
                abs(x0 - left) + abs(x1 - right) < 0.01 * width and max(y0 - top, bottom - y1) < 0.15 * width
            ):
                characters.append(character)
                # With `min` and `max` this would take a tenth of the loop's time.
                left, right = x0 if x0 < left else left, x1 if x1 > right else right
                bottom, top = y0 if y0 < bottom else bottom, y1 if y1 > top else top
                continue
        if characters:
            yield _Fragment(
                _text(characters), (left, bottom, right, top), first, is_spaced, was_shown, object_at(first)
            )
            characters, is_spaced = [], False
        if is_space:
            is_spaced = True
        else:
            characters, first, was_shown = [character], index, is_shown
            left, bottom, right, top = rect.left, rect.bottom, rect.right, rect.top


def _accented_side(textpage: Any, index: int, accent: Any) -> int:
    """1 if the accent is drawn over the next letter, -1 if over the one before, and 0 if it stands alone."""
    import pypdfium2.raw as pdfium

    box, middle = pdfium.FS_RECTF(), (accent.left + accent.right) / 2
    for side in (1, -1):
        is_letter = chr(min(pdfium.FPDFText_GetUnicode(textpage, index + side), 0xFFFF)).isalpha()
        if is_letter and pdfium.FPDFText_GetLooseCharBox(textpage, index + side, box) and box.left < middle < box.right:
            return side
    return 0


def _is_in_window(box: Any, window: Box | None) -> bool:
    return not window or (
        window[0] < box.right and box.left < window[2] and window[1] < box.top and box.bottom < window[3]
    )


def _text(characters: list[str]) -> str:
    text = "".join(characters)
    if text.isascii():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _LIGATURE.sub(lambda match: normalize("NFKC", match[0]), normalize("NFC", text))
