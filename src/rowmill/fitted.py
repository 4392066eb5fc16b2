"""Decisions that were fitted to data: boosted trees over named features. `training/forests.py` writes them.

A model is given exactly the features that it was fitted on. Only a family's may come and go: they are named
"family=member", as in "word=total", and a member that is not given is 0.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Numbers = NDArray[np.float32]

_STEPS_AT_ONCE = 30_000  # Rows times trees. More would not fit the processor's cache.


class FeatureError(RuntimeError):
    """The code and a model's file disagree. It is no `RowmillError`, which callers take for a bad input and skip."""


def check_features(model: Path, given: Iterable[str], fitted: Iterable[str], *, sparse: bool = False) -> None:
    """Refuse features that the model was not fitted on and, unless they are `sparse`, the lack of any that it was."""
    given, fitted = set(given), set(fitted)
    faults = {"was not fitted on": given - fitted, "is not given": set() if sparse else fitted - given}
    if said := [f"{fault} {sorted(names)}" for fault, names in faults.items() if names]:
        raise FeatureError(f"{model} {' and '.join(said)}; fit it again")


def family_of(name: str) -> str | None:
    family, sign, _ = name.partition("=")
    return family if sign else None


def softmax(logits: Numbers) -> Numbers:
    """Each row as chances that add up to 1."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def on_one_thread() -> AbstractContextManager[object]:
    """The models' matrices are small, so further BLAS threads would only spin, at several times the CPU time."""
    limited: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limited


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees in flat arrays. A node's children are neighbours, and a leaf leads to itself."""

    path: Path
    features: list[str]
    families: frozenset[str]  # All that training saw, also those whose members were all too rare to keep.
    outputs: int
    depth: int
    roots: NDArray[np.intp]
    tested: NDArray[np.intp]
    thresholds: Numbers
    lefts: NDArray[np.intp]
    leaves: Numbers

    @staticmethod
    @cache
    def load(path: Path) -> "Forest":
        with np.load(path) as stored:
            return Forest(
                path=path,
                features=stored["features"].tolist(),
                families=frozenset(stored["families"].tolist() if "families" in stored else ()),
                outputs=int(stored["outputs"]),
                depth=int(stored["depth"]),
                roots=stored["roots"].astype(np.intp),
                tested=stored["tested"].astype(np.intp),
                thresholds=stored["thresholds"],
                lefts=stored["lefts"].astype(np.intp),
                leaves=stored["leaves"],
            )

    @cached_property
    def _always_given(self) -> frozenset[str]:
        return frozenset(name for name in self.features if family_of(name) not in self.families)

    def check(self, names: Collection[str]) -> None:
        """Raise `FeatureError` unless these are the features of one case."""
        if self._always_given != set(names):
            given = (name for name in names if family_of(name) not in self.families)
            check_features(self.path, given, self._always_given)

    def of_rows(self, rows: Sequence[Mapping[str, float]]) -> Numbers:
        """The features as a matrix, from one mapping for each case."""
        for row in rows:
            self.check(row)
        table = [[row.get(name, 0.0) for name in self.features] for row in rows]
        return np.array(table, np.float32).reshape(len(rows), len(self.features))

    def of_columns(self, columns: Mapping[str, Numbers]) -> Numbers:
        """The features as a matrix, from an array for each."""
        self.check(columns)
        return np.stack([columns[name] for name in self.features], axis=1).astype(np.float32)

    def sums(self, matrix: Numbers) -> Numbers:
        """For each case and output, the sum of its leaves: log-odds, or a regression's value."""
        sums = np.empty((len(matrix), self.outputs), np.float32)
        step = max(1, _STEPS_AT_ONCE // len(self.roots))
        for first in range(0, len(matrix), step):
            cases = matrix[first : first + step]
            flat, starts = cases.ravel(), np.arange(len(cases))[:, None] * cases.shape[1]
            nodes = np.broadcast_to(self.roots, (len(cases), len(self.roots)))
            for _ in range(self.depth):
                nodes = self.lefts.take(nodes) + (
                    flat.take(starts + self.tested.take(nodes)) > self.thresholds.take(nodes)
                )
            sums[first : first + step] = self.leaves.take(nodes).reshape(len(cases), -1, self.outputs).sum(axis=1)
        return sums

    def chances(self, matrix: Numbers) -> Numbers:
        """For each case, the chance of yes; or with several classes, a row with the chance of each."""
        sums = self.sums(matrix)
        if self.outputs == 1:
            return np.asarray(1 / (1 + np.exp(-sums[:, 0])), np.float32)
        return softmax(sums)
