"""Decides whether a page is about one thing or is a listing, by a fitted model."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log1p
from pathlib import Path
from statistics import fmean

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.fields.picking import answer
from rowmill.finish.naming.likeness import likeness
from rowmill.fitted import Forest
from rowmill.layouts.pages.facts.answers import chosen, offers
from rowmill.layouts.pages.facts.detail_draft import detail_draft
from rowmill.layouts.pages.facts.text_runs import LONGEST_CAPTION, PageLayout, common_element
from rowmill.layouts.pages.sample_statistics import commonest, share
from rowmill.layouts.pages.tables.grids import whole_page_table
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.embedded.main import main_item_in
from rowmill.page.nodes import Node
from rowmill.text.captions import caption_of
from rowmill.text.shapes import shape_of

WEIGHTS = Path(__file__).with_name("one_thing.npz")

Features = dict[str, float]

_TYPES = {
    "is an article": lazy_regex("Article|Posting|Report|Review|^article"),
    "is a thing": lazy_regex("[Pp]roduct|Recipe|[Mm]ovie|Book|Event|Job|Person|Business|Restaurant|Application|Game"),
    "is a discussion": lazy_regex("Discussion|QAPage|Question"),
}
_MONEY = lazy_regex(r"[$€£¥₹₽]\s?\d|\d\s?[€₽]")
_LONG_PARAGRAPH = 120
_ROWS_READ = 30
_RUNS_NEAR_THE_TITLE = 40
_MOST_CAPTIONS = 150
_HINTS_READ = 4
_ALIKE = 0.7
_NEARLY_ALL = 0.8
_SHORT_TITLE = 60  # Characters. A page with no more beside its table has no facts.
# Taking a listing for one thing loses a whole table, where the other mistake loses a row.
LEAST_CHANCE = 0.7
LEAST_CHANCE_IF_ASKED = 0.5


def is_detail(page: Page, listings: Sequence[Draft], names: Sequence[str] = ()) -> bool:
    """Whether the page is about one thing, so that its tidied `listings` are not what the user wants."""
    if not page.text or (listings and not _outweighs(page, listings[0], names)):
        return False
    # A title alone is no record: an error page has one, and so has a page that scripts have yet to fill.
    return bool(names and not page.is_shell) or len(detail_draft(page).fields) > 1


def _outweighs(page: Page, listing: Draft, names: Sequence[str]) -> bool:
    """Whether the page's one record goes before its listing. With names, the one that answers them better gains."""
    whole = whole_page_table(page)
    if whole and (not names or whole.records[0][0].start + len(page.text) - whole.records[-1][-1].end < _SHORT_TITLE):
        return False
    forest, features = Forest.load(WEIGHTS), page_features(page, listing, names)
    chance = float(forest.chances(forest.of_rows([features]))[0])
    if not names:
        return chance >= LEAST_CHANCE or _is_of_facts(features)
    if len(names) > 2 and _is_of_facts(features):  # Two names may be those of its captions and its values.
        return True
    # Any page has an answer or two, such as its own title, so few names count for less.
    weight = len(names) / (len(names) + 1)
    lacking = (LEAST_CHANCE_IF_ASKED - chance) / weight + answer(listing, names, recut=False).promise
    return lacking < 1 and sum(offer.promise for offer in chosen(offers(page, names)) if offer) / len(names) > lacking


def _is_of_facts(listing: Features) -> bool:
    """Whether a listing is only captions, each beside a short value, and the values are of mixed kinds."""
    is_paired = listing["columns"] == 2 and listing["keys are marked"] and not listing["headers"]
    is_mixed = listing["same shape at the end"] <= 0.5 and 0 < listing["digits at the end"] < _NEARLY_ALL
    is_short = listing["longest values"] < LONGEST_CAPTION and listing["rows"] <= _ROWS_READ
    return bool(is_paired and is_mixed and is_short and listing["keys have digits"] < 0.5)


def page_features(page: Page, listing: Draft, names: Sequence[str]) -> Features:
    """What the page says of itself, what its best listing is like, and which of the two the names are for."""
    layout = PageLayout.of(page)
    fields = [field for field in listing.fields if field.role == Role.TEXT and not field.spare]
    inside = _runs_of(layout, fields)
    main = [at for at, run in enumerate(layout.runs) if not layout.frames[run.index].is_side]
    outside = [at for at in main if at not in inside]
    total = max(1, sum(len(layout.texts[at]) for at in main))
    prose = [size for at in outside if (size := len(layout.texts[at])) > _LONG_PARAGRAPH]
    frames = [layout.frames[layout.runs[at].index] for at in inside[:: len(inside) // _ROWS_READ + 1]]
    title = layout.runs[layout.title_at]
    near = layout.texts[layout.title_at : min(layout.title_at + _RUNS_NEAR_THE_TITLE, inside.start)]
    items = {syntax: main_item_in(page, syntax) for syntax in ("json-ld", "microdata", "meta")}
    types = {syntax: " ".join(item.types) if item else "" for syntax, item in items.items()}
    captions = _lone_captions(layout, {field.header for field in fields})
    holder = common_element(title, layout.runs[inside[0]]) if inside else page.root
    return {
        **{name: bool(kind.search(types["json-ld"] + types["microdata"])) for name, kind in _TYPES.items()},
        **{f"{name} to its meta tags": bool(kind.search(types["meta"])) for name, kind in _TYPES.items()},
        **_of_listing(listing, fields),
        **_of_names(names, fields, list(captions.values())),
        "share of the text": sum(len(text) for field in fields for text in field.texts) / total,
        "share of the runs": len(inside) / len(layout.runs),
        "stands aside": share(frame.is_side for frame in frames),
        "is of others": share(frame.is_of_others for frame in frames),
        "in links": share(frame.is_link for frame in frames),
        "runs since the title": inside.start - layout.title_at,
        "text since the title": log1p(sum(len(layout.texts[at]) for at in main if layout.title_at < at < inside.start)),
        "holds the title": layout.title_at in inside,
        "shares with the title": (holder.end - holder.start) / len(layout.text),
        "words of the title": title.text.count(" "),
        "rank of the title": layout.frames[title.index].heading,
        "price near the title": any(map(_MONEY.search, near)),
        "prose outside": log1p(sum(prose)),
        "share of prose outside": sum(prose) / total,
        "captions outside": sum(at not in inside for at in captions),
        "captions inside": sum(at in inside for at in captions) / len(listing),
    }


def _runs_of(layout: PageLayout, fields: Sequence[DraftField]) -> range:
    """From the listing's first run of text to its last. It has none if it is embedded or preformatted."""
    pieces = (
        cell.pieces[0] for field in fields for cell in (*field.cells[:2], *field.cells[-2:]) if cell and cell.pieces
    )
    offsets = [piece.start for piece in pieces if isinstance(piece.place, Node)]
    if not offsets:
        return range(0)
    first, last = (bisect_left(layout.runs, at + 1, key=lambda run: run.end) for at in (min(offsets), max(offsets)))
    return range(first, min(last + 1, len(layout.runs)))


def _lone_captions(layout: PageLayout, headers: set[str | None]) -> dict[int, str]:
    """By run, the captions that stand once on the page. A listing's recur, or are its header."""
    found = {}
    for at, text in enumerate(layout.texts):
        if layout.text_counts[text] == 1 and text not in headers and text[:1].isalpha():
            if caption := caption_of(text[: LONGEST_CAPTION + 2]):
                found[at] = caption.name
            elif layout.is_caption(at):
                found[at] = text
    names = Counter(found.values())
    return {at: name for at, name in found.items() if names[name] == 1}


def _of_listing(listing: Draft, fields: Sequence[DraftField]) -> Features:
    """A table of facts has few columns, captions in the first, and values of every shape beside them."""
    columns = [texts for field in fields if (texts := field.texts[:_ROWS_READ])] or [[""]]
    shapes = [commonest(map(shape_of, texts))[1] for texts in columns]
    lengths = [sorted(map(len, texts)) for texts in columns]
    keys = fields[0].hints[:_HINTS_READ] if fields else ()
    return {
        "score": listing.score,
        "rows": len(listing),
        "columns": len(fields),
        "full columns": sum(2 * len(field.texts) > len(listing) for field in fields),
        "filled": fmean([len(field.texts) / len(listing) for field in fields] or [0]),
        "headers": sum(bool(field.header) for field in fields),
        "captions": sum(bool(field.caption) for field in fields),
        "has headings": any(field.role == Role.HEADING for field in listing.fields),
        "has links": any(field.role == Role.LINK and not field.spare for field in listing.fields),
        "has images": any(field.role == Role.IMAGE and not field.spare for field in listing.fields),
        "has money": any(share(map(_MONEY.search, texts)) > 0.5 for texts in columns),
        "keys are marked": not {"th", "dt", "label"}.isdisjoint(keys),
        "keys are bold": not {"b", "strong"}.isdisjoint(keys),
        "keys have colons": share(":" in text and text[0].isalpha() for text in columns[0]),
        "keys have digits": share(any(map(str.isdigit, text)) for text in columns[0]),
        "length of the keys": fmean(lengths[0]),
        "variety of the keys": len(set(columns[0])) / len(columns[0]),
        "same shape at the end": shapes[-1],
        "same shape at least": min(shapes),
        "digits at the end": share(any(map(str.isdigit, text)) for text in columns[-1]),
        "longest to usual at the end": lengths[-1][-1] / max(1, lengths[-1][len(lengths[-1]) // 2]),
        "longest values": max(map(fmean, lengths)),
    }


def _of_names(names: Sequence[str], fields: Sequence[DraftField], captions: Sequence[str]) -> Features:
    def found(labels: Iterable[str]) -> list[float]:
        known = list(labels)[:_MOST_CAPTIONS]
        return [max((likeness(name, label).overall for label in known), default=0) for name in names]

    keys = [text for text in fields[0].texts if len(text) <= LONGEST_CAPTION] if 0 < len(fields) <= 2 else []
    labels = [label for field in fields for label in (field.header, field.caption) if label]
    labels += [hint[1:] for field in fields for hint in field.hints[:_HINTS_READ] if hint[0] in ".@"]
    of_page, of_keys, of_listing = found(captions), found(keys), found(labels)
    leads = [max(one, key) - other for one, key, other in zip(of_page, of_keys, of_listing, strict=True)]
    figures = {
        "names that are captions": share(one > _ALIKE for one in of_page),
        "names that are keys": share(one > _ALIKE for one in of_keys),
        "names that are columns": share(one > _ALIKE for one in of_listing),
        "lead of the captions": fmean(leads or [0]),
        "names to a column": len(names) / max(1, len(fields)),
    }
    return {name: figure if names else -1 for name, figure in figures.items()}
