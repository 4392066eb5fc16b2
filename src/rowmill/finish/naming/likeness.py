"""How nearly a header, caption or class says what a user's name says."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rowmill.finish.naming.vectors import phrase_vector, plain_words
from rowmill.finish.naming.vocabulary import listed, vocabulary
from rowmill.fitted import Numbers
from rowmill.text.tokens import letters

_MOST_WORDS = 8
_STEM = 5  # "director" and "directed", "developer" and "developed".


class Likeness(NamedTuple):
    same: float  # 1 for the same letters, and a little less for a plural.
    whole: float  # Of their vectors.
    recall: float  # How well each of the name's words is met.
    precision: float  # How well each of the label's words is met.
    kin: float  # 1 where the vocabulary has them as one name, and less where one is the more general.

    @property
    def overall(self) -> float:
        return max(self.same, 0.9 * self.kin, 0.9 * self.whole, 0.6 * self.recall + 0.3 * self.precision)


UNLIKE = Likeness(0, 0, 0, 0, 0)


@lru_cache(maxsize=1 << 15)
def likeness(name: str, label: str) -> Likeness:
    mine, theirs = letters(name), letters(label)
    same = 1.0 if mine == theirs else 0.95 if mine.rstrip("s") == theirs.rstrip("s") else 0.0
    (words, vectors), (others, other_vectors) = _words(name), _words(label)
    if not words or not others:
        return Likeness(same * bool(mine), 0, 0, 0, 0)
    pairs = np.maximum(vectors @ other_vectors.T, [[_spelled_alike(one, other) for other in others] for one in words])
    whole = float(phrase_vector(name) @ phrase_vector(label))
    return Likeness(same, whole, float(pairs.max(axis=1).mean()), float(pairs.max(axis=0).mean()), _kin(name, label))


@lru_cache(maxsize=1 << 13)
def _words(text: str) -> tuple[list[str], Numbers]:
    words = plain_words(text)[:_MOST_WORDS]
    return words, np.array([phrase_vector(word) for word in words])


def _spelled_alike(one: str, other: str) -> float:
    short, long = sorted((one, other), key=len)
    if long in (short, f"{short}s"):
        return 1.0
    if len(short) >= _STEM and short[:_STEM] == long[:_STEM]:
        return 0.85
    if (len(short) > 2 and long.startswith(short)) or (len(short) > 3 and long.endswith(short)):
        return 0.7
    return 0.85 if listed(one) is not None and listed(one) == listed(other) else 0.0


def _kin(name: str, label: str) -> float:
    mine, theirs = listed(name), listed(label)
    if mine is None or theirs is None:
        return 0.0
    general = vocabulary().general
    return 1.0 if mine == theirs else 0.7 if general[theirs, mine] else 0.5 if general[mine, theirs] else 0.0
