"""Collaborative filtering with lists in place of users (the survey's section 4), and set expansion."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from rowmill.evidence.index.neighbourhood import Neighbourhood
from rowmill.evidence.index.store import Store

# How far a much-listed item is discounted: as a candidate, and as evidence of taste.
_CANDIDATE_DISCOUNT = 0.15
_LIKED_DISCOUNT = 0.25
_FULL_PAGE = 50
_USER_WEIGHT = 3.0


class Catalogue:
    """Items with the groups that they stand in: lists, rows, pages and real users' likes."""

    def __init__(self, store: Store, names: Sequence[str], users: Iterable[Sequence[int]] = ()) -> None:
        self.names = names
        around = Neighbourhood(store, names)
        members: dict[int, set[int]] = defaultdict(set)
        for item, ids in enumerate(around.of_name):
            for at in ids:
                members[at].add(item)
                members[-1 - around.contexts[at].page].add(item)
        groups = [
            (sorted(items), self._weight(around, at, len(items))) for at, items in members.items() if len(items) > 1
        ]
        groups += [(list(items), _USER_WEIGHT / len(items) ** 0.5) for items in users if len(items) > 1]
        self._items = np.array([item for items, _ in groups for item in items], dtype=np.int64)
        self._groups = np.repeat(np.arange(len(groups)), [len(items) for items, _ in groups]).astype(np.int64)
        self._weights = np.array([weight for _, weight in groups])
        self._degrees = np.bincount(self._items, self._weights[self._groups], len(names))

    @staticmethod
    def _weight(around: Neighbourhood, at: int, items: int) -> float:
        """A list counts for more the more of it is of the catalogue's kind, and the shorter it is."""
        on_topic = min(1, items / _FULL_PAGE) if at < 0 else items / len(around.contexts[at].members)
        return float(on_topic / items**0.5)

    def scores(self, liked: Sequence[int]) -> np.ndarray:
        strength = np.zeros(len(self.names))
        strength[list(liked)] = 1
        strength /= (self._degrees + 0.1) ** _LIKED_DISCOUNT
        shared = np.bincount(self._groups, strength[self._items], len(self._weights)) * self._weights
        near = np.bincount(self._items, shared[self._groups], len(self.names))
        return np.asarray(near / (self._degrees + 0.1) ** _CANDIDATE_DISCOUNT + 1e-6 * self._degrees)


def companions(store: Store, seeds: Sequence[str], top: int) -> list[tuple[int, float]]:
    """The names that share lists with the seeds, best first. A list with several seeds counts far more."""
    around = Neighbourhood(store, seeds)
    hits: dict[int, int] = defaultdict(int)
    for ids in around.of_name:
        for at in ids:
            hits[at] += around.contexts[at].kind != "row"
    lists = [(around.contexts[at], count) for at, count in hits.items() if count]
    if not lists:
        return []
    sizes = [len(context.members) for context, _ in lists]
    weights = [
        count**3 / (size + 10) ** 0.5 * (0.3 if c.kind == "paragraph" else 1)
        for (c, count), size in zip(lists, sizes, strict=True)
    ]
    names, places = np.unique(np.concatenate([context.members for context, _ in lists]), return_inverse=True)
    scores = np.bincount(places, np.repeat(weights, sizes))
    best = np.argsort(-scores, kind="stable")[: top + len(seeds)]
    return [(int(names[at]), float(scores[at])) for at in best if names[at] not in around.ids][:top]
