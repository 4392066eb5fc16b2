"""Values that a reader would not cut, although the training tables often give a year or an area code its own column."""

from collections.abc import Iterator, Sequence

from rowmill.lazy import lazy_regex
from rowmill.lists.signs import CREDIT_OR_DEBIT
from rowmill.text.kinds import find
from rowmill.text.tokens import Span

CERTAIN = 20.0  # In log-odds.
_LIKELY = 4.0

# The cost of a cut inside each kind of value, and what a line must hold to be worth searching for one.
_KINDS = {
    "date": (
        _LIKELY,
        lazy_regex(r"\d[-/.]\d\d?[-/.]\d|\b(?:[Jj](?:an|u[nl]|AN|U[NL])|(?i:feb|ma[ry]|apr|aug|sep|oct|nov|dec))"),
    ),
    "phone": (CERTAIN, lazy_regex(r"\d{3}[-.\s]?\d{3}|\+\d")),
    "postcode": (CERTAIN, lazy_regex(r"\s\d[A-Z]")),
}
_NUMBER = lazy_regex(
    # With a mark inside it and nothing but a sign or a unit beside it. "3.Rome" and "1,2,3" are no such numbers.
    r"(?<!\S)[^\w\s]{0,3}(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+[.,]\d\d?"
    r"|\d\d?:\d\d:\d\d[.,]\d+)[^\w\s]{0,3}(?!\S)"
    r"|\b(\d+[a-z]{1,2}|[ck]?m[23])\b"  # "720p", "3rd" and "m2" are words.
)
_DUTCH_POSTCODE = lazy_regex(r"\b([1-9]\d{3}) ?[A-Z]{2}(?= +(?:[A-Z][a-z]|'s))")
_LAST_YEAR = 2100  # "1999 US Open" has the same shape, so some code of the list must be past any year.
_DIGIT = lazy_regex(r"\d")


def whole_values(texts: Sequence[str]) -> Iterator[tuple[int, Span, float, bool]]:
    """Each value's line and span, the cost of a cut inside it, and whether a cell surely starts with it."""
    numbered = [(at, text) for at, text in enumerate(texts) if _DIGIT.search(text)]
    for at, text in numbered:
        for match in _NUMBER.finditer(text):
            yield at, match.span(match.lastindex or 0), CERTAIN, False
        for match in CREDIT_OR_DEBIT.finditer(text):
            yield at, match.span(), CERTAIN, False
        for kind, (cost, sign) in _KINDS.items():
            for span in find(kind, text) if sign.search(text) else ():
                # The number before a phone number is no part of it.
                yield at, span, cost, kind == "phone" and text[: span[0]].rstrip()[-1:].isdigit()
    codes = [(at, code) for at, text in numbered if (code := _DUTCH_POSTCODE.search(text))]
    if 2 * len(codes) > len(texts) and any(int(match[1]) > _LAST_YEAR for _, match in codes):
        yield from ((at, match.span(), CERTAIN, False) for at, match in codes)
