"""A number's sign, however it is written: "-$5", "$ -5", "5.00-", "(5.00)", "5.00 CR"."""

import re
from collections.abc import Sequence

from rowmill.lazy import lazy_regex
from rowmill.text.tokens import Span

MINUS = "-−–"
# The last digits of an amount, marked as a credit or a debit. Before a word, "DR" may be a doctor or the Congo.
CREDIT_OR_DEBIT = lazy_regex(r"(?<!\d)(?:\d+[CD]R\b|(?<=\d[.,])\d{2,3} [CD]R\b|\d+ ?[CD][Rr]\b(?!\.? [^\W\d]))")

_CURRENCY = r"(?:[A-Z]{0,2}[$¢-¥\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|zł|kr)"
_OWN_SIGN = rf"[{MINUS}+±<>≤≥~≈]"
_BEFORE = rf"(?:{_OWN_SIGN}|\(|{_CURRENCY}|\s){{0,5}}"
_AFTER = rf"(?:[%){re.escape(MINUS)}]|{_CURRENCY}|[CD][Rr]|\s){{0,5}}"
_DIGITS = r"\d+(?:[.,'’\s]\d{3}){0,6}(?:[.,]\d+)?"
_NUMBER = lazy_regex(rf"{_BEFORE}(?P<digits>\.?{_DIGITS}){_AFTER}")
# Not a link in a chain such as "1.2.3" or "Sky.2012.720p".
_MARKED_NUMBER = lazy_regex(r"(?<![\d.,])\d++(?:[.,]\d{3}(?=[.,]\d)){0,6}[.,]\d++(?!\w*+[.,]\w)")
# A line with one number: its words, its currency, the number and its unit.
QUANTITY = lazy_regex(
    rf"\s*+(?:([^\W\d]\D{{0,80}}?)[,:]?\s++)??(?:({_OWN_SIGN}?{_CURRENCY}) ?)?({_OWN_SIGN}?{_DIGITS})"
    rf"(?:[ /]?((?:[^\W\d_]|[%‰°]|{_CURRENCY})[^\s\d]*+))?\s*+"
)
_AMOUNT = lazy_regex(rf"{_CURRENCY}|\d[.,'’\s]\d{{3}}(?!\d)|\d[.,]\d\d(?!\d)")
_YEAR = lazy_regex(r"(?:1\d|20)\d\d")
_OPENING = lazy_regex(rf"(?:{_CURRENCY} ?|(?<!\w))\( *{_OWN_SIGN}?(?:{_CURRENCY} *)?$")  # Not as in "Brass(1,204)".
_SIGNED_IN_BRACKETS = lazy_regex(rf"\( *{_OWN_SIGN}")
_CLOSING = lazy_regex(rf"(?: ?{_CURRENCY})? *\)")
_LEADING = lazy_regex(rf"(?<![^\s(:;,|])(?:[{MINUS}]{_CURRENCY} ?|{_CURRENCY}(?: ?[{MINUS}])?)$")
_TRAILING = lazy_regex(rf"(?: ?{_CURRENCY})?[{MINUS}](?![^\s,;|)])")
_REACH = 12  # Characters on each side.


def is_number(text: str) -> bool:
    """Whether the text is one number, with any sign and currency."""
    return _NUMBER.fullmatch(text) is not None


def marked_numbers(line: str) -> list[Span]:
    """The numbers that have a decimal mark or groups of digits, which are no places to cut."""
    return [number.span() for number in _MARKED_NUMBER.finditer(line)]


def signed(line: str, cell: Span, room: Span) -> Span:
    """The span of a number with the marks around it that could be its sign. `room` is what no other cell has."""
    start, end = cell
    if not (number := _NUMBER.fullmatch(line, start, end)):
        return cell
    first, last = number.span("digits")
    floor, ceiling = max(room[0], first - _REACH), room[1]
    last += line.startswith("%", last)
    if (opening := _OPENING.search(line, floor, first)) and (closing := _CLOSING.match(line, last, ceiling)):
        return min(start, opening.start()), max(end, closing.end())
    if leading := _LEADING.search(line, floor, first):
        start = min(start, leading.start())
    # It is matched past the room, since a dash that touches the next cell is no sign.
    trailing = _TRAILING.match(line, last)
    return (start, max(end, trailing.end())) if trailing and trailing.end() <= ceiling else (start, end)


def have_signs(texts: Sequence[str], *, are_first: bool = False) -> bool:
    """Whether the brackets or dashes at a column's numbers are signs: only some have them, or most are amounts.

    Round every year, count or percentage, or round a number with a sign of its own, they only part it from the rest
    of its line. So does a dash after every number, if the texts `are_first` in their lines.
    """
    numbers = [number for text in texts if (number := _NUMBER.fullmatch(text))]
    are_years = all(_YEAR.fullmatch(number["digits"]) and not _AMOUNT.search(number[0]) for number in numbers)
    if 2 * len(numbers) <= len(texts) or are_years or any(map(_SIGNED_IN_BRACKETS.match, texts)):
        return False
    marked = sum(number[0].endswith((")", "-", "–") if are_first else ")") for number in numbers)
    amounts = sum("%" not in number[0] and bool(_AMOUNT.search(number[0])) for number in numbers)
    return marked < len(numbers) or 2 * amounts >= len(numbers)
