"""Proposes the ways in which `<table>`s may hold records: a row each, several rows each, or a cell each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rowmill.layouts.pages.node_labels import label_of
from rowmill.layouts.pages.outline import TAG_BIT, Outline, dice, tag_bits
from rowmill.layouts.pages.regions.region import Finding, Record, Region, worded
from rowmill.layouts.pages.sample_statistics import commonest, sample, share
from rowmill.page.nodes import Node

_PERIODS = (2, 3)  # Rows to a record.
_FEWEST_PERIODS = 3
_FEWEST_GRID_COLUMNS = 3
_FEWEST_CELLS_TO_A_ROW = 1.6  # Two, but the last row may be short.
_ROWS_COMPARED = 30
_TURNS_SHARE = 0.8
_BUILT_UP_SHARE = 0.8  # Of the cells, for each to be a record.


def table_regions(outline: Outline) -> Iterator[Region]:
    """Yield each table's rows and cells, and those of all the tables that have the same columns."""
    alike: dict[object, list[list[Node]]] = defaultdict(list)
    for table in outline.forks:
        if table.tag == "table" and (rows := _rows_of(table)):
            width = commonest(len(row.children) for row in sample(rows))[0]
            # The first name may be that of the table's own group.
            head = tuple(cell.text for cell in rows[0].children[1:]) if is_header_row(rows[0]) else ()
            alike[width, head or (outline.path(table), label_of(table))].append(rows)
    for tables in alike.values():
        for rows in [*tables, *[[row for own in tables for row in own]] * (len(tables) > 1)]:
            body = [row for row in rows if len(row.children) > 1 and not is_header_row(row) and not _is_in_foot(row)]
            cells = [cell for row in body for cell in worded(row.children)]
            if body and not any(outline.masks[row.index] & TAG_BIT["table"] for row in body) and not _take_turns(body):
                yield Region([(row,) for row in (body if len(body) > 1 else rows)], Finding.TABLES)
            are_rich = share(outline.is_rich((cell,)) for cell in sample(cells[1:])) >= _BUILT_UP_SHARE
            if are_rich and len(cells) > _FEWEST_CELLS_TO_A_ROW * len(body) and _are_apart(cells):
                yield Region([(cell,) for cell in cells], Finding.CELLS)


def _rows_of(table: Node) -> list[Node]:
    return [row for group in table.children for row in worded(group.children) if row.tag == "tr"]


def _is_in_foot(row: Node) -> bool:
    return row.parent is not None and row.parent.tag == "tfoot"


def _take_turns(rows: Sequence[Node]) -> bool:
    """Whether most rows differ in width from the one before, as those of a record with several rows do."""
    pairs = list(pairwise(rows[:_ROWS_COMPARED]))
    return len(pairs) > _FEWEST_PERIODS and share(len(a.children) != len(b.children) for a, b in pairs) > _TURNS_SHARE


def _are_apart(cells: Sequence[Node]) -> bool:
    return all(one.stop <= other.index for one, other in pairwise(cells))


def is_header_row(row: Node) -> bool:
    """Whether the markup says that a row names the columns."""
    is_in_head = row.parent is not None and row.parent.tag == "thead"
    return is_in_head or all(cell.tag == "th" for cell in worded(row.children))


def in_periods(records: Sequence[Record], outline: Outline) -> Iterator[Region]:
    """Group table rows that alternate between two or three forms into records of so many rows."""
    if len(records[0]) > 1 or records[0][0].tag != "tr":
        return

    def likeness(one: int, other: int) -> float:
        return dice(tag_bits(outline.mask(records[one])), tag_bits(outline.mask(records[other])))

    for period in _PERIODS:
        if len(records) % period == 0 and len(records) >= _FEWEST_PERIODS * period:
            starts = sample(range(0, len(records) - period, period))
            if all(likeness(at, at + period) > likeness(at, at + 1) for at in starts):
                whole = [_between(records[at][0], records[at + period - 1][0]) for at in range(0, len(records), period)]
                if all(whole) and _differ_in_cells(whole[0]):
                    yield Region(whole, Finding.PARTED)
                return


def _between(first: Node, last: Node) -> Record:
    """The siblings from one to another, or none if they are not siblings."""
    nodes, found = first.tree.nodes, [first]
    while found[-1] is not last and first.parent is last.parent:
        found.append(nodes[found[-1].stop])
    return worded(found) if found[-1] is last else []


def _differ_in_cells(rows: Record) -> bool:
    """Whether rows differ in their number of cells, or have too few to be a grid's."""
    return len({len(row.children) for row in rows}) > 1 or len(rows[0].children) < _FEWEST_GRID_COLUMNS
