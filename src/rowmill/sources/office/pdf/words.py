"""A page's words, from the characters that PDFium finds."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple
from unicodedata import bidirectional, normalize

from rowmill.sources.office.pdf.geometry import Box, PageWord, turned

_MARKED_FONT = re.compile(rb"bold|black|heavy|semib|demi|ital|obli|-(?:bd|it)\b|cmbx|cmti|-medi\b", re.I)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NOTE_MARK = re.compile(r"(?:[*†‡§¶#]{1,3}|\(?\d{1,2}\)?|\(?[a-h]\)?)(?:,\w{1,2}){0,4},?/?")
_TAKES_A_POWER = re.compile(r"(?:.*\W)?(?:10|[^\W\d]{1,2})|.*\d[^\W\d]{1,2}")
_LINE_END_HYPHEN = 2  # PDFium's code for it.
# Shares of the type's size.
_TOUCHING, _RAISED, _SMALLER, _SPACE = 0.17, 0.15, 0.86, 0.6


class _Fragment(NamedTuple):
    """Characters of one height that touch, in the page's own coordinates."""

    text: str
    box: Box
    first: int  # Its first character.
    is_spaced: bool  # White space stands before it.


def page_words(textpage: Any, frame: Box) -> tuple[list[PageWord], list[PageWord], int]:
    """The words, the footnote marks, and the quarter turns that make the text upright. `frame` is the page's box."""
    import pypdfium2.raw as pdfium

    matrix, x, y, name = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    width, height = frame[2] - frame[0], frame[3] - frame[1]
    found = []
    for fragment in _fragments(textpage):
        left, bottom, right, top = fragment.box
        if right < frame[0] or left > frame[2] or top < frame[1] or bottom > frame[3]:
            continue
        pdfium.FPDFText_GetMatrix(textpage, fragment.first, matrix)
        pdfium.FPDFText_GetCharOrigin(textpage, fragment.first, x, y)
        pdfium.FPDFText_GetFontInfo(textpage, fragment.first, name, len(name), None)
        stated = pdfium.FPDFText_GetFontSize(textpage, fragment.first)
        turns = round((math.atan2(matrix.b, matrix.a) + math.pi * (stated < 0)) / (math.pi / 2)) % 4
        size, seen = abs(stated) * math.hypot(matrix.c, matrix.d), right - left if turns % 2 else top - bottom
        size = size if seen / 3 < size < 3 * seen else max(seen, 1.0)  # Bitmap fonts have units of their own.
        box = left - frame[0], frame[3] - top, right - frame[0], frame[3] - bottom
        origin = (x.value - frame[0], frame[3] - y.value) * 2
        found.append((fragment, box, origin, size, turns, bool(_MARKED_FONT.search(name.value))))
    usual = Counter(item[4] for item in found).most_common(1)[0][0] if found else 0
    words: list[PageWord] = []
    notes: list[PageWord] = []
    for fragment, box, origin, size, turns, is_marked in found:
        left, top, right, bottom = turned(box, usual, width, height)
        word = PageWord(
            fragment.text, left, right, turned(origin, usual, width, height)[1], size, fragment.first, is_marked
        )
        if turns != usual:
            word.baseline, word.size, word.is_upright = bottom, max(bottom - top, 1.0), False
        if not (words and _is_taken_in(word, words[-1], fragment.is_spaced, notes)):
            words.append(word)
    return words, notes, usual


def _is_taken_in(word: PageWord, last: PageWord, is_spaced: bool, notes: list[PageWord]) -> bool:
    """Make the word part of the last one, or a footnote mark on it, if it is either."""
    size, rise = max(word.size, last.size), last.baseline - word.baseline
    if not (word.is_upright and last.is_upright) or abs(rise) > _SPACE * size:
        return False
    gap = max(word.left - last.right, last.left - word.right)
    if gap < _SPACE * size and rise > _RAISED * size and word.size < _SMALLER * size and word.left > last.left:
        is_power = word.text.isdigit() and not is_spaced and _TAKES_A_POWER.fullmatch(last.text)
        if _NOTE_MARK.fullmatch(word.text) and not is_power:
            notes.append(word)
            return True
    runs_leftward = gap < _SPACE * size and _is_leftward(word.text) and _is_leftward(last.text)
    if not runs_leftward and (is_spaced or gap > _TOUCHING * size or word.right < last.left):
        return False
    is_reversed = runs_leftward and word.left > last.left
    first, second = (word.text, last.text) if is_reversed else (last.text, word.text)
    last.text = first + " " * is_spaced + second
    last.baseline = word.baseline if word.size > last.size else last.baseline
    last.left, last.right, last.size = min(last.left, word.left), max(last.right, word.right), size
    return True


def _is_leftward(text: str) -> bool:
    return text[0] >= "\u0590" and bidirectional(text[0]) in ("R", "AL")


def _fragments(textpage: Any) -> Iterator[_Fragment]:
    import pypdfium2.raw as pdfium

    code_at, box_at, rect = pdfium.FPDFText_GetUnicode, pdfium.FPDFText_GetLooseCharBox, pdfium.FS_RECTF()
    pointer = ctypes.byref(rect)
    characters: list[str] = []
    left = bottom = right = top = 0.0
    first, is_spaced = 0, True
    count = pdfium.FPDFText_CountChars(textpage)
    for index in range(count + 1):
        code = code_at(textpage, index) if index < count else 32
        character = "-" if code == _LINE_END_HYPHEN else chr(code) if 32 <= code < 0x110000 else " "
        is_space = character.isspace() or not box_at(textpage, index, pointer)
        if characters and not is_space:
            x0, y0, x1, y1 = rect.left, rect.bottom, rect.right, rect.top
            height = top - bottom
            is_beside = abs(y0 - bottom) + abs(y1 - top) < 0.2 * height and max(x0 - right, left - x1) < 0.15 * height
            width = right - left
            if is_beside or (
                abs(x0 - left) + abs(x1 - right) < 0.01 * width and max(y0 - top, bottom - y1) < 0.15 * width
            ):
                characters.append(character)
                left, bottom, right, top = min(left, x0), min(bottom, y0), max(right, x1), max(top, y1)
                continue
        if characters:
            yield _Fragment(_text(characters), (left, bottom, right, top), first, is_spaced)
            characters, is_spaced = [], False
        if is_space:
            is_spaced = True
        else:
            characters, first = [character], index
            left, bottom, right, top = rect.left, rect.bottom, rect.right, rect.top


def _text(characters: list[str]) -> str:
    text = "".join(characters)
    if text.isascii():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _LIGATURE.sub(lambda match: normalize("NFKC", match[0]), text)
