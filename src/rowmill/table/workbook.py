"""The Excel export. Text stays text, never a formula, a link or a number; a workbook's values keep their formats."""

import io
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.table.sheet import Sheet
from rowmill.table.values import Stored, Value, as_text

_CREATED = datetime(2000, 1, 1)  # Fixed, so that the same table gives the same bytes.
_FIRST_EXCEL_DATE = date(1900, 3, 1)
_WIDEST_COLUMN = 60
_ROWS_MEASURED = 200


def workbook(sheet: Sheet) -> bytes:
    import xlsxwriter

    if len(sheet.rows) > limits.XLSX_ROWS or len(sheet.names) > limits.XLSX_COLUMNS:
        raise LimitError(
            f"Excel holds at most {limits.XLSX_ROWS:,} rows of {limits.XLSX_COLUMNS:,} columns; write CSV or Parquet"
        )
    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True, "remove_timezone": True})
    book.set_properties({"created": _CREATED})
    page = book.add_worksheet()
    page.set_row(0, None, book.add_format({"bold": True}))
    page.freeze_panes(1, 0)
    for column, name in enumerate(sheet.names):
        texts = [name, *(as_text(row[column]) for row in sheet.rows[:_ROWS_MEASURED])]
        page.set_column(column, column, min(_WIDEST_COLUMN, max(map(len, texts)) + 2))
    styles = cache(lambda layout: book.add_format({"num_format": layout}))
    forms = list(sheet.forms)
    for at, row in enumerate([sheet.names, *sheet.rows]):
        for column, value in enumerate(row):
            form = forms[column][at - 1] if at and forms and forms[column] else None
            if isinstance(form, Stored):
                page.write(at, column, form.value, styles(form.number_format or _layout_of(form.value) or 0))
            elif not isinstance(value, str) and (layout := _layout_of(value)):
                page.write_datetime(at, column, value, styles(layout))
            else:
                _write_cell(page, at, column, value)
    book.close()
    return content.getvalue()


def _layout_of(value: Value) -> str | None:
    """How Excel is to show a date, time or duration. It has no time zones, so the layout names the value's."""
    if isinstance(value, datetime) and value.date() >= _FIRST_EXCEL_DATE:
        return "yyyy-mm-dd hh:mm:ss" + (f' "{value.tzname()}"' if value.tzinfo else "")
    if isinstance(value, date) and not isinstance(value, datetime) and value >= _FIRST_EXCEL_DATE:
        return "yyyy-mm-dd"
    return "hh:mm:ss" if isinstance(value, time) else "[h]:mm:ss" if isinstance(value, timedelta) else None


def _write_cell(page: Any, row: int, column: int, value: Value) -> None:
    if isinstance(value, int | float):
        page.write(row, column, value)
        return
    text = as_text(value)
    most = limits.XLSX_CELL_CHARACTERS  # Excel counts UTF-16 units, so an emoji is two.
    if 2 * len(text) > most and len(text.encode("utf-16-le", "surrogatepass")) // 2 > most:
        raise LimitError(
            f"row {row}, column {column + 1} is longer than the {most:,} characters "
            "that an Excel cell holds; write CSV or Parquet"
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text XML and not escape it.
        page.write_rich_string(row, column, text[0], text[1:-1], text[-1])
    elif text:
        page.write_string(row, column, text)
