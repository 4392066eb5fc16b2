"""What a cell can hold: text, or the number, date or truth value that it stands for."""

from datetime import date, time, timedelta
from typing import NamedTuple

Cell = str | list[str] | None
Scalar = bool | int | float | date | time | timedelta
Value = Cell | Scalar

EXACT_DIGITS = 15  # What a float, and so a spreadsheet, keeps.


class Stored(NamedTuple):
    """A workbook's own value of a cell, with its number format: a pattern, or the number of one of Excel's."""

    value: Scalar
    number_format: str | int = 0


# What a source says of a cell for programs: a workbook's value, or text such as that of <time datetime>.
MachineForm = Stored | str | None


def as_text(value: Value) -> str:
    """A value for a format that holds only text."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, timedelta):
        # Hours past a day stay hours, as spreadsheets and pandas read them.
        size = abs(value)
        return f"{'-' * (size != value)}{size // timedelta(hours=1)}:{str(size).split(':', 1)[1]}"
    return "" if value is None else str(value)
