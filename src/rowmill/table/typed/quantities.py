"""Numbers with what stands beside them: "R$81,90", "66.44%", "2.2M", "40 m²", "18 comments"."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from rowmill.table.typed.reading import AmbiguousError, Converted, TextColumn
from rowmill.table.typed.units import MONEY_SCALES, OUT_OF, SCALES, are_one_noun, is_currency, is_unit
from rowmill.table.types import EXACT_DIGITS, PRICE_NAMES, doubt_about_decimals

_QUANTITY = re.compile(
    r"(?P<sign>[-−–+])?(?P<before>[^\d\s.,+−-][^\d,+−-]{0,7}?)??\s?(?P<inner_sign>[-−])?"
    r"(?P<figures>(?:\d{1,3}\s?)?[¼-¾⅐-⅞]|(?:\d{1,3}\s)?[1-3]/[234](?=\s\D|$)|[1357]/8(?=\s\D)"
    r"|\d(?:[\d.,'’]|\s(?=\d{3}(?!\d)))*(?<=\d)|\.\d+)"
    r"(?:[.,][-–]{1,2})?(?P<gap>\s?)(?P<after>\D{0,40}?(?:(?<=[mt])[23])?|" + OUT_OF + ")"
)
_SCALED = re.compile(r"([^\W\d_\u2e80-\ud7ff]+\.?|[\u2e80-\ud7ff])\s?(.*)")
_CONVENTIONS = {
    point: re.compile(
        rf"(0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}(?!,)|(?=\.))"
        rf"(?:[{point}](\d+))?"
    )
    for point, group in (".,", ",.")
}
_SIZE_NAMES = frozenset("size bytes memory mem used avail available free disk rss capacity".split())
_COUNT_NAMES = frozenset(
    "count views replies comments reviews votes posts population attendance downloads stars followers ratings".split()
)
_RATING_NAMES = frozenset("rating stars score grade note bewertung".split())
_LARGEST: int = 2**63  # What Parquet and pandas hold as a whole number.
_LONGEST = 64
_LONG_CODE = 10  # Digits. Numbers of one such length, with no grouping, are phones, ISBNs or keys.
_ENOUGH_TO_TELL = 3


class _Quantity(NamedTuple):
    sign: str
    figures: str
    scale: int
    unit: str
    is_money: bool
    is_spaced: bool


def decimal_mark(texts: Sequence[str]) -> str | None:
    """The decimal mark of a column of quantities, if its own values settle it."""
    parsed = TextColumn("", texts).parsed(lambda text: _quantity(text, scaled=True))
    if not parsed or doubt_about_decimals("", texts):
        return None
    marks = [point for point in _CONVENTIONS if all(_size(item.figures, point) is not None for item in parsed)]
    return marks[0] if len(marks) == 1 else None


def read_quantities(column: TextColumn) -> Converted | None:
    in_bytes = column.is_named(_SIZE_NAMES) or any(re.search(r"\d[GT]$", text) for text in column.texts)
    parsed = column.parsed(lambda text: _quantity(text, scaled=not in_bytes))
    if (
        not parsed
        or _are_codes(parsed)
        or ("/" in "".join(item.figures for item in parsed) and not any(item.unit for item in parsed))
    ):
        return None
    scales = {item.unit for item in parsed if re.fullmatch(OUT_OF, item.unit)}
    if scales and not (len(scales) == 1 and column.is_named(_RATING_NAMES)):
        return None
    nouns = {item.unit for item in parsed if item.unit and not item.is_money and not is_unit(item.unit)} - scales
    if nouns and not (all(item.is_spaced for item in parsed if item.unit in nouns) and are_one_noun(nouns)):
        return None
    readings = {point: [_size(item.figures, point) for item in parsed] for point in _CONVENTIONS}
    possible = {point: sizes for point, sizes in readings.items() if None not in sizes}
    if not possible:
        return None
    if doubt := doubt_about_decimals(column.name, column.texts):
        raise AmbiguousError(doubt)
    differ = len(possible) > 1 and possible["."] != possible[","]
    sizes = possible[_likely_point(column, parsed, bool(nouns))] if differ else next(iter(possible.values()))
    exact = [
        (size or 0) * item.scale * (-1 if item.sign == "-" else 1) for size, item in zip(sizes, parsed, strict=True)
    ]
    whole = all(
        number == int(number)
        and -_LARGEST < number < _LARGEST
        and (item.scale > 1 or not size or size.as_tuple().exponent == 0)
        for number, size, item in zip(exact, sizes, parsed, strict=True)
    )
    units = [item.unit or None for item in parsed]
    return Converted([int(number) if whole else float(number) for number in exact], units if any(units) else ())


def _quantity(text: str, *, scaled: bool) -> _Quantity | None:
    in_brackets = text[0] + text[-1] == "()"
    match = _QUANTITY.fullmatch(text[1:-1] if in_brackets else text) if len(text) <= _LONGEST else None
    if not match:
        return None
    before, after, scale = (match["before"] or "").strip(), match["after"].strip(), 1
    if before and not is_currency(before):
        return None
    if words := _SCALED.fullmatch(after):
        money = bool(before) or is_currency(words[2])
        known = {**SCALES, **MONEY_SCALES} if money else SCALES if scaled else {}
        if words[1] in known and not words[2].startswith(("/", "²")):
            scale, after = known[words[1]], words[2]
    is_money = bool(before) or (not is_unit(after) and is_currency(after))
    # Accounts put a loss in brackets, and pages put a count in them.
    if (in_brackets and not is_money) or (
        before and after and not re.match(r"/\s?\w|per\s|each$|\+$|[A-Z]{3}$", after)
    ):
        return None
    sign = "-" if in_brackets else (match["sign"] or match["inner_sign"] or "")
    unit = f"{before}{'' if after.startswith(('/', '+')) else ' '}{after}".strip()
    is_spaced = bool(match["gap"]) or scale > 1 or after >= "\u2e80" or after.startswith("/")
    return _Quantity(sign if sign in "+" else "-", match["figures"], scale, unit, is_money, is_spaced)


def _size(figures: str, point: str) -> Decimal | None:
    if "/" in figures or not figures[-1].isdecimal():
        whole, over, under = re.findall(r"(\d*?)\s?(\d)[/⁄](\d+)$", unicodedata.normalize("NFKC", figures))[0]
        return int(whole or 0) + Decimal(over) / int(under)
    match = _CONVENTIONS[point].fullmatch(figures)
    if not match or sum(map(str.isdecimal, figures)) > EXACT_DIGITS:
        return None
    return Decimal(re.sub(r"\D", "", match[1]) + (f".{match[2]}" if match[2] else ""))


def _are_codes(parsed: Sequence[_Quantity]) -> bool:
    if any(item.unit or item.scale > 1 for item in parsed):
        return False
    if any(item.sign == "+" and len(item.figures) >= _LONG_CODE - 2 for item in parsed):
        return True
    lengths = {len(item.figures) if item.figures.isdecimal() else 0 for item in parsed}
    return len(lengths) == 1 and min(lengths) >= _LONG_CODE


def _likely_point(column: TextColumn, parsed: Sequence[_Quantity], counts: bool) -> str:
    """The decimal mark of a column in which every mark has three digits after it."""
    marked = [item for item in parsed if not item.figures.isdecimal()]
    mark = "." if any("." in item.figures for item in marked) else ","
    as_grouping = "," if mark == "." else "."
    if all(item.scale == 1 for item in marked):
        # Things are counted whole, and few prices but those of fuel have three decimals.
        priced = all(item.is_money and "/" not in item.unit for item in marked) or column.is_named(PRICE_NAMES)
        in_dollars = mark == "." and any(item.unit in ("$", "£") for item in marked)
        if counts or column.is_named(_COUNT_NAMES) or (priced and not in_dollars):
            return as_grouping
    if column.point:
        return column.point
    if mark == "," or (len(marked) >= _ENOUGH_TO_TELL and len(parsed) > len(marked)):
        return as_grouping
    raise AmbiguousError(f"the point in {marked[0].figures} may mark decimals or thousands")
