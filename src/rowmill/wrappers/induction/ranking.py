"""Ranks the parts of a template by how much each is worth a column."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from math import exp
from statistics import fmean, median

from rowmill.layouts.pages import analysis_of
from rowmill.layouts.pages.columns.names import markup_name
from rowmill.page import Node, Page
from rowmill.page.visibility import HEADINGS
from rowmill.text.captions import caption_of
from rowmill.text.tokens import letters
from rowmill.wrappers.induction.captioned import captioned_parts, first_items, parts_above_captions
from rowmill.wrappers.induction.named import declared_parts, named_parts, without_frame
from rowmill.wrappers.induction.parts import SharedPart, aligned_parts
from rowmill.wrappers.locating import Place

_SAME_COLUMN = 0.85
_PARTS_COMPARED = 250
_EVERYWHERE = 0.8
_NEAR = 3
_CROWD = 3
_SHORTEST_ECHO = 4
_REACH = 1_500  # Characters from the main heading, at which its pull has fallen to a third.

# A part's worth is the product of those of these that hold for it.
_WORTH = {
    "main heading": 3.0,
    "captioned": 2.2,
    "microdata": 2.0,
    "named": 1.4,
    "in the title or the embedded data": 1.6,
    "only embedded": 1.5,
    "constant": 0.35,
    "mostly the template's texts": 0.5,
    "subheadings": 0.4,
    "a bare number": 0.6,
    "aside": 0.5,
    "one of many like blocks": 0.5,
    "several lines": 0.2,
    "holds a caption": 0.4,
    "in a control": 0.3,
    "another part in a frame of words": 0.3,
}
_SECOND_CUT = 0.5  # For each better part that has the same caption or some of the same text.


def ranked_parts(pages: Sequence[Page]) -> list[SharedPart]:
    """The template's parts, best first, without those that repeat a better one."""
    sources = (captioned_parts, parts_above_captions, first_items, named_parts, aligned_parts, declared_parts)
    parts = [part for source in sources for part in source(pages) if part.places]
    parts += [bare for part in parts if _is_main_heading(part) and (bare := without_frame(part))]
    context = _TemplateContext(pages, parts)
    worth = {part: context.worth(part) for part in parts}
    waiting = sorted((part for part in parts if worth[part]), key=lambda part: -worth[part])[:_PARTS_COMPARED]
    kept: list[SharedPart] = []
    while waiting:
        kept.append(best := max(waiting, key=worth.__getitem__))
        waiting = [part for part in waiting if not _repeats(part, best)]
        for part in waiting:
            worth[part] *= _SECOND_CUT if _overlaps(part, best) else 1
    return kept


class _TemplateContext:
    def __init__(self, pages: Sequence[Page], parts: Sequence[SharedPart]) -> None:
        self.pages = pages
        self.titles = [letters(page.title or "") for page in pages]
        self.headings = [next((n.start for n in page.nodes if n.tag == "h1" and n.text), None) for page in pages]
        self.declared = {value for part in parts if part.firsts[0].declared for value in part.values}
        self.captions = {letters(part.caption) for part in parts if part.caption}
        self.varying = Counter(frozenset(part.values) for part in parts)

    def worth(self, part: SharedPart) -> float:
        """Score a part: high if most pages fill it, each with another value, near the main heading and with a name."""
        distinct = len({tuple(place.text for place in places) for places in part.places.values()})
        traits = self._traits(part, distinct)
        are_captions = sum(text in self.captions for _, text in part.values) > len(part.values) / 2
        # A captioned value that varies may well be a word that is a caption elsewhere, as "Manga" is.
        are_captions &= not part.caption or part.repeated or distinct == 1
        is_telling = traits["captioned"] or traits["microdata"] or (traits["named"] and self._nearness(part) > 1.2)
        if are_captions or (distinct == 1 and (not is_telling or traits["aside"] or traits["in a control"])):
            return 0.0
        worth = len(part.places) / len(self.pages) * (0.6 + 0.4 * distinct / len(part.places)) * self._nearness(part)
        for trait, holds in traits.items():
            worth *= _WORTH[trait] if holds else 1
        return worth

    def _traits(self, part: SharedPart, distinct: int) -> dict[str, bool]:
        first = part.firsts[0]
        shown = not first.declared
        near = [first.node, *islice(first.node.ancestors(), 2 * _NEAR)] if shown else []
        echoes = [
            len(text) >= _SHORTEST_ECHO and (text in self.titles[number] or (number, text) in self.declared)
            for number, text in part.values
        ]
        bare = without_frame(part) if not part.caption else None
        lines = fmean(place.node.tree.text.count("\n", *place.span) for place in part.firsts)
        pages_with = Counter(text for _, text in part.values)
        common = sum(count for count in pages_with.values() if count > _EVERYWHERE * len(self.pages))
        is_named = bool(part.caption) or not shown or bool(markup_name([first.node]))
        return {
            "main heading": _is_main_heading(part),
            "captioned": bool(part.caption),
            "microdata": any("itemprop" in node.attrs and "itemscope" not in node.attrs for node in near[:2]),
            "named": shown and not part.caption and is_named,
            "in the title or the embedded data": shown and fmean(echoes) > 0.5,
            "only embedded": not shown,
            "constant": distinct == 1,
            "mostly the template's texts": not part.caption and distinct > 1 and 2 * common > len(part.values),
            "subheadings": part.repeated and any(node.tag in HEADINGS for node in near[:2]),
            "a bare number": not is_named and all(text.isdigit() for _, text in part.values),
            "aside": shown and analysis_of(first.node.tree.page).is_aside(first.node),
            "one of many like blocks": not part.caption and any(map(_is_in_a_crowd, near)),
            "several lines": lines > 2,
            "holds a caption": all(caption_of(place.text) for place in part.firsts),
            "in a control": any(node.tag in ("button", "label", "option", "select") for node in near[:_NEAR]),
            "another part in a frame of words": bare is not None and frozenset(bare.values) in self.varying,
        }

    def _nearness(self, part: SharedPart) -> float:
        """Score a part's place, from 0.5 at the far end of the page to 1.5 at its main heading."""
        if part.firsts[0].declared:
            return 1.0

        def of(number: int, place: Place) -> float:
            heading, depth = self.headings[number], place.span[0] / len(self.pages[number].text)
            if heading is None:
                return 1.3 - 0.8 * depth
            # What comes before the heading is mostly the site's own header.
            distance = place.span[0] - heading if place.span[0] >= heading else _NEAR * (heading - place.span[0])
            return 0.9 - 0.4 * depth + 0.6 * exp(-distance / _REACH)

        return median(of(number, places[0]) for number, places in part.places.items())


def _is_main_heading(part: SharedPart) -> bool:
    node = part.firsts[0].node
    return any(near.tag == "h1" for near in [node, *islice(node.ancestors(), _NEAR - 1)])


def _is_in_a_crowd(node: Node) -> bool:
    """Whether a node is one of many like blocks, such as the third related product, and so no field of the page."""
    siblings = node.parent.children if node.parent and node.stop - node.index > 2 * _NEAR - 1 else []
    return sum(other.tag == node.tag and other.classes == node.classes for other in siblings) > _CROWD


def _repeats(part: SharedPart, better: SharedPart) -> bool:
    """Whether it says nothing that the better part does not. A list does not stand for one of its members."""
    shared = len(part.values & better.values)
    whole = part.values if part.repeated == better.repeated or part.repeated else part.values | better.values
    return shared >= _SAME_COLUMN * len(whole) and (not part.repeated or shared >= _SAME_COLUMN * len(better.values))


def _overlaps(part: SharedPart, better: SharedPart) -> bool:
    if part.caption and part.caption == better.caption:
        return True
    number = next((number for number in part.places if number in better.places), None)
    spans = (
        []
        if number is None
        else [(a.span, b.span) for a in part.places[number][:_NEAR] for b in better.places[number][:_NEAR]]
    )
    return any(a[0] < b[1] and b[0] < a[1] for a, b in spans)
