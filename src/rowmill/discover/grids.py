"""Rows whose cells stand in columns: `<table>`s as they are drawn, and their imitations under a header."""

import re
from collections.abc import Sequence

from rowmill.discover.rows import RecordRows
from rowmill.page import Grid, Node, table_grid
from rowmill.records import Record
from rowmill.records.asides import plain_text
from rowmill.records.column import excerpt_of
from rowmill.records.headers import Cells, filled, is_declared_header, looks_like_header
from rowmill.records.outline import TAG_BIT, mask_of, outline_of
from rowmill.records.region import worded
from rowmill.records.sample_statistics import sample, share
from rowmill.text.excerpts import Excerpt, joined

_TOTAL = re.compile(r"(?:grand |sub-?)?totals?\b.?|sum(?:me)?:?|gesamt:?|итого:?|всего:?|合计|合計", re.I)

FEW = 0.2
MOST = 0.5
NEARLY_ALL = 0.9
SEVERAL = 3
PHRASE = 40
LOOK_BACK = 10


def tables_of(records: Sequence[Record]) -> list[Node]:
    """The `<table>`s that the records are single rows of, if they are."""
    if records[0][0].tag not in ("tr", "tbody", "thead") or share(len(record) > 1 for record in sample(records)) > MOST:
        return []
    parents = {record[0].parent for record in records}
    tables = {parent if parent.tag == "table" else parent.parent for parent in parents if parent}
    return sorted((table for table in tables if table), key=lambda table: table.index)


def is_built_up(cells: Cells) -> bool:
    """Whether a column's cells are records with fields of their own, rather than values."""

    def has_fields(cell: Node) -> bool:
        if "\n" not in cell.shown:
            return False
        inside = worded(cell.walk()[1:])
        if any(node.tag in ("table", "div", "p") or (node.tag != "a" and "class" in node.attrs) for node in inside):
            return True
        return any(node.tag == "a" for node in inside) and any(node.is_text and node.parent is cell for node in inside)

    return share(cell and has_fields(cell) for cell in sample(cells)) > 2 * FEW


def cell_text(fill: Record) -> Excerpt:
    """A whole cell's text. Lines that are each a link or a list's item are several values, and get commas."""
    cell, text = fill[0], fill[0].shown
    excerpt = excerpt_of(fill)
    is_listed = outline_of(cell).linked[cell.index] >= len(text) - text.count("\n") or mask_of(cell) & TAG_BIT["li"]
    if "\n" not in text or not is_listed or len(excerpt.text) != len(text):
        return excerpt
    return joined((excerpt.part(*line.span()) for line in re.finditer(".+", text)), ", ")


def table_rows(tables: Sequence[Node], records: Sequence[Record]) -> RecordRows | None:
    """The rows of one table, or of several with the same columns.

    Where cells are values, every row counts. Where they are built up, only the rows that are among `records` do.
    """
    rows = RecordRows([], title=next((child.text for child in tables[0].children if child.tag == "caption"), None))
    chosen = {record[0] for record in records}
    for table in tables:
        grid = table_grid(table)
        first, headers = _header(grid)
        rows.headers += headers[len(rows.headers) :]
        is_layout = grid.width < 2 or any(map(is_built_up, zip(*sample(grid.cells[first:]), strict=True)))
        if is_layout and records[0][0].tag != "tr":
            return None
        said = {tuple(cell and cell.shown for cell in cells) for cells in grid.cells[:first]}
        body = [(row, cells) for row, cells in zip(grid.rows[first:], grid.cells[first:], strict=True) if filled(cells)]
        has_head = first > 0 and share(row.parent and row.parent.tag == "thead" for row, _ in body) <= MOST
        for at, (row, cells) in enumerate(body):
            group = row.parent.tag if row.parent else None
            is_header = tuple(cell and cell.shown for cell in cells) in said or (has_head and group == "thead")
            is_band = _is_band(cells)
            heads_rows = is_band and not all(_is_band(below) for _, below in body[at + 1 : at + LOOK_BACK])
            if is_header or (row not in chosen if is_layout else heads_rows):
                continue
            if (is_band and not is_layout) or group == "tfoot" or _is_total(cells, at, len(body)):
                rows.remarks.add(len(rows.records))
            rows.records.append((row,))
            rows.cells.append(cells[:1] if is_band else cells)
    return rows if rows.records else None


def _is_total(cells: Cells, at: int, count: int) -> bool:
    return at >= max(2, count - SEVERAL) and _TOTAL.fullmatch(filled(cells)[0].shown) is not None


def _is_band(cells: Cells) -> bool:
    """Whether the row is one wide cell, which heads the rows under it or remarks on those above."""
    return len(cells) > 1 and cells[0] is cells[1] is not None and all(c is cells[0] or c is None for c in cells)


def _header(grid: Grid) -> tuple[int, list[str | None]]:
    """The first row under the header, and each column's name in it."""
    named: list[Cells] = []
    first = 0
    for at, (row, cells) in enumerate(zip(grid.rows[: min(len(grid.rows) - 1, LOOK_BACK)], grid.cells, strict=False)):
        if not filled(cells) or _is_band(cells):
            if named:
                break
        elif named and row.parent is not grid.rows[at - 1].parent and row.parent and row.parent.tag == "thead":
            break  # A second head is no part of the first.
        elif is_declared_header(row, cells) or (not named and looks_like_header(row, cells, grid.cells[at + 1 :])):
            named.append(cells)
            first = at + 1
        elif named or at > 1 or 2 * len(filled(cells)) > grid.width or len(set(cells)) == len(cells):
            break  # Only a title of wide cells may stand above the header.
    if len(named) > SEVERAL + 1 and first >= min(len(grid.rows) - 1, LOOK_BACK):
        named, first = named[:1], grid.cells.index(list(named[0])) + 1  # Every cell is a <th>.
    names = [" ".join(map(plain_text, filled(column))) or None for column in zip(*named, strict=True)]
    return first, names or [None] * grid.width


def imitated_rows(records: Sequence[Record]) -> RecordRows | None:
    """Records with as many children each, as a grid, if the first or the element before it is their header."""
    if len(records[0]) > 1 or records[0][0].tag == "tr":
        return None
    width = len(_cells_of(records[-1][0]))
    if width < 2 or share(len(_cells_of(record[0])) == width for record in sample(records)) < NEARLY_ALL:
        return None
    cells = [_cells_of(record[0]) for record in records]
    first = records[0][0]
    for row, skipped in ((first, 1), (_before(first), 0), (first.parent and _before(first.parent), 0)):
        head = _cells_of(row) if row and row.tag not in ("ul", "ol", "nav", "form") else []
        if row and len(head) == width and all(len(own) == width for own in cells) and len(filled(head)) >= width - 1:
            is_named = any("head" in name.lower() for node in (row, head[0]) for name in node.classes)
            is_short = not any("\n" in cell.shown or len(cell.shown) > PHRASE for cell in head)
            is_likely = is_short and (is_named or width >= SEVERAL)
            if is_declared_header(row, head) or (is_likely and looks_like_header(row, head, cells[skipped:])):
                return RecordRows(list(records[skipped:]), list(cells[skipped:]), [cell.text or None for cell in head])
    return None


def _cells_of(row: Node) -> list[Node]:
    while len(row.children) == 1:
        row = row.children[0]
    return [] if any(child.is_text for child in row.children) else row.children


def _before(node: Node) -> Node | None:
    siblings = node.parent.children if node.parent else [node]
    return next((other for other in reversed(siblings[: siblings.index(node)]) if other.end > other.start), None)
