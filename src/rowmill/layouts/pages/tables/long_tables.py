"""A long `<table>` is drafted from some of its rows. The others, whose cells are bare text, are read in bulk."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from rowmill.finish.draft import Draft
from rowmill.finish.leftovers import BETWEEN_CELLS
from rowmill.judge.rows.totals import wording_of
from rowmill.layouts.grids.long_blocks import LongBlock, is_long
from rowmill.layouts.pages import Region
from rowmill.layouts.pages.tables.assembly import Assembly, rows_of
from rowmill.layouts.pages.tables.grids import cell_text, slots_of, tables_of
from rowmill.layouts.pages.tables.region_draft import region_draft
from rowmill.page import Node, Page
from rowmill.page.grid import Grid
from rowmill.sources.lines import Block
from rowmill.text.excerpts import Excerpt

_ONLY_FOR_LOOKS = frozenset({"class", "style", "align", "valign", "width", "nowrap", "bgcolor", "id"})
_RARE_LOOK = 0.1  # Of the rows.


def long_table_draft(region: Region, page: Page) -> Draft | None:
    """None unless the region is one long table, most of whose rows need no judging."""
    tables = tables_of(region.records) if is_long(len(region.records)) else []
    if len(tables) != 1 or not (block := _block(grid := slots_of(tables[0]), page)):
        return None
    long = LongBlock(block)
    left_out = list(compress(grid.rows, (~long.is_kept).tolist()))
    rows = rows_of(region, but=set(left_out)) if left_out else None
    # A page's grid is not told the sums of what was left out, which alone could prove a total.
    if not rows or not rows.judged or any(wording_of(row).has_total for row in rows.judged.grid.rows[1:]):
        return None
    short, kept = region_draft(Assembly(rows, finished=True), region, page), np.flatnonzero(long.is_kept).tolist()
    draft = long.in_full(short, rows.judged, [kept[row.at] for row in rows.judged.grid.rows])

    def stretches() -> list[tuple[Excerpt, str]]:
        others = ((Excerpt.of(row.shown.replace("\t", " "), row, row.start), BETWEEN_CELLS) for row in left_out)
        return sorted([*short.stretches(), *others], key=lambda one: one[0].pieces[0].start if one[0].pieces else 0)

    return draft and replace(draft, stretches=stretches)


def _block(grid: Grid, page: Page) -> Block | None:
    """A row is marked unless its cells are bare text, set as many others are."""
    looks = list(map(_look, grid.rows, grid.cells))
    counts = Counter(looks)
    marked = {at for at, look in enumerate(looks) if look is None or counts[look] < _RARE_LOOK * len(looks)}
    if 2 * len(marked) > len(looks):
        return None
    text = page.text
    columns = [
        [cell and (text[cell.start : cell.end] or None) for cell in own] for own in zip(*grid.cells, strict=True)
    ]
    for column in columns:
        marked.update(at for at, own in enumerate(column) if own and (not own.isprintable() or "  " in own))

    def cells_of(at: int) -> list[Excerpt | None] | None:
        cells = (cell_text((cell,)) if cell and cell.end > cell.start else None for cell in grid.cells[at])
        return None if at in marked else list(cells)

    return Block(0, columns, [-1] * (len(looks) + 1), marked, cells_of, nodes=grid.rows)


def _look(row: Node, cells: Sequence[Node | None]) -> tuple[object, ...] | None:
    """The row's group and classes. None if it has more than its own cells, each with one run of text or none."""
    own = row.children
    if own != cells or row.stop - row.index != 1 + len(own) + sum([cell.end > cell.start for cell in own]):
        return None
    named = [node.attrs for node in (row, *own) if node.attrs]
    if not all(map(_ONLY_FOR_LOOKS.issuperset, named)):
        return None
    return row.parent, *[cell.tag for cell in own], *[attrs.get("class") for attrs in named]
