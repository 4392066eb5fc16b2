"""How often a run of words was a whole cell, and two words stood inside one, in the training tables."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rowmill.lists.learned.pieces import Ints

Counts = NDArray[np.uint8]

LONGEST_CELL = 5
SLOT_BITS = 24
MOST = 3  # Counts are levels of two bits.

_MIX = 0x9E3779B97F4A7C15 - (1 << 64)
_SLOT_MIXES = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D)
_PAIR_SALT = 0x51ED27


def mix(first: Ints, second: Ints | int) -> Ints:
    """Combine two hashes. Overflow wraps, as it should."""
    return np.asarray((first ^ (first >> 29)) * _MIX + second, dtype=np.int64)


def run_keys(words: Ints) -> Iterator[Ints]:
    """For each length, the key of the run that starts at each word. Runs wrap round at the end."""
    keys = np.zeros_like(words)
    for length in range(LONGEST_CELL):
        keys = mix(keys, words.take(np.arange(length, length + len(words)), mode="wrap"))
        yield keys


def pair_keys(previous: Ints, words: Ints) -> Ints:
    """The keys of neighbours inside a cell."""
    return mix(previous + _PAIR_SALT, words)


def slots(keys: Ints) -> list[Ints]:
    """The two places of each key in a count-min sketch."""
    return [((keys * factor) >> (64 - SLOT_BITS)) & ((1 << SLOT_BITS) - 1) for factor in _SLOT_MIXES]


def pack(levels: Counts) -> Counts:
    """Four levels to a byte."""
    return (levels[0::4] | levels[1::4] << 2 | levels[2::4] << 4 | levels[3::4] << 6).astype(np.uint8)


def look_up(packed: Counts, keys: Ints) -> Ints:
    """Each key's level, from 0 (never seen) to 3 (often)."""
    first, second = ((packed[slot >> 2] >> ((slot & 3) * 2)) & MOST for slot in slots(keys))
    return np.asarray(np.minimum(first, second))
