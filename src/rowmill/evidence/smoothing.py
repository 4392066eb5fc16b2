"""`smooth`: a page classifier's beliefs, improved by the site's structure (the survey's section 5)."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import isfinite
from numbers import Real
from typing import TypeVar

import numpy as np

from rowmill.errors import InputError, needs_extra
from rowmill.evidence.link_groups import address_groups, link_groups, linked_together
from rowmill.files import PathLike
from rowmill.page import Page
from rowmill.sources import as_page

Label = TypeVar("Label", bound=Hashable)

_FOLDS = 5
_TRUST = 1.5
_ROUNDS = 3
_FLOOR = 1e-3


def smooth(pages: Iterable[Page | PathLike], priors: Iterable[Mapping[Label, float]]) -> list[dict[Label, float]]:
    """`priors[i]` maps class to probability for `pages[i]`, from any classifier. Returns the same, improved.

    Pages need their `url`, by which links find them. One that no structure speaks of keeps its prior.
    """
    given, urls = list(priors), []
    linked: set[frozenset[str]] = set()
    for page in map(as_page, pages):  # One at a time, since a parsed page is large.
        urls.append(page.url)
        linked |= linked_together(page)
    if len(urls) != len(given):
        raise InputError(f"there are {len(urls)} pages but {len(given)} priors; give one for each page, in order")
    for number, prior in enumerate(given, 1):
        values = list(prior.values()) if isinstance(prior, Mapping) else []
        if not all(isinstance(p, Real) and isfinite(p) and p >= 0 for p in values) or not sum(values):
            raise InputError(f'prior {number} must map classes to probabilities, as in {{"staff": 0.8, "other": 0.2}}')
    labels = list(dict.fromkeys(label for prior in given for label in prior))
    beliefs = np.array([[prior.get(label, 0.0) for label in labels] for prior in given], dtype=float)
    if urls:
        groups = [*link_groups(urls, linked), *address_groups(urls)]
        beliefs = smoothed(beliefs / beliefs.sum(axis=1, keepdims=True), groups)
    return [dict(zip(labels, row, strict=True)) for row in beliefs.tolist()]


def smoothed(priors: np.ndarray, groups: Sequence[Sequence[int]]) -> np.ndarray:
    """Retrain on the site, with groups as features and beliefs as labels. No page is judged by its own label."""
    with needs_extra("evidence"):
        from scipy import sparse
        from sklearn.linear_model import LogisticRegression

    count, classes = priors.shape
    if not groups or classes < 2 or count < 3:
        return priors
    members = np.concatenate(groups)
    columns = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    features = sparse.csr_matrix((np.ones(len(members)), (members, columns)), shape=(count, len(groups)))
    grouped = features.getnnz(axis=1) > 0
    beliefs, folds = priors, np.arange(count) % min(_FOLDS, count)
    for _ in range(_ROUNDS):
        evidence = np.zeros_like(priors)
        for fold in range(folds.max() + 1):
            rows, labels = np.nonzero((beliefs > 0.03) * (folds != fold)[:, None])
            if len(set(labels)) > 1:
                model = LogisticRegression(max_iter=300, tol=1e-3).fit(features[rows], labels, beliefs[rows, labels])
                held = np.full((np.sum(folds == fold), classes), _FLOOR)
                held[:, model.classes_] += model.predict_proba(features[folds == fold])
                evidence[folds == fold] = np.log(held)
        beliefs = (priors + _FLOOR * grouped[:, None]) * np.exp(_TRUST * evidence * grouped[:, None])
        beliefs /= beliefs.sum(axis=1, keepdims=True)
    return beliefs
