"""WL2's master learner (the survey's section 2): covers the examples with the builders' predicates."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from rowmill.text.tokens import letters
from rowmill.wrappers.builders.protocol import Builder, Target, conjoined
from rowmill.wrappers.predicates import Either, Predicate, Union
from rowmill.wrappers.rules import Rule
from rowmill.wrappers.spots import Spot

_MOST_TRIED = 60
_NOT_ALONE = 0.7  # For a rule that finds the value first, but others after it.
_SEEDS_CONJOINED = 3


@dataclass(frozen=True)
class Case:
    """A page or a record, and all the values that a field has in it. Whatever else it holds is negative."""

    scope: Spot
    values: Sequence[str]


class Learner:
    def __init__(self, builders: Sequence[Builder], cases: Sequence[Case], many: bool) -> None:
        self.builders, self.cases, self.many = builders, cases, many
        self._found: dict[Predicate, list[list[str]]] = {}
        self._partial: dict[Predicate, Rule] = {}

    def found(self, predicate: Predicate, at: int) -> list[str]:
        known = self._found.setdefault(predicate, [])
        while len(known) <= at:
            spots = predicate.find(self.cases[len(known)].scope)
            known.append(list(islice((spot.text for spot in spots if spot.shown), None if self.many else 2)))
        return known[at]

    def accuracy(self, predicate: Predicate, at: int) -> float:
        found, wanted = self.found(predicate, at), self.cases[at].values
        if not self.many:
            return float(found[:1] == list(wanted))
        ours, theirs = set(map(letters, found)), set(map(letters, wanted))
        return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0

    def is_consistent(self, predicate: Predicate) -> bool:
        return all(self.accuracy(predicate, at) == 1 for at in range(len(self.cases)))

    def rules(self, targets: Sequence[Target], each: int = 1) -> Iterator[Rule]:
        """From each builder, its first predicates that cover every positive and no negative."""
        for builder in self.builders:
            proposed = islice(builder.generalize(targets), _MOST_TRIED)
            yield from islice(self._consistent(builder, proposed, targets), max(each, 2 * (builder.weight == 1)))

    def _consistent(self, builder: Builder, proposed: Iterable[Predicate], targets: Sequence[Target]) -> Iterator[Rule]:
        crowded = []
        for predicate in dict.fromkeys(proposed):
            rule = Rule(predicate, builder.weight_of(predicate, targets), builder.by_place)
            if not self.is_consistent(predicate):
                self._partial.setdefault(predicate, rule)
            elif self.many or all(len(set(self.found(predicate, at))) < 2 for at in range(len(self.cases))):
                yield rule
            else:
                crowded.append(replace(rule, weight=rule.weight * _NOT_ALONE))
        yield from crowded

    def conjunctions(self, targets: Sequence[Target]) -> Iterator[Rule]:
        """Where each builder's predicates cover negatives, those of two builders together may not."""
        for at, first in enumerate(self.builders[: 2 * _SEEDS_CONJOINED]):
            for second in self.builders[at + 1 :]:
                builder = conjoined(first, second)
                yield from islice(self._consistent(builder, builder.generalize(targets), targets), 1)

    def disjunctions(self, targets: Sequence[Target]) -> list[Rule]:
        """Add disjuncts, each the one that covers the most of what is left, until every positive is covered."""
        for builder in self.builders:
            for predicate in islice(builder.refine(targets), _MOST_TRIED):
                self._partial.setdefault(
                    predicate, Rule(predicate, builder.weight_of(predicate, targets), builder.by_place)
                )
        ordered = self._cover(list(self._partial.values()))
        joined = self._unite() if self.many else []
        options = [(Either(tuple(r.find for r in ordered)), ordered), (Union(tuple(r.find for r in joined)), joined)]
        rules = [
            Rule(
                parts[0].find if len(parts) == 1 else whole,
                min(r.weight for r in parts),
                all(r.by_place for r in parts),
            )
            for whole, parts in options
            if parts
        ]
        # A union fits any list, so it must fit much better than a simpler rule to be believed.
        return sorted(
            rules, key=lambda rule: 0.2 * isinstance(rule.find, Union) - self.total(rule.find) / len(self.cases)
        )[:1]

    def total(self, predicate: Predicate) -> float:
        return sum(self.accuracy(predicate, at) for at in range(len(self.cases)))

    def _cover(self, candidates: list[Rule]) -> list[Rule]:
        waiting = list(range(len(self.cases)))
        chosen: list[Rule] = []

        def merit(rule: Rule) -> float:
            answered = [at for at in waiting if self.found(rule.find, at)]
            right = [self.accuracy(rule.find, at) for at in answered]
            return sum(right) * (1 + rule.weight / 4) - 0.7 * right.count(0) if any(right) else -len(self.cases) - 1

        while candidates and any(self.cases[at].values for at in waiting):
            best = max(candidates, key=merit)
            if merit(best) <= -len(self.cases) - 1 or (chosen and merit(best) <= 0):
                break
            chosen.append(best)
            waiting = [at for at in waiting if not self.found(best.find, at)]
        return chosen

    def _unite(self) -> list[Rule]:
        """For a field of unlike values: rules that find only right ones, until together they find all."""
        missing = Counter((at, letters(value)) for at, case in enumerate(self.cases) for value in case.values)
        reach = {
            rule: {(at, letters(text)) for at in range(len(self.cases)) for text in self.found(rule.find, at)}
            for rule in self._partial.values()
        }
        clean = {rule: found for rule, found in reach.items() if found <= missing.keys()}
        chosen: list[Rule] = []
        while clean and len(chosen) < _SEEDS_CONJOINED:
            best = max(clean, key=lambda rule: len(clean[rule] & missing.keys()) + rule.weight / 2)
            if not clean[best] & missing.keys():
                break
            chosen.append(best)
            missing -= Counter(dict.fromkeys(clean[best], len(missing)))
        return chosen
