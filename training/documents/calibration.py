"""Fits the score of a listed table, on real documents and on pages that the other models have not seen."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

import numpy as np
from scipy.optimize import minimize

from benchmarks.common import Case
from rowmill.finish.finishing import finished, tidied
from rowmill.layouts.documents import listings_of
from rowmill.layouts.lines import score
from rowmill.layouts.lines.assigned_roles import Written
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.sources.lines import plain_document
from rowmill.sources.markdown import markdown_document
from training.documents.blocks import LabelledLine

Observed = Sequence[tuple[dict[str, float], float]]

# An estimate: the pages' labels are another model's tables, and allow no neighbours to be joined.
_PAGE_LABELS_RIGHT = 0.85
_SHRINKAGE = 0.002


def case_of(lines: Sequence[LabelledLine]) -> Case:
    """A labelled page as a text and its table."""
    rows: list[dict[int, str]] = []
    headings: dict[int, str] = {}
    for line in lines:
        cells: dict[int, str] = defaultdict(str)
        for column, offsets in groupby(sorted(line.columns or ()), (line.columns or {}).get):
            own = list(offsets)
            cells[column] += line.line.text[own[0] : own[-1] + 1] + " "
        if line.role == LineRole.HEADING:
            headings |= cells
        elif line.role == LineRole.START:
            rows.append({**headings, **cells})
        elif rows:
            rows[-1] |= {column: rows[-1].get(column, "") + text for column, text in cells.items()}
    columns = sorted(set().union(*rows))
    text = "\n".join("\n" * line.gap + line.line.text for line in lines)
    table = [[row.get(column) for column in columns] for row in rows]
    sparse = [at for at, column in enumerate(columns) if 2 * sum(column in row for row in rows) < len(rows)]
    names = [[""]] * len(columns)
    return {
        "text": text,
        "suffix": ".txt",
        "rows": table,
        "header": [""] * len(columns),
        "names": names,
        "optional": sparse,
    }


def observed(cases: Iterable[Case], score_finished: Callable) -> Observed:
    """Each case's signs of trouble, and the F of its table."""
    found = []
    for case in cases:
        document = (markdown_document if case["suffix"] == ".md" else plain_document)(case["text"])
        for listing in listings_of(document, Written.of(document.lines), {})[:1]:
            draft = listing.draft()
            table = finished(tidied(draft))
            evidence = score.evidence_of(listing.judgement, listing.entries, listing.content, draft.fields)
            found.append((evidence, score_finished(table.rows, table.columns, case)["F"]))
    return found


def fit_score(documents: Observed, pages: Observed) -> None:
    """A logistic fit, in which no sign of trouble may raise the score."""
    cases = [*documents, *((evidence, min(1, share / _PAGE_LABELS_RIGHT)) for evidence, share in pages)]
    names = list(cases[0][0])
    matrix = np.array([[1, *(evidence[name] for name in names)] for evidence, _ in cases], float)
    shares = np.array([share for _, share in cases])

    def loss(weights: np.ndarray) -> float:
        odds = matrix @ weights
        return float(np.mean(np.logaddexp(0, odds) - shares * odds) + _SHRINKAGE * np.mean(weights[1:] ** 2))

    weights = minimize(loss, np.zeros(len(names) + 1), bounds=[(None, None)] + [(None, 0)] * len(names)).x
    fitted = dict(zip(["base", *names], weights.round(3).tolist(), strict=True))
    score.WEIGHTS.write_text(json.dumps(fitted, indent=1) + "\n", "utf-8")
