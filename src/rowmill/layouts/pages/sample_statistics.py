"""Take a sample of some items, count the share that is true, and find the commonest."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_SAMPLE_SIZE = 8  # So many records tell a template as well as all of them would.


def sample(items: Sequence[Item]) -> Sequence[Item]:
    """About `_SAMPLE_SIZE` of the items, evenly spread."""
    return items[:: -(-len(items) // _SAMPLE_SIZE) or 1]


def share(truths: Iterable[object]) -> float:
    """The share that is true, which is 0 of none."""
    found = list(map(bool, truths))
    return sum(found) / len(found) if found else 0.0


def commonest(keys: Iterable[Key]) -> tuple[Key, float]:
    """The commonest of some keys, and its share of them."""
    counts: dict[Key, int] = {}
    for key in keys:  # A `Counter` is much slower for so few.
        counts[key] = counts.get(key, 0) + 1
    key = max(counts, key=counts.__getitem__)
    return key, counts[key] / sum(counts.values())
