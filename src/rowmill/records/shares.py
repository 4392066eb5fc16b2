"""The few shares and lengths that every rule about records is stated in."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from rowmill.text.captions import USUAL_SHARE

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

FEW = 0.2  # No more than this is an exception, and says nothing of the template.
MOST = 0.5  # A majority.
USUAL = USUAL_SHARE  # As many as a caption must recur in.
NEARLY_ALL = 0.9  # All but the odd advert or damaged record.

SEVERAL = 3  # Two things are alike by chance; three are a list.
PHRASE = 40  # Characters of the longest caption, button or typed value.
LINE = 120  # Characters of the longest heading or name. Anything longer is prose.
SAMPLE = 8  # Records that tell a template as well as all of them would.
LOOK_BACK = 10  # Earlier groups that a new one is compared with, which keeps the work linear.


def sample(items: Sequence[Item]) -> Sequence[Item]:
    """About `SAMPLE` of the items, evenly spread."""
    return items[:: -(-len(items) // SAMPLE) or 1]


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
