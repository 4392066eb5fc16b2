"""Choosing pages, and joining their contents into a document, whether those were stated or recognised."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import dist
from statistics import median
from unicodedata import category

from rowmill import limits
from rowmill.errors import InputError, LimitError
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import Document, PlacedLine, SourceLine
from rowmill.sources.office.pdf.furniture import mark_furniture
from rowmill.sources.office.pdf.geometry import PageContent, with_type_size
from rowmill.sources.office.pdf.lines import NOTHING, PageReader, PdfSource
from rowmill.table.display import counted

_RANGE = lazy_regex(r"\s*(\d{1,9})\s*(?:([-–])\s*(\d{0,9})\s*)?")
_HEADING_SIZE = 1.15  # Times that of the body.
_BODY_SIZE = 9.0  # Points. A recognised page is scaled to type of this size, for which all tolerances are made.
_SAME_SIZE = 0.12
_FULL_LINE = 0.85
_MOST_LINES_A_PARAGRAPH = 8
_PAGES_NAMED = 5
_LEGIBLE = ("Lu", "Ll", "Lo", "Nd", "So")  # Unicode's letters, digits and symbols such as ticks.


def paged_document(pages: Iterable[tuple[int, PageContent]], name: str, advice: str = "") -> Document | None:
    """The numbered pages as one document, or None if none has text. `advice` is for the note on those without."""
    source, found, blank, scanned, words = PdfSource(), [], [], [], 0
    reader: PageReader | None = None
    body, sizes, has_layer = 0.0, [_BODY_SIZE], False
    for number, content in pages:
        if (words := words + len(content.words)) > limits.PDF_WORDS:
            raise LimitError(f"{name} has more than {limits.PDF_WORDS:,} words, the limit; choose some pages")
        if is_legible(content):
            if content.to_picture:
                scanned.append(number)
                content, body = _at_body_size(content, body)
                _unify_sizes(content, sizes)
            has_layer = has_layer or content.is_invisible
            reader = PageReader(number, content, source, reader.tables if reader else ())
            found.append(list(reader.lines()))
            body = body if content.to_picture else reader.size
        elif content.words or content.is_drawn:
            blank.append(number)
    if not found:
        return None
    mark_furniture(found, is_scan=bool(scanned))
    lines = [line for page in found for line in _trimmed(page)]
    _mark_headings(lines)
    document = Document(lines, source.texts, source.locate, confidence=source.confidence if scanned else None)
    if scanned:
        which = f" of {counted(len(scanned), 'page')} ({_listed(scanned)})" * (len(scanned) < len(found))
        document.notes.append(f"the text{which} was recognised from a picture, so some of it may be misread")
    if has_layer:
        document.notes.append("the text is a layer over a scan; if it is misread, recognise it again with --ocr")
    if blank:
        document.notes.append(f"skipped {counted(len(blank), 'page')} with no text ({_listed(blank)}){advice}")
    return document


def chosen_pages(pages: str | None, count: int, name: str) -> list[int]:
    """The numbers that `pages` names, counted from 1, as in "3-7,9" or "12-"."""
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


def is_legible(content: PageContent) -> bool:
    """Whether the page has text. A font that does not say which letters it draws gives marks and private codes."""
    legible = sum(any(category(character) in _LEGIBLE for character in word.text) for word in content.words)
    return 4 * legible > sum(word.text != "." for word in content.words)


def _at_body_size(content: PageContent, last_size: float) -> tuple[PageContent, float]:
    """A recognised page scaled to type of one size, and the size that its type has on the page as it is shown.

    That is measured, so one near the last page's is taken for the same, and the pages' columns stay in line.
    """
    pixels = median(word.size for word in content.words)
    x, y = content.width / 2, content.height / 2
    pixel = dist(content.shown((x, y, x, y))[:2], content.shown((x + 1, y, x + 1, y))[:2]) or 1
    size = last_size if abs(last_size / (pixels * pixel) - 1) < _SAME_SIZE else pixels * pixel
    return with_type_size(content, pixels, _BODY_SIZE, _BODY_SIZE / size * pixel), size


def _unify_sizes(content: PageContent, seen: list[float]) -> None:
    """Give each word the size of type that was `seen` before, if its own is near, so that like headings are alike."""
    for word in (word for word in content.words if word.is_upright):
        word.size = next((size for size in seen if abs(word.size / size - 1) < _SAME_SIZE), word.size)
        seen += [word.size] * (word.size not in seen)


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers[:_PAGES_NAMED])) + ", …" * (len(numbers) > _PAGES_NAMED)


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
