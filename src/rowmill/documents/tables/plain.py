"""A sheet or CSV file just as it stands, for work on one of its columns."""

from typing import NamedTuple

from rowmill.documents.tables.grid import CellGrid, GridRow
from rowmill.documents.tables.head import find_head
from rowmill.documents.tables.reading import grids_in, parts_of
from rowmill.errors import NoTableError
from rowmill.finish.draft import Cells
from rowmill.lists.layout import check_size
from rowmill.sources.lines import Document
from rowmill.text.tokens import fold


class PlainTable(NamedTuple):
    names: list[str]
    rows: list[Cells]
    notes: list[str]


def plain_table(document: Document, header: bool | None = None, column: str | None = None) -> PlainTable:
    """The header, and every row under it in its place: empty ones, headings and totals too.

    Of several sheets it is the first that has a `column` of that name, else the first. Such a column shows the header.
    """
    tables = []
    for title, rows in parts_of(document.lines):
        grid = _whole_grid(rows, document)
        named = [
            at for at, row in enumerate(grid.rows[:30]) if column and fold(column) in map(fold, filter(None, row.texts))
        ]
        head = find_head(grid, True if named and header is None else header)
        if named and header is not False and not head.first <= named[0] < head.stop:
            head.first, head.stop, head.names = named[0], named[0] + 1, grid.rows[named[0]].texts
        body = {row.at: row for row in grid.rows[head.stop :]}
        places = range(min(body), max(body) + 1) if body else ()
        kept = [at for at in places if at in body or (document.lines[at].cells and not any(document.lines[at].cells))]
        texts = [_cells(body.get(at), grid.width) for at in kept]
        names = [name or f"column_{at}" for at, name in enumerate(head.names or [None] * grid.width, 1)]
        notes = [f"set {row.line.text.strip()!r} aside as a title" for row in grid.rows[: head.first]]
        tables.append((not named, title, PlainTable(names, texts, notes)))
    if not tables:
        raise NoTableError("the file is empty; give a table with a header")
    _, title, table = min(tables, key=lambda found: found[0])
    if len(tables) > 1:
        table.notes.append(f"read the sheet {title!r}, one of {len(tables)}")
    return table


def _whole_grid(rows: list[GridRow], document: Document) -> CellGrid:
    width = max(len(row.line.cells) for row in rows)
    if width and all(row.line.cells for row in rows):
        check_size(len(rows), width)
        for row in rows:
            row.cells = [*row.line.cells, *[None] * (width - len(row.line.cells))]
        return CellGrid(rows)
    if grids := grids_in(rows, document.lines):
        return max(grids, key=lambda grid: len(grid.rows))
    for row in rows:
        row.cells = [row.line.excerpt.stripped()]
    return CellGrid(rows)


def _cells(row: GridRow | None, width: int) -> Cells:
    if row and row.cells:
        return row.cells
    return [row.line.excerpt.stripped() if row else None, *[None] * (width - 1)]
