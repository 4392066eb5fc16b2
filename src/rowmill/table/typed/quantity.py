"""One number with what stands beside it: "R$81,90", "66.44%", "2.2M", "40 m²", "18 comments", "(310.45)"."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.table.typed.units import MONEY_SCALES, OUT_OF, WORD_SCALES, is_currency, is_unit
from rowmill.table.values import EXACT_DIGITS

FIRST_WORD = lazy_regex(r"([^\W\d_\u2e80-\ud7ff]+\.?|[\u2e80-\ud7ff])(?![/²])\s?(.*)")
DECIMAL_MARKS = ".,"

_QUANTITY = lazy_regex(
    r"(?P<sign>[-−–+])?(?P<before>[^\d\s.,+−–-][^\d,+−–-]{0,7}?)??\s?(?P<inner_sign>[-−–])?"
    r"(?P<figures>\d(?:\.\d{1,20})?[eE][-+]\d{1,3}|(?:\d{1,3}\s?)?[¼-¾⅐-⅞]|(?:\d{1,3}\s)?[1-3]/[234](?=\s\D|$)"
    r"|[1357]/8(?=\s\D)|\d(?:[\d.,'’]|\s(?=\d{3}(?!\d)))*(?<=\d)|\.\d+)"
    r"(?:[.,][-–]{1,2})?(?P<gap>\s?)(?P<after>\D{0,40}?(?:(?<=[mt])[23])?|" + OUT_OF + ")"
)
# The ways in which accounts write a sign: "(310.45)", "$(7)", "500.00-", "98.34 DR".
_ACCOUNTED = lazy_regex(
    r"(?P<outside>[^\d\s(]{1,3}\s?)?\((?P<inside>[^()]+)\)(?P<behind>\s?[^\d\s)]{1,3})?"
    r"|(?P<amount>.*?\d(?:\s?[^\w\s.,-])?)\s?(?P<mark>[-−]|(?i:[cd]r)\.?)"
)
_CONVENTIONS = {
    point: lazy_regex(
        rf"(0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}(?!,)|(?=\.))"
        rf"(?:[{point}](\d+))?"
    )
    for point, group in (".,", ",.")
}
_BARE = lazy_regex(r"\d+(?:\.\d+)?")
_WITHOUT_GROUPING = str.maketrans("", "", ".,'’ ")
_LONGEST = 64
_LARGEST_EXPONENT = 300  # A float holds little more.


class Quantity(NamedTuple):
    """The parts of a number's text."""

    sign: str  # As written: "", "+", "-", "()", "CR", "DR", or "trailing" for a minus at the end.
    figures: str
    scale: int
    unit: str
    is_money: bool
    is_spaced: bool


def quantity_in(text: str) -> Quantity | None:
    """The parts of a text that is one number. A letter after it is a scale here only beside a currency."""
    if len(text) > _LONGEST:
        return None
    if _BARE.fullmatch(text):
        return Quantity("", text, 1, "", False, False)
    text, accounted = _without_accounted_sign(text)
    if not (match := _QUANTITY.fullmatch(text)):
        return None
    before, after, scale = (match["before"] or "").strip(), match["after"].strip(), 1
    written = match["sign"] or match["inner_sign"] or ""
    if (before and not is_currency(before)) or (accounted and written) or (match["sign"] and match["inner_sign"]):
        return None
    if words := FIRST_WORD.fullmatch(after):
        known = MONEY_SCALES if before or is_currency(words[2]) else WORD_SCALES
        if words[1] in known:
            scale, after = known[words[1]], words[2]
    if before and after and not re.match(r"/\s?\w|per\s|each$|\+$|[A-Z]{3}$", after):
        return None
    is_money = bool(before) or (not is_unit(after) and is_currency(after))
    unit = f"{before}{'' if after.startswith(('/', '+')) else ' '}{after}".strip()
    is_spaced = bool(match["gap"]) or scale > 1 or after >= "\u2e80" or after.startswith("/")
    sign = accounted or (written if written in "+" else "-")
    return Quantity(sign, match["figures"], scale, unit, is_money, is_spaced)


def _without_accounted_sign(text: str) -> tuple[str, str]:
    match = _ACCOUNTED.fullmatch(text)
    if not match:
        return text, ""
    if match["inside"]:
        return (match["outside"] or "") + match["inside"].strip() + (match["behind"] or ""), "()"
    return match["amount"], "trailing" if match["mark"] in "-−" else match["mark"][:2].upper()


def size_of(figures: str, point: str) -> Decimal | None:
    """What the figures come to with this decimal mark, or None if they cannot be written so."""
    if "e" in figures.lower():
        size = Decimal(figures)
        return size if abs(size.adjusted()) < _LARGEST_EXPONENT else None
    if "/" in figures or not figures[-1].isdecimal():
        whole, over, under = re.findall(r"(\d*?)\s?(\d)[/⁄](\d+)$", unicodedata.normalize("NFKC", figures))[0]
        return int(whole or 0) + Decimal(over) / int(under)
    if not (match := _CONVENTIONS[point].fullmatch(figures)):
        return None
    whole, fraction = match[1].translate(_WITHOUT_GROUPING), match[2] or ""
    is_exact = len((whole + fraction).lstrip("0")) <= EXACT_DIGITS
    return Decimal(f"{whole}.{fraction}" if fraction else whole) if is_exact else None
