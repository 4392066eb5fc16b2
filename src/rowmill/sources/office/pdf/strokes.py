"""A page's ruling lines: straight strokes, and filled boxes as thin as one."""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from rowmill.sources.office.pdf.geometry import Box, Stroke, turned

SNAP = 2.5  # Points. Lines this close are one, and one this thin is no box.

_MOST_OBJECTS = 100_000  # A page with more is a drawing, and what rules its tables comes early or not at all.
_MOST_SEGMENTS = 5_000
_MOST_FORM_DEPTH = 8

Matrix = tuple[float, float, float, float, float, float]
Point = tuple[float, float]


def page_strokes(page: Any, frame: Box, turns: int) -> tuple[list[Stroke], list[Stroke]]:
    """The lines that run across, and those that run down, each as long as it goes."""
    import pypdfium2.raw as pdfium

    objects = (pdfium.FPDFPage_GetObject(page, at) for at in range(pdfium.FPDFPage_CountObjects(page)))
    across, down = [], []
    for path, matrix in islice(_paths(objects, (1, 0, 0, -1, -frame[0], frame[3]), 0), _MOST_OBJECTS):
        for box in _thin_boxes(path, matrix):
            left, top, right, bottom = turned(box, turns, frame[2] - frame[0], frame[3] - frame[1])
            if right - left > bottom - top:
                across.append(Stroke((top + bottom) / 2, left, right))
            else:
                down.append(Stroke((left + right) / 2, top, bottom))
    return _merged(across), _merged(down)


def _paths(objects: Iterator[Any], outer: Matrix, depth: int) -> Iterator[tuple[Any, Matrix]]:
    import pypdfium2.raw as pdfium

    own = pdfium.FS_MATRIX()
    for item in objects:
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind not in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_FORM):
            continue
        pdfium.FPDFPageObj_GetMatrix(item, own)
        a, b, c, d, e, f = outer
        matrix = (
            own.a * a + own.b * c, own.a * b + own.b * d, own.c * a + own.d * c, own.c * b + own.d * d,
            own.e * a + own.f * c + e, own.e * b + own.f * d + f,
        )  # fmt: skip
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            yield item, matrix
        elif depth < _MOST_FORM_DEPTH:
            inner = (pdfium.FPDFFormObj_GetObject(item, at) for at in range(pdfium.FPDFFormObj_CountObjects(item)))
            yield from _paths(inner, matrix, depth + 1)


def _thin_boxes(path: Any, matrix: Matrix) -> Iterator[Box]:
    import pypdfium2.raw as pdfium

    filled, stroked, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPath_GetDrawMode(path, filled, stroked)
    a, b, c, d, e, f = matrix
    figures: list[list[Point]] = []
    for at in range(min(pdfium.FPDFPath_CountSegments(path), _MOST_SEGMENTS) if filled or stroked else 0):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        if not figures or pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
            figures.append([])
        figures[-1].append((a * x.value + c * y.value + e, b * x.value + d * y.value + f))
    for figure in figures:
        for points in pairwise(figure) if stroked else [figure]:
            xs, ys = zip(*points, strict=True)
            thickness, length = sorted((max(xs) - min(xs), max(ys) - min(ys)))
            if thickness <= SNAP and length > 1.5 * thickness:
                yield min(xs), min(ys), max(xs), max(ys)


def _merged(strokes: Sequence[Stroke]) -> list[Stroke]:
    levels: list[list[Stroke]] = []
    for stroke in sorted(strokes):
        if levels and stroke.at - levels[-1][0].at <= SNAP:
            levels[-1].append(stroke)
        else:
            levels.append([stroke])
    merged: list[Stroke] = []
    for level in levels:
        at = level[len(level) // 2].at
        for _, start, end in sorted(level, key=lambda stroke: stroke.start):
            if merged and merged[-1].at == at and start <= merged[-1].end + SNAP:
                merged[-1] = Stroke(at, merged[-1].start, max(end, merged[-1].end))
            else:
                merged.append(Stroke(at, start, end))
    return [stroke for stroke in merged if stroke.end - stroke.start > 2 * SNAP]
