"""The names that a grid's header rows give its columns, level by level."""

from collections.abc import Sequence
from itertools import pairwise

from rowmill.judge.grid import GridRow
from rowmill.lazy import lazy_regex
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import collapse, letters

Levels = tuple[str, ...]  # From the widest group down to the column's own name.
_BROKEN_WORD = lazy_regex(r"(?<=[^\W\d_]{2})-\s+(?=[a-zà-ÿ])")
_COLUMN_NUMBER = lazy_regex(r"[(\[]?(?:\d{1,2}|[A-Za-z])[)\]]?(?: ?=.*)?")
_COUNT = ("1", "2", "3", "4", "5")
_FEWEST_COUNTED = len(_COUNT)
_SAME_HEADER = 0.6  # The share of their names that two headers of one table have in common.


def header_levels(header: Sequence[GridRow], width: int) -> list[Levels]:
    """For each column. The lines of a name that is only wrapped make one level."""
    header = [row for row in header if row.cells]
    rows = [row for row in header if not counts_columns(row)]
    rows = rows if 2 * len({at for row in rows for at, cell in enumerate(row.cells) if cell}) > width else header
    cells = [list(row.cells) for row in rows]
    for at in reversed(range(len(cells) - 1)):
        _spread_groups(cells[at], [_name(stack) for stack in zip(*cells[at + 1 :], strict=True)])
    ends_level = [_has_group(upper, _firsts(cells[at:])) for at, upper in enumerate(cells[:-1], 1)]
    found = []
    for column in range(width):
        levels: list[list[Excerpt]] = []
        last_range = None
        is_ended = False
        for row, is_level in zip(cells, [False, *ends_level], strict=False):
            is_ended = is_ended or is_level
            if (cell := row[column]) and not (levels and cell is levels[-1][-1]):
                own_range = [at for at, other in enumerate(row) if other is cell]
                levels += [[]] * (own_range != last_range or is_ended)
                levels[-1], last_range, is_ended = [*levels[-1], cell], own_range, False
        found.append(tuple(filter(None, map(_name, levels))))
    return found


def _firsts(rows: Sequence[Sequence[Excerpt | None]]) -> list[Excerpt | None]:
    """The first cell of each column."""
    return [next(filter(None, stack), None) for stack in zip(*rows, strict=True)]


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


def counts_columns(row: GridRow) -> bool:
    """Whether the row only numbers the columns, as (1), (2), (3) does. The column of names may have no number."""
    texts = [cell.text for cell in row.own_cells]
    numbers = [text.strip("([)]").lower() for text in texts if _COLUMN_NUMBER.fullmatch(text)]
    is_whole = len(numbers) == len(texts) >= len(row.cells) - 1 and numbers[0] in ("1", "a")
    is_nearly = len(numbers) >= max(_FEWEST_COUNTED, len(texts) - 2) and tuple(numbers[:_FEWEST_COUNTED]) == _COUNT
    return len(texts) > 2 and (is_whole or is_nearly)


def _spread_groups(upper: list[Excerpt | None], below: Sequence[str]) -> None:
    """Without merged cells, a group's name stands over just one of its columns. Names that recur show the groups."""
    recurring = [at for at, name in enumerate(below) if name and below.count(name) > 1]
    starts = [at for at in recurring if below[at] == below[recurring[0]]]
    for start, stop in pairwise([*starts, recurring[-1] + 1] if recurring else []):
        own = list({id(cell): cell for cell in upper[start:stop] if cell}.values())
        if len(own) == 1:
            upper[start:stop] = own * (stop - start)
        elif start and own and not upper[start] and own[0] is upper[start + 1]:
            upper[start] = own[0]
    for at in range(1, len(upper)):  # As a sheet is exported: a merged cell's text is in its first place.
        if not upper[at] and below[at] and below[at - 1] and (at in recurring or (upper[0] and not below[0])):
            upper[at] = upper[at - 1]
