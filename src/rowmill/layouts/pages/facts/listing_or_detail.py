"""Decides whether a page is about one thing, or is a listing."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from statistics import fmean

from rowmill.finish.draft import Draft, Role
from rowmill.finish.fields.picking import answer
from rowmill.layouts.pages.facts.answers import chosen, offers
from rowmill.layouts.pages.facts.detail_draft import detail_draft
from rowmill.layouts.pages.facts.text_runs import PageLayout
from rowmill.layouts.pages.tables.grids import whole_page_table
from rowmill.page import Page
from rowmill.page.embedded import main_item_in

_ROWS_LOCATED = 6
_LONG_PARAGRAPH = 120
_REAL_TABLE = 3, 5  # Headers and rows. Whoever tabulates a page with such a table wants it, whatever the page is.
_TYPES = {
    "is an article": re.compile("Article|Posting|Report|Review"),
    "is a thing": re.compile("Product|Recipe|Movie|Book|Event|Job|Person|Business|Restaurant|Application|Game|Course"),
    "is a discussion": re.compile("Discussion|QAPage|Question"),
}
# What each sign, from 0 to 1, adds to the case for one thing. They are set, not fitted, and lean to the listing:
# taking a listing for one thing loses a whole table, where the other mistake loses a row.
_WEIGHTS = {
    "is an article": 1.0,
    "is a thing": 2.0,
    "is a discussion": -3.0,
    "the listing stands aside": 2.0,
    "the listing's share of the text": -3.0,
    "the listing's score": -3.0,
    "the listing is a real table": -3.0,
    "the listing is of captions": 5.0,
    "prose outside the listing": 1.0,
    "captions outside the listing": 1.0,
}
_LEAN = -0.3
# With names, the signs count this much beside the answers' promises, and no case is worse than the least.
_SIGNS_WEIGHT, _LEAST_CASE = 0.07, -4.0
_MOST_SHARE, _MUCH_PROSE, _MANY_CAPTIONS = 0.5, 2_000, 5  # Where those signs reach 1.


def is_detail(page: Page, listings: Sequence[Draft], names: Sequence[str] = ()) -> bool:
    """Whether the page is about one thing, so that its tidied `listings` are not what the user wants."""
    if not page.text or whole_page_table(page) or (listings and case_for_one_thing(page, listings[0], names) <= 0):
        return False
    # A title alone is no record: an error page has one, and so has a page that scripts have yet to fill.
    return bool(names and not page.is_shell) or len(detail_draft(page).fields) > 1


def case_for_one_thing(page: Page, listing: Draft, names: Sequence[str]) -> float:
    """Score the page's signs, and its answers to any names. Above 0, the page is about one thing."""
    case = _LEAN + sum(_WEIGHTS[sign] * figure for sign, figure in _signs(page, listing).items())
    if not names:
        return case
    lead = _SIGNS_WEIGHT * max(case, _LEAST_CASE) - answer(listing, names, recut=False).promise
    if lead <= -1:
        return lead
    found = [offer.promise for offer in chosen(offers(page, names)) if offer]
    # Any page may have one answer, such as the phone number in its footer, so one alone cannot outweigh the signs.
    if len(found) == 1 and case < _LEAST_CASE / 2:
        return case
    return lead + sum(found) / len(names) if found else 0


def _signs(page: Page, listing: Draft) -> dict[str, float]:
    layout = PageLayout.of(page)
    fields = [field for field in listing.fields if field.role == Role.TEXT and not field.spare]
    sizes = [sum(map(len, field.texts)) for field in fields]
    main = [at for at, run in enumerate(layout.runs) if not layout.frames[run.index].is_side]
    places = _places(layout, fields[sizes.index(max(sizes))].texts) if fields else []
    first, last = (places[0], places[-1]) if places else (len(layout.runs), 0)
    frames = [layout.frames[layout.runs[at].index] for at in places]
    outside = [at for at in main if not first <= at <= last]
    items = filter(None, (main_item_in(page, "json-ld"), main_item_in(page, "microdata")))
    types = " ".join(kind for item in items for kind in item.types)
    share = sum(sizes) / max(1, sum(len(layout.texts[at]) for at in main))
    prose = sum(size for at in outside if (size := len(layout.texts[at])) > _LONG_PARAGRAPH)
    captions = sum(layout.text_counts[layout.texts[at]] == 1 and layout.is_caption(at) for at in outside)
    headers = sum(bool(field.header) for field in fields)
    is_pairs = len(fields) == 2 and not headers and not {"th", "dt"}.isdisjoint(fields[0].hints)
    aside = fmean([frame.is_side or frame.is_of_others for frame in frames] or [0])
    return {
        **{name: bool(pattern.search(types)) for name, pattern in _TYPES.items()},
        "the listing stands aside": aside * max(0, 1 - share / _MOST_SHARE),
        "the listing's share of the text": listing.score * min(share / _MOST_SHARE, 1),
        "the listing's score": listing.score,
        "the listing is a real table": headers >= _REAL_TABLE[0] and len(listing) >= _REAL_TABLE[1],
        "the listing is of captions": is_pairs * max(0, 1 - share / _MOST_SHARE),
        "prose outside the listing": min(prose / _MUCH_PROSE, 1),
        "captions outside the listing": min(captions / _MANY_CAPTIONS, 1),
    }


def _places(layout: PageLayout, texts: Sequence[str]) -> list[int]:
    """The runs in which some of a column's texts start, the first and the last among them."""
    starts = [run.start for run in layout.runs]
    places, offset = [], 0
    for text in [*texts[:: max(1, len(texts) // _ROWS_LOCATED)], *texts[-1:]]:
        if (found := layout.text.find(text[:30], offset)) >= 0:
            places.append(max(0, bisect_right(starts, offset := found) - 1))
    return places
