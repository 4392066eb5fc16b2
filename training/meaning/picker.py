"""Fit the two forests that match names to a draft's candidates."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from rowmill.finish.fields.assigning import WEIGHTS, in_the_light_of, matrix_of, promises, within_rules
from rowmill.finish.fields.candidates import Maker
from rowmill.finish.fields.name_features import Choice, Features, choice_of
from rowmill.fitted import Forest
from training import forests
from training.meaning.questions import Case, agreement, question

# More of these never makes a candidate worse.
RISING = (
    "is_it",
    "direction",
    "label",
    "hint",
    "recurring",
    "promise",
    "in_order",
    "stated",
    "outer_hint",
    "label_same",
    "label_agrees",
    "label_kin",
    "label_recall",
    "label_whole",
    "label_precision",
)
_LEAST_AGREEMENT = 0.3  # Below it, a candidate is another column that shares some values.
_PLAIN_WEIGHT = 2.5  # People mostly ask for what they can see, in the order that they see it.
_FOUND = 0.5
_EASY_SHARE = 0.15


class PickingExample(NamedTuple):
    choice: Choice
    targets: np.ndarray
    weight: float


def examples_of(cases: Iterable[Case], questions: int, weight: float) -> Iterator[PickingExample]:
    rng = Random(0)
    for draft, columns in cases:
        recuts: dict = {}
        for number in range(questions if len(draft) else 0):
            is_plain = number == 0 and (questions > 1 or rng.random() < 0.5)
            asked = question(columns, rng, plain=is_plain)
            if not asked:
                continue
            names = [column.name for column in asked]
            candidates = Maker(draft, names, recuts).candidates(recut=rng.random() < 0.75)
            targets = np.array(
                [[agreement(field.texts, column.texts) for field in candidates.values()] for column in asked]
            )
            # Where the draft has other rows than the labels, it says nothing of names.
            if targets.max() >= _FOUND or not any(column.texts for column in asked):
                targets = np.where(targets < _LEAST_AGREEMENT, 0, targets / max(targets.max(), _FOUND))
                yield PickingExample(
                    choice_of(draft, names, candidates), targets, weight * (_PLAIN_WEIGHT if is_plain else 1)
                )


class Pairs(NamedTuple):
    """Pairs of a name and a candidate, as rows."""

    keys: list[str]
    rows: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


def pairs_of(features: Features, targets: np.ndarray, weights: Any, are_easy: np.ndarray, rng: Random) -> Pairs:
    """Of the wrong pairs that are easy to tell, only some are kept, and weigh the more."""
    keys, thinned = sorted(features), are_easy & (targets == 0)
    weights = (weights * np.where(thinned, 1 / _EASY_SHARE, 1)).ravel()
    draws = np.random.default_rng(rng.getrandbits(32)).random(targets.size)
    kept = (weights > 0) & (~thinned.ravel() | (draws < _EASY_SHARE))
    return Pairs(keys, matrix_of(features, keys)[kept], targets.ravel()[kept], weights[kept])


def fit_forest(pairs: Sequence[Pairs], path: Path, **settings: Any) -> Forest:
    """Fit, save, and load as the product does."""
    keys = pairs[0].keys
    rising = [int(key.partition("_over_")[0] in RISING) for key in keys]
    rows, targets, weights = (np.concatenate([own[at] for own in pairs]) for at in (1, 2, 3))
    print(f"{path.name}: {len(rows):,} pairs", flush=True)
    settings |= {"objective": "cross_entropy", "monotone_constraints": rising, "min_data_in_leaf": 40, "lambda_l2": 5}
    forests.save(forests.fit(rows, targets, weights=weights, **settings), keys, path)
    return Forest.load(path)


def fit(examples: Sequence[PickingExample]) -> None:
    rng = Random(0)
    alone = [
        pairs_of(
            choice.features, targets, weight * choice.is_allowed, choice.features["direction_over_fields"] < -0.2, rng
        )
        for choice, targets, weight in examples
    ]
    first = fit_forest(alone, WEIGHTS / "alone.npz", rounds=100)
    together = []
    for choice, targets, weight in examples:
        features = in_the_light_of(choice, within_rules(choice, promises(first, choice.features)))
        together.append(pairs_of(features, targets, weight * choice.is_allowed, features["promise"] < 0.02, rng))
    fit_forest(together, WEIGHTS / "together.npz", rounds=120)
