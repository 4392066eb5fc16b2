"""Fit the row judge. Files are read with the labels in the judge's place, so its grids are those that it will meet."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np

from rowmill.discover import page_drafts
from rowmill.errors import RowmillError
from rowmill.judge.grid import RowRole
from rowmill.judge.rows import roles
from rowmill.judge.rows.evidence import Roles
from rowmill.judge.rows.features import RowTraits
from rowmill.layouts.grids.finding import parts_of, tables_in
from rowmill.page import Page
from training import forests
from training.tables.material import Labelled
from training.tables.row_labels import row_labels

WEIGHT_OF = {"real": 5.0, "weak": 1.5, "printed": 1.0}
ROWS_OF_A_ROLE = 14  # In one file. More count no more, so that a long file does not outweigh the rest.
MOST_LINES = 1_500
FOLDS = 3
SETTINGS = {
    "objective": "multiclass", "num_class": len(RowRole), "learning_rate": 0.12, "num_leaves": 28, "max_depth": 8,
    "feature_fraction": 0.25, "lambda_l2": 5.0, "min_data_in_leaf": 15, "min_sum_hessian_in_leaf": 0.5,
}  # fmt: skip


@dataclass
class LabelledGrid:
    """`kept` are the places, among the judged rows, of those that are learned from."""

    traits: RowTraits
    permitted: Sequence[Roles]
    labels: np.ndarray
    file: Labelled
    kept: np.ndarray | None = None
    weights: np.ndarray | None = None


@contextmanager
def judged_by_labels(file: Labelled) -> Iterator[list[LabelledGrid]]:
    """Put the file's labels in the row judge's place, and collect the grids that it is asked about."""
    grids: list[LabelledGrid] = []

    def by_labels(traits: RowTraits, permitted: Sequence[Roles]) -> np.ndarray:
        evidence, labels = traits.evidence, row_labels(traits.evidence, file.tables)
        known = np.array([-1 if labels[at] not in permitted[at] else labels[at] for at in traits.places])
        if (known >= 0).any():
            grids.append(LabelledGrid(traits, permitted, known, file))
        fallback = [
            RowRole.RECORD if len(row.filled) > 1 and not any(evidence.words_for_numbers(row)) else RowRole.ASIDE
            for row in evidence.rows
        ]
        chosen = [fallback[at] if labels[at] is None else labels[at] for at in traits.places]
        return roles.chances_of(permitted, traits.places, np.eye(len(RowRole), dtype=np.float32)[chosen])

    with patch.object(roles, "guess", by_labels):
        yield grids


def lay_out(file: Labelled) -> None:
    """Find the file's grids, for the sake of what is asked of the models on the way."""
    with suppress(RowmillError):
        content = file.opened()
        if isinstance(content, Page):
            page_drafts(content)[0]
        else:
            for _, rows in parts_of(content.lines):
                tables_in(rows[:MOST_LINES], content.lines)


def labelled_grids(files: Iterable[Labelled]) -> Iterator[LabelledGrid]:
    rng = np.random.default_rng(0)
    for file in files:
        with judged_by_labels(file) as grids:
            lay_out(file)
        counts = np.bincount(
            np.concatenate([grid.labels[grid.labels >= 0] for grid in grids] or [[0]]), minlength=len(RowRole)
        )
        share = np.minimum(
            1, ROWS_OF_A_ROLE * np.where(np.arange(len(RowRole)) == RowRole.RECORD, 3, 1) / np.maximum(counts, 1)
        )
        for grid in grids:
            chance = np.minimum(1, share * WEIGHT_OF[file.kind])[grid.labels]
            grid.kept = np.flatnonzero((grid.labels >= 0) & (rng.random(len(grid.labels)) < chance))
            grid.weights = (WEIGHT_OF[file.kind] * share[grid.labels] / chance)[grid.kept]
            if len(grid.kept):
                yield grid


def fit_rows(files: Iterable[Labelled], rounds: int) -> None:
    """The second look learns from first looks that were fitted without the grid's own file."""
    grids = list(labelled_grids(files))
    folds = [zlib.crc32(grid.file.group.encode()) % FOLDS for grid in grids]
    features = [grid.traits.features(grid.traits.evidence.habits) for grid in grids]
    guesses = _fit_look(grids, features, folds, roles.FIRST_LOOK, rounds * 2 // 3)
    firsts = [
        roles.chances_of(grid.permitted, grid.traits.places, own) for grid, own in zip(grids, guesses, strict=True)
    ]
    features = [roles.second_features(grid.traits, first) for grid, first in zip(grids, firsts, strict=True)]
    _fit_look(grids, features, folds, roles.SECOND_LOOK, rounds)


def _fit_look(
    grids: Sequence[LabelledGrid], features: Sequence[dict], folds: Sequence[int], path, rounds: int
) -> list[np.ndarray]:
    """Fit and store one forest. Returns each grid's guesses from a fit without its fold."""
    names = sorted(features[0])
    matrices = [np.stack([own[name] for name in names], axis=1).astype(np.float32) for own in features]
    matrix = np.concatenate([own[grid.kept] for own, grid in zip(matrices, grids, strict=True)])
    labels, weights = np.concatenate([g.labels[g.kept] for g in grids]), np.concatenate([g.weights for g in grids])
    row_folds = np.concatenate([np.full(len(grid.kept), fold) for grid, fold in zip(grids, folds, strict=True)])
    boosters = [
        forests.fit(matrix[rest], labels[rest], weights=weights[rest], rounds=rounds, **SETTINGS)
        for rest in (row_folds != fold for fold in range(FOLDS))
    ]
    guesses = [
        boosters[fold].predict(own, num_threads=1).astype(np.float32) for own, fold in zip(matrices, folds, strict=True)
    ]
    forests.save(forests.fit(matrix, labels, weights=weights, rounds=rounds, **SETTINGS), names, path)
    right = np.concatenate([own[grid.kept].argmax(axis=1) for own, grid in zip(guesses, grids, strict=True)]) == labels
    kinds = np.concatenate([np.full(len(grid.kept), grid.file.kind) for grid in grids])
    for kind in WEIGHT_OF:
        parts = [(role, (kinds == kind) & (labels == role)) for role in RowRole]
        recalls = (
            f"{role.name.lower()} {np.average(right[own], weights=weights[own]):.3f} of {own.sum()}"
            for role, own in parts
            if own.any()
        )
        print(f"{path.stem}, {kind} rows, cross-validated: {', '.join(recalls)}", flush=True)
    return guesses
