"""Rows that only go on with the cells of another."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rowmill.documents.tables.grid import GridRow
from rowmill.documents.tables.habits import USUALLY, ColumnHabits, is_numeric

_MOST_LINES_APART = 8  # Longer blocks between empty lines or rules are groups of records.
_FEWEST_BLOCKS = 2
_NEARLY_FULL = 0.75


@dataclass(slots=True)
class RowGroup:
    """The rows of one record, or a row that is none."""

    rows: list[GridRow]
    filled: set[int] = field(default_factory=set)

    def add(self, row: GridRow) -> None:
        self.rows.append(row)
        self.filled.update(row.filled)


def grouped(body: Sequence[GridRow], habits: ColumnHabits, is_tabbed: bool) -> list[RowGroup]:
    """Each row with the rows that it is wrapped onto."""
    by_blocks = not is_tabbed and _blocks_are_records(body, habits)
    rises = not by_blocks and bool(body) and body[0].is_placed and _wraps_upward(body, habits)
    groups: list[RowGroup] = []
    for at, row in enumerate(body):
        last, following = groups[-1] if groups else None, body[at + 1] if at + 1 < len(body) else None
        if (
            not (last and last.filled and row.cells and not row.ruled)
            or (is_tabbed and (row.cells[0] or len(row.filled) > 1))
            or (
                not by_blocks
                and not row.is_close
                and not row.hanging
                and len(row.filled) == len(row.cells) == len(last.filled)
            )
        ):
            joins = False
        elif rises and (_is_part(row, habits) or all(_is_part(own, habits) for own in last.rows)):
            joins = all(_is_part(own, habits) for own in last.rows)
        elif (row.is_close or (by_blocks and not row.gap)) and not _collides(row, last, habits):
            joins = True
        elif following and following.is_close and not row.is_close:
            joins = False
        else:
            joins = _goes_on(row, last, following, habits)
        if not joins:
            groups.append(RowGroup([]))
        groups[-1].add(row)
    return groups


def _is_part(row: GridRow, habits: ColumnHabits) -> bool:
    return bool(row.cells) and not row.cells[0] and habits.solid.isdisjoint(row.filled)


def _wraps_upward(body: Sequence[GridRow], habits: ColumnHabits) -> bool:
    """Whether cells stand at the foot of their row, so that a wrapped one starts above the others."""
    up = down = 0
    for above, row, below in zip(body[:400], body[1:], body[2:], strict=False):
        if above.cells and below.cells and _is_part(row, habits) and not row.is_close and not below.is_close:
            for at in row.filled:
                lengths = [len(other.texts[at] or "") for other in (above, row, below)]
                up += lengths[1] > lengths[2] > 0 and not below.gap and _was_full(row, below, at, habits)
                down += lengths[0] > lengths[1] and not row.gap and _was_full(above, row, at, habits)
    return up > 2 * down + 1


def _collides(row: GridRow, group: RowGroup, habits: ColumnHabits) -> int:
    """How many of the row's numbers would land in a cell that has its number already."""
    return sum(at in habits.numeric and at in group.filled and is_numeric(row.texts[at] or "") for at in row.filled)


def _blocks_are_records(body: Sequence[GridRow], habits: ColumnHabits) -> bool:
    """Whether empty lines or rules part the records, so that whatever stands between two of them is one."""
    blocks: list[RowGroup] = []
    clashes = 0
    for row in body[:400]:
        if not blocks or row.gap or row.ruled or not row.cells:
            blocks.append(RowGroup([]))
        clashes += bool(_collides(row, blocks[-1], habits))
        blocks[-1].add(row)
    blocks = [block for block in blocks if len(block.filled) > 1]
    several = [block.rows for block in blocks if len(block.rows) > 1]
    if len(blocks) < _FEWEST_BLOCKS or clashes > len(blocks) / 10 or not several:
        return False
    ragged = sum(any(not habits.usual.issubset(row.filled) for row in rows) for rows in several)
    headed = sum(rows[0].filled == [0] and rows[1].cells[0] is not None for rows in several)
    is_short = sum(len(rows) <= _MOST_LINES_APART for rows in several) >= USUALLY * len(several)
    has_key = bool(habits.numeric & habits.usual)
    return is_short and (has_key or (ragged >= USUALLY * len(several) and headed < len(several) / 2))


def _goes_on(row: GridRow, group: RowGroup, following: GridRow | None, habits: ColumnHabits) -> bool:
    filled, above = row.filled, group.rows[-1]
    lacking = habits.usual - group.filled
    if not filled or (row.gap and (filled[0] == 0 or not lacking & set(filled))):
        return False
    if _collides(row, group, habits):
        rest = {at for at in habits.usual if at >= filled[0]}
        return filled[0] > 0 and len(filled) == 1 < len(habits.usual) - 2 and rest != set(filled) and not row.misfit
    runs_on = _runs_on(row, above, habits)
    if filled[0] > 0:
        if lacking & set(filled) and filled[0] >= max(group.filled) - 1:
            return True
        is_whole = all(at in filled for at in habits.usual if at >= filled[0])
        if not is_whole or (len(filled) == 1 and len(habits.usual) > 2):
            return True
        return runs_on or all(_was_full(above, row, at, habits) for at in filled)
    if lacking and lacking <= set(filled) and group.filled == {0}:
        return runs_on and 0 not in habits.solid
    if habits.usual.issubset(filled):
        return runs_on and row.hanging and not habits.solid & habits.usual and len(habits.usual) > 1
    if following and following.cells and not following.gap and filled == [0] and not runs_on:
        return group.filled == {0} and 0 not in habits.solid and _was_full(above, row, 0, habits)
    return runs_on and 0 not in habits.solid


def _runs_on(row: GridRow, above: GridRow, habits: ColumnHabits) -> bool:
    """Whether the row's first cell is plainly not the start of a value."""
    column = row.filled[0]
    text, before = row.texts[column] or "", above.texts[column] or ""
    starts_low = (text[0].islower() or text[0] in "(&") and column in habits.capitalised
    return bool(before) and (
        starts_low or (row.hanging and not above.hanging and _was_full(above, row, column, habits))
    )


def _was_full(above: GridRow, row: GridRow, column: int, habits: ColumnHabits) -> bool:
    """Whether the cell above had no room for the first word of this one."""
    before, text = above.texts[column], row.texts[column] or ""
    if not before or (column in habits.solid and not before.endswith(",")):
        return False
    return len(before) + 1 + len(text.partition(" ")[0]) > _NEARLY_FULL * habits.longest[column] and " " in before
