"""STALKER's landmark rules (Muslea, Minton and Knoblock), learned by greedy covering and refinement."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rowmill.wrappers.builders.labelled import labelled
from rowmill.wrappers.builders.protocol import Builder, Target
from rowmill.wrappers.predicates import Landmarks, Predicate, Then
from rowmill.wrappers.stream import Pattern, Stream

Chain = tuple[Pattern, ...]

_MOST_REFINEMENTS = 5
_REACH = 40
_MOST_DISJUNCTS = 4
_MOST_ITEMS = 12


class Goal(NamedTuple):
    """From `start`, a rule must reach `boundary`."""

    stream: Stream
    start: int
    stop: int
    boundary: int

    def reached(self, chain: Chain, is_end: bool) -> int | None:
        at = self.stream.skip(chain, self.start, self.stop)
        return at - len(chain[-1]) if at is not None and is_end else at

    def spellings(self, at: int) -> list[str]:
        return [self.stream.tokens[at], self.stream.classes[at]] if self.start <= at < self.stop else []


def learn_rule(goals: Sequence[Goal], is_end: bool) -> tuple[Chain, ...]:
    """Learn an ordered disjunction of chains, each from the simplest goal that is not yet covered."""
    chains: list[Chain] = []
    # A boundary at the scope's own edge needs no landmark, and one outside the scope has none.
    waiting = [goal for goal in goals if goal.spellings(goal.boundary if is_end else goal.boundary - 1)]
    while waiting and len(chains) < _MOST_DISJUNCTS:
        seed = min(waiting, key=lambda goal: goal.boundary - goal.start)
        chains.append(chain := _learn_chain(seed, waiting, is_end))
        waiting = [goal for goal in waiting if goal is not seed and goal.reached(chain, is_end) != goal.boundary]
    return tuple(chains) or ((),)


def _learn_chain(seed: Goal, goals: Sequence[Goal], is_end: bool) -> Chain:
    def merit(chain: Chain) -> tuple[float, ...]:
        """Rank a chain by the goals reached, then how near the rest come without overshooting, then plainness."""
        places = [(goal.reached(chain, is_end), goal) for goal in goals]
        near = [
            (at - g.start) / (g.boundary - g.start + 1) if at is not None and at <= g.boundary else -1
            for at, g in places
        ]
        right = sum(at == goal.boundary for at, goal in places)
        wildcards = sum(
            name[0] == "*" or (name[0] == "<" and name[-2:] != " >" and name[1] != "/") for p in chain for name in p
        )
        return right, round(sum(near), 3), -len(chain), -wildcards, -sum(map(len, chain))

    edge = seed.boundary if is_end else seed.boundary - 1
    best: Chain = max((((name,),) for name in seed.spellings(edge)), key=merit)
    for _ in range(_MOST_REFINEMENTS):
        if merit(best)[0] == len(goals):
            break
        refined = max(_refinements(best, seed, is_end), key=merit, default=best)
        if merit(refined)[:2] <= merit(best)[:2]:
            break
        best = refined
    return best


def _refinements(chain: Chain, seed: Goal, is_end: bool) -> Iterator[Chain]:
    """Yield the chain with a longer last landmark, or with a further landmark before it."""
    *earlier, last = chain
    grown = [last]
    for extra in range(3):
        at = seed.boundary + len(last) + extra if is_end else seed.boundary - len(last) - 1 - extra
        grown = [(*known, name) if is_end else (name, *known) for known in grown for name in seed.spellings(at)]
        yield from ((*earlier, landmark) for landmark in grown)
    tokens = seed.stream.tokens
    last_start = seed.boundary - (0 if is_end else len(last))
    for at in range(last_start - 1, max(seed.start, last_start - _REACH) - 1, -1):
        for length in (1, 2) if at > seed.start else (1,):
            landmark = tuple(tokens[at + 1 - length : at + 1])
            yield from [(*earlier, landmark, last), (landmark, *earlier, last)]


class StalkerBuilder(Builder):
    """Finds a field by landmarks in its parent. A list is extracted whole, and then its items from it."""

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        pages = labelled(targets)
        if not pages:
            return
        whole = [(page.stream, page.scope, (page.values[0][0], page.values[-1][1])) for page in pages]
        if all(len(page.values) == 1 for page in pages):
            yield self._extractor(whole, False)
            return
        # The list takes in the tag before its first item and after its last, which its items' rules need.
        lists = [(stream, scope, (start - 1, end + 1)) for stream, scope, (start, end) in whole]
        items = [
            (page.stream, (before[1], span[1]), value)
            for page, (_, _, span) in zip(pages, lists, strict=True)
            for before, value in zip([(0, span[0]), *page.values], page.values[:_MOST_ITEMS], strict=False)
        ]
        yield Then(self._extractor(lists, False), self._extractor(items, True))

    @staticmethod
    def _extractor(cases: Sequence[tuple[Stream, tuple[int, int], tuple[int, int]]], repeated: bool) -> Landmarks:
        starts = [Goal(stream, *scope, value[0]) for stream, scope, value in cases]
        ends = [Goal(stream, value[0] + 1, scope[1], value[1]) for stream, scope, value in cases]
        return Landmarks(learn_rule(starts, False), learn_rule(ends, True), repeated)
