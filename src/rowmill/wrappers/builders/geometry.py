"""Builders that find a value by its place in a table, or by its rendered position and font."""

from collections.abc import Iterator, Sequence

from rowmill.page import Node
from rowmill.page.visibility import CELLS, RENDERED
from rowmill.wrappers.builders.paths import shared_names, tag_of
from rowmill.wrappers.builders.protocol import Builder, Target
from rowmill.wrappers.predicates import Css, Drawn, Predicate, TableCell, Then
from rowmill.wrappers.predicates.geometry import GridHeaders, table_around

_LONGEST_HEADER = 60


class TableBuilder(Builder):
    """Finds a cell by its column's header, and by its row's."""

    weight = 0.95
    kind = "caption"

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        places = [self._place(target) for target in targets]
        columns, rows = ({place[side] if place else "" for place in places} for side in (0, 1))
        if len(columns) > 1 or not 0 < len(column := columns.pop()) < _LONGEST_HEADER:
            return
        nodes = [target.node for target in targets]
        by_row = len(rows) == 1 and targets[0].scope.element.tag != "tr"
        for cell in [*(TableCell(column, row) for row in rows if by_row and row), TableCell(column)]:
            if tag_of(nodes) in CELLS:
                yield cell
            else:
                yield from (Then(cell, Css(tag_of(nodes) + name)) for name in [*shared_names(nodes)[:1], ""])

    @staticmethod
    def _place(target: Target) -> tuple[str, str] | None:
        cell: Node | None = next((n for n in [target.node, *target.node.ancestors()] if n.tag in CELLS), None)
        if cell is None or cell.parent is None or (table := table_around(cell.dom)) is None:
            return None
        headers = GridHeaders.of(target.scope.page, table)
        row = headers.row_of.get(cell.parent.dom.mem_id, 0)
        cells = [other.dom.mem_id if other else 0 for other in headers.grid.cells[row]] if row else []
        has_header = any(other and other.tag == "th" for other in headers.grid.cells[0][1:]) if cells else False
        if row < headers.depth or cell.dom.mem_id not in cells or not (has_header or len(cells) > 2):
            return None
        column = cells.index(cell.dom.mem_id)
        return headers.columns[column], headers.row_name(row) if column else ""


class DrawnBuilder(Builder):
    """Finds an element by its font and its left edge, on a rendered page."""

    weight = 0.5
    kind = "context"

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        boxes = [target.node.box for target in targets]
        fonts = {(target.node.attrs.get(RENDERED) or "").split(" ", 4)[-1] for target in targets}
        if all(boxes) and len(fonts) == 1:
            edges, font = {int(box.x) for box in boxes if box}, fonts.pop()
            yield from (Drawn(font, x) for x in [*(edges if len(edges) == 1 else ()), -1])
