"""A sheet or CSV file just as it stands, for work on one of its columns."""

from typing import NamedTuple

from rowmill.errors import NoTableError
from rowmill.finish.draft import Cells
from rowmill.judge.grid import Grid, GridRow
from rowmill.judge.headers import header_names
from rowmill.judge.rows.roles import judge_rows
from rowmill.layouts.grids.finding import parts_of, tables_in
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
        named = [row for row in grid.rows[:30] if column and fold(column) in map(fold, filter(None, row.texts))][:1]
        heads = [] if header is False else judge_rows(grid, True if named else header).header
        heads = named if named and header is not False and not any(row is named[0] for row in heads) else heads
        body = {row.at: row for row in grid.rows if not heads or row.at > heads[-1].at}
        places = range(min(body), max(body) + 1) if body else ()
        kept = [at for at in places if at in body or (document.lines[at].cells and not any(document.lines[at].cells))]
        texts = [_cells(body.get(at), grid.width) for at in kept]
        names = [name or f"column_{at}" for at, name in enumerate(header_names(heads, grid.width), 1)]
        notes = [
            f"set {row.line.text.strip()!r} aside as a title" for row in grid.rows if heads and row.at < heads[0].at
        ]
        tables.append((not named, title, PlainTable(names, texts, notes)))
    if not tables:
        raise NoTableError("the file is empty; give a table with a header")
    _, title, table = min(tables, key=lambda found: found[0])
    if len(tables) > 1:
        table.notes.append(f"read the sheet {title!r}, one of {len(tables)}")
    return table


def _whole_grid(rows: list[GridRow], document: Document) -> Grid:
    width = max(len(row.line.cells) for row in rows)
    if width and all(row.line.cells for row in rows):
        check_size(len(rows), width)
        for row in rows:
            row.cells = [*row.line.cells, *[None] * (width - len(row.line.cells))]
        return Grid(rows)
    if tables := tables_in(rows, document.lines):
        return max((table.grid for table in tables), key=lambda grid: len(grid.rows))
    for row in rows:
        row.cells = [row.line.excerpt.stripped()]
    return Grid(rows)


def _cells(row: GridRow | None, width: int) -> Cells:
    if row and row.cells:
        return row.cells
    return [row.line.excerpt.stripped() if row else None, *[None] * (width - 1)]
