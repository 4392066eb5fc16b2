"""The names that a grid's header rows give its columns, level by level."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rowmill.judge.grid import GridRow
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import collapse, letters

Levels = tuple[str, ...]  # From the widest group down to the column's own name.
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_]{2})-\s+(?=[a-zà-ÿ])")
_COLUMN_NUMBER = re.compile(r"[(\[]?(?:\d{1,2}|[A-Za-z])[)\]]?(?: ?=.*)?")
_SAME_HEADER = 0.6  # The share of their names that two headers of one table have in common.


def header_levels(header: Sequence[GridRow], width: int) -> list[Levels]:
    """For each column. The lines of a name that is only wrapped make one level."""
    header = [row for row in header if row.cells]
    rows = [row for row in header if not _counts_columns(row)] or header
    cells = [list(row.cells) for row in rows]
    for at in reversed(range(len(cells) - 1)):
        _spread_groups(cells[at], [_name(stack) for stack in zip(*cells[at + 1 :], strict=True)])
    ends_level = [_has_group(upper, lower) for upper, lower in pairwise(cells)]
    found = []
    for column in range(width):
        levels: list[list[Excerpt]] = []
        last_range = None
        for row, is_level in zip(cells, [False, *ends_level], strict=False):
            if (cell := row[column]) and not (levels and cell is levels[-1][-1]):
                own_range = [at for at, other in enumerate(row) if other is cell]
                levels += [[]] * (own_range != last_range or is_level)
                levels[-1], last_range = [*levels[-1], cell], own_range
        found.append(tuple(filter(None, map(_name, levels))))
    return found


def _has_group(upper: Sequence[Excerpt | None], lower: Sequence[Excerpt | None]) -> bool:
    """Whether a cell of the upper row stands over several names."""
    return any(a and a is b and c and d and c is not d for (a, c), (b, d) in pairwise(zip(upper, lower, strict=True)))


def header_names(header: Sequence[GridRow], width: int) -> list[str | None]:
    return [" ".join(levels) or None for levels in header_levels(header, width)]


def are_one_header(names: Sequence[str | None], others: Sequence[str | None]) -> bool:
    """Whether two headers are of one table. The first name may differ, since it may be that of a section."""
    ours, theirs = ({letters(name) for name in side[len(side) > 1 :] if name} for side in (names, others))
    shared = sum(
        any(a == b or (min(len(a), len(b)) > 3 and (a.endswith(b) or b.endswith(a))) for b in theirs) for a in ours
    )
    return bool(shared) and shared >= _SAME_HEADER * max(len(ours), len(theirs))


def _name(cells: Sequence[Excerpt | None]) -> str:
    text = " ".join(dict.fromkeys(cell.text for cell in cells if cell))
    return collapse(_BROKEN_WORD.sub("", text) if len(cells) > 1 or "\n" in text else text)


def _counts_columns(row: GridRow) -> bool:
    """Whether the row only numbers the columns, as (1), (2), (3) does."""
    texts = [cell.text for cell in row.own_cells]
    starts = texts[0].strip("([)]").lower() in ("1", "a")
    return (
        len(texts) > 2
        and starts
        and len(row.filled) >= len(row.cells) - 1
        and all(map(_COLUMN_NUMBER.fullmatch, texts))
    )


def _spread_groups(upper: list[Excerpt | None], below: Sequence[str]) -> None:
    """Without merged cells, a group's name stands over just one of its columns. Names that recur show the groups."""
    recurring = [at for at, name in enumerate(below) if name and below.count(name) > 1]
    starts = [at for at in recurring if below[at] == below[recurring[0]]]
    for start, stop in pairwise([*starts, recurring[-1] + 1] if recurring else []):
        own = list({id(cell): cell for cell in upper[start:stop] if cell}.values())
        if len(own) == 1:
            upper[start:stop] = own * (stop - start)
    for at in range(1, len(upper)):  # As a sheet is exported: a merged cell's text is in its first place.
        if not upper[at] and below[at] and below[at - 1] and (at in recurring or (upper[0] and not below[0])):
            upper[at] = upper[at - 1]
