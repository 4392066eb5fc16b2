"""The formatting of an xls file's cells."""

import io
from contextlib import suppress
from typing import Any

from rowmill.errors import needs_extra
from rowmill.sources.office.sheets.formatting import PLAIN, CellStyle, SheetFormatting, StyledText

_SUPERSCRIPT = 1
_WHITE = (9, 64, 65)  # Places in the palette.


class XlsFormatting:
    """xlrd refuses some files that calamine reads. Those are left without formatting."""

    def __init__(self, data: bytes) -> None:
        with needs_extra("documents"):
            import xlrd

        self.book: Any = None
        with suppress(Exception):  # Besides its own errors, it raises whatever odd bytes run into.
            self.book = xlrd.open_workbook(
                file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
            )

    def of_sheet(self, title: str, name: str) -> SheetFormatting:
        found = SheetFormatting()
        with suppress(Exception):
            sheet, styles = self.book.sheet_by_name(title), list(map(self._style, self.book.xf_list))
            for row in range(sheet.nrows):
                for column, cell in enumerate(sheet.row(row)):
                    if cell.value != "" and styles[cell.xf_index] != PLAIN:
                        found.styles[row, column] = styles[cell.xf_index]
            for place, runs in sheet.rich_text_runlist_map.items():
                found.texts[place] = self._texts(sheet.cell_value(*place), runs)
        return found

    def _style(self, own: Any) -> CellStyle:
        font, fill = self.book.font_list[own.font_index], own.background
        pattern = self.book.format_map[own.format_key].format_str if own.format_key in self.book.format_map else None
        return CellStyle(
            (pattern or own.format_key) if own.format_key else 0,
            font.weight > 500,
            fill.fill_pattern == 1 and fill.pattern_colour_index not in _WHITE,
            bool(font.struck_out),
            own.alignment.indent_level,
        )

    def _texts(self, text: str, runs: list[tuple[int, int]]) -> list[StyledText]:
        fonts = [self.book.font_list[font] for _, font in runs]
        edges = [*(start for start, _ in runs), len(text)]
        return [StyledText(text[: edges[0]])] + [
            StyledText(text[start:end], font.escapement == _SUPERSCRIPT, bool(font.struck_out))
            for font, start, end in zip(fonts, edges, edges[1:], strict=False)
        ]
