"""A page's objects, also those inside its forms, and which of its text is shown."""

import ctypes
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from rowmill.sources.office.pdf.geometry import Box

Matrix = tuple[float, float, float, float, float, float]
UNMOVED: Matrix = (1, 0, 0, 1, 0, 0)
NOWHERE: Box = (inf, inf, -inf, -inf)

_MOST_OBJECTS = 100_000  # A page with more is a drawing, and what rules its tables comes early or not at all.
_MOST_FORM_DEPTH = 8
_MOST_CORNERS = 8  # A clipping path with more is no box around a cell.
_PROBE_SIDE = 400  # Pixels.


class PageObject(NamedTuple):
    """One of PDFium's objects, with the matrix from its form's coordinates to the page's."""

    handle: Any
    kind: int
    outer: Matrix


def objects_of(page: Any) -> list[PageObject]:
    import pypdfium2.raw as pdfium

    handles = (pdfium.FPDFPage_GetObject(page, at) for at in range(pdfium.FPDFPage_CountObjects(page)))
    return list(islice(_inside(handles, UNMOVED, 0), _MOST_OBJECTS))


def _inside(handles: Iterator[Any], outer: Matrix, depth: int) -> Iterator[PageObject]:
    import pypdfium2.raw as pdfium

    for handle in handles:
        item = PageObject(handle, pdfium.FPDFPageObj_GetType(handle), outer)
        if item.kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield item
        elif depth < _MOST_FORM_DEPTH:
            count = pdfium.FPDFFormObj_CountObjects(handle)
            inner = (pdfium.FPDFFormObj_GetObject(handle, at) for at in range(count))
            yield from _inside(inner, matrix_of(item), depth + 1)


def matrix_of(item: PageObject) -> Matrix:
    """From the object's own coordinates to the page's."""
    import pypdfium2.raw as pdfium

    own = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(item.handle, own)
    a, b, c, d, e, f = item.outer
    return (
        own.a * a + own.b * c, own.a * b + own.b * d, own.c * a + own.d * c, own.c * b + own.d * d,
        own.e * a + own.f * c + e, own.e * b + own.f * d + f,
    )  # fmt: skip


def address_of(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def text_windows(page: Any, objects: list[PageObject]) -> dict[int, Box]:
    """By address, the box in which a text object is shown, for those that are clipped or on a layer that is off."""
    import pypdfium2.raw as pdfium

    windows: dict[int, Box] = {}
    layers: dict[bytes, list[PageObject]] = {}
    for item in objects:
        if item.kind == pdfium.FPDF_PAGEOBJ_TEXT:
            if window := _clipping_box(item):
                windows[address_of(item.handle)] = window
            for layer in _layers_of(item):
                layers.setdefault(layer, []).append(item)
    for items in layers.values():
        if not _are_drawn(page, items):
            windows |= {address_of(item.handle): NOWHERE for item in items}
    return windows


def has_invisible_text(objects: list[PageObject]) -> bool:
    """Whether the page's text is there to be searched, and not drawn. Its middle piece tells."""
    import pypdfium2.raw as pdfium

    texts = [item.handle for item in objects if item.kind == pdfium.FPDF_PAGEOBJ_TEXT]
    mode = pdfium.FPDFTextObj_GetTextRenderMode(texts[len(texts) // 2]) if texts else None
    return bool(mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)


def _clipping_box(item: PageObject) -> Box | None:
    """Left, bottom, right and top. PDFium drops a clipping path that holds the whole of its object."""
    import pypdfium2.raw as pdfium

    clip, boxes = pdfium.FPDFPageObj_GetClipPath(item.handle), []
    a, b, c, d, e, f = item.outer
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
        count, points = pdfium.FPDFClipPath_CountPathSegments(clip, path), []
        for at in range(count if count <= _MOST_CORNERS else 0):
            pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, at), x, y)
            points.append((a * x.value + c * y.value + e, b * x.value + d * y.value + f))
        if points:
            xs, ys = zip(*points, strict=True)
            boxes.append((min(xs), min(ys), max(xs), max(ys)))
    if not boxes:
        return None
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return max(lefts), max(bottoms), min(rights), min(tops)


def _layers_of(item: PageObject) -> Iterator[bytes]:
    import pypdfium2.raw as pdfium

    for at in range(pdfium.FPDFPageObj_CountMarks(item.handle)):
        mark, name, length = pdfium.FPDFPageObj_GetMark(item.handle, at), (ctypes.c_ushort * 128)(), ctypes.c_ulong()
        pdfium.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), length)
        if name[:3] == [*b"OC\0"]:
            pdfium.FPDFPageObjMark_GetParamStringValue(mark, b"Name", name, ctypes.sizeof(name), length)
            yield bytes(name)


def _are_drawn(page: Any, items: list[PageObject]) -> bool:
    """PDFium does not say which layers are on, so the page is drawn with and without a layer's text."""
    import pypdfium2.raw as pdfium

    if pdfium.FPDFTextObj_GetTextRenderMode(items[0].handle) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
        return True  # Recognised text, over its scan.
    pictures = []
    for is_active in (False, True):
        for item in items:
            pdfium.FPDFPageObj_SetIsActive(item.handle, is_active)
        pictures.append(bytes(page.render(scale=_PROBE_SIDE / max(page.get_size()), grayscale=True).buffer))
    return pictures[0] != pictures[1]
