"""The type recognizers. Every repeat in a pattern is bounded, so a search takes linear time."""

import re
from functools import cache

from rowmill.lazy import lazy_regex
from rowmill.text.tokens import Span

_SIGN = r"[-+−–±]?"
_WHOLE = (
    r"(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,2}(?:,\d\d){1,4},\d{3}|\d{1,3}(?:\.\d{3}){2,6}"
    r"|\d{1,3}(?:['’\u00a0\u2009\u202f]\d{3}){1,6}|\d{1,30})"
)
_FRACTIONAL = rf"(?:{_WHOLE}?\.\d{{1,30}}|(?:\d{{1,3}}(?:\.\d{{3}}){{1,6}}|{_WHOLE}),\d{{1,30}})"
_AMOUNT = rf"(?:{_WHOLE}(?![.,]?\d)|{_FRACTIONAL})"
_SCALE = r"(?:\s?(?:thousand|million|billion|trillion|mn|bn|[kmb]))?"
_CURRENCY = (
    r"(?:(?-i:[A-Z]{0,3})[$€£¥₹₩₽₺₪₱₫฿¢]|rs\.?|kr\.?|zł|kč"
    r"|(?-i:USD|EUR|GBP|JPY|CNY|INR|CAD|AUD|NZD|CHF|SEK|NOK|DKK|PLN|BRL|MXN|RUB|ZAR))"
)
_UNIT = (
    r"(?:[kcmµn]?m[²³23]?|[kmµ]?g|[mcd]?l|lbs?|oz|ft|in|yds?|mi|mph|km/h|m/s|ha|[kmg]?(?:w|hz)|[kmgt]i?b"
    r"|hp|cc|rpm|kcal|°\s?[cf]?|ms|secs?|mins?|hrs?|sq\s(?:mi|ft|km)|tsp|tbsp|feet|inches"
    r"|(?:second|minute|hour|day|week|month|year|mile|meter|metre|acre|ton|gram|pound|ounce|cup)s?)"
)
_YEAR = r"(?:1\d{3}|20\d\d)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_NTH_DAY = rf"{_DAY}(?:st|nd|rd|th)?"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day|\.)?"
_THEN = r"(?:\s?,\s?|\s)"
_DASH = r"\s?[-–—]\s?"
_DATE = (
    rf"(?:{_WEEKDAY}{_THEN})?(?:"
    rf"{_YEAR}[-/.](?:1[0-2]|0?[1-9])[-/.]{_DAY}"
    rf"|{_DAY}(?:/{_DAY}/|-{_DAY}-|\.{_DAY}\.)(?:{_YEAR}|\d\d)"
    rf"|{_DAY}-{_MONTH}(?:-(?:{_YEAR}|\d\d))?"
    rf"|(?:{_NTH_DAY}{_DASH})?{_NTH_DAY}(?:\.|\sof)?\s{_MONTH}(?:\.?{_THEN}{_YEAR})?"
    rf"|{_MONTH}\.?{_THEN}{_YEAR}"
    rf"|{_MONTH}\.?\s{_NTH_DAY}(?:{_DASH}{_NTH_DAY})?(?:{_THEN}{_YEAR})?)"
)
_HALF_DAY = r"\s?[ap](?:m|\.m\.?)"
_CLOCK = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:\.\d{1,6})?"
_ZONE = r"(?:\s?(?-i:Z|UTC|GMT|CES?T|BST|[ECMP][SD]?T))?"
_TIME = rf"(?:{_CLOCK}(?:{_HALF_DAY})?|\d\d?(?:\.[0-5]\d)?{_HALF_DAY}){_ZONE}"
_LABEL = r"[^\W_][\w-]{0,62}"
_URL_TAIL = r"""(?:[^\s<>"]{0,2000}[^\s<>"'.,;:!?)\]])"""

# Where two patterns match the same text, the earlier one names it.
_PATTERNS = {
    "year": _YEAR,
    "integer": rf"{_SIGN}{_WHOLE}",
    "decimal": rf"{_SIGN}{_FRACTIONAL}(?:e[-+]?\d{{1,3}})?",
    "percent": rf"{_SIGN}{_AMOUNT}\s?[%‰]",
    "money": rf"{_SIGN}(?:{_CURRENCY}\s?{_SIGN}{_AMOUNT}{_SCALE}|{_AMOUNT}{_SCALE}\s?{_CURRENCY})",
    "ordinal": r"\d{1,6}(?:st|nd|rd|th)",
    "datetime": rf"{_DATE}(?:T|\sat\s|{_THEN}){_TIME}(?:[-+]\d\d:?\d\d)?",
    "date": _DATE,
    "time": _TIME,
    "period": rf"{_YEAR}(?:{_DASH}|/)(?:{_YEAR}|\d\d|present)",
    "phone": (
        r"(?:\+?1[-.\s]?)?(?:\(\d{3}\)\s?\d{3}[-.\s]|\d{3}[-./]\d{3}[-.]|\d{3}\s\d{3}-)\d{4}"
        r"|\+\d{1,3}(?:[-.\s]?\(\d{1,4}\))?(?:[-.\s]?\d){7,12}"
        r"|\(0\d{1,4}\)\s?\d{3,4}[-\s]?\d{3,4}"
    ),
    "postcode": r"(?-i:[A-Z]{1,2}\d[A-Z\d]?\s\d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z]\s\d[A-Z]\d)",  # British, Canadian.
    "range": rf"{_AMOUNT}{_DASH}{_AMOUNT}",
    "fraction": r"(?:\d{1,3}\s)?\d{1,3}[/⁄]\d{1,3}|(?:\d{1,3}\s?)?[¼-¾⅐-⅞]",
    "measure": rf"{_SIGN}{_AMOUNT}\s?{_UNIT}",
    "email": rf"\w[\w.+'%-]{{0,63}}@(?:{_LABEL}\.){{1,8}}[^\W\d_]{{2,24}}",
    "url": (
        rf"(?:https?://|ftp://|www\.){_URL_TAIL}"
        rf"|(?:{_LABEL}\.){{1,4}}(?-i:com|org|net|edu|gov|io|info|co\.uk)(?:/{_URL_TAIL}?)?"
    ),
}

_IN_EVERY_KIND = lazy_regex(r"[\d@¼-¾⅐-⅞]|\.\w|://")  # Spares plain words the long pattern.

KINDS = tuple(_PATTERNS)
NUMERIC_KINDS = frozenset(("year", "integer", "decimal"))


def kind_of(text: str) -> str | None:
    """Which of `KINDS` the whole text is, or None for plain text."""
    match = _any_kind().fullmatch(text.strip()) if _IN_EVERY_KIND.search(text) else None
    return match.lastgroup if match else None


def find(kind: str, text: str) -> list[Span]:
    """Where the text holds a value of one of `KINDS`. Part of a longer word or number is not one."""
    return [match.span() for match in _finder(kind).finditer(text)]


@cache
def _any_kind() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()), re.I)


@cache
def _finder(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?<!\d[.,])(?:{_PATTERNS[kind]})(?!\w|(?<=\d)[.,]\d)", re.I)
