"""Choosing a workbook's sheets, and giving each of their rows a line."""

import io
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING, Protocol
from xml.etree.ElementTree import ParseError

from rowmill import limits
from rowmill.errors import InputError, LimitError, NoTableError, RowmillError, needs_extra
from rowmill.sources.lines import Document, Reasons, SourceLine, reasons_of
from rowmill.sources.office.archives import checked_archive, damaged, locked
from rowmill.sources.office.sheets.formatting import PLAIN, Place, SheetFormatting, StyledText, check_span
from rowmill.sources.office.sheets.values import shown
from rowmill.table.display import counted
from rowmill.table.origins import SheetOrigin
from rowmill.text.excerpts import NO_FACTS, CellFacts, Excerpt, Piece
from rowmill.text.runs import Run, read_runs

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

SHEET_NAME = "sheet name"  # The `aside` of the line that starts a sheet.
_INDENT_WIDTH = 2  # Characters, for each level of a cell's indent.


class _Formatting(Protocol):
    def of_sheet(self, title: str, name: str) -> SheetFormatting: ...


def sheets_document(data: bytes, name: str, sheet: str | int | None = None) -> Document:
    """The chosen sheet, by its name or its number from 1, or else every sheet that is not hidden."""
    with needs_extra("documents"):
        from python_calamine import CalamineWorkbook
    rows, notes, refusals, cells = _Rows(), [], [], 0
    with _plain_errors(name):
        formatting, suffix = _formatting_of(data, name)
        has_merges, has_links = suffix != "ods", suffix == "xlsx"  # As far as calamine can read them.
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        chosen, hidden = _chosen(workbook, name, sheet)
        for title in chosen:
            own_name = f"the sheet {title!r} of {name}"
            try:
                own = formatting.of_sheet(title, own_name) if formatting else SheetFormatting()
            except LimitError as refusal:
                refusals.append(refusal)
                continue
            content = workbook.get_sheet_by_name(title, load_merged_cells=has_merges, load_hyperlinks=has_links)
            check_span(name, cells := cells + content.height * content.width)
            own.merges += content.merged_cell_ranges if has_merges else []
            rows.add_sheet(content, own, _links(content) if has_links else {})
            if own.unsaved_formulas:
                notes.append(
                    f"{own_name} has {counted(own.unsaved_formulas, 'formula')} with no saved result, left empty; "
                    "open it in a spreadsheet program, and save it again"
                )
    if not rows.lines:
        where = "" if sheet is None else f" in sheet {chosen[0]!r}"
        raise refusals[0] if refusals else NoTableError(f"{name} has no filled cell{where}")
    notes += [f"left out the hidden sheet {title!r}; choose that sheet to read it" for title in hidden]
    return Document(rows.lines, rows.source, rows.locate, rows.reasons, notes, list(map(str, refusals)))


@contextmanager
def _plain_errors(name: str) -> Iterator[None]:
    from python_calamine import CalamineError, PasswordError

    try:
        yield
    except RowmillError:
        raise
    except PasswordError:
        raise locked(name) from None
    except (CalamineError, ParseError, KeyError, ValueError, AttributeError) as error:
        raise damaged(name) from error


def _formatting_of(data: bytes, name: str) -> tuple[_Formatting | None, str]:
    """The reader of the file's formatting, if there is one, and the suffix that its format has."""
    from rowmill.sources.office.sheets.ods import OdsFormatting
    from rowmill.sources.office.sheets.xls import XlsFormatting
    from rowmill.sources.office.sheets.xlsx import XlsxFormatting

    if not data.startswith(b"PK"):
        return XlsFormatting(data), "xls"
    archive = checked_archive(data, name, limits.OFFICE_UNPACKED_BYTES)
    if "content.xml" in archive.NameToInfo:
        return OdsFormatting(archive, name), "ods"
    return (None, "xlsb") if "xl/workbook.bin" in archive.NameToInfo else (XlsxFormatting(archive), "xlsx")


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


def _links(sheet: "CalamineSheet") -> dict[Place, str]:
    return {link.range[0]: link.target for link in sheet.hyperlinks if link.target}


@dataclass
class _Rows:
    """The source's lines, which are rows with a tab after each cell, and the way back from them to cells."""

    lines: list[SourceLine] = field(default_factory=list)
    source: list[str] = field(default_factory=list)
    places: list[tuple[str, int, int, list[int]]] = field(default_factory=list)  # Sheet, row, first column, starts.
    reasons: Reasons = field(default_factory=dict)

    def locate(self, place: int, start: int, end: int) -> SheetOrigin:
        from xlsxwriter.utility import xl_rowcol_to_cell

        sheet, row, column, starts = self.places[place]
        return SheetOrigin(sheet, xl_rowcol_to_cell(row, column + bisect_right(starts, start) - 1) if row >= 0 else "")

    def add_sheet(self, sheet: "CalamineSheet", formatting: SheetFormatting, links: dict[Place, str]) -> None:
        if sheet.start is None:
            return
        top, left = sheet.start
        self.lines.append(SourceLine(self._add_source(sheet.name, (-1, 0), [sheet.name])[0], aside=SHEET_NAME))
        rows: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
        lines = [self._line(sheet.name, (at, left), values, formatting, links) for at, values in enumerate(rows, top)]
        room = sheet.height * sheet.width  # Merged ranges do not overlap, except in a damaged file.
        for (first_row, first), (last_row, last) in formatting.merges:
            first, stop = first - left, min(last - left + 1, sheet.width)
            covered = lines[first_row - top : last_row - top + 1] if first_row >= top and 0 <= first < stop else []
            if covered and (room := room - len(covered) * (stop - first)) >= 0 and (cell := covered[0].cells[first]):
                for line in covered:
                    line.cells = [*line.cells[:first], *[cell] * (stop - first), *line.cells[stop:]]
        self.lines += lines

    def _add_source(self, sheet: str, first: Place, texts: Sequence[str]) -> tuple[Excerpt, list[int]]:
        """Add a line of cells to the source. Returns it, with where each cell starts."""
        starts = [0, *accumulate(len(text) + 1 for text in texts)]
        self.source.append("\t".join(texts).rstrip())
        self.places.append((sheet, *first, starts))
        return Excerpt.of(self.source[-1], len(self.source) - 1), starts

    def _line(
        self, sheet: str, first: Place, values: Sequence[object], formatting: SheetFormatting, links: dict[Place, str]
    ) -> SourceLine:
        places = [(first[0], column) for column in range(first[1], first[1] + len(values))]
        styles = [formatting.styles.get(place, PLAIN) for place in places]
        written = [shown(value, style.number_format) for value, style in zip(values, styles, strict=True)]
        texts = [
            "".join(part.text for part in formatting.texts[place]) if place in formatting.texts else text
            for place, (text, _) in zip(places, written, strict=True)
        ]
        whole, starts = self._add_source(sheet, first, texts)
        number = len(self.source) - 1
        cells: list[Excerpt | None] = []
        for place, style, text, (_, stored), start in zip(places, styles, texts, written, starts, strict=False):
            cell = Excerpt(text, (Piece(0, len(text), number, start),))
            if style.is_struck or place in formatting.texts:
                cell = self._as_read(cell, formatting.texts.get(place) or [StyledText(text, is_struck=True)])
            indent = _INDENT_WIDTH * style.indent + len(cell.text) - len(cell.text.lstrip())
            link = self._add_source(sheet, place, [links[place]])[0] if place in links else None
            facts = CellFacts(stored, style.is_bold, style.is_shaded, False, indent, link)
            cell = cell.stripped()
            cells.append(
                Excerpt(cell.text, cell.pieces, NO_FACTS if facts == NO_FACTS else facts) if cell.text else None
            )
        return SourceLine(whole, cells=cells)

    def _as_read(self, cell: Excerpt, parts: Sequence[StyledText]) -> Excerpt:
        edges = [0, *accumulate(len(part.text) for part in parts)]
        runs = (
            Run(cell.part(start, end), *part[1:]) for part, start, end in zip(parts, edges, edges[1:], strict=False)
        )
        kept, left_out = read_runs(runs)
        self.reasons.update(reasons_of(left_out))
        return kept
