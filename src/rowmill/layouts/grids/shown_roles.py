"""The roles that examples show for a grid's rows, and for all the rows that are like those."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from heapq import nlargest

from rowmill.judge.grid import GridRow, RowRole
from rowmill.judge.rows.roles import JudgedGrid, judge_rows
from rowmill.text.tokens import letters

_ROWS_TRIED = 20
_HELD = 0.5  # Of an example's letters, by the rows of its record.


def as_shown(judged: JudgedGrid, examples: Sequence[Sequence[str | None]], header: bool | None) -> JudgedGrid:
    """The grid judged again, if the examples' rows do not have their roles already."""
    rows, roles = judged.grid.rows, judged.roles
    keys = [[key for cell in row.own_cells if (key := letters(cell.text))] for row in rows]
    shown = {at: role for example in examples for at, role in _roles_shown(judged, keys, example)}
    changes = {_kind_of(rows[at], roles[at]): role for at, role in shown.items() if roles[at] is not role}
    if not changes:
        return judged
    for at, role in shown.items():  # An example that leaves such a row as it is confines the change to its own.
        if roles[at] is role:
            changes.pop(_kind_of(rows[at], role), None)
    told = [shown.get(at, changes.get(_kind_of(row, roles[at]), row.told)) for at, row in enumerate(rows)]
    grid = replace(judged.grid, rows=[replace(row, told=role) for row, role in zip(rows, told, strict=True)])
    return replace(judge_rows(grid, header), names=judged.names)


def _roles_shown(
    judged: JudgedGrid, keys: Sequence[list[str]], example: Sequence[str | None]
) -> Iterator[tuple[int, RowRole]]:
    values = [key for value in example if (key := letters(value or ""))]
    whole = "".join(values)
    held = [sum(len(key) + (key in values) for key in own if key in whole) for own in keys]
    fullest = nlargest(_ROWS_TRIED, range(len(keys)), key=lambda at: (held[at], len(keys[at])))
    records = [(_rows_around(main, keys, whole), main) for main in fullest if held[main]]
    own, main = max(records, key=lambda record: sum(held[at] for at in record[0]), default=(range(0), 0))
    if sum(held[at] for at in own) < _HELD * len(whole) or not own:
        return
    main = max(own, key=lambda at: (len(keys[at]), judged.roles[at] is RowRole.RECORD))
    if not judged.grid.rows[main].cells:  # Loose text, of which only the reader of lines can make a record.
        return
    for at in own:
        is_heading = at < main and judged.roles[at] is RowRole.HEADING and "".join(keys[at]) in values
        if not is_heading:
            yield at, RowRole.RECORD if at == main else RowRole.WRAP if at > main else RowRole.LEAD
    text = "".join(key for at in own for key in keys[at])
    for value in (value for value in values if value not in text):
        above = (at for at in reversed(range(own[0])) if len(keys[at]) == 1 and value in keys[at][0])
        if (heading := next(above, None)) is not None and judged.roles[heading] is not RowRole.HEADER:
            yield heading, RowRole.HEADING


def _rows_around(main: int, keys: Sequence[list[str]], whole: str) -> range:
    """A row and those of its neighbours whose cells are all in what it leaves of an example."""
    left = whole
    for key in sorted(keys[main], key=len, reverse=True):
        left = left.replace(key, " ", 1)
    ends = []
    for step in (1, -1):
        end = main
        while 0 <= end + step < len(keys) and (own := keys[end + step]) and all(key in left for key in own):
            end += step
            for key in own:
                left = left.replace(key, " ", 1)
        ends.append(end)
    return range(ends[1], ends[0] + 1)


def _kind_of(row: GridRow, role: RowRole) -> Hashable:
    """Rows that were taken for totals are alike only if they say the same."""
    first = row.own_cells[0].text
    is_lone = len(row.filled) < 2 and row.filled[:1] in ([], [0])
    look = (round(row.indent / 2), first.isupper(), row.gap) if is_lone else first if role is RowRole.TOTAL else None
    return role, tuple(row.filled), row.is_bold, round(row.size), look
