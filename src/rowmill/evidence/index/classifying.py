"""Labels for names from a few labelled ones: their features, their spelling, and the labels' own words."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from rowmill.errors import needs_extra
from rowmill.evidence.index.features import feature_blocks, word_slots
from rowmill.evidence.index.neighbourhood import Neighbourhood

with needs_extra("evidence"):
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
    from sklearn.preprocessing import normalize
    from sklearn.svm import LinearSVC

WEIGHTS = {"lists": 0.7, "pages": 0.7, "headings": 1.0, "rows": 1.0, "topics": 1.0, "spelling": 0.8, "labels": 0.5}
REGULARISATION = 0.5
SELF_TAUGHT = 0.5


def blocks_of(around: Neighbourhood, labels: Sequence[Hashable]) -> dict[str, Any]:
    counts = feature_blocks(around)
    blocks = {}
    for name, block in counts.items():
        shared = np.flatnonzero(block.getnnz(axis=0) > 1)
        if len(shared):
            blocks[name] = TfidfTransformer().fit_transform(block[:, shared].log1p())
    spelled = [f"^{name}$" for name in around.names]
    blocks["spelling"] = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True).fit_transform(spelled)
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
    features = sparse.hstack([block * WEIGHTS[name] for name, block in blocks.items()], "csr")
    rows, classes, weights = list(range(len(known))), list(known), [1.0] * len(known)
    rest = features[len(known) :]
    model = LinearSVC(C=REGULARISATION, random_state=0, dual=True, max_iter=5_000)
    model.fit(features[rows], classes)
    if SELF_TAUGHT:
        # The surest guesses become examples, which carries labels to lists that no example is in.
        margins = model.decision_function(rest).reshape(rest.shape[0], -1)
        margins = np.hstack([-margins, margins]) if margins.shape[1] == 1 else margins
        ordered = np.sort(margins, axis=1)
        sureness, guesses = ordered[:, -1] - ordered[:, -2], margins.argmax(axis=1)
        for label in range(margins.shape[1]):
            own = np.flatnonzero(guesses == label)
            for at in own[np.argsort(-sureness[own])][: int(SELF_TAUGHT * len(own))]:
                rows.append(len(known) + at)
                classes.append(label)
                weights.append(0.5)
        model.fit(features[rows], classes, weights)
    return [int(label) for label in model.predict(rest)]
