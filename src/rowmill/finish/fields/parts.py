"""The part of a text that a name asks for: the date in a byline, the surname in a name, the unit of an amount."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from rowmill.finish.naming.vocabulary import listed, nearness, vocabulary
from rowmill.text.kinds import find
from rowmill.text.tokens import Span

Finder = Callable[[str], Span | None]

_LONGEST = 400
_NEAR_ENOUGH = 0.85
_MONTH = r"[^\W\d_]{3,12}\.?"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_YEAR = r"(?:1[5-9]|20)\d\d"
_DATE = re.compile(
    rf"(?<![\d.])(?:{_DAY}(?:\.|er|º)?\s(?:de\s)?{_MONTH},?\s(?:de\s)?{_YEAR}|\d{{4}}\s?[年년]\s?\d\d?\s?[月월]\s?\d\d?\s?[日일]"
    rf"|{_YEAR}-\d\d-\d\d|\d\d?\s(?:second|minute|hour|day|week|month|year)s?\sago)(?!\d)"
)
_CLOCK = re.compile(r"(?<![\d:.])\d\d?(?:h\d\d|時\d\d?分|:[0-5]\d\sUhr)")
_NUMBER = re.compile(r"(?<![\w.,])(?<!\d[-:])\d++(?:[.,]\d++)*+(?:[kKM]\b)?(?![-:]\w)")
_AMOUNT = r"(?:\d+\s\d/\d|\d*\s?[¼-¾⅐-⅞]|\d+(?:[.,/]\d+)?)"
_MEASURED = re.compile(rf"({_AMOUNT}(?:\s?(?:-|–|to)\s?{_AMOUNT})?)\s?([^\W\d_]+\.?)?(?:\s(?:of\s|de\s)?(\S.*))?")
_PARTICLE = r"(?:van|von|de|der|den|del|della|di|da|du|la|le|bin|al|dos|ter|ten)"
_SUFFIX = r"(?:,?\s(?:Jr|Sr|II|III|IV)\.?)?"
_GIVEN_FIRST = re.compile(rf"(?P<first>[^\d,]+?)\s(?P<last>(?:{_PARTICLE}\s)*[^\s\d,]+{_SUFFIX})")
_FAMILY_FIRST = re.compile(r"(?P<last>[^\d,]+),\s(?P<first>[^\d,]+)")
_POSTCODE = re.compile(r"(?<![\d-])(?:\d{5}(?:-\d{4})?|\d{4}\s?[A-Z]{2}\b)(?!\d)(?!.*\d{5})")
_STATE = re.compile(r"(?<=, )[A-Z]{2}(?=,? \d{5}|$)|(?<=\w )[A-Z]{2}(?= \d{5})")
_CITY = re.compile(r"(?:^|, )([^\d,]+?)(?:, [A-Z][\w ]+|,? [A-Z]{2},? \d{5}.*)$|\b\d{4,5} ([^\d,]+)$")
_RANGE = re.compile(r"(.*?\d.*?)\s?(?:[–—]|-(?!\d\d-)|\sto\s)\s?(.*\d.*)")
_BRACKETED = re.compile(r"\s\(([^()]+)\)$")
_EDGE_MARKS = " \t,;:|·•–—-/()[]"


def _kind(*kinds: str) -> Finder:
    return lambda text: next((spans[0] for kind in kinds if (spans := find(kind, text))), None)


def _group(pattern: re.Pattern[str], group: int | str = 0, *, whole: bool = False) -> Finder:
    match_in = pattern.fullmatch if whole else pattern.search
    return lambda text: match.span(group) if (match := match_in(text)) and match[group] else None


def _either(*finders: Finder) -> Finder:
    return lambda text: next(filter(None, (finder(text) for finder in finders)), None)


def _name_part(part: str) -> Finder:
    return _either(_group(_GIVEN_FIRST, part, whole=True), _group(_FAMILY_FIRST, part, whole=True))


def _beside(finder: Finder, is_before: bool, text: str) -> Span | None:
    """What is left on one side of a find. A text with no find is all before it."""
    span = finder(text)
    start, end = (0, span[0] if span else len(text)) if is_before else (span[1] if span else len(text), len(text))
    kept = text[start:end].strip(_EDGE_MARKS)
    return (at := text.index(kept, start), at + len(kept)) if kept else None


_DATED = _either(_kind("date"), _group(_DATE))
# For each name of the vocabulary, the ways to find it, and whether the text around it may be another field.
_FINDERS: dict[str, dict[str, Finder]] = {
    "date": {"date": _DATED},
    "time": {"time": _either(_group(_CLOCK), _kind("time"))},
    "duration": {"clock": _kind("time")},
    "year": {"year": _kind("year")},
    "years": {"years": _kind("period")},
    "amount": {"money": _kind("money")},
    "percent": {"percent": _kind("percent")},
    "email": {"email": _kind("email")},
    "url": {"url": _kind("url")},
    "phone": {"phone": _kind("phone")},
    "postcode": {"postcode": _either(_kind("postcode"), _group(_POSTCODE))},
    "state": {"state": _group(_STATE)},
    "city": {"city": _either(_group(_CITY, 1), _group(_CITY, 2))},
    "number": {"number": _group(_NUMBER)},
    "rating": {"number": _group(_NUMBER)},
    "note": {"bracketed": _group(_BRACKETED, 1)},
}
_INNER: dict[str, dict[str, Finder]] = {
    "first name": {"first name": _name_part("first")},
    "last name": {"last name": _name_part("last")},
    "unit": {part: _group(_MEASURED, at, whole=True) for at, part in enumerate(("quantity", "unit", "measured"), 1)},
    "start": {"from": _group(_RANGE, 1, whole=True)},
    "start time": {"from": _group(_RANGE, 1, whole=True)},
    "end": {"to": _group(_RANGE, 2, whole=True)},
    "end time": {"to": _group(_RANGE, 2, whole=True)},
}


def _halves(mark: str, pattern: str) -> dict[str, Finder]:
    """A text is cut in two where the pattern says. One that it does not fit is all the first half."""
    compiled = re.compile(pattern)
    first = _either(_group(compiled, 1, whole=True), lambda text: (0, len(text)))
    return {f"first by {mark}": first, f"last by {mark}": _group(compiled, 2, whole=True)}


_FORMS = {
    "email": re.compile(r"\w@\w|\Wat\W"),
    "phone": re.compile(r"\d(?:[-. ()/]{0,2}\d){3}"),
    "isbn": re.compile(r"(?<!\d)(?:97[89][- ]?)?\d(?:[- ]?\d){8}[- ]?[\dX](?!\d)"),
    **dict.fromkeys(("price", "old price", "salary", "postcode", "year", "weight", "height"), re.compile(r"\d")),
}
# The parts whose form leaves no doubt of what they are.
EXACT_PARTS = frozenset({"date", "time", "email", "phone", "first name", "last name", "quantity", "unit"})
# The cuts that any two names might call for.
HALVES = {
    **_halves("brackets", r"(.*?\S)\s*[(（\[]([^()（）\[\]]+)[)）\]]?"),
    **_halves("comma", r"(.*\S)(?:, |，|(?<=\D)\s?/\s?(?=\D))([^,/]+)"),
    **_halves("dash", r"(.*?\S)(?:\s[-–—|·]|:)\s(.+)"),
    **_halves("space", r"(\S+)\s(\S+)"),
}


def kinds_meant(name: str, *, with_general: bool = True) -> set[str]:
    """The vocabulary's names that a name means."""
    names, general, _, _ = vocabulary()
    near = nearness(name)
    meant = near >= max(_NEAR_ENOUGH, near.max())
    return {names[at] for at in (meant + with_general * (meant @ general)).nonzero()[0]}


def could_be(name: str, texts: Sequence[str]) -> bool:
    """False where the name's kind has a form, as an email has, and none of the texts has it."""
    at = listed(name)
    form = None if at is None else _FORMS.get(vocabulary().names[at])
    return form is None or any(form.search(text[:_LONGEST]) for text in texts)


def finders_for(names: Sequence[str], *, with_rest: bool = True) -> dict[str, Finder]:
    """The ways to cut a text that the names call for. `with_rest` adds the text before and after each find."""
    finders: dict[str, Finder] = {}
    for kind in sorted({kind for name in names for kind in kinds_meant(name)}):
        finders |= _INNER.get(kind, {})
        for key, finder in _FINDERS.get(kind, {}).items():
            finders[key] = finder
            if with_rest:
                finders[f"before {key}"] = partial(_beside, finder, True)
                finders[f"after {key}"] = partial(_beside, finder, False)
    return finders


def part_of(finder: Finder, text: str) -> Span | None:
    return finder(text) if len(text) <= _LONGEST else None
