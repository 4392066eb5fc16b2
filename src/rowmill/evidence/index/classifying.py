"""Labels for names from a few labelled ones: their features, their spelling, and the labels' own words."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from rowmill.errors import needs_extra
from rowmill.evidence.index.features import feature_blocks, word_slots
from rowmill.evidence.index.neighbourhood import Neighbourhood

with needs_extra("evidence"):
    from scipy import sparse
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.preprocessing import normalize

_WEIGHTS = {"lists": 0.3, "pages": 0.3, "headings": 1.0, "rows": 1.6, "topics": 1.3, "spelling": 1.3, "labels": 1.0}
_REGULARISATION = 0.4
_THEMES = 40
_THEME_WEIGHT = 0.45


def blocks_of(around: Neighbourhood, labels: Sequence[Hashable]) -> dict[str, Any]:
    counts = feature_blocks(around)
    blocks = {}
    for name, block in counts.items():
        shared = np.flatnonzero(block.getnnz(axis=0) > 1)
        if len(shared):
            blocks[name] = TfidfTransformer().fit_transform(block[:, shared].log1p())
    spelled = [f"^{name}$" for name in around.names]
    blocks["spelling"] = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True).fit_transform(
        spelled
    )
    # A heading that says "Jazz" speaks for the label "jazz" before any example stands under it.
    slots = [list(word_slots(str(label))) for label in labels]
    named = []
    for name in ("headings", "rows", "topics"):
        columns = [counts[name][:, own].toarray() if own else np.zeros((len(spelled), 1)) for own in slots]
        named.append(normalize(np.column_stack([np.log1p(column).mean(axis=1) for column in columns])))
    blocks["labels"] = sparse.csr_matrix(np.hstack(named))
    return blocks


def classify(blocks: dict[str, Any], known: Sequence[int]) -> list[int]:
    """The first rows are the examples, whose classes are `known`. Gives the class of each further row."""
    features = normalize(sparse.hstack([block * _WEIGHTS[name] for name, block in blocks.items()], "csr"))
    if min(features.shape) > 2 * _THEMES:
        # The main themes of all the names, labelled or not, carry a label to features that no example has.
        themes = TruncatedSVD(_THEMES + 1, random_state=0).fit_transform(features)[:, 1:]
        features = sparse.hstack([features, _THEME_WEIGHT * normalize(themes)], "csr")
    model = RidgeClassifier(alpha=_REGULARISATION).fit(features[: len(known)], known)
    return [int(label) for label in model.predict(features[len(known) :])]
