"""The words beside a number: a currency, a scale, a unit, or the noun that it counts."""

import re
from collections.abc import Collection
from functools import lru_cache

from rowmill.lazy import lazy_regex
from rowmill.table.typed.calendars import LANGUAGES, calendar_of

WORD_SCALES = {
    **dict.fromkeys("thousand Tsd. тыс. тыс 千".split(), 10**3),
    **dict.fromkeys("万 萬 만".split(), 10**4),
    **dict.fromkeys("lakh Lakh".split(), 10**5),
    **dict.fromkeys("mn million Million millions Millionen millones milhões Mio. Mio mln млн млн.".split(), 10**6),
    **dict.fromkeys("crore Crore".split(), 10**7),
    **dict.fromkeys("亿 億 억".split(), 10**8),
    **dict.fromkeys("bn billion Billion Mrd. Mrd milliards млрд млрд.".split(), 10**9),
    "trillion": 10**12,
}
LETTER_SCALES = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9}
MONEY_SCALES = {**WORD_SCALES, **LETTER_SCALES, "m": 10**6, "b": 10**9}  # Without a currency, metres and bits.
OUT_OF = r"(?:/|out of|of|von|sur|de|su|из)\s?(?:5|10|100)(?:\s[^\W\d_]+){0,2}"

_UNIT = lazy_regex(
    r"[%‰°]|°\s?[cf]|(?:[kcdmµμn]?m|ft|mi|in|yd)[²³23]?|[kmµμ]?g|[mcdh]?l|t|lbs?|oz|mph|km/h|m/s|ha|kn|[kmg]?(?:wh?|hz)"
    r"|[kmgtp]i?(?:b|bps|bit)?|b|bytes?|hp|ps|cc|rpm|k?cal|kj|[mµμn]s|mah|k?v|px|sq\.?\s?(?:mi|ft|km|m)|qm|feet|inch(?:es)?"
    r"|tsps?|tbsps?|el|tl|gr?m?|pcs?|г|кг|мл|л|шт|км|м|克|毫升"
    r"|(?:day|week|month|year|mile|meter|metre|acre|ton|gram|pound|ounce|cup|teaspoon|tablespoon|litre|liter)s?",
    re.I,
)
_PER = lazy_regex(r"\s?(?:/|\bper\s)\s?[^\W\d_]{1,12}[²2]?\.?$")
_NOUN = lazy_regex(r"[^\W\d_]{2,24}\.?(?:\s[^\W\d_]{1,24}\.?){0,2}|[\u2e80-\ud7ff]")
_RELATIVE = lazy_regex(
    r"(?:\b(?:ago|old|later|geleden|sedan|siden|sitten|temu|fa|atrás|назад|тому|önce|lalu|am|pm)|前|전)$", re.I
)
_STEM = 4  # "comment" and "comments", "отзыва" and "отзывов".


@lru_cache(maxsize=1 << 10)
def is_currency(text: str) -> bool:
    """Whether the text is a currency's sign or code, alone or for each of something: "R$", "CHF", "€/month"."""
    text = _PER.sub("", text)
    if not text or any(map(str.isdecimal, text)):
        return False
    from babel.numbers import is_currency as is_code
    from price_parser.parser import extract_currency_symbol

    if re.fullmatch(r"(?:[A-Z]{1,3}\s?)?[$€£¥￥](?:\s?[A-Z]{3})?", text) or is_code(text):
        return True
    # One letter, such as the rand's R, is more often part of a code.
    if len(text) == 1 and text.isascii():
        return False
    return (extract_currency_symbol(text, None) or "").rstrip(".") == text.rstrip(".")


def has_three_decimals(currency: str) -> bool:
    """Whether the text is the code of a currency that is counted in thousandths, as the Kuwaiti dinar is."""
    from babel.numbers import get_currency_precision

    return get_currency_precision(currency) == 3


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(_PER.sub("", text).rstrip(".")))


def are_one_noun(texts: Collection[str]) -> bool:
    """Whether the texts are forms of one thing that is counted. A month or "days ago" is not one."""
    lower = [text.lower() for text in texts]
    if not all(_NOUN.fullmatch(text) or _PER.fullmatch(text) for text in lower) or any(map(_RELATIVE.search, lower)):
        return False
    shortest = min(lower, key=len)
    if not all(text.startswith(shortest[: max(_STEM, len(shortest) - 2)]) for text in lower):
        return False
    return not any(lower[0].rstrip(".") in calendar_of(language).months for language in LANGUAGES)
