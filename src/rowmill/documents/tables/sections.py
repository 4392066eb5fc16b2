"""Where one table ends and the next starts: a new header parts a grid, and a repeated one joins two."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rowmill.documents.tables.grid import CellGrid, Form, GridRow, padded
from rowmill.documents.tables.habits import USUALLY, ColumnHabits
from rowmill.documents.tables.head import Head, find_head, looks_like_header, renames_header
from rowmill.text.tokens import letters

_MOST_LINES_BETWEEN = 12  # Of a page's footer and the next one's title.
_MOST_LINES_ABOVE = 4
_SENTENCE_WORDS = 10
_TOP_ROWS = 30
_MOST_TESTS = 200  # A sheet with an empty row after each record is not asked about them all.


def parted_at_headers(grid: CellGrid) -> Iterator[CellGrid]:
    """Tables may stand one under another, with an empty row or a title between them."""
    rows, first, tests, start = grid.rows, 0, 0, None
    for at, row in enumerate(rows[:-1] if grid.form not in (Form.ALIGNED, Form.LAYERED, Form.CONTENTS) else ()):
        if row.gap or not row.cells:
            start = at
        if start is not None and len(row.filled) > 1 and tests < _MOST_TESTS:
            top = rows[first : min(start, first + _TOP_ROWS)]
            is_new = sum(len(other.filled) > 1 for other in top) > 1 and all(other.texts != row.texts for other in top)
            tests += is_new
            if is_new and looks_like_header(grid, at):
                yield padded(rows[first:start], grid.form)
                first, tests = start, 0
            start = None
    yield padded(rows[first:], grid.form) if first else grid


def joined_sections(grids: Sequence[CellGrid], rows: Sequence[GridRow]) -> list[CellGrid]:
    """Each grid with those that go on with it, and with the loose lines above and between them."""
    places = {row.at: place for place, row in enumerate(rows)}
    found: list[tuple[CellGrid, Head, ColumnHabits]] = []
    floor = 0
    for grid in grids:
        first, head = places[grid.rows[0].at], find_head(grid)
        between = rows[floor:first]
        floor = max(floor, places[grid.rows[-1].at] + 1)
        if found and _goes_on(*found[-1], grid, head, between):
            found[-1][0].rows += [*between, *grid.rows]
        else:
            habits = ColumnHabits(grid.rows[head.stop :], grid.width)
            found.append((replace(grid, rows=[*between[-_MOST_LINES_ABOVE:], *grid.rows]), head, habits))
    return [grid for grid, _, _ in found]


def _goes_on(
    grid: CellGrid, head: Head, habits: ColumnHabits, other: CellGrid, own: Head, between: Sequence[GridRow]
) -> bool:
    if grid.form != other.form or len(between) > _MOST_LINES_BETWEEN:
        return False
    if own.names and head.names:
        names, others = ([letters(name or "") for name in side.names] for side in (head, own))
        if renames_header(others, names) and len(names) > 2 and head.stop - head.first == 1:
            return True
        return bool(list(filter(None, names)) == list(filter(None, others)) and _widened(grid, names, other, others))
    prose = sum(len(row.line.text.split()) > _SENTENCE_WORDS for row in between)
    if own.names or grid.width != other.width or prose > 1:
        return False
    columns = ColumnHabits(other.rows, other.width).columns
    alike = [sum(habits.is_like(at, text) for text in texts) / len(texts) for at, texts in enumerate(columns) if texts]
    return sum(share >= 0.5 for share in alike) >= USUALLY * len(alike)


def _widened(grid: CellGrid, names: Sequence[str], other: CellGrid, others: Sequence[str]) -> bool:
    """Give two sections the same columns, if they differ only in unnamed ones at the end."""
    shorter = min(len(names), len(others))
    if names[:shorter] != others[:shorter]:
        return False
    width = max(grid.width, other.width)
    for narrow in (grid, other):
        for row in narrow.rows if narrow.width < width else ():
            row.cells += [None] * (width - len(row.cells)) * bool(row.cells)
    return True
