"""Predicates on a page's stream of tags and words: those of WIEN, STALKER and BWI."""

import numpy as np

from rowmill.wrappers.predicates.base import Integer, Real, StoredPredicate
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.stream import Pattern, Stream

Detector = tuple[Pattern, Pattern, Real]  # What stands before a boundary, what after, and the confidence.

_UNSEEN_LENGTH = 0.05
_SHARE_OF_BEST = 0.3


class Hlrt(StoredPredicate, frozen=True, tag="hlrt"):
    """After the head and before the tail, whatever lies between a left and a right string."""

    head: Pattern
    left: Pattern
    right: Pattern
    tail: Pattern

    def find(self, scope: Spot) -> list[Spot]:
        stream = Stream.of(scope.page)
        first, stop = stream.extent(scope)
        at = stream.skip([self.head], first, stop)
        found: list[Spot] = []
        while at is not None and (start := stream.skip([self.left], at, stop)) is not None:
            tail = stream.next(self.tail, at, stop) if self.tail and found else None
            if (tail is not None and tail < start - len(self.left)) or (
                at := stream.next(self.right, start + 1, stop)
            ) is None:
                break
            found.append(stream.spot(start, at))
        return found


class Landmarks(StoredPredicate, frozen=True, tag="landmarks"):
    """From after the last of a chain of landmarks, up to an end landmark. `repeated` goes on to the next."""

    starts: tuple[tuple[Pattern, ...], ...]  # An ordered disjunction of chains, as is `ends`.
    ends: tuple[tuple[Pattern, ...], ...]
    repeated: bool

    def find(self, scope: Spot) -> list[Spot]:
        stream = Stream.of(scope.page)
        at, stop = stream.extent(scope)
        found = []
        while (start := _first_reached(stream, self.starts, at, stop)) is not None and start < stop:
            ends = ((stream.skip(chain, start + 1, stop), chain) for chain in self.ends if chain)
            at = next((end - len(chain[-1]) for end, chain in ends if end is not None), stop)
            found.append(stream.spot(start, at))
            if not self.repeated:
                break
        return found


def _first_reached(stream: Stream, chains: tuple[tuple[Pattern, ...], ...], start: int, stop: int) -> int | None:
    return next((at for chain in chains if (at := stream.skip(chain, start, stop)) is not None), None)


class Boosted(StoredPredicate, frozen=True, tag="boosted"):
    """Spans that score well by start detectors, times end detectors, times the frequency of their length."""

    starts: tuple[Detector, ...]
    ends: tuple[Detector, ...]
    lengths: tuple[Integer, ...]
    repeated: bool

    def find(self, scope: Spot) -> list[Spot]:
        stream = Stream.of(scope.page)
        first, stop = stream.extent(scope)
        fore, aft = (_votes(stream, detectors)[first : stop + 1] for detectors in (self.starts, self.ends))
        ends = np.flatnonzero(aft)
        longest = 4 * max(self.lengths, default=0) + 10
        scored = []
        for start in np.flatnonzero(fore).tolist():
            for skipped, end in enumerate(ends[ends.searchsorted(start + 1) :][:5].tolist()):
                if end - start <= longest:
                    usual = _UNSEEN_LENGTH + sum(1 / (1 + abs(end - start - n)) for n in self.lengths) / len(
                        self.lengths
                    )
                    scored.append((fore[start] * aft[end] * usual**0.3 / (1 + 3 * skipped), start, end))
        scored.sort(key=lambda span: -span[0])
        taken = np.zeros(len(fore), dtype=bool)
        chosen = []
        for score, start, end in scored if self.repeated else scored[:1]:
            if score >= _SHARE_OF_BEST * scored[0][0] and not taken[start:end].any():
                taken[start:end] = True
                chosen.append((first + start, first + end))
        return [stream.spot(*span) for span in sorted(chosen)]


def _votes(stream: Stream, detectors: tuple[Detector, ...]) -> np.ndarray:
    def count() -> np.ndarray:
        votes = np.zeros(len(stream.tokens) + 1)
        for before, after, confidence in detectors:
            votes[stream.places(before + after) + len(before)] += confidence
        return votes

    return stream.page.derived(detectors, count)
