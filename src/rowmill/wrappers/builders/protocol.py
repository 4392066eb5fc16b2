"""Defines `Builder`, and the ways to combine builders."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rowmill.page import Node
from rowmill.text.tokens import Span
from rowmill.wrappers.predicates import Both, Predicate, then
from rowmill.wrappers.rules import Rule, RuleKind
from rowmill.wrappers.spots import Spot

_MOST_REFINEMENTS = 4
_MOST_CONJOINED = 4


@dataclass(frozen=True)
class Target:
    """A positive example: a value in `node`, to be found from `scope`, which is its page or its record.

    The value is the node's `attribute`, or else the range `span` of the page's text.
    """

    scope: Spot
    node: Node
    span: Span
    attribute: str | None = None
    value: str = ""

    @property
    def is_whole(self) -> bool:
        return self.attribute is None and self.span == (self.node.start, self.node.end)

    @property
    def path(self) -> list[Node]:
        """The node and its ancestors within the scope, innermost first. A record's own element is not within it."""
        tops = {node.mem_id for node in self.scope.nodes}
        path: list[Node] = []
        for node in [self.node, *self.node.ancestors()]:
            if node.dom.mem_id in tops:
                return [*path, node] if self.scope.run else path
            path.append(node)
        return []


class Builder(ABC):
    """Proposes predicates. The master learner tests them, so a builder need not know the negative examples.

    `weight` is how far its predicates are trusted. `by_place` says that they find a value by where it stands
    alone, and so find a wrong one when it is missing. Otherwise `kind` says what they go by: the value's "caption",
    its "name" in the markup, or its "context".
    """

    weight = 0.8
    by_place = False
    kind: RuleKind = "name"

    @abstractmethod
    def generalize(self, targets: Sequence[Target]) -> Iterable[Predicate]:
        """The least general predicates of the builder's language that cover all the targets, best first."""

    def refine(self, targets: Sequence[Target]) -> Iterable[Predicate]:
        """Predicates that cover some of the targets."""
        kinds: dict[tuple[object, ...], list[Target]] = {}
        for target in targets:
            kinds.setdefault(tuple((node.tag, *node.classes[:1]) for node in target.path), []).append(target)
        for group in islice(kinds.values() if len(kinds) > 1 else ([target] for target in targets), _MOST_REFINEMENTS):
            yield from self.generalize(group)

    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        return self.weight

    def kind_of(self, predicate: Predicate, targets: Sequence[Target]) -> RuleKind:
        return "place" if self.by_place else self.kind


class _Combined(Builder):
    def __init__(self, first: Builder, second: Builder) -> None:
        self.first, self.second = first, second
        self.weight, self.by_place = first.weight, first.by_place

    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        return self.first.weight_of(predicate, targets)

    def kind_of(self, predicate: Predicate, targets: Sequence[Target]) -> RuleKind:
        return self.first.kind_of(predicate, targets)


class _Composed(_Combined):
    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        return self.first.weight_of(predicate, targets) * self.second.weight_of(predicate, targets)

    def kind_of(self, predicate: Predicate, targets: Sequence[Target]) -> RuleKind:
        """Lower the kind to "context" if the cut is doubtful, since finding nothing then proves no absence."""
        kind = self.first.kind_of(predicate, targets)
        return "context" if kind != "place" and self.second.weight_of(predicate, targets) < self.second.weight else kind

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        inner = list(self.second.generalize(targets))
        for outer in self.first.generalize(targets):
            yield from (then(outer, cut) for cut in inner)


class _Conjoined(_Combined):
    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        others = list(islice(self.second.generalize(targets), _MOST_CONJOINED))
        for one in islice(self.first.generalize(targets), _MOST_CONJOINED):
            yield from (Both(one, other) for other in others if other != one)


def rule_of(builder: Builder, predicate: Predicate, targets: Sequence[Target]) -> Rule:
    return Rule(predicate, builder.weight_of(predicate, targets), builder.kind_of(predicate, targets))


def composed(outer: Builder, inner: Builder) -> Builder:
    """A builder whose predicates find an element as `outer` does, and the value in it as `inner` does."""
    return _Composed(outer, inner)


def conjoined(first: Builder, second: Builder) -> Builder:
    """A builder whose predicates find what one of `first`'s and one of `second`'s both find."""
    return _Conjoined(first, second)
