"""A `<table>` as a grid in which a spanning cell fills every slot that it covers."""

from collections.abc import Container
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.lazy import lazy_regex
from rowmill.page.nodes import Node
from rowmill.page.visibility import CELLS

# The HTML standard's own caps.
_MOST_COLUMNS_SPANNED = 1_000
_MOST_ROWS_SPANNED = 65_534
_SPANS = frozenset(["colspan", "rowspan"])
_attrs_of = attrgetter("attrs")
_LEADING_NUMBER = lazy_regex(r"\s*\+?(\d{1,9})")


class Grid(NamedTuple):
    """`cells[i][j]` is the `<td>` or `<th>` that covers column j of `rows[i]`, or None."""

    rows: list[Node]
    cells: list[list[Node | None]]

    @property
    def width(self) -> int:
        return len(self.cells[0]) if self.cells else 0

    def without(self, rows: Container[Node]) -> "Grid":
        is_kept = [row not in rows for row in self.rows]
        return Grid(list(compress(self.rows, is_kept)), list(compress(self.cells, is_kept)))


def table_grid(table: Node) -> Grid:
    """Lay out a table as the HTML standard's "Forming a table" does.

    As in a browser, the first head goes first and the first foot last, and any others stay where they are.
    """
    groups = [group for group in table.children if group.tag in ("thead", "tbody", "tfoot")]
    head, foot = (next((group for group in groups if group.tag == tag), None) for tag in ("thead", "tfoot"))
    groups.sort(key=lambda group: (group is foot) - (group is head))
    grid = Grid([], [])
    slots = 0
    for group in groups:
        rows = [row for row in group.children if row.tag == "tr"]
        cells: list[list[Node | None]] = [[] for _ in rows]
        for top, row in enumerate(rows):
            left, own = 0, [cell for cell in row.children if cell.tag in CELLS]
            if not cells[top] and all(map(_SPANS.isdisjoint, map(_attrs_of, own))):
                cells[top], slots = list(own), slots + len(own)
                continue
            for cell in own:
                while left < len(cells[top]) and cells[top][left] is not None:
                    left += 1
                across = min(_span(cell, "colspan") or 1, _MOST_COLUMNS_SPANNED)
                down = min(_span(cell, "rowspan") or len(rows), _MOST_ROWS_SPANNED)
                for covered in cells[top : top + down]:
                    slots += max(across, left + across - len(covered))
                    _check_size(table, slots)
                    covered.extend([None] * (left - len(covered)))
                    covered[left : left + across] = [cell] * across
                left += across
        grid.rows.extend(rows)
        grid.cells.extend(cells)
    width = max(map(len, grid.cells), default=0)
    _check_size(table, width * len(grid.cells))
    for covered in grid.cells:
        covered.extend([None] * (width - len(covered)))
    return grid


def _span(cell: Node, name: str) -> int:
    written = cell.attrs.get(name)
    number = _LEADING_NUMBER.match(written) if written else None
    return int(number[1]) if number else 1


def _check_size(table: Node, slots: int) -> None:
    if slots > limits.TABLE_CELLS:
        raise LimitError(
            f"a table in {table.tree.page.name} spans more than {limits.TABLE_CELLS:,} cells, which is the limit"
        )
