"""Fit the chooser: for each reading of a labelled file, the cell F1 that it gets."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from unittest.mock import patch

import numpy as np

from rowmill.errors import RowmillError
from rowmill.finish.draft import Draft
from rowmill.finish.finishing import tidied
from rowmill.judge.choosing import WEIGHTS, Candidate, rivalling_features
from rowmill.layouts import documents
from rowmill.layouts.lines.assigned_roles import Written
from rowmill.page import Page
from training import forests
from training.tables.material import Labelled

WEIGHT_OF = {"real": 3.0, "weak": 1.0, "printed": 0.7}
MOST_CANDIDATES = 6
MOST_ROWS = 1_200  # The referee's measure is slow on more.
RISING = ("own score", "sureness", "share of the largest", "named", "records")
FALLING = (
    "misfits",
    "rival's sureness",
    "asides inside",
    "others left",
    "padded left",
    "items left",
    "sparse columns",
    "most several numbers",
    "most unbalanced",
)
SETTINGS = {
    "objective": "cross_entropy", "learning_rate": 0.04, "num_leaves": 14, "max_depth": 6, "lambda_l2": 3.0,
    "feature_fraction": 0.35, "min_data_in_leaf": 12,
}  # fmt: skip


def candidates_of(file: Labelled) -> list[Candidate]:
    with suppress(RowmillError), patch.object(documents, "_is_promising", return_value=True):
        if not isinstance(document := file.opened(), Page) and len(document.lines) < 4 * MOST_ROWS:
            grids, written = list(documents.grid_candidates(document)), Written.of(document.lines)
            listings = documents.listings_beside(grids, document, written)
            return [*grids, *(Candidate(listing.draft(), written.lines, grids=grids) for listing in listings[:1])]
    return []


def figure_of(draft: Draft, file: Labelled, measure: Callable[..., dict[str, float]]) -> float:
    """A weak label may cut finer than columns do, and leaves columns out."""
    fields = [field for field in tidied(draft).fields if not field.spare]
    rows = [[cell and cell.text for cell in row] for row in zip(*(field.cells for field in fields), strict=True)]
    if file.case:
        return measure(rows, [""] * len(fields), file.case)["F"]
    cells = {" ".join(cell.split()).strip(",") for row in rows for cell in row if cell}
    single = "\n".join(cell for cell in cells if " " not in cell)
    figures = []
    for table in file.tables:
        found = [
            cell in cells or cell in single
            for row in table.rows[:60]
            for cell in row
            if cell and any(map(str.isalnum, cell))
        ]
        figures.append(np.mean(found or [0]) * 2 * min(len(rows), len(table.rows)) / (len(rows) + len(table.rows)))
    return float(max(figures))


def fit_chooser(files: Iterable[Labelled], measure: Callable[..., dict[str, float]], rounds: int) -> None:
    """`measure` is the referee's. A source's other tables are left out where its label may be of any of them."""
    rows, targets, weights, owners = [], [], [], []
    for file in files:
        found = candidates_of(file)
        pairs = sorted(zip(found, rivalling_features(found), strict=True), key=lambda pair: -pair[0].size)[
            :MOST_CANDIDATES
        ]
        figures = [figure_of(one.draft, file, measure) for one, _ in pairs]
        is_one_of_several = (
            len(file.tables) > 1 or (file.case or {}).get("several") or len({one.sheet for one in found}) > 1
        )
        for (_, features), figure in zip(pairs, figures, strict=True):
            if figure > 0.25 or not is_one_of_several:
                rows.append(features), targets.append(figure), weights.append(WEIGHT_OF[file.kind]), owners.append(file)
    names = sorted(rows[0])
    matrix, targets, weights = (
        np.array([[row[name] for name in names] for row in rows]),
        np.array(targets),
        np.array(weights),
    )
    settings = SETTINGS | {
        "monotone_constraints": [(name in RISING) - (name in FALLING) for name in names],
        "rounds": rounds,
    }
    guessed = forests.out_of_fold(matrix, targets, (file.group for file in owners), weights=weights, **settings)
    forests.save(forests.fit(matrix, targets, weights=weights, **settings), names, WEIGHTS)
    for kind in WEIGHT_OF:
        by_file: dict[str, list[int]] = {}
        for at, file in enumerate(owners):
            by_file.setdefault(file.name, []).append(at) if file.kind == kind else None
        chosen = [max(own, key=guessed.__getitem__) for own in by_file.values()]
        best = np.mean([targets[own].max() for own in by_file.values()])
        print(
            f"chooser, {len(chosen)} {kind} files, cross-validated: F {targets[chosen].mean():.3f} (best {best:.3f}), "
            f"score {guessed[chosen].mean():.3f}, correlation {np.corrcoef(targets[chosen], guessed[chosen])[0, 1]:.2f}"
        )
