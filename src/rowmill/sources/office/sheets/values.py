"""A sheet's value as text. Its number format is not applied, since that rounds, unless it makes the number a code."""

import re
from datetime import date, datetime, time, timedelta

from rowmill.table.values import EXACT_DIGITS, Stored, as_text

# Zeros that pad, perhaps among fixed marks and letters: "00000", "000\-00\-0000", '"INV-"0000'.
_FIXED = re.compile(r'\\(.)|"([^"]*)"|([-/ ()])')
_CODE_FORMAT = re.compile(rf"(?:{_FIXED.pattern})*0(?:{_FIXED.pattern})*0(?:0|{_FIXED.pattern})*")
_LARGEST_EXACT = 2**53


def shown(value: object, number_format: str | int) -> tuple[str, Stored | None]:
    """The cell's text, with its stored value unless it is text. Dates are written as in ISO 8601."""
    if isinstance(value, bool):
        return str(value).upper(), Stored(value)
    if isinstance(value, float):
        value = int(value) if value.is_integer() and abs(value) < _LARGEST_EXACT else float(f"{value:.{EXACT_DIGITS}g}")
    if isinstance(value, int) and isinstance(number_format, str) and (code := _as_code(value, number_format)):
        return code, None
    if isinstance(value, datetime | time | timedelta):
        text = as_text(value)
        return text.rstrip("0") if "." in text else text, Stored(value, number_format)
    if isinstance(value, int | float | date):
        return f"{value:.{EXACT_DIGITS}g}" if isinstance(value, float) else str(value), Stored(value, number_format)
    return str(getattr(value, "value", value)), None  # An error, such as #N/A, has its text as its value.


def _as_code(number: int, number_format: str) -> str | None:
    if number < 0 or not _CODE_FORMAT.fullmatch(number_format):
        return None
    parts = re.findall(rf"0|{_FIXED.pattern}", number_format)
    places = sum(not any(part) for part in parts)
    digits = str(number).zfill(places)
    # Digits beyond the format's own stand in its first place.
    each = iter([digits[: len(digits) - places + 1], *digits[len(digits) - places + 1 :]])
    return "".join("".join(part) or next(each, "") for part in parts)
