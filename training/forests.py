"""Fit boosted trees with LightGBM, and store them as `rowmill.fitted.Forest` reads them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

import lightgbm
import numpy as np

from rowmill.fitted import Forest, family_of

DEFAULTS = {
    "objective": "binary",
    "learning_rate": 0.1,
    "num_leaves": 24,
    "max_depth": 7,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "use_missing": False,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


def features_of(rows: Sequence[Mapping[str, float]], *, fewest: int = 1) -> tuple[list[str], list[str]]:
    """The names to fit on, without a family's members that under `fewest` rows have; and all the families."""
    counts = Counter(name for row in rows for name in row)
    if lacking := sorted(name for name, count in counts.items() if count < len(rows) and not family_of(name)):
        raise ValueError(f'only some rows have {lacking}; give them in all, or name them as "family=member"')
    names = sorted(name for name, count in counts.items() if count >= fewest or not family_of(name))
    return names, sorted(set(filter(None, map(family_of, counts))))


def matrix_of(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> np.ndarray:
    return np.array([[row.get(name, 0.0) for name in names] for row in rows], np.float32).reshape(-1, len(names))


def fit(matrix: Any, targets: Any, *, rounds: int = 150, weights: Any = None, **settings: Any) -> lightgbm.Booster:
    """`settings` are LightGBM's, such as `objective="multiclass", num_class=5`."""
    parameters = {**DEFAULTS, **settings}
    weights = None if weights is None else np.asarray(weights)
    cases = lightgbm.Dataset(np.asarray(matrix, np.float32), np.asarray(targets), weight=weights, params=parameters)
    return lightgbm.train(parameters, cases, rounds)


def out_of_fold(
    matrix: Any, targets: Any, groups: Iterable[Hashable], *, folds: int = 5, weights: Any = None, **settings: Any
) -> np.ndarray:
    """Each case's prediction by a fit that saw no case of its group. `settings` are those of `fit`.

    A group's fold follows from its text alone, so it stays the same as cases are added.
    """
    matrix, targets = np.asarray(matrix, np.float32), np.asarray(targets)
    weights = np.ones(len(targets)) if weights is None else np.asarray(weights)
    fold_of = np.array([crc32(str(group).encode()) % folds for group in groups])
    if len(set(fold_of)) < 2:
        raise ValueError("the groups all fall in one fold, so there is nothing to fit on")
    predictions = np.empty((len(targets), settings["num_class"]) if "num_class" in settings else len(targets))
    for held in (fold_of == fold for fold in np.unique(fold_of)):
        booster = fit(matrix[~held], targets[~held], weights=weights[~held], **settings)
        predictions[held] = booster.predict(matrix[held], num_threads=1)
    return predictions


def save(booster: lightgbm.Booster, features: Sequence[str], path: Path, families: Iterable[str] = ()) -> None:
    """`families` need only name those that have no member among `features`."""
    model = booster.dump_model()
    nodes = [(tree["tree_structure"], 0) for tree in model["tree_info"]]
    roots = np.arange(len(nodes), dtype=np.int32)
    rows = []
    for at, (node, depth) in enumerate(nodes):  # Grows as it goes.
        if "leaf_value" in node:
            rows.append((0, np.inf, at, node["leaf_value"]))
        else:
            rows.append((node["split_feature"], node["threshold"], len(nodes), 0.0))
            nodes += [(node["left_child"], depth + 1), (node["right_child"], depth + 1)]
    tested, thresholds, lefts, leaves = zip(*rows, strict=True)
    np.savez_compressed(
        path,
        features=np.array(features),
        families=np.array(sorted({*families, *filter(None, map(family_of, features))}), str),
        outputs=model["num_tree_per_iteration"],
        depth=max(depth for _, depth in nodes),
        roots=roots,
        tested=np.array(tested, np.int16),
        thresholds=np.array(thresholds, np.float32),
        lefts=np.array(lefts, np.int32),
        leaves=np.array(leaves, np.float32),
    )
    Forest.load.cache_clear()  # What is fitted next must see this forest, and not the one that it replaces.
