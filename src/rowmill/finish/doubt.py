"""Which records of a table are more doubtful than the rest."""

from collections.abc import Sequence

import numpy as np

from rowmill.finish.draft import DraftField


def scores_by_row(score: float, sureness: Sequence[float], fields: Sequence[DraftField]) -> list[float]:
    """The table's score, lowered for each record that is less sure than the usual one, or less surely cut."""
    cuts = [field.cell_scores for field in fields if len(field.cell_scores) and not field.spare]
    own = np.array(sureness) * (np.min(cuts, axis=0) if cuts else 1)
    return list(map(float, score * np.minimum(1, own / max(float(np.median(own)), 1e-3))))
