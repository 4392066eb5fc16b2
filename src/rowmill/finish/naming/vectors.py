"""What words mean, in any of some fifty languages: small fixed vectors, close for words that are alike."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from rowmill.fitted import Numbers
from rowmill.lazy import lazy_regex

WEIGHTS = Path(__file__).parent / "weights"
SIZE = 128
LEVELS = 16  # Each component takes four bits.

_HALVES = (np.array(np.divmod(np.arange(256), LEVELS)) - (LEVELS - 1) / 2).astype(np.float32)  # Of each byte.
_ZERO: Numbers = np.zeros(SIZE, np.float32)
_CAMEL_JOINT = lazy_regex(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])")
_LETTERS = lazy_regex(r"(?:[^\W\d_]|[\u0900-\u0e4e])+")
_LONGEST_WORD = 24
_SHORTEST_PART = 4  # Shorter parts of an unknown word are mostly other words by chance.
UNSPACED_SCRIPTS = "\u2e80"  # From here on, one character can be a word.


def plain_words(text: str) -> list[str]:
    """The runs of letters in lower case, with "camelCase" as two."""
    text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return _LETTERS.findall(_CAMEL_JOINT.sub(" ", text).lower())


def key_of(word: str) -> int:
    return crc32(word.encode(errors="replace"))


@cache
def _stored() -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    return np.load(WEIGHTS / "word_keys.npy"), np.asarray(np.load(WEIGHTS / "word_vectors.npy", mmap_mode="r"))


@cache
def _row_by_key() -> dict[int, int]:
    keys = _stored()[0].tolist()
    return dict(zip(keys, range(len(keys)), strict=True))


@lru_cache(maxsize=1 << 16)
def rows_of(word: str) -> tuple[int, ...]:
    """The word's own row, or else those of the longest known words inside it, as in "Kaufpreis"."""
    known = _row_by_key()
    if (row := known.get(key_of(word))) is not None:
        return (row,)
    word, rows, start = word[:_LONGEST_WORD], [], 0
    while start < len(word):
        shortest = 1 if word[start] >= UNSPACED_SCRIPTS else _SHORTEST_PART
        for end in range(len(word), start + shortest - 1, -1):
            if (row := known.get(key_of(word[start:end]))) is not None:
                rows.append(row)
                start = end - 1
                break
        start += 1
    return tuple(rows)


@lru_cache(maxsize=1 << 14)
def _vector_at(row: int) -> Numbers:
    vector = _HALVES.take(_stored()[1][row], axis=1).ravel()
    return np.asarray(vector / vector.dot(vector) ** 0.5)


def mean_vector(words: Iterable[str]) -> Numbers:
    """The words' mean, which is the shorter the more they differ. It is zero if none is known."""
    rows = [row for word in words for row in rows_of(word)]
    return np.asarray(sum(map(_vector_at, rows), _ZERO) / len(rows), np.float32) if rows else _ZERO


@lru_cache(maxsize=1 << 13)
def phrase_vector(text: str) -> Numbers:
    vector = mean_vector(plain_words(text))
    return np.asarray(vector / max(float(vector.dot(vector)) ** 0.5, 1e-6))


def unit(vectors: Numbers) -> Numbers:
    return np.asarray(vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-6))
