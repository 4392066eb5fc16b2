"""Predicates on where a value stands: in a table's grid, or on the rendered page."""

from selectolax.lexbor import LexborNode

from rowmill.page import Grid, Node, Page, table_grid
from rowmill.page.visibility import RENDERED
from rowmill.wrappers.predicates.base import Integer, StoredPredicate
from rowmill.wrappers.predicates.structure import bare_caption
from rowmill.wrappers.spots import Spot

_HEADER_ROWS = 3
_PIXELS_OFF = 4


class GridHeaders:
    """A table's grid, with the headers of its columns and rows."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.row_of = {row.dom.mem_id: at for at, row in enumerate(grid.rows)}
        top = grid.cells[:_HEADER_ROWS]
        self.depth = next((at for at in range(1, len(top)) if any(c and c.tag == "td" for c in top[at])), len(top))
        self.columns = [
            " ".join(dict.fromkeys(bare_caption(cell.text) for cell in column if cell and cell.text))
            for column in zip(*top[: self.depth], strict=True)
        ]

    @classmethod
    def of(cls, page: Page, table: LexborNode) -> "GridHeaders":
        return page.derived((cls, table.mem_id), lambda: cls(table_grid(page.subtree(table))))

    def row_name(self, at: int) -> str:
        first = self.grid.cells[at][0]
        return bare_caption(first.text) if first else ""


def table_around(node: LexborNode | None) -> LexborNode | None:
    while node is not None and node.tag != "table":
        node = node.parent
    return node


class TableCell(StoredPredicate, frozen=True, tag="table_cell"):
    """The cells under a column header, and in the row with a header if one is given. Spans count."""

    column: str
    row: str = ""

    def find(self, scope: Spot) -> list[Spot]:
        own_row = scope.element if scope.element.tag == "tr" else None
        tables = [table_around(own_row)] if own_row else [t for t in scope.select("table") if scope.shows(t)]
        cells: list[Node | None] = []
        for table in filter(None, tables):
            headers = GridHeaders.of(scope.page, table)
            if self.column in headers.columns:
                rows = [headers.row_of.get(own_row.mem_id, 0)] if own_row else range(len(headers.grid.rows))
                named = (at for at in rows if at >= headers.depth and self.row in ("", headers.row_name(at)))
                cells += [headers.grid.cells[at][headers.columns.index(self.column)] for at in named]
        return [Spot(scope.page, (cell.dom,)) for cell in cells if cell]


class Drawn(StoredPredicate, frozen=True, tag="drawn"):
    """The elements with text of their own that a browser drew in this font, with their left edge at `x` (or -1)."""

    font: str
    x: Integer

    def find(self, scope: Spot) -> list[Spot]:
        found = []
        for element in scope.select(f"[{RENDERED}]"):
            x, *_, font = (element.attributes[RENDERED] or "").split(" ", 4) * 2
            in_place = self.x < 0 or (x.isdecimal() and abs(int(x) - self.x) <= _PIXELS_OFF)
            if font == self.font and in_place and element.text(deep=False).strip() and scope.shows(element):
                found.append(Spot(scope.page, (element,)))
        return found
