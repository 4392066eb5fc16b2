"""Whether all the records are there: by the source's own count, and by their numbers."""

from collections.abc import Iterator

import numpy as np

from rowmill.judge.checks.figures import Column, Figures, rows_named
from rowmill.lazy import lazy_regex
from rowmill.table.checks import Check
from rowmill.table.display import counted
from rowmill.text.paging import claimed_count

_LINES_AT_THE_ENDS = 15
_FEWEST_ROWS = 5
_NEARLY_ALL, _FEW = 0.85, 0.03
_MOST_TIED = 50
_LONGEST_MARK = 6  # Such as "DNF" or "=3", in the place of a rank.
_NUMBER = lazy_regex(r"\W?\d+\W?")
_PART = lazy_regex(r"\d\D{1,20}\d")  # As in "1-20 of 340", which does not claim to be whole.
_YEARS = range(1_500, 2_200)


def count_checks(figures: Figures, claimed: int | None) -> Iterator[Check]:
    """A count stands above the records or under them."""
    count = len(figures.draft)
    above, below = ([aside.text for aside in figures.asides if aside.row == row] for row in (0, count))
    lines = above[-_LINES_AT_THE_ENDS:] + below[:_LINES_AT_THE_ENDS]
    stated = claimed_count("\n".join(lines))
    is_a_part = stated != count and any(claimed_count(line) and _PART.search(line) for line in lines)
    claimed = claimed or (None if is_a_part else stated)
    if claimed is not None:
        said = f"the source counts {counted(claimed, 'record')}, and the table has"
        yield Check("count", claimed == count, f"{said} as many" if claimed == count else f"{said} {count:,}", [])


def sequence_checks(figures: Figures) -> Iterator[Check]:
    """A first column that goes up or down by one. It may start again, and ranks may be tied."""
    column = next((one for one in figures.columns[:1] if any(one.field is own for own in figures.fields[:2])), None)
    if not column or not (step := _step_of(column)):
        return
    rows = np.array(column.field.rows_where(_NUMBER.fullmatch), int)
    rows = rows[~np.isnan(column.values[rows])]
    numbers = column.values[rows] * step
    changes, wrong = np.diff(numbers), list[int]()
    for at in np.flatnonzero(changes != 1).tolist():
        tied = next((back for back in range(1, min(at + 1, _MOST_TIED)) if numbers[at - back] != numbers[at]), at + 1)
        starts_again = changes[at] < 0 and numbers[at + 1] <= numbers[0] and changes[at : at + 2].sum() != 2
        goes_back = bool(wrong) and wrong[-1] == rows[at] and changes[at] + changes[at - 1] == 2
        between = column.field.values[rows[at] + 1 : rows[at + 1]] if changes[at] == 2 else []
        if len(between) == 1 and len(between[0] or "") > _LONGEST_MARK:  # Other text stands in its number's place.
            wrong.append(int(rows[at]) + 1)
        elif not (starts_again or goes_back or changes[at] == tied or 0 <= changes[at] <= rows[at + 1] - rows[at]):
            wrong.append(int(rows[at + 1]))
    if len(rows) < _FEWEST_ROWS or len(wrong) > max(2, _FEW * len(rows)) or (abs(changes.sum()) > 2 * len(rows)):
        return
    if wrong:
        before, after = (
            f"{abs(value):.0f}" for value in column.values[rows[np.searchsorted(rows, wrong[0]) - 1 :][:2]]
        )
        message = f"{column.name} goes from {before} to {after}, so a record may be missing; see {rows_named(wrong)}"
        yield Check("sequence", False, message, wrong)
    else:
        yield Check("sequence", True, f"{column.name} numbers the rows with no gap", [])


def _step_of(column: Column) -> int:
    """1 or -1, if the first rows are numbered. Years may well have gaps."""
    numbers = column.first_values[~np.isnan(column.first_values)]
    if len(numbers) < _FEWEST_ROWS or (numbers != np.round(numbers)).any() or int(numbers[0]) in _YEARS:
        return 0
    changes = np.diff(numbers)
    allowed = max(2, (1 - _NEARLY_ALL) * len(changes)) if len(changes) > 2 * _FEWEST_ROWS else 1
    return next((step for step in (1, -1) if (changes != step).sum() <= allowed), 0)
