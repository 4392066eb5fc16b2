"""Grids whose cells the format states: those of sheets, CSV files, Markdown, Word and a PDF's ruling lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from rowmill.documents.tables.grid import CellGrid, Form, GridRow, padded
from rowmill.documents.tables.habits import is_numeric
from rowmill.documents.tables.head import find_head
from rowmill.sources.office.pdf import PlacedLine

_MOST_LINES_BETWEEN = 3  # Of other text, inside one table.
_ROWS_FOR_A_HEADER = 40


def stated_grids(rows: Sequence[GridRow]) -> Iterator[CellGrid]:
    """Rows that came with their cells. A run of them with no header goes on with the last, if it is as wide."""
    table: list[GridRow] = []
    between: list[GridRow] = []
    for run in _stated_runs(rows):
        if not run[0].cells:
            between = run
            continue
        is_as_wide = table and len(between) <= _MOST_LINES_BETWEEN and len(run[0].cells) == len(table[0].cells)
        if is_as_wide and not find_head(_stated([replace(row) for row in run[:_ROWS_FOR_A_HEADER]])).names:
            table += [*between, *run]
        else:
            yield from map(_stated, _side_by_side(table))
            table = run
        between = []
    yield from map(_stated, _side_by_side(table))


def _stated_runs(rows: Sequence[GridRow]) -> Iterator[list[GridRow]]:
    run: list[GridRow] = []
    for row in rows:
        width, last = len(row.line.cells), len(run[-1].cells) if run else 0
        is_other = (row.gap or width != last) if row.is_placed else (row.gap and width != last)
        if run and (bool(width) != bool(last) or (width and is_other)):
            yield run
            run = []
        run.append(row.with_cells(list(row.line.cells)) if width else row)
    yield from [run] if run else []


def _stated(run: list[GridRow]) -> CellGrid:
    wraps = any(isinstance(row.line, PlacedLine) and row.line.wraps for row in run)
    return padded(run, Form.STACKED if wraps else Form.STATED)


def _side_by_side(rows: list[GridRow]) -> list[list[GridRow]]:
    """An empty column parts two tables if each has its own keys, and they end apart or have the same header."""
    if not rows or rows[0].is_placed:
        return [rows] * bool(rows)
    unused = set(range(max(len(row.cells) for row in rows)))
    width = len(unused)
    for row in rows:
        unused = {at for at in unused if not any(row.cells[at : at + 1])}
    blocks = [list(columns) for is_unused, columns in groupby(range(width), unused.__contains__) if not is_unused]
    if len(blocks) < 2 or min(map(len, blocks)) < 2:
        return [rows]
    edges = pairwise([*(block[0] for block in blocks), width])
    tables = [[replace(row, cells=row.cells[a:b]) for row in rows if any(row.cells[a:b])] for a, b in edges]
    full = [[row for row in table if len(row.filled) > 1] or table for table in tables]
    has_keys = all(not is_numeric(own[-1].texts[0] or "0") for own in full)
    headers = {tuple(filter(None, own[0].texts)) for own in full}
    return tables if has_keys and (len({own[-1].at for own in full}) > 1 or len(headers) == 1) else [rows]
