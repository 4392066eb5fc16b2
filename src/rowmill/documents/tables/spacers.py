"""Rows of a sheet that are empty but for the result of a formula that was copied down its whole column."""

import re
from collections.abc import Sequence

from rowmill.documents.tables.grid import GridRow
from rowmill.documents.tables.habits import ColumnHabits, is_numeric

_NO_RESULT = re.compile(r"[$€£¥]? ?(?:0(?:[.,]0+)?|-) ?[$€£¥%]?|#(?:DIV/0!|N/A|VALUE!|REF!)")
_FEWEST_LACKING = 2  # Of the usual columns. A record may lack one.


def without_spacers(rows: Sequence[GridRow], habits: ColumnHabits) -> tuple[list[GridRow], list[GridRow]]:
    """The other rows, and the spacers. A heading loses the result that the spacers have too."""
    formulas = {at for row in rows if _is_spacer(row, habits) for at in row.filled}
    kept: list[GridRow] = []
    spacers: list[GridRow] = []
    for row in rows:
        if formulas and _is_spacer(row, habits):
            spacers.append(row)
            continue
        if formulas and _lacks_much(row, habits):
            own = [at for at in row.filled if at not in formulas or not _NO_RESULT.fullmatch(row.texts[at] or "")]
            if len(own) == 1 and not is_numeric(row.texts[own[0]] or ""):
                row.cells = [cell if at in own else None for at, cell in enumerate(row.cells)]
        kept.append(row)
    return kept, spacers


def _is_spacer(row: GridRow, habits: ColumnHabits) -> bool:
    return _lacks_much(row, habits) and all(
        at in habits.numeric and _NO_RESULT.fullmatch(row.texts[at] or "") for at in row.filled
    )


def _lacks_much(row: GridRow, habits: ColumnHabits) -> bool:
    return bool(row.filled) and not row.cells[0] and len(habits.usual.difference(row.filled)) >= _FEWEST_LACKING
