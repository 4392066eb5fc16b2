"""A field: independent rules that vote on its value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rowmill.text.kinds import kind_of
from rowmill.wrappers.predicates import Predicate
from rowmill.wrappers.spots import Spot

_LONGEST_NUMBER = 32
_NO_VALUE = re.compile(r"n[/.]a\.?|[-–—]{1,3}", re.I)
CAPTIONED = 0.95  # A rule trusted this far goes by a caption, whose absence means that the value is absent too.


@dataclass(frozen=True)
class Rule:
    find: Predicate
    weight: float = 1.0
    by_place: bool = False

    @property
    def say(self) -> float:
        return self.weight * (1.6 if self.weight >= CAPTIONED else 1)

    def spots(self, scope: Spot, many: bool) -> list[Spot]:
        found = (spot for spot in self.find.find(scope) if spot.shown)
        return list(found) if many else [spot for spot, _ in zip(found, range(1), strict=False)]


def look_of(value: str) -> str:
    """How a value looks, coarsely enough for all of a field's values to look the same."""
    if len(value) > 200:
        return "text"
    kind = kind_of(value)
    if kind in ("url", "email", "money"):
        return kind
    digits = sum(map(str.isdigit, value))
    return "number" if kind or digits > len(value) / 3 else "text"


class Answer(NamedTuple):
    spots: list[Spot]
    guessed: bool  # Whether the field's better rules found nothing.


@dataclass(frozen=True)
class Field:
    """`always` says that no example lacked it, and `looks` how the examples looked."""

    name: str
    rules: tuple[Rule, ...]
    many: bool = False
    always: bool = True
    looks: tuple[str, ...] = ()

    def fits(self, value: str) -> bool:
        look = look_of(value)
        if look in self.looks or not self.looks:
            return True
        # A number may come with a few words, as in "12 or more". With a caption it is another field's.
        is_short = len(value) <= _LONGEST_NUMBER and ": " not in value
        return self.looks == ("number",) and is_short and any(map(str.isdigit, value))

    def is_placeholder(self, value: str) -> bool:
        """Whether a page writes this where a field of numbers or addresses has no value."""
        return bool(self.looks) and "text" not in self.looks and _NO_VALUE.fullmatch(value) is not None

    def vote(self, scope: Spot, rules: Sequence[Rule]) -> list[Spot]:
        """What the rules with the most weight between them find."""
        votes: dict[tuple[str, ...], tuple[float, list[Spot]]] = {}
        for at, rule in enumerate(rules):
            if spots := rule.spots(scope, self.many):
                texts = tuple(spot.text for spot in spots)
                weight, spots = votes.get(texts, (0.0, spots))
                # Rules that agree are seldom independent, so a second counts for less.
                gain = rule.say * (0.4 if weight else 1) * (1 if self.fits(texts[0]) else 0.6)
                votes[texts] = weight + gain, spots
                if weight + gain > sum(other.say for other in rules[at + 1 :]) + max(
                    (w for t, (w, _) in votes.items() if t != texts), default=0
                ):
                    break
        return max(votes.values(), key=lambda vote: vote[0], default=(0, []))[1]
