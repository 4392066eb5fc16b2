"""A sheet's value as text. Its number format is not applied, since that rounds, unless it makes the number a code."""

import re
from datetime import date, datetime, time, timedelta

from rowmill.lazy import lazy_regex
from rowmill.table.values import EXACT_DIGITS, Stored, as_text

# Zeros that pad, perhaps among fixed marks and letters: "00000", "000\-00\-0000", '"INV-"0000'.
_FIXED = lazy_regex(r'\\(.)|"([^"]*)"|([-/ ()])')
_CODE_FORMAT = lazy_regex(rf"(?:{_FIXED.pattern})*0(?:{_FIXED.pattern})*0(?:0|{_FIXED.pattern})*")
_LARGEST_EXACT = 2**53
_FRACTION = f"%.{EXACT_DIGITS}g"
_CLOCKS = datetime | time | timedelta


def shown(value: object, number_format: str | int) -> str:
    """The cell's text. Dates are written as in ISO 8601."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        if not (value.is_integer() and abs(value) < _LARGEST_EXACT):
            return _FRACTION % value
        value = int(value)
    if isinstance(value, int):
        return str(value).upper() if isinstance(value, bool) else _as_code(value, number_format) or str(value)
    if isinstance(value, _CLOCKS):
        text = as_text(value)
        return text.rstrip("0") if "." in text else text
    return str(getattr(value, "value", value))  # An error, such as #N/A, has its text as its value.


def stored(value: object, number_format: str | int) -> Stored | None:
    """The cell's stored value, unless it is text or a code."""
    if isinstance(value, bool):
        return Stored(value)
    if isinstance(value, float):
        value = int(value) if value.is_integer() and abs(value) < _LARGEST_EXACT else float(_FRACTION % value)
    if not isinstance(value, int | float | date | time | timedelta):
        return None
    return None if isinstance(value, int) and _as_code(value, number_format) else Stored(value, number_format)


def _as_code(number: int, number_format: str | int) -> str | None:
    if number < 0 or isinstance(number_format, int) or not _CODE_FORMAT.fullmatch(number_format):
        return None
    parts = re.findall(rf"0|{_FIXED.pattern}", number_format)
    places = sum(not any(part) for part in parts)
    digits = str(number).zfill(places)
    # Digits beyond the format's own stand in its first place.
    each = iter([digits[: len(digits) - places + 1], *digits[len(digits) - places + 1 :]])
    return "".join("".join(part) or next(each, "") for part in parts)
