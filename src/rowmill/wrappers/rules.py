"""Defines a field as independent rules that vote on its value."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Literal, NamedTuple

from msgspec import Struct

from rowmill.lazy import lazy_regex
from rowmill.text.kinds import KINDS, NUMERIC_KINDS, kind_of
from rowmill.wrappers.predicates.base import Integer, Predicate, Real
from rowmill.wrappers.spots import Spot

# What a rule goes by, which decides what it means when the rule finds nothing:
# - "caption": the page's own words for the value. Where they are absent, so is the value.
# - "name": what the markup or the embedded data calls the value. It may answer when the caption is absent.
# - "context": named things near the value.
# - "place": its position alone, so the rule finds a wrong value when the right one is missing.
# - "guess": nothing that was learned, such as the page's main list. What it finds always comes with a warning.
RuleKind = Literal["caption", "name", "context", "place", "guess"]

_LONGEST_NUMBER = 32
_LONGEST_TYPED = 200
_NO_VALUE = lazy_regex(r"n[/.]a\.?|[-–—]{1,3}", re.I)
_NO_NAME = lazy_regex(r"unknown|none(?: found| listed)?|not (?:available|specified)", re.I)

# A caption outvotes a name and a rule that echoes it, since templates reuse names more than captions.
_CAPTION_SAY = 1.6
# Rules that read one occurrence of the value are seldom independent, so a second counts for less.
_ECHO = 0.4
_UNLIKE_EXAMPLES = 0.6


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    """A predicate, and its `weight` of trust. `occurrence` tells apart the places where a page repeats the value."""

    find: Predicate
    weight: Real = 1.0
    kind: RuleKind = "name"
    occurrence: Integer = 0
    alone: bool = False  # It found nothing but the examples' values, so where it finds several, all may be meant.

    @property
    def by_place(self) -> bool:
        return self.kind in ("place", "guess")

    @property
    def say(self) -> float:
        return self.weight * (_CAPTION_SAY if self.kind == "caption" else 1)

    def spots(self, scope: Spot, many: bool) -> list[Spot]:
        """Find the rule's spots that have text: all of them if `many`, or else the first."""
        return list(islice((spot for spot in self.find.scan(scope) if spot.shown), None if many else 1))


def look_of(value: str) -> str:
    """Class a value as "url", "email", "money", "number" or "text": coarsely, so that a field's values agree."""
    if len(value) > _LONGEST_TYPED:
        return "text"
    kind = kind_of(value)
    if kind in ("url", "email", "money"):
        return kind
    digits = sum(map(str.isdigit, value))
    return "number" if kind or digits > len(value) / 3 else "text"


def code_shape(value: str) -> str | None:
    """The shape of a value such as "1:08-cv-00901", whose marks say more about it than its neighbours do."""
    shape = re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "9", value))
    return shape if "9" in shape and " " not in shape and 2 < len(shape) < 20 and not kind_of(value) else None


def form_of(value: str) -> str:
    """Class a value more finely than `look_of`: "phone", "date", "number", a code's shape, or "" for other text."""
    if len(value) > _LONGEST_TYPED:
        return ""
    kind = kind_of(value)
    return "number" if kind in NUMERIC_KINDS else kind or code_shape(value) or ""


Doubt = Literal["", "weaker rule", "other markup", "missed", "contested", "unsure"]


class FieldAnswer(NamedTuple):
    """A field's values in one record. `doubt` says why they may be wrong."""

    spots: list[Spot]
    doubt: Doubt = ""


class FieldRules(Struct, frozen=True, forbid_unknown_fields=True):
    """A field's rules, best first, and what its examples were like."""

    name: str
    rules: tuple[Rule, ...]
    many: bool = False
    always: bool = True  # No example lacked it.
    looks: tuple[str, ...] = ()
    form: str = ""  # The `form_of` all its examples, if they had one.
    linked: bool = False  # Every example was a link's text.
    usual: bool = False  # Nearly all records had it, so one that lacks it is searched for a stand-in.
    blanks: tuple[str, ...] = ()  # What stood in its place where an example said that there is no value.
    above: bool = False  # It stands above its records, as a heading does, and makes no row alone.
    apart: bool = False  # No other field read the same text of the same element.
    otherwise: tuple[Predicate, ...] = ()  # Tried in each record in which the rules find nothing.
    # For a saved table, the cells that no rule gave, by their record's fingerprint. `unsure` says that they were many.
    exceptions: tuple[tuple[str, str], ...] = ()
    unsure: bool = False
    portable: tuple[Predicate, ...] = ()  # What found the same values when it was learned, to export as selectors.

    def fits(self, value: str) -> bool:
        """Whether a value looks like the examples."""
        if not self.looks or look_of(value) in self.looks:
            return True
        # A number may come with a few words, as in "12 or more". With a caption it is another field's.
        is_short = len(value) <= _LONGEST_NUMBER and ": " not in value
        return self.looks == ("number",) and is_short and any(map(str.isdigit, value))

    def is_placeholder(self, spot: Spot) -> bool:
        """Whether a page writes this where the field has no value, as "N/A" in a field of numbers."""
        if spot.text in self.blanks:
            return True
        if self.linked and "text" in self.looks and _NO_NAME.fullmatch(spot.text):
            return spot.element.tag != "a" and not spot.select("a")
        return bool(self.looks) and "text" not in self.looks and _NO_VALUE.fullmatch(spot.text) is not None

    def vote(self, scope: Spot, rules: Sequence[Rule]) -> list[Spot]:
        """Return the spots that the most weight of rules agrees on. It stops when the rest could not change that."""
        weights: dict[tuple[str, ...], float] = {}
        backers: dict[tuple[str, ...], tuple[list[Spot], set[int]]] = {}
        for at, rule in enumerate(rules):
            if spots := rule.spots(scope, self.many):
                texts = tuple(spot.text for spot in spots)
                occurrences = backers.setdefault(texts, (spots, set()))[1]
                gain = rule.say * (_ECHO if rule.occurrence in occurrences else 1) * self._likeness(texts[0])
                occurrences.add(rule.occurrence)
                weights[texts] = weights.get(texts, 0) + gain
                rival = max((weight for other, weight in weights.items() if other != texts), default=0)
                if weights[texts] > rival + sum(other.say for other in rules[at + 1 :]):
                    break
        return backers[max(weights, key=weights.__getitem__)][0] if weights else []

    def _likeness(self, value: str) -> float:
        # A code's shape varies too much for one example to settle it.
        in_form = self.form not in KINDS or form_of(value) == self.form
        return (1 if self.fits(value) else _UNLIKE_EXAMPLES) * (1 if in_form else _UNLIKE_EXAMPLES)
