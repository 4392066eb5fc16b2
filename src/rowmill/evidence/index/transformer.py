"""An index's features as a step of a scikit-learn pipeline."""

from collections.abc import Iterable
from typing import Any, Protocol, Self

import numpy as np

from rowmill.errors import InputError, needs_extra
from rowmill.evidence.index.features import BLOCK_WIDTH, BLOCKS

with needs_extra("evidence"):
    from scipy import sparse
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted


class Featuring(Protocol):
    def features(self, names: Iterable[str]) -> Any: ...


class ListFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From names to an index's features. Fitting keeps those that the names have.

    `X` is a sequence of names, or a table of them. Each column of a table gets features of its own.
    """

    def __init__(self, index: Featuring) -> None:
        self.index = index

    def fit(self, X: Any, y: object = None) -> Self:
        columns = _columns(X)
        self.n_features_in_ = len(columns)
        if headers := _headers(X):
            self.feature_names_in_ = np.array(headers, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        used = np.unique(self._features(columns).indices)
        self.columns_ = used if len(used) else np.array([0])
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        self._check_columns(len(columns := _columns(X)), _headers(X))
        return self._features(columns)[:, self.columns_]

    def get_feature_names_out(self, input_features: Iterable[str] | None = None) -> Any:
        """Such as "artist_headings_5123": the input's column, the kind of feature, and its hash."""
        check_is_fitted(self)
        if input_features is None:
            inputs = list(getattr(self, "feature_names_in_", (f"x{at}" for at in range(self.n_features_in_))))
        else:
            inputs = list(input_features)
            self._check_columns(len(inputs), inputs)
        places = zip(*np.unravel_index(self.columns_, (len(inputs), len(BLOCKS), BLOCK_WIDTH)), strict=True)
        return np.array([f"{inputs[column]}_{BLOCKS[block]}_{slot}" for column, block, slot in places], dtype=object)

    def _check_columns(self, count: int, headers: list[str]) -> None:
        if count != self.n_features_in_:
            raise InputError(f"X has {count} features, but ListFeatures is expecting {self.n_features_in_} as input")
        if headers and (fitted := list(getattr(self, "feature_names_in_", headers))) != headers:
            raise InputError(f"X has the columns {headers}, but ListFeatures was fitted on {fitted}")

    def _features(self, columns: list[list[str]]) -> Any:
        return sparse.hstack([self.index.features(names) for names in columns], "csr")


def _columns(X: Any) -> list[list[str]]:
    table = np.asarray(X if hasattr(X, "__len__") else list(X), dtype=object)
    if table.ndim not in (1, 2) or (table.ndim == 2 and not table.shape[1]):
        raise InputError("X must be a sequence of names, or a table with a name in each cell")
    return [table.tolist()] if table.ndim == 1 else list(table.T.tolist())


def _headers(X: Any) -> list[str]:
    headers = list(getattr(X, "columns", ()))
    return headers if all(isinstance(header, str) for header in headers) else []
