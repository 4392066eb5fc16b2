"""Opening a PDF, and taking each page's text or, where it is a scan, its picture."""

import ctypes
import threading
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from math import hypot, sqrt
from typing import Any

from rowmill import limits
from rowmill.errors import NoTableError, needs_extra
from rowmill.sources.lines import Document, Progress
from rowmill.sources.office.archives import damaged, locked
from rowmill.sources.office.pdf.damage import broken_contents
from rowmill.sources.office.pdf.geometry import PageContent
from rowmill.sources.office.pdf.objects import PageObject, has_invisible_text, matrix_of, objects_of, text_windows
from rowmill.sources.office.pdf.pages import chosen_pages, is_legible, paged_document
from rowmill.sources.office.pdf.strokes import page_strokes
from rowmill.sources.office.pdf.words import page_words
from rowmill.sources.scans.recognition import (
    INSTALL,
    Scan,
    has_engine,
    recognised_pages,
    require_engine,
    too_many_pixels,
)

_PDFIUM = threading.Lock()  # It must not be called from two threads at once, even for two files.
_SCANNED_SHARE = 0.5  # Of a page, that pictures cover.
_MOST_STAMPED_WORDS = 20  # A scanner or a court may stamp a line of real text on a scan.
_SCALE = 300 / 72  # Pixels a point, for a page that is no picture.
_SHORTEST_SIDE, _MOST_RENDERED = 1_600, 20_000_000  # Pixels: of a page's longer side, and of all of it.


def pdf_document(
    data: bytes, name: str, pages: str | None = None, ocr: bool | None = None, progress: Progress | None = None
) -> Document:
    """The text of a PDF's pages. Those with none are recognised; with `ocr` all are, and if it is False none."""
    with needs_extra("documents"):
        import pypdfium2
    if ocr:
        require_engine(f"{name} is to be read as a scan")
    if ocr is None and not has_engine():
        ocr, advice = False, f"; for a scan, {INSTALL}"
    else:
        advice = "; for a scan, leave text recognition on" * (ocr is False)
    pdf = None
    try:
        with _PDFIUM:
            pdf = pypdfium2.PdfDocument(data)
            if pdf.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
            numbers = chosen_pages(pages, len(pdf), name)
        contents = ((number, _page(pdf, number, name, ocr)) for number in numbers)
        document = paged_document(recognised_pages(contents, data, len(numbers), progress), name, advice)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise locked(name) from None
        raise damaged(name) from error
    finally:
        with _PDFIUM:
            if pdf is not None:
                pdf.close()
    if broken_contents(data):
        if not document:
            raise damaged(name)
        document.problems.append(f"{name} is damaged, so some of its text may be missing; save or download it again")
    if not document:
        advice = advice or ", and none was recognised; give a sharp scan of a table or list"
        raise NoTableError(f"{name} has no text{' on these pages' * bool(pages)}{advice}")
    return document


def _page(pdf: Any, number: int, name: str, ocr: bool | None) -> PageContent | Scan:
    with _PDFIUM:
        if pdf.formenv:
            with closing(pdf[number - 1]) as page:
                page.flatten()  # What was typed into the form becomes part of the page, once that is loaded again.
        with closing(pdf[number - 1]) as page:
            objects = objects_of(page.raw)
            content = _content(page, objects)
            has_text = is_legible(content) and not ocr
            if ocr is False or not objects or (has_text and len(content.words) > _MOST_STAMPED_WORDS):
                return content
            scale = _scanned_scale(page, objects, name)
    if has_text and not scale:
        return content
    return Scan(partial(_picture, pdf, number, scale or _SCALE), content if has_text else None)


def _content(page: Any, objects: list[PageObject]) -> PageContent:
    with closing(page.get_textpage()) as textpage:
        frame = page.get_bbox()
        words, asides, turns = page_words(textpage.raw, frame, text_windows(page, objects))
    width, height = (frame[2] - frame[0], frame[3] - frame[1])[:: -1 if turns % 2 else 1]
    across, down = page_strokes(objects, frame, turns) if words else ([], [])
    turns, is_invisible = page.get_rotation() // 90 - turns, has_invisible_text(objects)
    return PageContent(words, asides, across, down, width, height, turns, bool(objects), is_invisible=is_invisible)


def _scanned_scale(page: Any, objects: Sequence[PageObject], name: str) -> float | None:
    """The pixels a point of the page's finest large picture, if pictures cover most of it."""
    import pypdfium2.raw as pdfium

    width, height, pictures = ctypes.c_uint(), ctypes.c_uint(), []
    for item in objects:
        if item.kind == pdfium.FPDF_PAGEOBJ_IMAGE and pdfium.FPDFImageObj_GetImagePixelSize(item.handle, width, height):
            if width.value * height.value > limits.IMAGE_PIXELS:
                raise too_many_pixels(name)
            a, b, c, d, _, _ = matrix_of(item)
            pictures.append((abs(a * d - b * c), width.value / (hypot(a, b) or 1)))
    if sum(area for area, _ in pictures) <= _SCANNED_SHARE * page.get_width() * page.get_height():
        return None
    largest = max(pictures)[0]
    return max(scale for area, scale in pictures if area >= largest / 4)


def _picture(pdf: Any, number: int, scale: float) -> tuple[Any, tuple[float, float]]:
    with _PDFIUM, closing(pdf[number - 1]) as page:
        width, height = page.get_size()
        scale = min(max(scale, _SHORTEST_SIDE / max(width, height)), sqrt(_MOST_RENDERED / (width * height)))
        with closing(page.render(scale=scale, grayscale=True)) as bitmap:
            grey = bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy()
    return grey, (width / grey.shape[1], height / grey.shape[0])
