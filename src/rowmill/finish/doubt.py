"""Which records of a table are more doubtful than the rest."""

from collections.abc import Sequence

import numpy as np

from rowmill.finish.draft import DraftField
from rowmill.text.kinds import kind_of

_ODD_CELL = 0.4  # Enough to mark its row as doubtful.
_NEARLY_ALL = 0.9
_SAMPLE = 40


def scores_by_row(score: float, sureness: Sequence[float], fields: Sequence[DraftField]) -> list[float]:
    """The table's score, lowered for each record that is less sure than the usual one, less surely cut, or odd."""
    cuts = [field.cell_scores for field in fields if len(field.cell_scores) and not field.spare]
    own = np.array(sureness) * (np.min(cuts, axis=0) if cuts else 1)
    for field in fields:
        own[_odd_rows(field)] *= _ODD_CELL
    usual = float(np.sort(own)[len(own) // 2])  # `np.median` first imports masked arrays.
    return list((score * np.minimum(1, own / max(usual, 1e-3))).tolist())


def _odd_rows(field: DraftField) -> list[int]:
    """Those with plain text where nearly all others have a number, a date or the like."""
    values = field.values
    sample = list(filter(None, values[:: len(values) // _SAMPLE + 1])) or field.first_texts(_SAMPLE)
    if field.spare or sum(kind_of(text) is not None for text in sample) <= _NEARLY_ALL * len(sample):
        return []
    return field.rows_where(lambda text: " " in text and not kind_of(text))
