"""The survey's structure features (section 4): a name is described by where it appears, and beside what."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any
from zlib import crc32

import numpy as np

from rowmill.errors import needs_extra
from rowmill.evidence.index.names import plain
from rowmill.evidence.index.neighbourhood import Neighbourhood
from rowmill.text.tokens import words

with needs_extra("evidence"):
    from scipy import sparse
    from sklearn.preprocessing import normalize

# Features are hashed, so that a column means the same in every call, and after more pages are added.
BLOCK_WIDTH = 1 << 18
_STEM = 7
BLOCKS = ("lists", "pages", "headings", "rows", "topics")


def word_slots(text: str) -> set[int]:
    stems = (word.removesuffix("s")[:_STEM] for word in words(plain(text)) if not word.isdecimal())
    return {crc32(stem.encode()) % BLOCK_WIDTH for stem in stems}


def _matrix(rows: Sequence[dict[int, float]], width: int) -> Any:
    ends = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter((column for row in rows for column in row), np.int32, ends[-1])
    values = np.fromiter((value for row in rows for value in row.values()), np.float64, ends[-1])
    return sparse.csr_matrix((values, columns, ends), shape=(len(rows), width))


def feature_blocks(around: Neighbourhood) -> dict[str, Any]:
    """For each block, one row per name of how much it has each feature."""
    slots = cache(word_slots)
    contexts = around.contexts

    def summed(key_of: Callable[[int], tuple[int, str]], slots_of: Callable[[tuple[int, str]], Iterable[int]]) -> Any:
        """Contexts with one key count once."""
        numbers: dict[tuple[int, str], int] = {}
        held = [{numbers.setdefault(key_of(at), len(numbers)): 1.0 for at in ids} for ids in around.of_name]
        return _matrix(held, len(numbers)) @ _matrix(
            [dict.fromkeys(slots_of(key), 1.0) for key in numbers], BLOCK_WIDTH
        )

    def words_of(key: tuple[int, str]) -> Iterable[int]:
        return slots(key[1])

    return {
        "lists": summed(lambda at: (at, ""), lambda key: [key[0] % BLOCK_WIDTH]),
        "pages": summed(lambda at: (contexts[at].page, ""), lambda key: [key[0] % BLOCK_WIDTH]),
        "headings": summed(
            lambda at: ((c := contexts[at]).page, "" if c.kind == "row" else f"{c.heading} {c.text}"), words_of
        ),
        "rows": summed(lambda at: (0, c.text if (c := contexts[at]).kind == "row" else ""), words_of),
        "topics": summed(lambda at: (page := contexts[at].page, around.pages.get(page, ("", ""))[1]), words_of),
    }


def feature_matrix(around: Neighbourhood) -> Any:
    blocks = feature_blocks(around)
    return sparse.hstack([normalize(blocks[name].log1p()) if around.names else blocks[name] for name in BLOCKS], "csr")
