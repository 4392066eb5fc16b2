"""Columns of strings as numbers, dates and booleans, where no cell would lose anything by it."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from functools import partial

Cell = str | list[str] | None
Value = Cell | bool | int | float | date | time | timedelta
Reading = Callable[[str], Value]

EXACT_DIGITS = 15  # What a float, and so a spreadsheet, keeps.
PRICE_NAMES = frozenset("price cost amount total balance fee salary preis prix precio preço prezzo цена".split())
# The hours of a day's events, in steps of five minutes.
_LIKE_A_CLOCK = re.compile(r"(?:[6-9]|1[0-9]|2[0-3])\.[0-5][05]")
_ROUND_DECIMALS = ("00", "25", "50")
_DECIMAL = re.compile(r"[0-9]+\.[0-9]+")
_GROUPING_SPACES = "'’\u00a0\u2009\u202f"
_WRITTEN_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y")


def _number_pattern(point: str, grouping: str) -> re.Pattern[str]:
    # A leading zero marks a code, such as 007, and a plus sign a phone number.
    whole = rf"(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{grouping}{_GROUPING_SPACES}][0-9]{{3}})+)"
    return re.compile(rf"(?P<minus>[-−])?(?P<whole>{whole})(?:[{point}](?P<fraction>[0-9]+))?")


def _number(pattern: re.Pattern[str], text: str) -> int | float:
    match = pattern.fullmatch(text)
    if not match:
        raise ValueError(text)
    whole, fraction = re.sub(r"\D", "", match["whole"]), match["fraction"] or ""
    if len(whole + fraction) > EXACT_DIGITS:
        raise ValueError(text)
    size = float(f"{whole}.{fraction}") if fraction else int(whole)
    return -size if match["minus"] else size


def _date(layouts: Sequence[str], text: str) -> date:
    for layout in layouts:
        try:
            return datetime.strptime(text, layout).date()
        except ValueError:
            continue
    raise ValueError(text)


def _boolean(text: str) -> bool:
    return bool(("false", "true").index(text.lower()))


_WITH_POINT = partial(_number, _number_pattern(".", ","))
_WITH_COMMA = partial(_number, _number_pattern(",", "."))
_DAY_FIRST = partial(_date, ("%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y", *_WRITTEN_DATES))
_MONTH_FIRST = partial(_date, ("%m/%d/%Y", "%m-%d-%Y", "%d.%m.%Y", *_WRITTEN_DATES))


def convert_column(name: str, cells: Sequence[Cell]) -> tuple[list[Value], str | None]:
    """The cells as one type, else as they are; and a note if they can be read in two ways."""
    with_point, with_comma = _read(_WITH_POINT, cells), _read(_WITH_COMMA, cells)
    if numbers := with_point or with_comma:
        if doubt := doubt_about_decimals(name, [cell for cell in cells if cell and isinstance(cell, str)]):
            return list(cells), f"column {name!r} stays text: {doubt}"
        note = None
        if (at := _first_difference(with_point, with_comma)) is not None:
            note = f"column {name!r}: {cells[at]} was read as {numbers[at]}, with '.' as the decimal mark"
        if any(isinstance(number, float) for number in numbers):
            numbers = [float(number) if isinstance(number, int) else number for number in numbers]
        return numbers, note
    day_first, month_first = _read(_DAY_FIRST, cells), _read(_MONTH_FIRST, cells)
    if (at := _first_difference(day_first, month_first)) is not None:
        return list(cells), f"column {name!r} stays text: {cells[at]} may have its day or its month first"
    return day_first or month_first or _read(_boolean, cells) or list(cells), None


def doubt_about_decimals(name: str, texts: Sequence[str]) -> str | None:
    """Why the texts may not be the decimals that they look like, where a last zero would be lost."""
    at_risk = next((text for text in texts if text.endswith("0") and _DECIMAL.fullmatch(text)), None)
    if not at_risk or not PRICE_NAMES.isdisjoint(re.findall(r"[^\W_]+", name.lower())):
        return None
    if all(map(_LIKE_A_CLOCK.fullmatch, texts)) and not all(text.endswith(_ROUND_DECIMALS) for text in texts):
        return f"{at_risk} may be a time of day"
    known = set(texts)
    for text in texts:
        if re.fullmatch(r"[0-9]+\.10", text) and (text[:-1] in known or f"{text[:-2]}9" in known):
            return f"{text} may be the number of a version or a section"
    return None


def _read(reading: Reading, cells: Sequence[Cell]) -> list[Value]:
    """Every cell under one reading, or nothing if some cell does not fit it."""
    values: list[Value] = []
    for cell in cells:
        if isinstance(cell, list):
            return []
        try:
            values.append(reading(cell) if cell else None)
        except ValueError:
            return []
    return values


def _first_difference(ones: Sequence[Value], others: Sequence[Value]) -> int | None:
    return next((at for at, (one, other) in enumerate(zip(ones, others, strict=False)) if one != other), None)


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
        return f"{value // timedelta(hours=1)}:{str(value).split(':', 1)[1]}"
    return "" if value is None else str(value)
