"""What a predicate is, and the ways to combine predicates."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from rowmill.wrappers.spots import Spot


class Predicate(ABC):
    @abstractmethod
    def find(self, scope: Spot) -> list[Spot]:
        """The spots in the scope that the predicate holds for, in page order."""

    def scan(self, scope: Spot) -> Iterator[Spot]:
        """The same spots one by one. Most callers want only the first, so a costly predicate finds them on demand."""
        return iter(self.find(scope))


class ScanningPredicate(Predicate):
    """One that defines `scan`, and gets `find` from that."""

    @abstractmethod
    def scan(self, scope: Spot) -> Iterator[Spot]: ...

    def find(self, scope: Spot) -> list[Spot]:
        return list(self.scan(scope))


@dataclass(frozen=True)
class Itself(Predicate):
    def find(self, scope: Spot) -> list[Spot]:
        return [scope]


@dataclass(frozen=True)
class Then(ScanningPredicate):
    """Composition: what `inner` finds in each spot that `outer` finds."""

    outer: Predicate
    inner: Predicate

    def scan(self, scope: Spot) -> Iterator[Spot]:
        return (spot for middle in self.outer.scan(scope) for spot in self.inner.scan(middle))


def then(outer: Predicate, inner: Predicate) -> Predicate:
    return outer if inner == Itself() else inner if outer == Itself() else Then(outer, inner)


@dataclass(frozen=True)
class Both(Predicate):
    """Conjunction."""

    first: Predicate
    second: Predicate

    def find(self, scope: Spot) -> list[Spot]:
        allowed = {spot.element.mem_id for spot in self.second.find(scope)}
        return [spot for spot in self.first.find(scope) if spot.element.mem_id in allowed]


@dataclass(frozen=True)
class Either(Predicate):
    """Ordered disjunction: what the first option that finds any text finds."""

    options: tuple[Predicate, ...]

    def find(self, scope: Spot) -> list[Spot]:
        return next(filter(None, ([spot for spot in p.find(scope) if spot.shown] for p in self.options)), [])


@dataclass(frozen=True)
class Union(Predicate):
    """What all the parts find."""

    parts: tuple[Predicate, ...]

    def find(self, scope: Spot) -> list[Spot]:
        found = {(spot.nodes[0].mem_id, spot.shown): spot for part in self.parts for spot in part.find(scope)}
        order = {node.mem_id: at for at, node in enumerate(scope.select("*"))} if len(found) > 1 else {}
        return sorted(found.values(), key=lambda spot: order.get(spot.element.mem_id, 0))


@dataclass(frozen=True)
class Nth(Predicate):
    """One of the spots with text that `among` finds, counted from 0, or from -1 at the end."""

    among: Predicate
    index: int

    def find(self, scope: Spot) -> list[Spot]:
        skipped = self.index if self.index >= 0 else -self.index - 1
        for spot in self.among.scan(scope) if self.index >= 0 else reversed(self.among.find(scope)):
            if spot.shown and (skipped := skipped - 1) < 0:
                return [spot]
        return []


@dataclass(frozen=True)
class Except(Predicate):
    """What `among` finds, but for spots with one of these texts, such as a header row."""

    among: Predicate
    texts: tuple[str, ...]

    def find(self, scope: Spot) -> list[Spot]:
        return [spot for spot in self.among.find(scope) if spot.text not in self.texts]
