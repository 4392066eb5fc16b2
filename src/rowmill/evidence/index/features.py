"""The survey's structure features (section 4): a name is described by where it appears, and beside what."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import log
from typing import TYPE_CHECKING, Any, Self
from zlib import crc32

import numpy as np

from rowmill.errors import needs_extra
from rowmill.evidence.index.names import plain
from rowmill.evidence.index.neighbourhood import Neighbourhood
from rowmill.text.tokens import words

with needs_extra("evidence"):
    from scipy import sparse
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.preprocessing import normalize

if TYPE_CHECKING:
    from rowmill.evidence.index.api import ListIndex

# Features are hashed, so that a column means the same in every call, and after more pages are added.
BLOCK_WIDTH = 1 << 18
_STEM = 7
BLOCKS = ("lists", "pages", "headings", "rows", "topics")


def word_slots(text: str) -> set[int]:
    stems = (word.removesuffix("s")[:_STEM] for word in words(plain(text)) if not word.isdecimal())
    return {crc32(stem.encode()) % BLOCK_WIDTH for stem in stems}


def _matrix(rows: Iterable[dict[int, float] | Counter[int]]) -> Any:
    rows = list(rows)
    ends = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter((column for row in rows for column in row), np.int32, ends[-1])
    values = np.fromiter((value for row in rows for value in row.values()), np.float64, ends[-1])
    return sparse.csr_matrix((values, columns, ends), shape=(len(rows), BLOCK_WIDTH))


def feature_blocks(around: Neighbourhood) -> dict[str, Any]:
    """For each block, one row per name of how often it has each feature."""

    slots = cache(word_slots)

    def counted(describe: Callable[[set[Any]], Iterable[int]], key: Callable[[int], Any]) -> Any:
        return _matrix(Counter(describe({key(at) for at in ids})) for ids in around.of_name)

    def words_of(texts: set[tuple[int, str]]) -> Iterable[int]:
        return (slot for _, text in texts for slot in slots(text))

    contexts = around.contexts
    return {
        "lists": _matrix({at % BLOCK_WIDTH: 1 / log(3 + len(contexts[at].members)) for at in ids} for ids in around.of_name),
        "pages": counted(lambda pages: (page % BLOCK_WIDTH for page in pages), lambda at: contexts[at].page),
        "headings": counted(words_of, lambda at: ((c := contexts[at]).page, "" if c.kind == "row" else f"{c.heading} {c.text}")),
        "rows": counted(words_of, lambda at: (0, c.text if (c := contexts[at]).kind == "row" else "")),
        "topics": counted(words_of, lambda at: (page := contexts[at].page, around.pages.get(page, ("", ""))[1])),
    }


def feature_matrix(around: Neighbourhood) -> Any:
    blocks = feature_blocks(around)
    return sparse.hstack([normalize(blocks[name].log1p()) if around.names else blocks[name] for name in BLOCKS], "csr")


class ListFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from names to an index's features. Fitting keeps those that the names have."""

    def __init__(self, index: "ListIndex") -> None:
        self.index = index

    def fit(self, X: Sequence[str], y: object = None) -> Self:
        used = np.unique(self._features(X).indices)
        self.columns_ = used if len(used) else np.array([0])
        return self

    def transform(self, X: Sequence[str]) -> Any:
        return self._features(X)[:, self.columns_]

    def _features(self, names: Sequence[str]) -> Any:
        return self.index.features(np.asarray(names, dtype=object).ravel().tolist())
