"""One pass of the network over as many lines as it reads at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rowmill.corpus.lookup import Corpus, run_counts
from rowmill.lists.layout import Row
from rowmill.lists.learned import lexicon
from rowmill.lists.learned.alignment import Reading, assign, centres_of, find_columns
from rowmill.lists.learned.features import UNKNOWN, Hints
from rowmill.lists.learned.model import Model
from rowmill.lists.learned.pieces import Floats, Ints, Pieces, columns_of, join_lines
from rowmill.text.kinds import find
from rowmill.text.tokens import Span

_COST_OF_A_CUT = {"date": 4.0, "phone": 20.0, "postcode": 20.0}  # In log-odds.


class Line(NamedTuple):
    """A line as `cut_line` gives it, its place in the list, its markup, and its row if that is settled."""

    cut: list[str]
    number: int
    marks: Sequence[Span] = ()
    row: Row | None = None


class Split(NamedTuple):
    """A line's cells from first word to last, and the evidence for them that `calibration` weighs."""

    row: Row
    evidence: list[float]


@dataclass(frozen=True)
class Reader:
    model: Model
    corpus: Corpus | None = None

    def split(self, lines: Sequence[Line], width: int | None = None) -> list[Split]:
        """Split the lines into the columns of those that are settled, else into `width` or the likeliest."""
        pieces = join_lines([line.cut for line in lines])
        known = np.full(len(pieces), UNKNOWN)
        settled = 0
        for line, first, length in zip(lines, pieces.firsts, pieces.lengths, strict=True):
            if line.row:
                settled = len(line.row)
                known[first : first + length] = columns_of(pieces.starts[first : first + length].tolist(), line.row)
        numbers = np.array([line.number for line in lines])
        hints = Hints(
            known, numbers, 0 if settled else width or 0, [line.marks for line in lines], self._levels(pieces)
        )
        reading = self.model.read(pieces, hints)
        if not settled:
            _discourage_cuts_in_values(reading, lines)
        centres = centres_of(reading, known, settled) if settled else find_columns(reading, width)
        if not settled and width and len(centres) < width and (forced := _forced(reading, lines, width)):
            return self.split(forced)
        columns, _ = assign(reading, centres)
        centres = centres_of(reading, np.where(known == UNKNOWN, columns, known), len(centres))
        columns, certainty = assign(reading, centres)
        if not settled:
            columns = np.unique(columns, return_inverse=True)[1]
        return _splits(reading, columns, certainty, settled or width or int(columns.max()) + 1, bool(settled))

    def _levels(self, pieces: Pieces) -> Ints | None:
        if self.corpus is None:
            return None
        counts = run_counts(self.corpus, pieces.texts, lexicon.LONGEST_CELL)
        return np.where(counts > 0, lexicon.MOST, 0)


def _discourage_cuts_in_values(reading: Reading, lines: Sequence[Line]) -> None:
    """The training tables often give a year or an area code its own column. A reader would not."""
    pieces = reading.pieces
    for line, first, length in zip(lines, pieces.firsts, pieces.lengths, strict=True):
        text, starts = "".join(line.cut), pieces.starts[first : first + length]
        logits = reading.logits[first : first + length]
        for kind, cost in _COST_OF_A_CUT.items():
            for start, end in find(kind, text):
                opening, stop = np.searchsorted(starts, (start, end))
                logits[opening + 1 : stop] -= cost
                if kind == "phone" and text[:start].rstrip()[-1:].isdigit():
                    logits[opening : opening + 1] += cost  # The number before it is no part of it.


def _forced(reading: Reading, lines: Sequence[Line], width: int) -> list[Line] | None:
    """The lines, with the one that most readily makes so many cells settled so, for the others to follow."""
    pieces = reading.pieces
    options = []
    for at, (first, length) in enumerate(zip(pieces.firsts.tolist(), pieces.lengths.tolist(), strict=True)):
        logits = reading.logits[first + 1 : first + length]
        if length > 1:
            cuts = np.argsort(-logits, kind="stable")[: width - 1]
            starts = [first, *sorted((first + 1 + cuts).tolist()), first + length]
            row: Row = [(int(pieces.starts[a]), int(pieces.ends[b - 1])) for a, b in pairwise(starts)]
            options.append((len(row), float(logits[cuts[-1]]), -at, row + [None] * (width - len(row))))
    if not options or max(options)[0] < width:
        return None
    *_, chosen, row = max(options)
    return [line._replace(row=row) if at == -chosen else line for at, line in enumerate(lines)]


def _splits(reading: Reading, columns: Ints, certainty: Floats, width: int, guided: bool) -> list[Split]:
    pieces = reading.pieces
    begins = columns != np.roll(columns, 1)
    begins[pieces.firsts] = True
    firsts = np.flatnonzero(begins)
    lasts = np.append(firsts[1:], len(pieces)) - 1
    seams, fits = certainty
    # A cell is right when both its edges are, no edge lies inside it, and it is in the right column.
    right = np.exp(
        np.add.reduceat(seams, firsts)
        + np.append(seams[firsts[1:]], 0)
        + np.add.reduceat(fits, firsts) / (lasts - firsts + 1)
    )
    line_of = pieces.line_of[firsts]
    by_line = np.bincount(line_of, right) / np.bincount(line_of)
    filled = len(firsts) / (len(by_line) * width)
    rows: list[Row] = [[None] * width for _ in by_line]
    cells = np.column_stack([line_of, columns[firsts], pieces.starts[firsts], pieces.ends[lasts]])
    for line, column, start, end in cells.tolist():
        rows[line][column] = start, end
    shared = [float(_log_odds(by_line.mean(keepdims=True))[0]), filled, float(guided), 1.0]
    return [Split(row, [own, *shared]) for row, own in zip(rows, _log_odds(by_line).tolist(), strict=True)]


def _log_odds(shares: np.ndarray) -> np.ndarray:
    return np.asarray(np.log((shares + 0.01) / (1.01 - shares)))
