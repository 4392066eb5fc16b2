"""Fit the model of which blank strips part columns."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.common import train_tables
from rowmill.lists.regular import bands
from rowmill.lists.regular.gutters import WEIGHTS, Gutter, gutter_features
from rowmill.text.placed import WIDE
from rowmill.text.tokens import collapse
from training import forests
from training.tables.fixtures import fixtures
from training.tables.material import Labelled
from training.tables.printing import printed
from training.tables.row_labels import RightTable
from training.tables.rows import judged_by_labels, lay_out

PUBLIC_TABLES = 3_000
PRINTS_OF_A_FIXTURE = 3
REAL_WEIGHT = 4.0
AGREEMENT = 0.75
MOST_OF_A_FILE = 80
STATED = (".xlsx", ".xls", ".ods", ".csv", ".docx", ".html")

Case = tuple[dict[str, float], bool]


def gutters_in(file: Labelled) -> list[Case]:
    """Each valley that the reader weighs, labelled by whether the words beside it are in one cell."""
    rows = [row for table in file.tables for row in table.rows]
    cells = [[word.strip(",") for word in cell.split()] for row in rows for cell in row if cell and cell.strip()]
    inside = {pair for words in cells for pair in pairwise(words)}
    starts, ends, later = {words[0] for words in cells}, {words[-1] for words in cells}, {word for _, word in inside}
    found: list[Case] = []

    def label(gutter: Gutter) -> bool:
        votes, wide = [], 0
        for before, after in zip(gutter.before, gutter.after, strict=True):
            last = before[-1].text.split()[-1].strip(",") if before else None
            first = after[0].text.split()[0].strip(",")
            is_wide = not before or after[0].left - before[-1].right >= WIDE
            wide += is_wide
            if (last, first) in inside or (not before and first in later and first not in starts):
                votes.append(False)
            elif first in starts and (is_wide or last in ends):
                votes.append(True)
        share = sum(votes) / len(votes) if 2 * len(votes) > len(gutter.after) else 0.5
        if max(share, 1 - share) < AGREEMENT:
            return 2 * wide > len(gutter.after)
        found.append((gutter_features(gutter), share > 0.5))
        return share > 0.5

    with patch.object(bands, "parts_columns", label), judged_by_labels(file):
        lay_out(file)
    return found[:MOST_OF_A_FILE]


def tightly_printed(data: Path, sources: Path, step: int) -> Iterator[Labelled]:
    """Programs leave gutters of one space, which are the hard ones."""
    rng = random.Random(0)
    tables = [(one.header, one.rows) for one in fixtures(sources, data) if not one.is_held_out] * PRINTS_OF_A_FIXTURE
    public = [case for case in train_tables(data) if case["header"] and rng.random() < 0.15]
    for case in rng.sample(public, min(PUBLIC_TABLES, len(public))):
        header = case["header"]
        names, *rows = (
            [collapse(c or "") for c in row] for row in [header, *case["rows"][:40]] if len(row) == len(header)
        )
        tables.append((names, rows))
    for header, rows in tables[::step]:
        text, names, cells = printed(header, rows, rng)
        if text.strip() and cells and cells[0]:
            yield Labelled(
                "", "printed", str(header), text.encode(), ".txt", [RightTable(names or [""] * len(cells[0]), cells)]
            )


def fit_gutters(files: Sequence[Labelled], data: Path, sources: Path, step: int) -> None:
    files = [*(file for file in files if file.suffix not in STATED), *tightly_printed(data, sources, step)]
    cases = [(*case, file) for file in files for case in gutters_in(file)]
    names = sorted(cases[0][0])
    matrix = np.array([[row[name] for name in names] for row, _, _ in cases])
    labels, is_real = (
        np.array([label for _, label, _ in cases]),
        np.array([file.kind != "printed" for *_, file in cases]),
    )
    weights, settings = np.where(is_real, REAL_WEIGHT, 1.0), {"rounds": 200 // step, "lambda_l2": 5.0}
    groups = (file.group for *_, file in cases)
    guessed = forests.out_of_fold(matrix, labels, groups, folds=3, weights=weights, **settings) > 0.5
    forests.save(forests.fit(matrix, labels, weights=weights, **settings), names, WEIGHTS)
    right, by_width = (own[is_real] == labels[is_real] for own in (guessed, matrix[:, names.index("narrow")] < 0.5))
    print(
        f"gutters: of {len(right)} real ones, cross-validated, {right.mean():.3f} right"
        f" ({by_width.mean():.3f} by width alone)"
    )
