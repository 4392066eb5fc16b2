"""A layout's `area`: the part of a document that holds the table."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from rowmill.errors import InputError, NoTableError
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import Document, PlacedLine, SourceLine
from rowmill.table.origins import BoxOrigin, SheetOrigin
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.placed import Word

OUTSIDE = "outside the area"
_LINES = lazy_regex(r"(\d{1,9})(?:\s*([-–])\s*(\d{0,9}))?")
_RANGE = lazy_regex(r"(?:'?(.+?)'?!)?\$?([A-Z]{1,3})\$?(\d{0,7}):\$?([A-Z]{1,3})\$?(\d{0,7})", re.I)
_BOX = lazy_regex(r"\s*,\s*".join([r"(-?\d{1,6}(?:\.\d*)?)"] * 4))
_CELL = lazy_regex(r"([A-Z]+)(\d+)")
_WORD = lazy_regex(r"\S+")

_Crop = Callable[[int, SourceLine], SourceLine | None]


def cropped(document: Document, area: str) -> Document:
    """The document with all that lies outside the area set aside."""
    crop = _crop_of(document, area.strip())
    lines = [
        line if line.aside else crop(at, line) or replace(line, aside=OUTSIDE) for at, line in enumerate(document.lines)
    ]
    if not any(line.text.strip() and not line.aside for line in lines):
        raise NoTableError(f"layout area: there is no text in {area!r}")
    reasons = dict(document.reasons)
    for old, new in zip(document.lines, lines, strict=True):
        if new is not old and not new.aside:
            reasons.update(
                ((place, start), OUTSIDE) for place, start in _word_starts(old.excerpt) - _word_starts(new.excerpt)
            )
    return replace(document, lines=lines, reasons=reasons)


def has_boxes(document: Document) -> bool:
    """Whether its places are in points, as a PDF's or an image's are."""
    return any(isinstance(line, PlacedLine) for line in document.lines)


def box_of(excerpt: Excerpt, document: Document) -> BoxOrigin:
    """The box around some of the text of a document that has boxes."""
    found = [document.locate(place, start, start + length) for _, length, place, start in excerpt.pieces]
    pages, lefts, tops, rights, bottoms = zip(*found, strict=True)
    return BoxOrigin(pages[0], min(lefts), min(tops), max(rights), max(bottoms))


def _word_starts(excerpt: Excerpt) -> set[tuple[int, int]]:
    return {
        (place, start + word.start() - at)
        for at, length, place, start in excerpt.pieces
        for word in _WORD.finditer(excerpt.text, at, at + length)
    }


def _crop_of(document: Document, area: str) -> _Crop:
    if has_boxes(document):
        left, top, right, bottom = map(float, box.groups()) if (box := _BOX.fullmatch(area)) else (0, 0, 0, 0)
        if left >= right or top >= bottom:
            raise InputError(
                f"layout area: give left, top, right and bottom in points, as 40,120,560,700, not {area!r}"
            )
        return _to_box(document, BoxOrigin(0, left, top, right, bottom))
    is_sheet = bool(document.source) and isinstance(document.locate(0, 0, 0), SheetOrigin)
    if (cells := _RANGE.fullmatch(area)) and (is_sheet or document.separator):
        return _to_range(document, cells)
    lines = None if is_sheet else _LINES.fullmatch(area)
    first, last = (
        (int(lines[1]), int(lines[3] or len(document.source)) if lines[2] else int(lines[1])) if lines else (0, 0)
    )
    if not 1 <= first <= last:
        wanted = "a range, as B5:H40" if is_sheet else f"lines from 1 to {len(document.source):,}, as 12-80"
        raise InputError(f"layout area: give {wanted}, not {area!r}")
    return lambda _, line: line if all(first <= piece.place + 1 <= last for piece in line.excerpt.pieces[:1]) else None


def _to_range(document: Document, cells: re.Match[str]) -> _Crop:
    sheet, (left, right) = cells[1], sorted(map(_column, (cells[2], cells[4])))
    top, bottom = sorted((int(cells[3] or 1), int(cells[5] or 10**7)))

    def crop(at: int, line: SourceLine) -> SourceLine | None:
        row, shift = at + 1, 0
        if not document.separator:
            if not line.excerpt.text:
                return line
            origin = document.locate(line.excerpt.pieces[0].place, 0, 0)
            assert isinstance(origin, SheetOrigin)
            if (
                not (corner := _CELL.fullmatch(origin.cell))
                or (sheet or origin.sheet).casefold() != origin.sheet.casefold()
            ):
                return None
            row, shift = int(corner[2]), _column(corner[1])
        if not top <= row <= bottom:
            return None
        return _with_cells(line, list(line.cells[max(0, left - shift) : max(0, right + 1 - shift)]))

    return crop


def _column(letters: str) -> int:
    return sum(26**power * (ord(letter) - ord("A") + 1) for power, letter in enumerate(reversed(letters.upper()))) - 1


def _with_cells(line: SourceLine, cells: list[Excerpt | None]) -> SourceLine:
    return replace(line, excerpt=joined(dict.fromkeys(filter(None, cells)), "\t"), cells=cells, marks=(), links=())


def _to_box(document: Document, area: BoxOrigin) -> _Crop:
    def is_inside(excerpt: Excerpt) -> bool:
        box = box_of(excerpt, document)
        return (
            area.left <= (box.left + box.right) / 2 <= area.right
            and area.top <= (box.top + box.bottom) / 2 <= area.bottom
        )

    def crop(_: int, line: SourceLine) -> SourceLine | None:
        if not line.text.strip():
            return line
        if line.cells:
            cells = [cell if cell and is_inside(cell) else None for cell in line.cells]
            return _with_cells(line, cells) if any(cells) else None
        words = list(_WORD.finditer(line.text))
        inside = [word for word in words if is_inside(line.excerpt.part(*word.span()))]
        if len(inside) in (0, len(words)):
            return line if inside else None
        return _clipped(line, inside[0].start(), inside[-1].end())

    return crop


def _clipped(line: SourceLine, start: int, end: int) -> SourceLine:
    """Spaces stand for what is cut off at the left, so that the rest keeps its places."""
    excerpt = joined([Excerpt(" " * start, ()), line.excerpt.part(start, end)], "")
    marks = [(max(first, start), min(last, end)) for first, last in line.marks if first < end and start < last]
    line = replace(line, excerpt=excerpt, marks=marks)
    return replace(line, words=list(_words_within(line, start, end))) if isinstance(line, PlacedLine) else line


def _words_within(line: PlacedLine, start: int, end: int) -> Iterator[Word]:
    for word in line.words:
        first, last, each = max(word.start, start), min(word.end, end), (word.right - word.left) / len(word.text)
        if first < last:
            left, right = (word.left + each * (edge - word.start) for edge in (first, last))
            yield Word(left, right, first, line.text[first:last])
