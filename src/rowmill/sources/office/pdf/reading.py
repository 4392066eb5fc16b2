"""Opening a PDF, choosing its pages, and joining them."""

import re
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from typing import Any
from unicodedata import category

from rowmill import limits
from rowmill.errors import InputError, LimitError, NoTableError, needs_extra
from rowmill.sources.lines import Document, PlacedLine, SourceLine
from rowmill.sources.office.archives import damaged, locked
from rowmill.sources.office.pdf.damage import broken_contents
from rowmill.sources.office.pdf.furniture import mark_furniture
from rowmill.sources.office.pdf.geometry import PageContent
from rowmill.sources.office.pdf.lines import NOTHING, PageReader, PdfSource
from rowmill.sources.office.pdf.objects import objects_of, text_windows
from rowmill.sources.office.pdf.strokes import page_strokes
from rowmill.sources.office.pdf.words import page_words
from rowmill.table.display import counted

_PDFIUM = threading.Lock()  # It must not be called from two threads at once, even for two files.
_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{0,9})\s*)?")
_HEADING_SIZE = 1.15  # Times that of the body.
_FULL_LINE = 0.85
_MOST_LINES_A_PARAGRAPH = 8
_PAGES_NAMED = 5
_LEGIBLE = ("Lu", "Ll", "Lo", "Nd", "So")  # Unicode's letters, digits and symbols such as ticks.
_RECOGNISE = "run text recognition (OCR) on it first, as with ocrmypdf"


def pdf_document(data: bytes, name: str, pages: str | None = None) -> Document:
    """`pages` are counted from 1, as in "3-7,9" or "12-"."""
    with needs_extra("documents"):
        import pypdfium2
    source, found, blank, words = PdfSource(), [], [], 0
    reader: PageReader | None = None
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            if pdf.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
            for number in _chosen(pages, len(pdf), name):
                content = _content(pdf, number)
                if (words := words + len(content.words)) > limits.PDF_WORDS:
                    raise LimitError(f"{name} has more than {limits.PDF_WORDS:,} words, the limit; choose some pages")
                if _is_legible(content):
                    reader = PageReader(number, content, source, reader.tables if reader else ())
                    found.append(list(reader.lines()))
                elif content.words or content.is_drawn:
                    blank.append(number)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise locked(name) from None
        raise damaged(name) from error
    broken = broken_contents(data)
    if not found and broken:
        raise damaged(name)
    if not found:
        raise NoTableError(f"{name} has no text{' on these pages' * bool(pages)}, as a scan has none; {_RECOGNISE}")
    mark_furniture(found)
    lines = [line for page in found for line in _trimmed(page)]
    _mark_headings(lines)
    listed = ", ".join(map(str, blank[:_PAGES_NAMED])) + ", …" * (len(blank) > _PAGES_NAMED)
    notes = [f"skipped {counted(len(blank), 'page')} with no text ({listed}); for a scan, {_RECOGNISE}"] * bool(blank)
    problems = [f"{name} is damaged, so some of its text may be missing; save or download it again"] * bool(broken)
    return Document(lines, source.texts, source.locate, notes=notes, problems=problems)


def _chosen(pages: str | None, count: int, name: str) -> list[int]:
    numbers: set[int] = set()
    for part in ("1-" if pages is None else str(pages)).split(","):
        if not (match := _RANGE.fullmatch(part)):
            raise InputError(f"pages must be numbers and ranges, such as 3-7,9, not {pages!r}")
        first = int(match[1])
        last = int(match[3] or count) if match[2] else first
        if not 1 <= first <= last <= count:
            raise InputError(f"{name} has {counted(count, 'page')}, counted from 1, so it has no {part.strip()}")
        numbers.update(range(first, last + 1))
    if len(numbers) > limits.PDF_PAGES:
        raise LimitError(f"{name} has {count:,} pages, past the limit of {limits.PDF_PAGES:,}; choose some pages")
    return sorted(numbers)


def _content(pdf: Any, number: int) -> PageContent:
    if pdf.formenv:
        with closing(pdf[number - 1]) as page:
            page.flatten()  # What was typed into the form becomes part of the page, once that is loaded again.
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as textpage:
        frame, objects = page.get_bbox(), objects_of(page.raw)
        words, asides, turns = page_words(textpage.raw, frame, text_windows(page, objects))
        width, height = (frame[2] - frame[0], frame[3] - frame[1])[:: -1 if turns % 2 else 1]
        across, down = page_strokes(objects, frame, turns) if words else ([], [])
        return PageContent(words, asides, across, down, width, height, page.get_rotation() // 90 - turns, bool(objects))


def _is_legible(content: PageContent) -> bool:
    """A font that does not say which letters it draws gives marks and private codes."""
    legible = sum(any(category(character) in _LEGIBLE for character in word.text) for word in content.words)
    return 4 * legible > sum(word.text != "." for word in content.words)


def _trimmed(page: Sequence[SourceLine]) -> list[SourceLine]:
    """Without the empty lines at its ends, since a record may go on over the page, unless its last line is short."""
    written = [at for at, line in enumerate(page) if line.text and not line.aside] or [0]
    first = written[0] - bool(page and page[written[0]].cells)
    lines = [line for at, line in enumerate(page) if line.text or first <= at <= written[-1]]
    ends = [line.words[-1].right for line in lines if isinstance(line, PlacedLine) and line.words and not line.aside]
    is_spaced = sum(not line.text and not line.aside for line in lines) > len(ends) / _MOST_LINES_A_PARAGRAPH
    return lines + [SourceLine(NOTHING)] * bool(ends and is_spaced and ends[-1] < _FULL_LINE * max(ends))


def _mark_headings(lines: Sequence[SourceLine]) -> None:
    """A heading is in larger type, or it is bold and stands by itself."""
    placed = [line for line in lines if isinstance(line, PlacedLine) and line.words and not line.aside]
    sizes: Counter[int] = Counter()
    for line in placed:
        sizes[round(line.size)] += len(line.text.split())
    body = sizes.most_common(1)[0][0] if sizes else 0
    larger = sorted(
        (size for size in sizes if size > _HEADING_SIZE * body and sizes[size] < sizes[body] / 3), reverse=True
    )
    for line in placed:
        line.heading = min(larger.index(round(line.size)) + 1, 6) if round(line.size) in larger else 0
    shown = [other for other in lines if not other.aside]
    for above, own, below in zip([None, *shown], shown, shown[1:], strict=False):
        stands_alone = not (above and above.text) and not below.text and "  " not in own.text.strip()
        if stands_alone and not own.heading and not own.cells and own.marks and _is_marked(own):
            own.heading = min(len(larger) + 1, 6)


def _is_marked(line: SourceLine) -> bool:
    return sum(end - start for start, end in line.marks) > _FULL_LINE * len(line.text.strip())
