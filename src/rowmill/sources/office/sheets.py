"""The sheets of an xlsx, xls or ods file, with a line for each row."""

import datetime
import io
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING

from rowmill import limits
from rowmill.errors import InputError, NoTableError, needs_extra
from rowmill.sources.lines import Document, SourceLine
from rowmill.sources.office.archives import damaged, locked
from rowmill.sources.office.extents import check_extent, too_many_cells
from rowmill.table.origins import SheetOrigin
from rowmill.text.excerpts import Excerpt

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

SHEET_NAME = "sheet name"  # The `aside` of the line that starts a sheet.

_DIGITS_KEPT = 15  # By spreadsheets. More would show the noise of binary fractions.


@dataclass
class _Rows:
    """The source's lines, which are rows with a tab after each cell, and the way back from them to cells."""

    source: list[str] = field(default_factory=list)
    places: list[tuple[str, int, int, list[int]]] = field(default_factory=list)  # Sheet, row, first column, starts.

    def add(self, sheet: str, row: int, column: int, texts: list[str]) -> SourceLine:
        place, starts = len(self.source), [0, *accumulate(len(text) + 1 for text in texts)]
        self.source.append("\t".join(texts).rstrip())
        self.places.append((sheet, row, column, starts))
        cells = [Excerpt.of(text, place, start) if text else None for text, start in zip(texts, starts, strict=False)]
        return SourceLine(Excerpt.of(self.source[-1], place), cells=cells)

    def locate(self, place: int, start: int, end: int) -> SheetOrigin:
        from xlsxwriter.utility import xl_rowcol_to_cell

        sheet, row, column, starts = self.places[place]
        return SheetOrigin(sheet, xl_rowcol_to_cell(row, column + bisect_right(starts, start) - 1) if row >= 0 else "")


def sheets_document(data: bytes, name: str, sheet: str | int | None = None) -> Document:
    """The chosen sheet, by its name or its number from 1, or else every sheet that is not hidden."""
    with needs_extra("documents"):
        from python_calamine import CalamineError, CalamineWorkbook, PasswordError
    if data.startswith(b"PK"):
        check_extent(data, name)
    rows, lines, cells = _Rows(), [], 0
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        chosen, hidden = _chosen(workbook, name, sheet)
        for title in chosen:
            content = workbook.get_sheet_by_name(title)
            if (cells := cells + content.height * content.width) > limits.SHEET_CELLS:
                raise too_many_cells(name)
            lines += _lines(content, rows)
    except PasswordError:
        raise locked(name) from None
    except CalamineError as error:
        raise damaged(name) from error
    if not lines:
        raise NoTableError(f"{name} has no filled cell{'' if sheet is None else f' in sheet {chosen[0]!r}'}")
    notes = [f"left out the hidden sheet {title!r}; choose that sheet to read it" for title in hidden]
    return Document(lines, rows.source, rows.locate, notes=notes)


def _chosen(workbook: "CalamineWorkbook", name: str, sheet: str | int | None) -> tuple[list[str], list[str]]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [found for found in workbook.sheets_metadata if found.typ == SheetTypeEnum.WorkSheet]
    titles = [found.name for found in sheets]
    if sheet is None:
        hidden = [found.name for found in sheets if found.visible != SheetVisibleEnum.Visible]
        return [title for title in titles if title not in hidden], hidden
    if isinstance(sheet, str) and (same := [t for t in titles if t.strip().casefold() == sheet.strip().casefold()]):
        return same[:1], []
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(titles):
        return [titles[int(sheet) - 1]], []
    raise InputError(f"{name} has no sheet {sheet!r}; give a number from 1, or one of {', '.join(map(repr, titles))}")


def _lines(sheet: "CalamineSheet", rows: _Rows) -> list[SourceLine]:
    if sheet.start is None:
        return []
    top, left = sheet.start
    heading = SourceLine(rows.add(sheet.name, -1, 0, [sheet.name]).excerpt, aside=SHEET_NAME)
    lines = [rows.add(sheet.name, at, left, list(map(_shown, row))) for at, row in enumerate(sheet.to_python(), top)]
    room = sheet.height * sheet.width  # Merged ranges do not overlap, except in a damaged file.
    for (first_row, first), (last_row, last) in sheet.merged_cell_ranges or ():
        first, stop = first - left, min(last - left + 1, sheet.width)
        covered = lines[first_row - top : last_row - top + 1] if first_row >= top and 0 <= first < stop else []
        if covered and (room := room - len(covered) * (stop - first)) >= 0 and (cell := covered[0].cells[first]):
            for line in covered:
                line.cells = [*line.cells[:first], *[cell] * (stop - first), *line.cells[stop:]]
    if sheet.width == 1:
        lines = [SourceLine(line.excerpt) for line in lines]
    return [heading, *lines]


def _shown(value: object) -> str:
    """A cell's value as text. The file's number formats are not applied, and dates are written as in ISO 8601."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.{_DIGITS_KEPT}g}"
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).strip()
