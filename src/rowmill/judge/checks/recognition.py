"""What recognition was unsure of: in the scores, and as a check of the figures."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from rowmill.finish.draft import Draft
from rowmill.table.checks import Check
from rowmill.table.display import counted
from rowmill.text.excerpts import Excerpt

_SURE = 0.9  # From this confidence on, a cell is as good as always right.
_DOUBTFUL_FIGURE = 0.8


def with_confidence(draft: Draft) -> Draft:
    """The draft with its score lowered by its cells' mean confidence, and each row's by its least."""
    if not draft.confidence:
        return draft
    rows = [[min(1, confidence / _SURE) for _, confidence in row] or [1] for row in _confidences(draft)]
    scores = [own * min(row) for own, row in zip(draft.row_scores or [draft.score] * len(draft), rows, strict=True)]
    return replace(draft, score=draft.score * fmean([one for row in rows for one in row] or [1]), row_scores=scores)


def recognition_checks(draft: Draft) -> Iterator[Check]:
    """Only a failure is told, since a sure reading proves nothing."""
    doubts = [
        (at, cell.text)
        for at, row in enumerate(_confidences(draft) if draft.confidence else ())
        for cell, confidence in row
        if confidence < _DOUBTFUL_FIGURE and 2 * sum(map(str.isdigit, cell.text)) >= len(cell.text)
    ]
    if doubts:
        message = f"{counted(len(doubts), 'figure')} may be misread, such as {doubts[0][1]!r} in row {doubts[0][0] + 1}"
        yield Check("recognition", False, message, sorted({at for at, _ in doubts}))


def _confidences(draft: Draft) -> Iterator[list[tuple[Excerpt, float]]]:
    assert draft.confidence
    for row in zip(*(field.cells for field in draft.fields if not field.spare), strict=True):
        yield [
            (cell, min(draft.confidence(place, start, start + length) for _, length, place, start in cell.pieces))
            for cell in row
            if cell and cell.pieces
        ]
