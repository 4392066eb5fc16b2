"""A column of numbers: its one decimal mark, its signs and scales, and when it is none."""

import re
from collections.abc import Sequence
from decimal import Decimal

from rowmill.lazy import lazy_regex
from rowmill.table.typed.quantity import DECIMAL_MARKS, FIRST_WORD, Quantity, quantity_in, size_of
from rowmill.table.typed.reading import AmbiguousError, Converted, TextColumn
from rowmill.table.typed.units import LETTER_SCALES, OUT_OF, are_one_noun, has_three_decimals, is_unit

_SIZE_NAMES = frozenset("size bytes memory mem used avail available free disk rss capacity".split())
_COUNT_NAMES = frozenset(
    "count views replies comments reviews votes posts population attendance downloads stars followers ratings likes "
    "subscribers plays shares users forks".split()
)
_AMOUNT_NAMES = frozenset("price cost amount total balance fee salary preis prix precio preço prezzo цена".split())
_RATING_NAMES = frozenset("rating stars score grade note bewertung".split())
_POINT_CURRENCY = lazy_regex(r"(?:US|A|C|NZ|HK)?\$|[£¥￥₹₩₱円元]|USD|GBP|JPY|CNY|INR|AUD|CAD|Rs\.?")
# The hours of a day's events, in steps of five minutes.
_LIKE_A_CLOCK = lazy_regex(r"(?:[6-9]|1[0-9]|2[0-3])\.[0-5][05]")
_LIKE_A_VERSION = lazy_regex(r"(\d{1,2})\.([1-9]\d?|0)")
_TWO_DECIMALS = lazy_regex(r"\d+\.\d\d")
_ROUND_DECIMALS = ("00", "25", "50")
_LARGEST: int = 2**63  # What Parquet and pandas hold as a whole number.
_LONG_CODE = 10  # Digits. Numbers of one such length, with no grouping, are phones, ISBNs or keys.


def decimal_mark(texts: Sequence[str]) -> str | None:
    """The decimal mark of a column of quantities, if its own values settle it."""
    column = TextColumn("", texts)
    parsed = column.parsed(quantity_in)
    if not parsed or _doubt_about_last_zeros(column):
        return None
    marks = [point for point in DECIMAL_MARKS if _sizes(parsed, point)]
    return marks[0] if len(marks) == 1 else None


def read_quantities(column: TextColumn) -> Converted | None:
    """Each text as a number and its unit, under the one decimal mark that the column allows."""
    parsed = column.parsed(quantity_in)
    if not parsed or _are_codes(parsed):
        return None
    parsed = _with_letter_scales(column, parsed)
    if not _have_units(column, parsed) or (not column.takes_scales and any(item.scale > 1 for item in parsed)):
        return None
    points = DECIMAL_MARKS[:1] if "".join(item.figures for item in parsed).isdecimal() else DECIMAL_MARKS
    possible = {point: sizes for point in points if (sizes := _sizes(parsed, point))}
    if not possible:
        return None
    if doubt := _doubt_about_last_zeros(column):
        raise AmbiguousError(doubt)
    differ = len(possible) > 1 and possible["."] != possible[","]
    sizes = possible[_proven_point(column, parsed)] if differ else next(iter(possible.values()))
    signs = _signs(column, parsed)
    exact = [(size or 0) * (item.scale * sign) for size, item, sign in zip(sizes, parsed, signs, strict=True)]
    whole = all(
        number == int(number)
        and -_LARGEST < number < _LARGEST
        and (item.scale > 1 or not size or size.as_tuple().exponent == 0)
        for number, size, item in zip(exact, sizes, parsed, strict=True)
    )
    units = [item.unit or None for item in parsed]
    return Converted([int(number) if whole else float(number) for number in exact], units if any(units) else ())


def _sizes(parsed: Sequence[Quantity], point: str) -> list[Decimal]:
    """Empty unless all the figures can be written with this decimal mark."""
    sizes = []
    for item in parsed:
        if (size := size_of(item.figures, point)) is None:
            return []
        sizes.append(size)
    return sizes


def _signs(column: TextColumn, parsed: Sequence[Quantity]) -> list[int]:
    """Brackets and a last minus are signs among amounts only: pages bracket counts, and "2-" is a school's grade."""
    if not any(item.sign for item in parsed):
        return [1] * len(parsed)
    is_named = column.is_named(_AMOUNT_NAMES)
    are_amounts = is_named or any(item.is_money or not item.figures.isdecimal() for item in parsed)
    bracketed = [item.sign == "()" for item in parsed]
    # As a paper gives each estimate's error under it.
    is_habit = all(bracketed) or (len(parsed) > 5 and all(bracketed[1::2]) and not any(bracketed[::2]))
    for text, item in zip(column.texts, parsed, strict=True):
        is_aside = item.sign == "()" and is_habit and not (item.is_money or is_named)
        if is_aside or (item.sign in ("()", "trailing") and not are_amounts):
            raise AmbiguousError(f"{text} may or may not be negative")
    negative = {"-", "()", "trailing", "DR"}
    # Where only credits are marked, as on a card's statement, they run against the amounts that are not.
    if {item.sign for item in parsed if item.figures.strip("0.,")} == {"", "CR"}:
        negative.add("CR")
    return [-1 if item.sign in negative else 1 for item in parsed]


def _with_letter_scales(column: TextColumn, parsed: list[Quantity]) -> list[Quantity]:
    """A letter is a scale where things are counted. Elsewhere "2700K" is a colour, "512 B" a size and "14B" a flat."""
    found = [None if item.is_money or not item.unit else FIRST_WORD.fullmatch(item.unit) for item in parsed]
    scaled = {at: words for at, words in enumerate(found) if words and words[1] in LETTER_SCALES}
    if not scaled:
        return parsed
    nouns = {words[2] for words in scaled.values()}
    counts_nouns = are_one_noun(nouns) and not _COUNT_NAMES.isdisjoint(map(str.lower, nouns))
    is_shortened = any(words[1] == "k" and not parsed[at].figures.isdecimal() for at, words in scaled.items())
    if _are_sizes(column) or not (counts_nouns or is_shortened or column.is_named(_COUNT_NAMES | _AMOUNT_NAMES)):
        return parsed
    return [
        item._replace(scale=LETTER_SCALES[scaled[at][1]], unit=scaled[at][2], is_spaced=True) if at in scaled else item
        for at, item in enumerate(parsed)
    ]


def _are_sizes(column: TextColumn) -> bool:
    return column.is_named(_SIZE_NAMES) or any(re.search(r"\d[.,]\d[GT]$", text) for text in column.texts)


def _have_units(column: TextColumn, parsed: Sequence[Quantity]) -> bool:
    """Whether all that stands beside the numbers is units, currencies, or one counted noun."""
    units = {item.unit for item in parsed if item.unit and not item.is_money}
    if "/" in "".join(item.figures for item in parsed) and not any(item.unit for item in parsed):
        return False
    glued = {item.unit for item in parsed if item.unit in units and len(item.unit) == 1 and not item.is_spaced}
    is_bare = any(not item.unit and item.scale == 1 for item in parsed)
    if any(unit.isalpha() and (is_bare or unit not in "mglгмл") for unit in glued) and not _are_sizes(column):
        return False  # A flat, a seat or a class.
    scales = {unit for unit in units if re.fullmatch(OUT_OF, unit)}
    if scales and not (len(scales) == 1 and column.is_named(_RATING_NAMES)):
        return False
    nouns = {unit for unit in units - scales if not is_unit(unit)}
    return not nouns or (all(item.is_spaced for item in parsed if item.unit in nouns) and are_one_noun(nouns))


def _are_codes(parsed: Sequence[Quantity]) -> bool:
    if any(item.unit or item.scale > 1 for item in parsed):
        return False
    if any(item.sign == "+" and len(item.figures) >= _LONG_CODE - 2 for item in parsed):
        return True
    lengths = {len(item.figures) if item.figures.isdecimal() else 0 for item in parsed}
    return len(lengths) == 1 and min(lengths) >= _LONG_CODE


def _proven_point(column: TextColumn, parsed: Sequence[Quantity]) -> str:
    """The decimal mark of a column in which every mark has three digits after it."""
    if column.point:
        return column.point
    marked = [item for item in parsed if size_of(item.figures, ".") != size_of(item.figures, ",")]
    has_thousandths = all(item.unit == "%" or has_three_decimals(item.unit) for item in marked)
    if "," in marked[0].figures:
        currencies = {item.unit for item in marked if item.is_money}
        if (
            all(map(_POINT_CURRENCY.match, currencies))
            if currencies
            else not has_thousandths and column.separator != ";"
        ):
            return "."
        raise AmbiguousError(f"the comma in {marked[0].figures} may mark decimals or thousands")
    is_bare = not any(item.unit for item in marked) and not column.is_named(_COUNT_NAMES)
    if has_thousandths or (is_bare and column.separator == ","):
        return "."
    raise AmbiguousError(f"the point in {marked[0].figures} may mark decimals or thousands")


def _doubt_about_last_zeros(column: TextColumn) -> str | None:
    """Why the texts may not be the decimals that they look like, where a last zero would be lost."""
    texts = column.texts
    at_risk = [text for text in texts if text.endswith("0") and _TWO_DECIMALS.fullmatch(text)]
    if not at_risk or column.is_named(_AMOUNT_NAMES):
        return None
    if all(map(_LIKE_A_CLOCK.fullmatch, texts)) and not all(text.endswith(_ROUND_DECIMALS) for text in texts):
        return f"{at_risk[0]} may be a time of day"
    versions = {(int(match[1]), int(match[2])) for text in texts if (match := _LIKE_A_VERSION.fullmatch(text))}
    for major, minor in sorted(versions) if len(versions) == len(texts) else ():
        has_neighbour = not versions.isdisjoint({(major, minor - 1), (major, minor + 1)})
        if minor in (10, 20, 30) and (has_neighbour or any(other < 10 for _, other in versions)):
            return f"{major}.{minor} may be the number of a version or a section"
    return None
