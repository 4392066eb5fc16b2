"""Rows from the pieces' columns, each with the share of its cells that are expected to be right."""

from typing import NamedTuple

import numpy as np

from rowmill.lists.layout import Row
from rowmill.lists.learned.alignment import Reading, cell_starts
from rowmill.lists.learned.pieces import Floats, Ints

# What a row's score weighs, in the order of `Split.evidence`.
EVIDENCE = (
    "row", "row with examples", "row filled", "list", "list with examples", "list filled", "examples", "one column",
    "few rows", "base",
)  # fmt: skip


class Split(NamedTuple):
    """A line's cells from first word to last, its score, and the evidence that the score weighs."""

    row: Row
    score: float
    evidence: Floats


def scored_rows(
    reading: Reading, columns: Ints, fits: Floats, width: int, guided: bool, weights: Floats
) -> list[Split]:
    """`fits` are the log-probabilities of the pieces' columns, and `weights` the fitted calibration."""
    pieces = reading.pieces
    begins = cell_starts(pieces, columns)
    firsts = np.flatnonzero(begins)
    lasts = np.append(firsts[1:], len(pieces)) - 1
    seams = -np.logaddexp(0, np.where(begins, -reading.logits, reading.logits))
    seams[pieces.firsts] = 0
    # A cell is right when both its edges are, no edge lies inside it, and it is in the right column.
    right = np.exp(
        np.add.reduceat(seams, firsts)
        + np.concatenate((seams[firsts[1:]], [0]), dtype=np.float64)
        + np.add.reduceat(fits, firsts) / (lasts - firsts + 1)
    )
    line_of = pieces.line_of[firsts]
    counts = np.bincount(line_of)
    by_line = np.bincount(line_of, right) / counts
    own, whole = _log_odds(by_line), _log_odds(by_line.mean())
    shared = whole, whole * guided, counts.mean() / width, guided, width == 1, 1 / len(counts), 1
    evidence = np.empty((len(by_line), len(EVIDENCE)), np.float32)
    evidence[:, 0], evidence[:, 1], evidence[:, 2], evidence[:, 3:] = own, own * guided, counts / width, shared
    scores = 1 / (1 + np.exp(-(evidence * weights).sum(axis=1, dtype=np.float64)))
    rows: list[Row] = [[None] * width for _ in by_line]
    spans = zip(pieces.starts[firsts].tolist(), pieces.ends[lasts].tolist(), strict=True)
    for line, column, span in zip(line_of.tolist(), columns[firsts].tolist(), spans, strict=True):
        rows[line][column] = span
    return list(map(Split, rows, scores.tolist(), evidence))


def _log_odds(shares: np.ndarray) -> np.ndarray:
    return np.asarray(np.log((shares + 0.01) / (1.01 - shares)))
