"""Fit boosted trees with LightGBM, and store them as `rowmill.fitted.Forest` reads them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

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


def fit(matrix: Any, targets: Any, *, rounds: int = 150, weights: Any = None, **settings: Any) -> lightgbm.Booster:
    """`settings` are LightGBM's, such as `objective="multiclass", num_class=5`."""
    parameters = {**DEFAULTS, **settings}
    cases = lightgbm.Dataset(np.asarray(matrix, np.float32), np.asarray(targets), weight=weights, params=parameters)
    return lightgbm.train(parameters, cases, rounds)


def save(booster: lightgbm.Booster, features: Sequence[str], path: Path) -> None:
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
        outputs=model["num_tree_per_iteration"],
        depth=max(depth for _, depth in nodes),
        roots=roots,
        tested=np.array(tested, np.int16),
        thresholds=np.array(thresholds, np.float32),
        lefts=np.array(lefts, np.int32),
        leaves=np.array(leaves, np.float32),
    )
