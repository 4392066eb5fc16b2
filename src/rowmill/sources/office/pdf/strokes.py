"""A page's ruling lines: straight strokes, and filled boxes as thin as one."""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from rowmill.sources.office.pdf.geometry import Box, Stroke, turned
from rowmill.sources.office.pdf.objects import Matrix, PageObject, matrix_of

SNAP = 2.5  # Points. Lines this close are one, and one this thin is no box.

_MOST_SEGMENTS = 5_000

Point = tuple[float, float]


def page_strokes(objects: Sequence[PageObject], frame: Box, turns: int) -> tuple[list[Stroke], list[Stroke]]:
    """The lines that run across, and those that run down, each as long as it goes."""
    import pypdfium2.raw as pdfium

    across, down = [], []
    for path in (item for item in objects if item.kind == pdfium.FPDF_PAGEOBJ_PATH):
        a, b, c, d, e, f = matrix_of(path)
        for box in _thin_boxes(path.handle, (a, -b, c, -d, e - frame[0], frame[3] - f)):
            left, top, right, bottom = turned(box, turns, frame[2] - frame[0], frame[3] - frame[1])
            if right - left > bottom - top:
                across.append(Stroke((top + bottom) / 2, left, right))
            else:
                down.append(Stroke((left + right) / 2, top, bottom))
    return _merged(across), _merged(down)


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
