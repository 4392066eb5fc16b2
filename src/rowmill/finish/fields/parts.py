"""The part of a text that a name asks for: the date in a byline, the surname in a name, the unit of an amount."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from rowmill.finish.naming.vocabulary import entry_of, listed, nearness, vocabulary
from rowmill.lazy import lazy_regex
from rowmill.text.kinds import find
from rowmill.text.tokens import Span

Finder = Callable[[str], Span | None]

LIMIT_PARTS, BESIDE_LIMITS = ("least", "most"), "beside limits"

_LONGEST = 400
_NEAR_ENOUGH = 0.85
_MONTH = r"[^\W\d_]{3,12}\.?"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_YEAR = r"(?:1[5-9]|20)\d\d"
_DATE = lazy_regex(
    rf"(?<![\d.])(?:{_DAY}(?:\.|er|º)?\s(?:de\s)?{_MONTH},?\s(?:de\s)?{_YEAR}|\d{{4}}\s?[年년]\s?\d\d?\s?[月월]\s?\d\d?\s?[日일]"
    rf"|{_YEAR}-\d\d-\d\d|\d\d?\s(?:second|minute|hour|day|week|month|year)s?\sago)(?!\d)"
)
_CLOCK = lazy_regex(r"(?<![\d:.])\d\d?(?:h\d\d|時\d\d?分|:[0-5]\d\sUhr)")
_NUMBER = lazy_regex(r"(?<![\w.,])(?<!\d[-:])\d++(?:[.,]\d++)*+(?:[kKM]\b)?(?![-:]\w)")
_AMOUNT = r"(?:\d+\s\d/\d|\d*\s?[¼-¾⅐-⅞]|\d+(?:[.,/]\d+)?)"
_MEASURED = lazy_regex(rf"({_AMOUNT}(?:\s?(?:-|–|to)\s?{_AMOUNT})?)\s?([^\W\d_]+\.?)?(?:\s(?:of\s|de\s)?(\S.*))?")
_PARTICLE = r"(?:van|von|de|der|den|del|della|di|da|du|la|le|bin|al|dos|ter|ten)"
_SALUTATION = r"(?:(?P<salutation>(?:Mrs?|Ms|Miss|Dr|Prof|Rev|Sir|Herr|Frau|Mme)\.?)\s)?"
_SUFFIX = r"(?:,?\s(?P<suffix>(?:[JS]r|II|III|IV|Ph\.?D|M\.?D|Esq)\.?))?"
_GIVEN = r"(?P<given>(?P<first>[^\s\d,]+)(?:\s(?P<middle>[^\d,]+?))??)"
_PERSONS = (
    lazy_regex(rf"{_SALUTATION}{_GIVEN}\s(?P<family>(?P<last>(?:{_PARTICLE}\s)*[^\s\d,]+){_SUFFIX})"),
    lazy_regex(rf"(?P<family>(?P<last>[^\d,]+)),\s{_SALUTATION}{_GIVEN}{_SUFFIX}"),
)
_POSTCODE = lazy_regex(r"(?<![\d-])(?:\d{5}(?:-\d{4})?|\d{4}\s?[A-Z]{2}\b)(?!\d)(?!.*\d{5})")
_STATE = lazy_regex(r"(?<=, )[A-Z]{2}(?=,? \d{5}|$)|(?<=\w )[A-Z]{2}(?= \d{5})")
_CITY = lazy_regex(r"(?:^|, )([^\d,]+?)(?:, [A-Z][\w ]+|,? [A-Z]{2},? \d{5}.*)$|\b\d{4,5} ([^\d,]+)$")
_RANGE = lazy_regex(r"(?!\d{1,4}-\w{1,3}-\d{1,4}$)(.*?\d.*?)\s?(?:[–—]|-(?!\d\d-)|\sto\s)\s?(.*\d.*)")
_LIMIT = r"[$€£¥₹]?\d+(?:[.,]\d+)*(?:[kKM]\b|\s?[€%])?"
_LIMITS = lazy_regex(rf"(?<![\w.,-])({_LIMIT})\s?(?:[-–—]|to)\s?({_LIMIT})(?![-\d])")
_DOI = lazy_regex(r"\b10\.\d{4,9}/\S*[^\s.,;)]")
_BRACKETED = lazy_regex(r"\s\(([^()]+)\)$")
_EDGE_MARKS = " \t,;:|·•–—-/()[]"


def _kind(*kinds: str) -> Finder:
    return lambda text: next((spans[0] for kind in kinds if (spans := find(kind, text))), None)


def _group(pattern: re.Pattern[str], group: int | str = 0, *, whole: bool = False) -> Finder:
    def find(text: str) -> Span | None:
        match = pattern.fullmatch(text) if whole else pattern.search(text)
        return match.span(group) if match and match[group] else None

    return find


def _either(*finders: Finder) -> Finder:
    return lambda text: next(filter(None, (finder(text) for finder in finders)), None)


def _name_part(part: str) -> Finder:
    def finder(text: str) -> Span | None:
        match = next(filter(None, (person.fullmatch(text) for person in _PERSONS)), None)
        return match.span(part) if match and match[part] else None

    return finder


def _beside(finder: Finder, is_before: bool, text: str) -> Span | None:
    """What is left on one side of a find. A text with no find is all before it."""
    span = finder(text)
    start, end = (0, span[0] if span else len(text)) if is_before else (span[1] if span else len(text), len(text))
    kept = text[start:end].strip(_EDGE_MARKS)
    return (at := text.index(kept, start), at + len(kept)) if kept else None


def _apart_from(finder: Finder, text: str) -> Span | None:
    """What is left beside a find, on whichever side."""
    return _beside(finder, True, text) or _beside(finder, False, text)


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
    "doi": {"doi": _group(_DOI)},
    "url": {"url": lambda text: None if find("email", text) and "://" not in text else _kind("url")(text)},
    "phone": {"phone": _kind("phone")},
    "postcode": {"postcode": _either(_kind("postcode"), _group(_POSTCODE))},
    "state": {"state": _group(_STATE)},
    "city": {"city": _either(_group(_CITY, 1), _group(_CITY, 2))},
    "number": {"number": _group(_NUMBER)},
    "rating": {"number": _group(_NUMBER)},
    "note": {"bracketed": _group(_BRACKETED, 1)},
}
_INNER: dict[str, dict[str, Finder]] = {
    "first name": {"first name": _name_part("given")},
    "last name": {"last name": _name_part("family")},
    # With these, the first and the last name give up what they would otherwise keep.
    "middle name": {"first name": _name_part("first"), "middle name": _name_part("middle")},
    "suffix": {"last name": _name_part("last"), "suffix": _name_part("suffix")},
    "salutation": {"salutation": _name_part("salutation")},
    "min": {"least": _group(_LIMITS, 1), BESIDE_LIMITS: partial(_apart_from, _group(_LIMITS))},
    "max": {"most": _group(_LIMITS, 2), BESIDE_LIMITS: partial(_apart_from, _group(_LIMITS))},
    "unit": {part: _group(_MEASURED, at, whole=True) for at, part in enumerate(("quantity", "unit", "measured"), 1)},
    "start": {"from": _group(_RANGE, 1, whole=True)},
    "start time": {"from": _group(_RANGE, 1, whole=True)},
    "end": {"to": _group(_RANGE, 2, whole=True)},
    "end time": {"to": _group(_RANGE, 2, whole=True)},
}


def _halves(mark: str, pattern: str) -> dict[str, Finder]:
    """A text is cut in two where the pattern says. One that it does not fit is all the first half."""
    compiled = lazy_regex(pattern)
    first = _either(_group(compiled, 1, whole=True), lambda text: (0, len(text)))
    return {f"first by {mark}": first, f"last by {mark}": _group(compiled, 2, whole=True)}


_FORMS = {
    "email": lazy_regex(r"\w@\w|\Wat\W"),
    "phone": lazy_regex(r"\d(?:[-. ()/]{0,2}\d){3}"),
    "doi": _DOI,
    "isbn": lazy_regex(r"(?<!\d)(?:97[89][- ]?)?\d(?:[- ]?\d){8}[- ]?[\dX](?!\d)"),
    **dict.fromkeys(("price", "old price", "salary", "postcode", "year", "weight", "height"), lazy_regex(r"\d")),
    **dict.fromkeys(("replies", "views", "likes", "goals", "beds", "baths", "balance"), lazy_regex(r"\d")),
}
UNCUT_PARTS = (*LIMIT_PARTS, BESIDE_LIMITS, "doi")  # The splitter cuts through these, so they are found without it.
SELDOM_PARTS = ("middle name", "suffix", "salutation")  # Few cells need have them.
PERSON_PARTS = ("first name", "last name", *SELDOM_PARTS)
# The parts whose form leaves no doubt of what they are.
_EXACT_PARTS = {
    **{name: name for name in ("date", "time", "email", "phone", "doi", "quantity", "unit", *PERSON_PARTS)},
    "min": "least",
    "max": "most",
}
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


def exact_parts(name: str) -> set[str]:
    """The parts that answer the name for certain, if the text has them."""
    return {_EXACT_PARTS[kind] for kind in kinds_meant(name) & _EXACT_PARTS.keys()}


def own_parts(name: str) -> set[str]:
    """The parts that are the name's very meaning, and so answer it whatever their field is called."""
    entry = entry_of(name)
    kind = vocabulary().names[entry[0]] if entry and not entry[1] else ""
    parts = {*_FINDERS.get(kind, ()), *_INNER.get(kind, ())}
    return {_EXACT_PARTS[kind]} if kind in _EXACT_PARTS else parts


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
