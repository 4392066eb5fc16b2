"""Whether all the records are there: by the source's own count, and by their numbers."""

from collections.abc import Iterator

import numpy as np

from rowmill.judge.checks.figures import Column, Figures, rows_named
from rowmill.table.checks import Check
from rowmill.table.display import counted
from rowmill.text.paging import claimed_count

_LINES_AT_THE_ENDS = 15
_FEWEST_ROWS = 5
_NEARLY_ALL = 0.85
_YEARS = range(1_500, 2_200)


def count_checks(figures: Figures, claimed: int | None) -> Iterator[Check]:
    """A count stands above the records or under them."""
    count = len(figures.draft)
    above, below = ([aside.text for aside in figures.asides if aside.row == row] for row in (0, count))
    claimed = claimed or claimed_count("\n".join(above[-_LINES_AT_THE_ENDS:] + below[:_LINES_AT_THE_ENDS]))
    if claimed is not None:
        said = f"the source counts {counted(claimed, 'record')}, and the table has"
        yield Check("count", claimed == count, f"{said} as many" if claimed == count else f"{said} {count:,}", [])


def sequence_checks(figures: Figures) -> Iterator[Check]:
    """A first column that goes up or down by one. It may start again, and ranks may be tied."""
    column = next((one for one in figures.columns[:1] if any(one.field is own for own in figures.fields[:2])), None)
    if not column or not (step := _step_of(column)):
        return
    rows = np.flatnonzero(~np.isnan(column.values))
    numbers = column.values[rows] * step
    changes, wrong = np.diff(numbers), []
    for at in np.flatnonzero(changes != 1).tolist():
        tied = next((back for back in range(1, min(at + 2, 50)) if numbers[at - back + 1] != numbers[at]), at + 2) - 1
        starts_again = changes[at] < 0 and numbers[at + 1] <= numbers[0]
        is_tie = changes[at] == 0 and (at + 1 == len(changes) or changes[at + 1] != 1)
        if not (starts_again or is_tie or changes[at] == tied or changes[at] == rows[at + 1] - rows[at]):
            wrong.append(int(rows[at + 1]))
    if len(wrong) > max(2, (1 - _NEARLY_ALL) * len(rows)):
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
