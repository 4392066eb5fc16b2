"""Boosted Wrapper Induction (Freitag and Kushmerick, 2000): AdaBoost over boundary detectors."""

from collections.abc import Iterator, Sequence
from math import log, sqrt

import numpy as np

from rowmill.wrappers.builders.labelled import Labelled, labelled
from rowmill.wrappers.builders.protocol import Builder, Target
from rowmill.wrappers.predicates import Boosted, Predicate
from rowmill.wrappers.predicates.tokens import Detector
from rowmill.wrappers.stream import Pattern

_ROUNDS = 10
_LOOKAHEAD = 3
_LONGEST_SIDE = 9


class _Boundaries:
    """Every place between tokens in the labelled scopes, with AdaBoost's weight for it."""

    def __init__(self, pages: Sequence[Labelled], side: int) -> None:
        self.pages = pages
        self.signs = [np.full(page.scope[1] - page.scope[0] + 1, -1) for page in pages]
        for page, signs in zip(pages, self.signs, strict=True):
            signs[[value[side] - page.scope[0] for value in page.values]] = 1
        total = sum(map(len, self.signs))
        self.weights = [np.full(len(signs), 1 / total) for signs in self.signs]
        self.smoothing = 0.1 / total

    def matches(self, before: Pattern, after: Pattern) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        for page, signs, weights in zip(self.pages, self.signs, self.weights, strict=True):
            places = page.stream.places(before + after) + len(before) - page.scope[0]
            yield places[(places >= 0) & (places < len(signs))], signs, weights

    def masses(self, before: Pattern, after: Pattern) -> tuple[float, float]:
        right = wrong = 0.0
        for places, signs, weights in self.matches(before, after):
            hit = weights[places][signs[places] > 0].sum()
            right, wrong = right + hit, wrong + weights[places].sum() - hit
        return right, max(wrong, 0.0)

    def heaviest(self) -> tuple[Labelled, int]:
        at = max(range(len(self.pages)), key=lambda at: (self.weights[at] * self.signs[at]).max())
        return self.pages[at], self.pages[at].scope[0] + int((self.weights[at] * self.signs[at]).argmax())


def boost(pages: Sequence[Labelled], side: int) -> tuple[Detector, ...]:
    boundaries = _Boundaries(pages, side)
    detectors: list[Detector] = []
    for _ in range(_ROUNDS):
        before, after = _learn_detector(boundaries, {detector[:2] for detector in detectors}, side)
        right, wrong = boundaries.masses(before, after)
        confidence = log((right + boundaries.smoothing) / (wrong + boundaries.smoothing)) / 2
        if confidence <= 0:
            break
        detectors.append((before, after, round(confidence, 3)))
        for places, signs, weights in boundaries.matches(before, after):
            # Half a step: a few examples are soon fitted, and more detectors make the vote safer.
            weights[places] *= np.exp(-signs[places] * min(confidence, 1) / 2)
    return tuple(detectors)


def _learn_detector(boundaries: _Boundaries, known: set[tuple[Pattern, Pattern]], side: int) -> tuple[Pattern, Pattern]:
    """Grow a pattern on either side of the heaviest positive, for as long as that raises its score."""
    page, place = boundaries.heaviest()

    def score(detector: tuple[Pattern, Pattern]) -> float:
        right, wrong = boundaries.masses(*detector)
        # What lies inside a value is the least likely to be the same on another page.
        return (
            (sqrt(right) - sqrt(wrong))
            - 1e-6 * (len(detector[side]) + 4 * len(detector[1 - side]))
            - (detector in known)
        )

    def spellings(at: int) -> tuple[str, ...]:
        """Return what may match a token. A word of the value will differ on the next page, so only its class may."""
        token, token_class = page.stream.tokens[at], page.stream.classes[at]
        own = token.isalnum() and any(start <= at < end for start, end in page.values)
        return (token_class,) if own else (token, token_class)

    def extensions(before: Pattern, after: Pattern) -> Iterator[tuple[Pattern, Pattern]]:
        befores, afters = [before], [after]
        for _ in range(_LOOKAHEAD):
            left, right = place - len(befores[0]) - 1, place + len(afters[0])
            if left >= 0 and len(befores[0]) < _LONGEST_SIDE:
                befores = [(name, *p) for p in befores for name in spellings(left)]
                yield from ((grown, after) for grown in befores)
            if right < len(page.stream.tokens) and len(afters[0]) < _LONGEST_SIDE:
                afters = [(*p, name) for p in afters for name in spellings(right)]
                yield from ((before, grown) for grown in afters)

    best: tuple[Pattern, Pattern] = ((), ())
    while score(grown := max(extensions(*best), key=score, default=best)) > score(best):
        best = grown
    return best


class BoostingBuilder(Builder):
    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        if pages := labelled(targets):
            lengths = tuple(end - start for page in pages for start, end in page.values)
            yield Boosted(boost(pages, 0), boost(pages, 1), lengths, len(lengths) > len(pages))
