"""When a blank stands for the value above it, and when a merged cell does not."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rowmill.finish.draft import Cells
from rowmill.judge.grid import GridRow
from rowmill.judge.habits import USUALLY, look_of
from rowmill.lazy import lazy_regex
from rowmill.text.kinds import kind_of

DITTO = ('"', "”", "〃", "''", "do.", "ditto", "Do.")
_AMOUNTS = ("integer", "decimal", "money", "percent", "measure")
_GROUPED_OR_CENTS = lazy_regex(r"\W?\d{1,3}(?:[,.]\d{2,3})*[,.]\d{3}(?:[,.]\d\d)?\W?|\W?\d{3,}[.,]\d\d\W?")
_FEWEST_BLANKS = 0.15  # Of a column's cells. Fewer are values that are missing, not ones that repeat.
_FEWEST_IN_ORDER = 4  # So many names are in the alphabet's order by design.


def give_merged_cells_once(columns: Sequence[Cells], only_amounts: bool) -> None:
    """An amount merged over several rows would be counted several times. A number that keys them is repeated."""
    merged = [[at for at in range(1, len(cells)) if cells[at] and cells[at] is cells[at - 1]] for cells in columns]
    for place, (cells, rows) in enumerate(zip(columns, merged, strict=True)):
        is_key = all(set(rows) <= set(earlier) for earlier in merged[:place])
        are_amounts = not is_key and all(kind_of(cell.text) in _AMOUNTS for at in rows[:50] if (cell := cells[at]))
        if are_amounts or not only_amounts:
            for at in rows:
                cells[at] = None


def fill_dittos(columns: Sequence[Cells]) -> None:
    for cells in columns:
        for at in range(1, len(cells)):
            if (cell := cells[at]) and cell.text in DITTO and cells[at - 1]:
                cells[at] = cells[at - 1]


def fill_groups(
    columns: Sequence[Cells], rows: Sequence[GridRow], breaks: Sequence[bool], is_plain: bool
) -> Counter[int]:
    """Fill the first columns of a grouped report down, and count the blanks filled in each.

    `breaks` says of each record whether a total or a heading stands right before it.
    """
    filled: Counter[int] = Counter()
    starts = [False] * len(rows)
    for place, cells in enumerate(columns[:-1]):
        if not any(cells):
            continue
        if all(cells) and not place:
            changes = [True, *(a.text != b.text for a, b in pairwise(filter(None, cells)))]
            is_numbering = all(changes) and all(cell and cell.text.strip(".)").isdigit() for cell in cells)
            starts = starts if is_numbering else changes
            continue
        later = [other for other in columns[place + 1 :] if any(other)]
        is_nested = sum(is_start and not cell for is_start, cell in zip(starts, cells, strict=True)) <= sum(starts) / 10
        if not (
            later and is_nested and _is_grouped(cells, later[0], rows, breaks, is_plain, starts if filled else None)
        ):
            break
        starts = [is_start or cell is not None for is_start, cell in zip(starts, cells, strict=True)]
        for at in range(1, len(cells)):
            if not starts[at] and cells[at - 1]:
                cells[at] = cells[at - 1]
                filled[place] += 1
    return filled


def _is_grouped(
    cells: Cells,
    beside: Cells,
    rows: Sequence[GridRow],
    breaks: Sequence[bool],
    is_plain: bool,
    outer: Sequence[bool] | None,
) -> bool:
    """Whether a column's values visibly start groups of rows. An export's missing values show none of these signs."""
    places = [at for at, cell in enumerate(cells) if cell]
    texts = [cell.text for cell in cells if cell]
    if (
        not cells[0]
        or len(cells) - len(places) < max(2, _FEWEST_BLANKS * len(cells))
        or len(places) < 2
        or _are_amounts(texts)
    ):
        return False
    if sum(text == before for before, text in pairwise(texts)) > len(texts) / 3:
        return False
    groups = [[cell and cell.text for cell in beside[start:stop]] for start, stop in pairwise([*places, len(cells)])]
    if _go_round(groups):
        return not is_plain or (len(groups) > 2 and len(set(texts)) == len(texts))
    if is_plain:
        return False
    marked = [row.gap or row.ruled or is_break for row, is_break in zip(rows, breaks, strict=True)]
    at_starts = sum(marked[at] for at in places[1:])
    is_set_off = (
        at_starts >= USUALLY * (len(places) - 1) and sum(marked[1:]) - at_starts <= (len(cells) - len(places)) / 3
    )
    is_bold = all(cell.facts.is_bold for cell in cells if cell)
    are_keys = sum(look_of(text).is_value for text in texts) >= USUALLY * len(texts)
    is_sorted = len(texts) >= _FEWEST_IN_ORDER and sum(a < b for a, b in pairwise(texts)) >= 0.9 * (len(texts) - 1)
    is_inner = outer is not None and all(cells[at] for at, is_start in enumerate(outer) if is_start)
    is_sparse = len(cells) >= 3 * len(places) and len(set(texts)) == len(texts) > 2
    return is_set_off or is_bold or are_keys or is_sorted or is_inner or is_sparse


def _go_round(groups: Sequence[Sequence[str | None]]) -> bool:
    """Whether the next column runs through the same values in each group, as months do under years."""
    counts = Counter(text for group in groups for text in set(group))
    distinct = sum(len(group) for group in groups if len(set(group)) == len(group) > 1)
    return (
        distinct >= USUALLY * sum(map(len, groups))
        and sum(count for count in counts.values() if count > 1) >= 0.6 * counts.total()
    )


def _are_amounts(texts: Sequence[str]) -> bool:
    return any(kind_of(text) in _AMOUNTS[2:] or _GROUPED_OR_CENTS.fullmatch(text) for text in texts[:20])
