"""Grids whose cells the format states: those of sheets, CSV files, Markdown, Word and a PDF's ruling lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from rowmill.judge.grid import Form, Grid, GridRow, padded
from rowmill.judge.habits import look_of
from rowmill.text.excerpts import joined

_MOST_LINES_BETWEEN = 8  # Of a page's foot and the next one's head.


def stated_grids(rows: Sequence[GridRow]) -> Iterator[Grid]:
    """Each run of rows that came with their cells."""
    for run in _stated_runs(rows):
        form = Form.RULED if run[0].is_placed else Form.STATED
        yield from (padded(table, form) for table in ([run] if form is Form.RULED else _side_by_side(run)))


def _stated_runs(rows: Sequence[GridRow]) -> Iterator[list[GridRow]]:
    """A ruled table goes on with the first one of the next page that is as wide. Other lines between stay loose."""
    run: list[GridRow] = []
    between: list[GridRow] = []
    for row in rows:
        if not row.line.cells:
            between.append(row)
            continue
        is_on_next_page = bool(run) and row.page > run[-1].page and len(row.line.cells) == len(run[-1].cells)
        if is_on_next_page and len(between) <= _MOST_LINES_BETWEEN:
            run += between
        elif run and (between or row.line.starts_table):
            yield run
            run = []
        run.append(row.with_cells(list(row.line.cells)))
        between = []
    yield from [run] if run else []


def _side_by_side(rows: list[GridRow]) -> list[list[GridRow]]:
    """An empty column parts two tables if each has its own keys, and they end apart."""
    unused = set(range(width := max(len(row.cells) for row in rows)))
    for row in rows:
        if unused and len(row.filled) > 1:
            unused = {at for at in unused if not any(row.cells[at : at + 1])}
    blocks = [list(columns) for is_unused, columns in groupby(range(width), unused.__contains__) if not is_unused]
    if len(blocks) < 2 or min(map(len, blocks)) < 2:
        return [rows]
    edges = pairwise([0, *(block[0] for block in blocks[1:]), width])
    tables = [
        [_part(row, start, stop) for row in rows if any(start <= at < stop for at in row.filled)]
        for start, stop in edges
    ]
    full = [[row for row in table if len(row.filled) > 1] or table for table in tables]
    has_keys = any(look_of(own[-1].own_cells[0].text).is_words for own in full[1:])
    ends = sorted(own[-1].at for own in full)
    return tables if ends[0] < ends[-1] - (0 if has_keys else len(full[0]) / 3) else [rows]


def _part(row: GridRow, start: int, stop: int) -> GridRow:
    cells = row.cells[start:stop]
    return replace(row, cells=cells, line=replace(row.line, excerpt=joined(dict.fromkeys(filter(None, cells)), "\t")))
