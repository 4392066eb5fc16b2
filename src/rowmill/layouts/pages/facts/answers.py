"""Scores a page's spots as answers to each field name, and chooses one with the help of the site's other pages."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rowmill.finish.fields.assigning import promises
from rowmill.finish.fields.name_features import Features
from rowmill.finish.fields.parts import could_be, kinds_meant
from rowmill.finish.naming.likeness import OTHER_KIND
from rowmill.fitted import Forest, Numbers
from rowmill.layouts.pages.facts.search import spots_for
from rowmill.layouts.pages.facts.spot_features import features_of
from rowmill.layouts.pages.facts.spots import ValueSpot
from rowmill.layouts.pages.facts.text_runs import PageLayout
from rowmill.page import Page
from rowmill.text.tokens import letters

FOREST = Path(__file__).with_name("spots.npz")

LEAST_PROMISE = 0.08  # The forest learned from pages where most names were plain to find, so it is timid.
_UNSEEN_WEIGHT = 0.7  # Many labels came from embedded data, so the forest likes it more than readers do.
_ADDRESSES = frozenset({"url", "link", "image", "source", "documents"})
_MARKED = 0.89  # "Price" alone is nearly as like "old price".
_KEPT = 12
_SITE_WEIGHT = 0.65  # Of the other pages' judgement of a format, beside a page's own.
_SURE = 0.5


class Offer(NamedTuple):
    """A spot, the chance that it is right, and how its site formats it."""

    spot: ValueSpot
    promise: float
    format: object


def offers(page: Page, names: Sequence[str]) -> list[list[Offer]]:
    """Return each name's likeliest spots, the best first."""
    return page.derived((offers, *names), lambda: _offers(page, names))


def _offers(page: Page, names: Sequence[str]) -> list[list[Offer]]:
    layout = PageLayout.of(page)
    if not layout.runs or not names or not (spots := spots_for(layout, names)):
        return [[] for _ in names]
    features = features_of(layout, names, spots)
    promised = promises(Forest.load(FOREST), features) * _allowed(names, spots, features)
    return [
        [Offer(spots[at], float(row[at]), _format(layout, spots[at])) for at in np.argsort(-row, kind="stable")[:_KEPT]]
        for row in promised
    ]


def _allowed(names: Sequence[str], spots: Sequence[ValueSpot], features: Features) -> Numbers:
    """Weigh each pair of name and spot, to rule out mistakes that the training pages seldom show."""
    is_address = np.array([spot.cell.text.startswith(("http://", "https://")) for spot in spots])
    takes_address = np.array([[bool(kinds_meant(name) & _ADDRESSES)] for name in names])
    lacks_form = np.array([[not could_be(name, [spot.cell.text]) for spot in spots] for name in names])
    is_wrong = (lacks_form & (features["label_same"] == 0)) | (
        (features["label_kin"] == OTHER_KIND)  # The prep time is not the cook time.
        | ((features["is_part"] > 0) & (features["is_its_kind"] <= 0))  # It was cut for another name.
        | (is_address & ~takes_address & (features["label_same"] == 0))
    )
    asks_old_price = np.array([["old price" in kinds_meant(name)] for name in names])
    is_wrong |= (
        asks_old_price & (np.maximum(features["label"], features["hint"]) < _MARKED) & (features["is_struck"] == 0)
    )
    is_unseen = features["is_embedded"] + features["is_title"]
    return np.asarray(np.where(is_wrong, 0, np.where(is_unseen, _UNSEEN_WEIGHT, 1)), np.float32)


def _format(layout: PageLayout, spot: ValueSpot) -> object:
    if spot.node is None:
        return spot.caption, tuple(spot.hints)
    at = spot.caption_at
    if at >= 0 and (at == spot.first or layout.has_colon(at) or layout.is_bold(at)) and at != layout.title_at:
        return letters(spot.caption), spot.kind == "part"
    return layout.frames[layout.runs[spot.first].index].path, spot.kind == "part"


def agreed(pages: Sequence[Sequence[Offer]]) -> list[list[Offer]]:
    """Score one name's offers on each page again, by how the site's other pages score the same format.

    This is scoped learning (Blei, Bagnell and McCallum, 2002): a site's own formatting corrects a general guess.
    """
    bests = [{offer.format: offer.promise for offer in reversed(own)} for own in pages]
    totals: dict[object, float] = defaultdict(float)
    for best in bests:
        for key, promise in best.items():
            totals[key] += promise
    others = len(pages) - 1
    if not others:
        return [list(own) for own in pages]
    # What is the same on every page is more often the site's than the subject's.
    seen = Counter(text for own in pages for text in {offer.spot.cell.text for offer in own})
    judged = []
    for own, best in zip(pages, bests, strict=True):
        again = []
        for offer in own:
            site = (totals[offer.format] - best[offer.format]) / others * offer.promise / max(best[offer.format], 1e-9)
            promise = (1 - _SITE_WEIGHT) * offer.promise + _SITE_WEIGHT * site
            is_constant = others > 1 and seen[offer.spot.cell.text] == len(pages) and promise < _SURE
            again.append(offer._replace(promise=promise / (1 + is_constant)))
        judged.append(sorted(again, key=lambda offer: -offer.promise))
    return judged


def chosen(offered: Sequence[Sequence[Offer]], least: float = LEAST_PROMISE) -> list[Offer | None]:
    """Choose each name's best offer, the surest first, so that no value answers two names."""
    picks: dict[int, Offer] = {}
    ranked = sorted(((offer, at) for at, own in enumerate(offered) for offer in own), key=lambda pair: -pair[0].promise)
    for offer, at in ranked:
        is_taken = any(_same(offer.spot, other.spot) for other in picks.values())
        if at not in picks and offer.promise >= least and not is_taken:
            picks[at] = offer
    return [picks.get(at) for at in range(len(offered))]


def _same(one: ValueSpot, other: ValueSpot) -> bool:
    return one.cell.text == other.cell.text and (one.first == other.first or len(one.cell.text) > 3)
