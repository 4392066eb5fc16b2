"""Fit the score of a table in columns: python -m training.tables.scores DATA SOURCES LABELLED"""

import random
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.common import iter_jsonl, train_tables
from benchmarks.icdar import neighbours_f1, reports
from rowmill.documents.tables import drafting, table_drafts
from rowmill.documents.tables.grid import Form
from rowmill.documents.tables.header_model import WEIGHTS
from rowmill.documents.tables.scoring import score_features
from rowmill.finish.draft import Draft, Role
from rowmill.finish.finishing import finished, tidied
from rowmill.sources.formats import open_content
from rowmill.sources.lines import Document, plain_document
from rowmill.text.tokens import collapse
from training import forests
from training.tables.fixtures import fixtures
from training.tables.printing import beheaded, delimited, printed

PUBLIC_TABLES = 400
FOLDS = 5
WEIGHT_OF = {"labelled": 4.0, "fixture": 1.0, "beheaded": 1.5, "report": 1.5, "printed": 0.5}
LESSER_TABLE = 0.15  # The weight of a text's other tables: its labels say only that they are not the main one.
RISING = ("named", "header", "ruled", "records", "share of tables")
FALLING = ("misfits", "notes", "others", "mean captions", "most captions", "mean unbalanced", "most unbalanced")

Case = tuple[dict[str, float], float, float, str]  # Features, share of right cells, weight, source.


def cases_of(document: Document, measure: Callable[[Draft], float], kind: str, name: str) -> Iterator[Case]:
    seen: list[dict[str, float]] = []

    def note(grid: Any, *evidence: Any) -> float:
        """The draft's score carries the place of its features."""
        seen.append({} if grid.form is Form.STATED else score_features(grid, *evidence))
        return 1 + len(seen) / 1e9

    with patch.object(drafting, "table_score", note):
        drafts = table_drafts(document)
    for at, draft in enumerate(drafts[: None if kind == "report" else 3]):
        if features := seen[round((draft.score - 1) * 1e9) - 1]:
            weight = WEIGHT_OF[kind] * (LESSER_TABLE if at and kind != "report" else 1)
            yield features, measure(draft), weight, f"{kind} {name}"


def _cells(draft: Draft) -> list[list[str | None]]:
    fields = [field.cells for field in draft.fields if field.role != Role.HEADING]
    return [[cell and cell.text for cell in row] for row in zip(*fields, strict=True)]


def _share_found(draft: Draft, rows: list[list[str]]) -> float:
    """A parser may cut finer than columns do, and leaves columns out."""
    cells = {collapse(cell.text).strip(",") for field in tidied(draft).fields for cell in field.cells if cell}
    words = "\n".join(cell for cell in cells if " " not in cell)
    found = [cell in cells or cell in words for row in rows[:60] for cell in row if any(map(str.isalnum, cell))]
    return sum(found) / (len(found) or 1) * 2 * min(len(draft), len(rows)) / (len(draft) + len(rows))


def _best_match(draft: Draft, tables: list[list[list[str]]]) -> float:
    """Tables under one header may rightly be joined."""
    own = _cells(draft)
    figures = [neighbours_f1(own, rows) for rows in tables]
    near = [row for figure, rows in zip(figures, tables, strict=True) if figure > 0.05 for row in rows]
    return max([*figures, neighbours_f1(own, near)])


def material(data: Path, sources: Path, labelled: Path) -> Iterator[Case]:
    sys.path.insert(0, str(data.parent))
    from measures import score_finished

    def by_labels(draft: Draft, case: dict[str, Any]) -> float:
        table = finished(tidied(draft))
        return score_finished(table.rows, table.columns, case)["F"]

    for path in sorted((labelled / "train").glob("*.jsonl.xz")):
        for case in iter_jsonl(path):
            document = open_content(case["text"].encode(), "text" + case["suffix"])
            yield from cases_of(document, partial(by_labels, case=case), "labelled", case["id"])
    for fixture in fixtures(sources, data):
        if not fixture.is_held_out:
            measure = partial(_share_found, rows=fixture.rows)
            yield from cases_of(plain_document(fixture.text), measure, "fixture", str(fixture.header))
            if bare := beheaded(fixture.text):
                measure = partial(_best_match, tables=[bare[1]])
                yield from cases_of(plain_document(bare[0]), measure, "beheaded", str(fixture.header))
    for path, tables, is_held_out in reports(sources / "tabulapdf" / "tabula-java"):
        if not is_held_out:
            document = open_content(path.read_bytes(), path.name)
            yield from cases_of(document, partial(_best_match, tables=tables), "report", path.name)
    rng = random.Random(1)
    public = [case for case in train_tables(data) if case["header"] and rng.random() < 0.04]
    for case in rng.sample(public, PUBLIC_TABLES):
        header = case["header"]
        names, *rows = ([collapse(c or "") for c in row] for row in [header, *case["rows"]] if len(row) == len(header))
        text, cells = rng.choice([printed, delimited])(names, rows, rng)
        yield from cases_of(plain_document(text), partial(_best_match, tables=[cells]), "printed", case["id"])


def main(data: Path, sources: Path, labelled: Path) -> None:
    rows, targets, weights, origins = map(np.array, zip(*material(data, sources, labelled), strict=True))
    names = sorted(rows[0])
    matrix = np.array([[row[name] for name in names] for row in rows])
    fit = partial(
        forests.fit, objective="cross_entropy", rounds=250, learning_rate=0.04, num_leaves=8, max_depth=4,
        lambda_l2=3.0, feature_fraction=0.3, min_data_in_leaf=12,
        monotone_constraints=[(name in RISING) - (name in FALLING) for name in names],
    )  # fmt: skip
    folds, guessed = (
        np.array([zlib.crc32(origin.partition(" ")[2].encode()) % FOLDS for origin in origins]),
        np.zeros(len(rows)),
    )
    for fold in range(FOLDS):
        rest = folds != fold
        guessed[~rest] = fit(matrix[rest], targets[rest], weights=weights[rest]).predict(matrix[~rest])
    for kind, weight in WEIGHT_OF.items():
        own = np.char.startswith(origins, kind) & (weights == weight)
        print(
            f"{kind}: {own.sum()} tables, F {targets[own].mean():.2f}, score {guessed[own].mean():.2f}, correlation "
            f"{np.corrcoef(targets[own], guessed[own])[0, 1]:.2f}, "
            f"confidently wrong {((guessed > 0.9) & (targets < 0.7) & own).sum()}"
        )
    forests.save(fit(matrix, targets, weights=weights), names, WEIGHTS / "score.npz")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
