"""The base classes of predicates, and the predicates that combine others."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from rowmill.wrappers.spots import Spot

# A file's numbers are bounded, so that no sum or slice of them overflows.
Integer = Annotated[int, Meta(gt=-1_000_000_000, lt=1_000_000_000)]
Real = Annotated[float, Meta(gt=-1e9, lt=1e9)]


class Predicate:
    """Finds spots in a spot. A subclass defines either `find` or `scan`, and gets the other from that."""

    __slots__ = ()

    def find(self, scope: Spot) -> list[Spot]:
        """The spots in the scope that the predicate holds for, in page order."""
        return list(self.scan(scope))

    def scan(self, scope: Spot) -> Iterator[Spot]:
        """The same spots one by one. Most callers want only the first, so a costly predicate finds them on demand."""
        return iter(self.find(scope))


class StoredPredicate(Struct, Predicate, frozen=True, tag_field="is", forbid_unknown_fields=True):
    """A predicate that a wrapper file can hold. Files outlive classes' names, so a tag is never changed or reused."""

    def check(self) -> None:
        """Raise an error if the arguments, as a file gave them, cannot be used."""


class Itself(StoredPredicate, frozen=True, tag="itself"):
    def find(self, scope: Spot) -> list[Spot]:
        return [scope]


class Then(StoredPredicate, frozen=True, tag="then"):
    """Composition: what `inner` finds in each spot that `outer` finds."""

    outer: Predicate
    inner: Predicate

    def scan(self, scope: Spot) -> Iterator[Spot]:
        return (spot for middle in self.outer.scan(scope) for spot in self.inner.scan(middle))


def then(outer: Predicate, inner: Predicate) -> Predicate:
    return outer if inner == Itself() else inner if outer == Itself() else Then(outer, inner)


class Both(StoredPredicate, frozen=True, tag="both"):
    """Conjunction: what `first` finds in the elements that `second` finds too."""

    first: Predicate
    second: Predicate

    def find(self, scope: Spot) -> list[Spot]:
        allowed = {spot.element.mem_id for spot in self.second.find(scope)}
        return [spot for spot in self.first.find(scope) if spot.element.mem_id in allowed]


class Either(StoredPredicate, frozen=True, tag="either"):
    """Ordered disjunction: what the first option that finds any text finds."""

    options: tuple[Predicate, ...]

    def find(self, scope: Spot) -> list[Spot]:
        return next(filter(None, ([spot for spot in p.find(scope) if spot.shown] for p in self.options)), [])


class Union(StoredPredicate, frozen=True, tag="union"):
    """What all the parts find."""

    parts: tuple[Predicate, ...]

    def find(self, scope: Spot) -> list[Spot]:
        found = {(spot.nodes[0].mem_id, spot.shown): spot for part in self.parts for spot in part.find(scope)}
        order = {node.mem_id: at for at, node in enumerate(scope.select("*"))} if len(found) > 1 else {}
        return sorted(found.values(), key=lambda spot: order.get(spot.element.mem_id, 0))


class Nth(StoredPredicate, frozen=True, tag="nth"):
    """One of the spots with text that `among` finds, counted from 0, or from -1 at the end."""

    among: Predicate
    index: Integer

    def find(self, scope: Spot) -> list[Spot]:
        skipped = self.index if self.index >= 0 else -self.index - 1
        for spot in self.among.scan(scope) if self.index >= 0 else reversed(self.among.find(scope)):
            if spot.shown and (skipped := skipped - 1) < 0:
                return [spot]
        return []


class Except(StoredPredicate, frozen=True, tag="except"):
    """What `among` finds, but for spots with one of these texts, such as a header row."""

    among: Predicate
    texts: tuple[str, ...]

    def find(self, scope: Spot) -> list[Spot]:
        return [spot for spot in self.among.find(scope) if spot.text not in self.texts]
