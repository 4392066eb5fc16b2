"""Which of the rows under a header are records, and what the others are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rowmill.documents.tables.grid import CellGrid, Form, GridRow, joined_line, own_cells
from rowmill.documents.tables.habits import ColumnHabits, is_numeric
from rowmill.documents.tables.head import Head, renames_header
from rowmill.documents.tables.spacers import without_spacers
from rowmill.documents.tables.totals import total_rows
from rowmill.documents.tables.wrapping import RowGroup, grouped
from rowmill.text.captions import caption_of
from rowmill.text.excerpts import joined
from rowmill.text.tokens import letters

_LONG = 24


@dataclass
class Body:
    """The records, the other lines before each, and the lines that are set aside with their reasons."""

    habits: ColumnHabits
    records: list[RowGroup] = field(default_factory=list)
    above: list[list[GridRow]] = field(default_factory=list)
    aside: list[tuple[GridRow, str]] = field(default_factory=list)


def read_body(grid: CellGrid, head: Head) -> Body:
    header = grid.rows[head.first : head.stop]
    rows, repeats = _without_repeats(grid.rows[head.stop :], header)
    opening = []
    if len(header) == 1 and (renamed := [row for row in rows if renames_header(row.texts, header[0].texts)]):
        for row in renamed:
            row.cells = row.cells[:1] + [None] * (grid.width - 1)
        opening, head.names[0] = [replace(header[0], cells=header[0].cells[:1])], None
    habits = ColumnHabits(rows, grid.width)
    rows, spacers = without_spacers(rows, habits) if grid.is_exact else (rows, [])
    totals = total_rows(rows, habits)
    body = Body(habits, aside=[(row, "header") for row in (*header, *repeats)])
    body.aside += [(rows[at], "total") for at in totals] + [(row, "spacer") for row in spacers]
    for at in totals:
        if at + 1 < len(rows):
            rows[at + 1].gap = True
    rows = [row for at, row in enumerate(rows) if at not in totals]
    groups = (
        grouped(rows, habits, grid.form is Form.TABBED)
        if grid.wraps
        else [RowGroup([row], set(row.filled)) for row in rows]
    )
    pending = [*grid.rows[: head.first], *opening]
    lone = [len(group.filled) < min(2, grid.width) for group in groups]
    for at in range(len(groups) - 1, max(2, len(groups) - 4), -1):
        if not (lone[at] or _is_footer(groups[at], habits)):
            break
        groups[at], lone[at] = (groups[at], True) if lone[at] else (RowGroup(groups[at].rows), True)
    for at in _only_values(groups, lone, head) if grid.is_exact else ():
        lone[at] = False
    first = lone.index(False) if False in lone else len(groups)
    last = len(lone) - lone[::-1].index(False) if False in lone else 0
    has_headings = _has_headings(groups, lone, first, bool(pending))
    for at, group in enumerate(groups):
        if lone[at] and not _is_sparse_record(group, grid, habits, has_headings, first < at < last):
            pending += group.rows if len(group.rows) == 1 or not group.filled else [_as_one(group)]
        else:
            body.aside += [(row, "note" if body.records else "title") for row in pending]
            body.records.append(group)
            body.above.append(pending)
            pending = []
    body.aside += [(row, "footer") for row in pending]
    return body


def _only_values(groups: Sequence[RowGroup], lone: Sequence[bool], head: Head) -> list[int]:
    """The rows of one cell without which a named column would be empty. Several in the first column are headings."""
    if all(lone) or not any(lone):
        return []
    unused = {at for at, name in enumerate(head.names) if name}
    unused -= {at for group, is_lone in zip(groups, lone, strict=True) if not is_lone for at in group.filled}
    found = [
        at for at, group in enumerate(groups) if group.filled & unused and sum(map(bool, group.rows[0].cells)) == 1
    ]
    firsts = {at for at in found if groups[at].filled == {0}}
    return [at for at in found if at not in firsts] if len(firsts) > 1 and 0 in firsts else found


def _is_footer(group: RowGroup, habits: ColumnHabits) -> bool:
    """Whether a row at the end is a remark whose words happen to fall into columns."""
    texts = group.rows[0].texts
    numbers = [is_numeric(texts[at] or "") for at in habits.numeric & habits.usual]
    is_sparse = 2 * len(group.filled & habits.usual) <= len(habits.usual)
    is_captioned = caption_of(texts[0] or "") and not caption_of(habits.columns[0][0] if habits.columns[0] else "")
    return bool(is_captioned and is_sparse) or (
        len(numbers) > 1 and not any(numbers) and any(len(t or "") > _LONG for t in texts)
    )


def _without_repeats(rows: Sequence[GridRow], header: Sequence[GridRow]) -> tuple[list[GridRow], list[GridRow]]:
    """A header is repeated on each page and over each section."""
    said = {letters(row.line.text) for row in header} - {""}
    longest = 2 * max((len(row.line.text) for row in header), default=0)
    kept: list[GridRow] = []
    repeats: list[GridRow] = []
    for row in rows:
        is_repeat = len(row.line.text) < longest and letters(row.line.text) in said
        (repeats if is_repeat else kept).append(row)
    return kept, repeats


def _has_headings(groups: Sequence[RowGroup], lone: Sequence[bool], first: int, has_title: bool) -> bool:
    """Whether rows of one cell head the others. The first then comes before any record, and few come in a row."""
    starts = [at for at in range(first, len(groups)) if lone[at] and not lone[at - 1]]
    is_set_off = all(groups[at].rows[0].gap for at in starts)
    return (first > 0 or (has_title and is_set_off)) and sum(lone[first:]) <= 3 * len(starts)


def _is_sparse_record(
    group: RowGroup, grid: CellGrid, habits: ColumnHabits, has_headings: bool, is_inside: bool
) -> bool:
    """Whether a row of one cell is a record whose other cells are empty."""
    row = group.rows[0]
    if not row.cells or not group.filled or row.is_bold or row.line.heading:
        return False
    column = min(group.filled)
    cell = row.cells[column]
    if not cell or row.cells.count(cell) > 1 or cell.text.endswith(":"):
        return False
    is_like = habits.is_like(column, cell.text)
    if has_headings and not (is_like and column in habits.numeric):
        return False
    if grid.form in (Form.STATED, Form.DELIMITED, Form.TABBED):
        return is_inside or (is_like and not row.gap)
    return is_like and not row.gap and not row.ruled and (is_inside or column in habits.solid) and column == 0


def _as_one(group: RowGroup) -> GridRow:
    """A heading that was wrapped."""
    text = joined(cell for row in group.rows for cell in own_cells(row))
    return replace(group.rows[0], line=joined_line(group.rows), cells=[text])
