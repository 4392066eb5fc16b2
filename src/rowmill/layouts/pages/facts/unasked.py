"""Finds a page's facts when no names are asked for: its captioned values and its embedded data."""

from collections.abc import Iterator

from rowmill.finish.fields.assigning import promises
from rowmill.fitted import Forest
from rowmill.layouts.pages.facts.answers import FOREST, Offer
from rowmill.layouts.pages.facts.spot_features import features_of
from rowmill.layouts.pages.facts.spots import ValueSpot, embedded_spots, spots_from
from rowmill.layouts.pages.facts.text_runs import LONGEST_CAPTION, PageLayout, wrappers_of

# What people want of most things, and pages often show with no caption.
USUAL_NAMES = (
    "title", "author", "date", "brand", "price", "old price", "availability", "sku", "rating", "reviews", "category",
    "address", "phone", "description", "ingredients", "instructions", "text", "image",
)  # fmt: skip

_MOST_CAPTIONS = 120
_AT_ONCE = 12  # Captions that are judged together, which keeps the pairs of caption and spot few.
_MOST_CAPTION_WORDS = 5
_DEEPEST_KEY = 3
# Keys that describe the page or its makers, not its subject.
_FRAME_KEYS = frozenset(
    "@id breadcrumb comment height image inLanguage isPartOf itemCondition logo mainEntityOfPage position "
    "potentialAction publisher review sameAs speakable thumbnailUrl url video width wordCount".split()
)


def captioned(layout: PageLayout) -> dict[str, Offer]:
    """The best value of each caption that stands once on the page, outside its menus and lists of other things."""
    spots: dict[str, list[ValueSpot]] = {}
    for at in _caption_runs(layout):
        starts = range(at, min(at + 3, len(layout.runs)))
        own = [spot for start in starts for spot in spots_from(layout, start) if spot.caption_at == at and spot.caption]
        own = [spot for spot in own if spot.first == at] or own
        if own and own[0].caption.count(" ") < _MOST_CAPTION_WORDS and len(spots) < _MOST_CAPTIONS:
            spots.setdefault(own[0].caption, own)
    found, captions = {}, list(spots)
    for first in range(0, len(captions), _AT_ONCE):
        names = captions[first : first + _AT_ONCE]
        judged = [spot for name in names for spot in spots[name]]
        for name, row in zip(names, promises(Forest.load(FOREST), features_of(layout, names, judged)), strict=True):
            at = max((at for at, spot in enumerate(judged) if spot.caption == name), key=lambda at: row[at])
            found[name] = Offer(judged[at], float(row[at]), name)
    return found


def _caption_runs(layout: PageLayout) -> Iterator[int]:
    for at, (run, text) in enumerate(zip(layout.runs, layout.texts, strict=True)):
        frame = layout.frames[run.index]
        if frame.is_side or frame.is_of_others or layout.text_counts[text] > 2 or at == layout.title_at:
            continue
        if layout.starts_a_caption(at):
            is_own = len(text) > LONGEST_CAPTION or not layout.has_colon(at)
            if not is_own or not (frame.is_link or frame.heading):
                yield at
        elif len(text) <= LONGEST_CAPTION and _opens_a_pair(layout, at):
            yield at


def _opens_a_pair(layout: PageLayout, at: int) -> bool:
    """Whether the run is a term, the first of a row's two cells, or marked as the label of what follows."""
    run = layout.runs[at]
    for node in wrappers_of(run):
        if (node.start, node.end) != (run.start, run.end) or not node.parent:
            break
        siblings = node.parent.children
        if node.tag == "dt" or (len(siblings) == 2 and siblings[0] is node and node.tag in ("th", "td")):
            return True
        if len(siblings) == 2 and siblings[0] is node and layout.is_bold(at) and not layout.frames[run.index].heading:
            return layout.path_counts[layout.frames[run.index].path] > 2 and not layout.frames[run.index].is_link
    return False


def stated(layout: PageLayout) -> dict[str, Offer]:
    """Collect the values that JSON-LD and microdata give for the page's subject."""
    found: dict[str, Offer] = {}
    for spot in embedded_spots(layout):
        keys = [hint[1:] for hint in spot.hints[1:]]
        if (
            spot.hints[:1] in (("json-ld",), ("microdata",))
            and len(keys) <= _DEEPEST_KEY
            and _FRAME_KEYS.isdisjoint(keys)
        ):
            found.setdefault(spot.caption, Offer(spot, 1.0, spot.caption))
    return found
