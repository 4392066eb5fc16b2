"""`<table>`s as they are drawn, with their spans and headers."""

from collections.abc import Sequence
from itertools import takewhile

from rowmill.discover.drafts import Draft, Field, heading_above
from rowmill.page import Grid, Node, table_grid
from rowmill.text.kinds import kind_of

Cells = Sequence[Node | None]

_SURE = 0.98
_MOST_HEADER_ROWS = 4


def table_of(row: Node) -> Node | None:
    return next((above for above in row.ancestors() if above.tag == "table"), None)


def holds_data(table: Node) -> bool:
    """Whether its cells are values, rather than a page's layout or records with fields of their own."""
    grid = table_grid(table)
    cells = {cell.index: cell for row in grid.cells for cell in row if cell and cell.end > cell.start}
    if len(grid.rows) < 2 or grid.width < 2 or not cells:
        return False
    for column in zip(*grid.cells[:200], strict=True):
        built_up = sum(cell is not None and _is_built_up(cell) for cell in column)
        if built_up > 0.4 * len(column):
            return False
    return True


def _is_built_up(cell: Node) -> bool:
    inside = cell.walk()[1:]
    if "\n" not in cell.shown:
        return False
    return any(
        node.tag in ("table", "div", "p") or (node.tag != "a" and "class" in node.attrs)
        for node in inside
        if node.end > node.start
    ) or (any(node.tag == "a" for node in inside) and any(node.is_text and node.parent is cell for node in inside))


def header_names(grid: Grid) -> tuple[int, list[str | None]]:
    """How many rows are the header, and each column's name in them."""
    rows = list(takewhile(lambda at: _is_header(grid, at), range(min(len(grid.rows) - 1, _MOST_HEADER_ROWS))))
    named = [grid.cells[at] for at in rows if len(_distinct(grid.cells[at])) > 1 or grid.width == 1]
    names = [" ".join(cell.text for cell in _distinct(column)) or None for column in zip(*named, strict=True)]
    return (len(rows), names) if named else (0, [None] * grid.width)


def _distinct(cells: Cells) -> list[Node]:
    return list({cell.index: cell for cell in cells if cell and cell.end > cell.start}.values())


def _is_header(grid: Grid, at: int) -> bool:
    cells, row = _distinct(grid.cells[at]), grid.rows[at]
    if (row.parent and row.parent.tag == "thead") or (cells and all(cell.tag == "th" for cell in cells)):
        return True
    if at > 0 or len(cells) < 2 or any(kind_of(cell.text) for cell in cells):
        return False
    below = _distinct(grid.cells[1])
    return all(map(_is_bold, cells)) and not all(map(_is_bold, below))


def _is_bold(cell: Node) -> bool:
    return any(
        node.tag in ("b", "strong", "th") and node.end - node.start == cell.end - cell.start for node in cell.walk()
    )


def draft_of_tables(tables: Sequence[Node]) -> Draft | None:
    """One table, or several with the same columns. A row that is one wide cell heads the rows under it."""
    rows: list[Node] = []
    fields: list[Field] = []
    groups = Field("heading", {}, {})
    for table in tables:
        grid = table_grid(table)
        skipped, names = header_names(grid)
        fields += [Field(name, {}, {}) for name in names[len(fields) :]]
        group = (heading_above(table), table) if len(tables) > 1 else (None, table)
        body = [
            (row, cells)
            for row, cells in zip(grid.rows[skipped:], grid.cells[skipped:], strict=True)
            if _distinct(cells)
        ]
        for at, (row, cells) in enumerate(body):
            if _is_band(cells) and at + 1 < len(body) and not _is_band(body[at + 1][1]):
                group = _distinct(cells)[0].text, row
            elif not (
                skipped and [cell and cell.text for cell in cells] == [c and c.text for c in grid.cells[skipped - 1]]
            ):
                for field, cell, left in zip(fields, cells, [None, *cells], strict=False):
                    if cell and cell.end > cell.start and not (cell is left and _is_band(cells)):
                        field.values[len(rows)], field.nodes[len(rows)] = cell.text, cell
                if group[0]:
                    groups.values[len(rows)], groups.nodes[len(rows)] = group[0], group[1]
                rows.append(row)
    caption = next((child.text for child in tables[0].children if child.tag == "caption"), None)
    fields = [field for field in fields if field.values]
    if len(set(groups.values.values())) > 1 or 0 < len(groups.values) < len(rows):
        fields.append(groups)
    elif groups.values:
        caption = caption or groups.values[0]
    return Draft([(row,) for row in rows], fields, [_SURE] * len(rows), caption) if rows else None


def _is_band(cells: Cells) -> bool:
    return (
        len(cells) > 1
        and cells[0] is not None
        and all(cell is cells[0] or cell is None for cell in cells)
        and cells[1] is not None
    )
