"""Grids as a layout says: the one table of an area, given cuts, and a header of so many lines."""

from collections.abc import Sequence
from dataclasses import replace

from rowmill.errors import InputError
from rowmill.judge.grid import Form, GridRow, RowRole, padded
from rowmill.judge.rows.roles import JudgedGrid, judge_rows
from rowmill.layouts.grids.cuts import cut_grid
from rowmill.layouts.grids.finding import tables_in
from rowmill.layouts.grids.gutters import laid_out_whole
from rowmill.layouts.layout import Layout
from rowmill.sources.lines import Document
from rowmill.table.display import counted

_NEARLY_ALL = 0.8
_NO_HEADER = frozenset([RowRole.HEADER])
_ABOVE_THE_HEADER = frozenset([RowRole.HEADER, RowRole.RECORD, RowRole.WRAP, RowRole.LEAD])


def tables_as_told(rows: list[GridRow], document: Document, layout: Layout, header: bool | None) -> list[JudgedGrid]:
    """The tables among some rows. Whatever the layout leaves out is guessed."""
    count = layout.header_lines
    header = header if count is None else count > 0
    if count and layout.area:
        rows = _with_header(rows, 0, count)
    if layout.cuts:
        tables = [judge_rows(cut_grid(rows, layout.cuts, document), header)]
    elif layout.area and all(row.line.cells for row in rows):
        form = Form.RULED if rows[0].is_placed else Form.STATED
        tables = [judge_rows(padded([row.with_cells(list(row.line.cells)) for row in rows], form), header)]
    else:
        tables = tables_in(rows, document.lines, header)
        is_whole = len(tables) == 1 and len(tables[0].grid.rows) >= _NEARLY_ALL * len(rows)
        if layout.area and not is_whole and not any(row.line.cells or "\t" in row.line.text for row in rows):
            tables = [judge_rows(grid, header)] if (grid := laid_out_whole(rows, document.lines)) else tables
    tables = [table for table in tables if RowRole.RECORD in table.roles]
    return [_with_header_lines(table, count) for table in tables] if count and not layout.area else tables


def _with_header_lines(table: JudgedGrid, count: int) -> JudgedGrid:
    """They are counted from the top of the table: its first line of several cells that no gap parts from the rest."""
    rows = table.grid.rows
    if len(table.header) == count or len(rows) <= count:
        return table
    top = min(table.roles.index(role) for role in (RowRole.HEADER, RowRole.RECORD) if role in table.roles)
    while (
        top
        and not rows[top].gap
        and _may_name_columns(rows[top - 1])
        and table.roles.index(RowRole.RECORD) - top < count
    ):
        top -= 1
    again = judge_rows(replace(table.grid, rows=_with_header(rows, top, count)), True)
    return replace(again, names=table.names) if RowRole.RECORD in again.roles else table


def _may_name_columns(row: GridRow) -> bool:
    return bool(row.cells) and row.filled != [0]


def _with_header(rows: Sequence[GridRow], top: int, count: int) -> list[GridRow]:
    """Only what says the header's lines again may be a header too."""
    header = rows[top : top + count]
    if len(rows) <= top + count:
        raise InputError(
            f"layout header_lines: the table has {counted(len(rows) - top, 'line')}, so {count} leave no record"
        )
    said = {row.line.text.strip() for row in header}
    return [
        *(replace(row, barred=_ABOVE_THE_HEADER) for row in rows[:top]),
        *(replace(row, told=RowRole.HEADER) for row in header),
        *(
            row if row.line.text.strip() in said else replace(row, barred=row.barred | _NO_HEADER)
            for row in rows[top + count :]
        ),
    ]
