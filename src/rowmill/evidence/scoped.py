"""Scoped learning (Blei, Bagnell and McCallum, 2002): a site's own formatting corrects guesses of a field."""

from collections.abc import Iterable, Iterator

import numpy as np

from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.layouts.pages.outline import steady_classes
from rowmill.page import Node, Page
from rowmill.sources import as_page
from rowmill.text.shapes import shape_of
from rowmill.text.tokens import letters
from rowmill.wrappers.recognizers import format_of

_ROUNDS = 8
_GUESS_ODDS = 30.0
_SMOOTHING = 0.3
_EVIDENCE_WEIGHT = 0.6  # The features overlap, so each counts for less than a whole witness.


def _formatting(node: Node, before: Node | None) -> Iterator[object]:
    yield format_of(node)
    yield tuple((n.tag, *steady_classes(n.attrs.get("class") or n.attrs.get("id") or "")[:1]) for n in node.ancestors())
    yield "after", before.text[-30:] if before else ""
    yield "place", node.element.path
    yield "shape", shape_of(node.text)


def smooth_guesses(pages: Iterable[Page | PathLike], guesses: Iterable[str | None]) -> list[str | None]:
    """`guesses[i]` is any recognizer's guess of one field on `pages[i]`, or None. Returns better guesses.

    EM learns how the field's runs of text are formatted on this site, with the guesses as its prior.
    """
    site, given = [as_page(page) for page in pages], list(guesses)
    if len(site) != len(given):
        raise InputError(f"there are {len(site)} pages but {len(given)} guesses; give one for each page, in order")
    runs = [[node for node in page.nodes if node.is_text] for page in site]
    numbers: dict[object, int] = {}
    features = np.array(
        [
            [numbers.setdefault(feature, len(numbers)) for feature in _formatting(node, before)]
            for nodes in runs
            for before, node in zip([None, *nodes], nodes, strict=False)
        ]
    )
    keys = [letters(guess or "") for guess in given]
    matches = np.array(
        [_match(key, letters(node.text)) for key, nodes in zip(keys, runs, strict=True) for node in nodes]
    )
    if not matches.any():
        return given
    page_of = np.repeat(np.arange(len(site)), [len(nodes) for nodes in runs])
    totals = np.bincount(features.ravel())
    belief = matches / np.maximum(np.bincount(page_of, matches), 1e-9)[page_of]
    for _ in range(_ROUNDS):
        # A page's own belief is left out of the counts that judge it, or any guess would confirm itself.
        mass = np.bincount(features.ravel(), np.repeat(belief, features.shape[1]))[features] - belief[:, None]
        lift = (mass + _SMOOTHING * belief.mean()) / (totals[features] - 1 + _SMOOTHING) / belief.mean()
        odds = np.exp(_EVIDENCE_WEIGHT * np.log(np.maximum(lift, 0.2)).sum(axis=1)) * (1 + _GUESS_ODDS * matches)
        belief = odds / np.bincount(page_of, odds + 1)[page_of]
    answers: list[str | None] = []
    for at, (nodes, guess) in enumerate(zip(runs, given, strict=True)):
        own, matched = belief[page_of == at], matches[page_of == at]
        best = int(own.argmax()) if nodes else -1
        answers.append(guess if best < 0 or matched[best] or own[best] < 0.3 else nodes[best].text)
    return answers


def _match(guess: str, text: str) -> float:
    return 0.0 if not guess or guess not in text else len(guess) / len(text)
