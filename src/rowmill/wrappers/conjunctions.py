"""WL2's inner loop: a conjunction grows, one predicate at a time, until it covers no negative example."""

from collections.abc import Callable, Hashable, Sequence, Set

from rowmill.wrappers.predicates import Both, Predicate
from rowmill.wrappers.rules import Rule

# Each conjunct nests the rule one deeper, and a wrapper file has a limit on that.
_MOST_CONJUNCTS = 6


def narrowed(
    rule: Rule,
    pool: Sequence[Rule],
    reach: Callable[[Predicate], Set[Hashable]],
    positives: Set[Hashable],
    negatives: Set[Hashable],
) -> tuple[Rule, Set[Hashable]]:
    """Conjoin the rule with some of the pool, and return it with the negatives left. `reach` is what one finds.

    Each step adds the predicate that keeps every positive and sheds the most negatives. One that goes by place is
    added only when no other sheds any, since the conjunction is as frail as its frailest part.
    """
    covered = negatives & reach(rule.find)
    usable = [other for other in pool if positives <= reach(other.find)] if covered else []
    for _ in range(_MOST_CONJUNCTS):
        usable = [other for other in usable if not covered <= reach(other.find)]
        if not usable:
            break
        best = max(usable, key=lambda other: (not other.by_place, len(covered - reach(other.find)), other.weight))
        kind = "place" if best.by_place else rule.kind
        weight = min(rule.weight, best.weight if best.by_place else (rule.weight + best.weight) / 2)
        rule = Rule(Both(rule.find, best.find), weight, kind)
        covered &= reach(best.find)
    return rule, covered
