"""Fit the model of which blank strips part columns: python -m training.tables.gutters DATA SOURCES LABELLED"""

import random
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.common import iter_jsonl, train_tables
from rowmill.documents.tables.reading import grids_in, parts_of
from rowmill.lists.regular import bands
from rowmill.lists.regular.gutters import WEIGHTS, Gutter, gutter_features
from rowmill.sources.lines import plain_document
from rowmill.text.placed import WIDE
from rowmill.text.tokens import collapse
from training import forests
from training.tables.fixtures import fixtures
from training.tables.printing import printed

PUBLIC_TABLES = 3_000
PRINTS_OF_A_FIXTURE = 3
REAL_WEIGHT = 4.0
AGREEMENT = 0.75

Case = tuple[dict[str, float], bool]


def gutters_in(text: str, rows: Sequence[Sequence[str | None]]) -> list[Case]:
    """Each valley that the reader weighs, labelled by whether the words beside it are in one cell."""
    cells = [[word.strip(",") for word in cell.split()] for row in rows for cell in row if cell and cell.strip()]
    inside = {pair for words in cells for pair in pairwise(words)}
    starts, ends, later = {words[0] for words in cells}, {words[-1] for words in cells}, {word for _, word in inside}
    found: list[Case] = []

    def label(gutter: Gutter) -> bool:
        votes, wide = [], 0
        for before, after in zip(gutter.before, gutter.after, strict=True):
            last, first = before[-1].text.strip(",") if before else None, after[0].text.strip(",")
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

    lines = plain_document(text).lines
    with patch.object(bands, "parts_columns", label):
        for _, own in parts_of(lines):
            grids_in(own, lines)
    return found


def material(data: Path, sources: Path, labelled: Path) -> Iterator[tuple[list[Case], str]]:
    """The cases of each text, and whether it is "real", "printed" by us or "held out"."""
    rng = random.Random(0)
    for fixture in fixtures(sources, data):
        yield gutters_in(fixture.text, fixture.rows), "held out" if fixture.is_held_out else "real"
        for _ in range(0 if fixture.is_held_out else PRINTS_OF_A_FIXTURE):
            yield gutters_in(*printed(fixture.header, fixture.rows, rng)), "printed"
    for path in sorted((labelled / "train").glob("*.jsonl.xz")):
        yield from ((gutters_in(case["text"], case["rows"]), "real") for case in iter_jsonl(path))
    tables = [
        (case["header"], case["rows"][:40]) for case in train_tables(data) if case["header"] and rng.random() < 0.15
    ]
    for header, rows in rng.sample(tables, PUBLIC_TABLES):
        names, *cells = ([collapse(cell or "") for cell in row] for row in [header, *rows] if len(row) == len(header))
        yield gutters_in(*printed(names, cells, rng)), "printed"


def main(data: Path, sources: Path, labelled: Path) -> None:
    cases = [(*case, kind) for found, kind in material(data, sources, labelled) for case in found]
    names = sorted(cases[0][0])
    matrix = np.array([[row[name] for name in names] for row, _, _ in cases])
    labels, kinds = (np.array([case[at] for case in cases]) for at in (1, 2))
    held = kinds == "held out"
    weights = np.where(kinds == "real", REAL_WEIGHT, 1.0)
    booster = forests.fit(matrix[~held], labels[~held], weights=weights[~held], rounds=200, lambda_l2=5.0)
    forests.save(booster, names, WEIGHTS)
    right = (booster.predict(matrix[held]) > 0.5) == labels[held]
    plain = (matrix[held, names.index("narrow")] < 0.5) == labels[held]
    print(
        f"{len(cases)} valleys; of {held.sum()} held out, {right.mean():.3f} right ({plain.mean():.3f} by width alone)"
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
