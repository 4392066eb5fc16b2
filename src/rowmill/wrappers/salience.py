"""Judges which of the places where a page has a value is the one meant."""

from itertools import islice

from rowmill.layouts.pages import analysis_of
from rowmill.lazy import lazy_regex
from rowmill.page.visibility import HEADINGS
from rowmill.text.captions import is_bare_caption
from rowmill.text.tokens import letters
from rowmill.wrappers.builders.captions import texts_before
from rowmill.wrappers.builders.protocol import Target
from rowmill.wrappers.locating import Place
from rowmill.wrappers.spots import Spot

# By how a value stands in its element: alone, with a few words, or lost in prose.
_ALONE, _WITH_WORDS, _IN_PROSE = 1.0, 0.8, 0.4
_FEW_WORDS = 40
_IN_CLASS = 0.8
_NAMED = 0.3  # Added for a caption or markup with the field's name in it.
_CAPTIONED_SO = 0.1  # Added besides for a caption that is just the field's name: "Price", not "Total price".
_IN_MAIN_HEADING, _IN_HEADING, _ASIDE = 1.3, 1.05, 0.75
_LEVELS_COMPARED = 40
_NAME_PART = lazy_regex(r"[A-Z]?[^\W\d_A-Z]{3,}|[A-Z]{3,}")
_SAME_MEANING = {"rating": "star", "star": "rating"}


def naming(name: str, context: str) -> float:
    """The share of a field name's words that some markup or text has."""
    parts = [letters(part).removesuffix("s") for part in _NAME_PART.findall(name)]
    plain = letters(context)
    return sum(part in plain or _SAME_MEANING.get(part, part) in plain for part in parts) / max(1, len(parts))


def salience(place: Place, name: str) -> float:
    """How likely an occurrence is the one meant: whole, in the page's main part, and named like the field."""
    if place.declared:
        return _ALONE * (1 + _NAMED * naming(name, " ".join(place.declared.keys))) - 0.01 * len(place.declared.keys)
    node = place.node
    near = [node, *islice(node.ancestors(), 2)]
    line = node.tree.text[max(node.start, place.span[0] - _FEW_WORDS) : place.span[0]].rpartition("\n")[2]
    before = next(texts_before(Target(Spot.of_page(node.tree.page), node, place.span)), node).shown[:60]
    markup = (f"{n.attrs.get('class')} {n.attrs.get('itemprop')} {n.attrs.get('id')}" for n in near)
    is_its_caption = letters(line or before).removesuffix("s") == letters(name).removesuffix("s")
    score = _standing(place, line)
    score *= 1 + _NAMED * naming(name, " ".join([before, line, *markup])) + _CAPTIONED_SO * is_its_caption
    tags = {n.tag for n in near}
    score *= _IN_MAIN_HEADING if "h1" in tags else _IN_HEADING if tags & HEADINGS else 1
    return score * (_ASIDE if analysis_of(node.tree.page).is_aside(node) else 1)


def _standing(place: Place, line: str) -> float:
    node, (start, end) = place.node, place.span
    if place.attribute:
        return _IN_CLASS if place.attribute == "class" else _ALONE
    runs = [child for child in node.children if child.is_text and child.end == end]
    is_captioned = bool(runs) and is_bare_caption(line)
    if (node.start, node.end) == place.span or any(run.start == start for run in runs) or is_captioned:
        return _ALONE
    size = min(
        (n.end - n.start for n in node.children if n.start <= start and end <= n.end), default=node.end - node.start
    )
    return _WITH_WORDS if size < max(_FEW_WORDS, 3 * (end - start)) else _IN_PROSE


def resemblance(place: Place, seed: Place) -> float:
    """How alike two occurrences stand in their pages."""
    if place.declared or seed.declared:
        return 9.0 if place.declared == seed.declared else -1.0
    ours, theirs = ([found.node, *islice(found.node.ancestors(), _LEVELS_COMPARED)] for found in (place, seed))
    pairs = zip(ours, theirs, strict=False)
    alike = sum((a.tag == b.tag) + (a.classes == b.classes) + (a is b) for a, b in pairs) / max(len(ours), len(theirs))
    leads = [found.node.tree.text[max(0, found.span[0] - 8) : found.span[0]] for found in (place, seed)]
    whole = [found.span == (found.node.start, found.node.end) for found in (place, seed)]
    nearness = 0.1 / (1 + abs(place.node.index - seed.node.index))
    return (
        alike
        + 0.3 * (leads[0] == leads[1])
        + 0.5 * (whole[0] == whole[1])
        + (place.attribute == seed.attribute)
        + nearness
    )
