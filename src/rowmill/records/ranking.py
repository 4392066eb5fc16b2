"""Which regions a person would see as tables, and which they came for."""

import re
from bisect import bisect_right
from functools import lru_cache
from math import log2

from rowmill.page import Node
from rowmill.records.outline import Outline, dice
from rowmill.records.region import Record, Region, shown, walk
from rowmill.records.regions import find_regions

_SIDE_TAGS = frozenset({"nav", "footer", "header", "aside", "menu", "dialog"})
_SIDE_ROLES = frozenset({"navigation", "contentinfo", "banner", "complementary", "menu", "menubar", "dialog"})
_SIDE_NAMES = re.compile(
    r"(?<![a-z])(?:nav(?:bar|box|igation)?|(?:mega|sub|main)?menu|footer|sidebar|breadcrumbs?|filters?|facets?|pagination"
    r"|pager|cookies?|modal|dropdown|toc|related|recommend\w*|carousel|reflist|references|share|social|faq)(?![a-z])"
)
_SIDE_WEIGHT = 0.2
_MOST_OF_THE_PAGE = 0.45  # An element that holds this much is the page, whatever it is called.
_LONGEST_COUNTED = 400
_MOST_FIELDS_COUNTED = 10
_SAMPLE = 12
_LOOKALIKE = 0.8
_REGIONS_EXTENDED = 3
_REGIONS_COMPARED = 8


def ranked_regions(outline: Outline, *, overlapping: bool = False) -> list[Region]:
    """The regions, best first. Unless `overlapping`, none is a part or another reading of a better one."""
    prominence = Prominence(outline)
    regions = find_regions(outline)
    for region in regions:
        region.score = prominence.of_region(region)
    regions.sort(key=lambda region: -region.score)
    for region in regions[:_REGIONS_EXTENDED]:
        _add_lookalikes(region, outline, prominence)
    for region in regions[:_REGIONS_COMPARED]:
        if inner := next(
            (other for other in regions[:_REGIONS_COMPARED] if _only_groups(region, other, outline)), None
        ):
            region.score, inner.score = inner.score / 2, max(region.score, inner.score)
    regions.sort(key=lambda region: -region.score)
    return regions if overlapping else _distinct(regions, outline)


@lru_cache(maxsize=1 << 14)
def _has_side_name(names: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower()
    # A name such as "has-sidebar" is of the content beside it.
    return _SIDE_NAMES.search(re.sub(r"(?<![a-z])(?:with|has|no)[-_]\S+", "", spaced)) is not None


class Prominence:
    """Main content scores high: many records with several fields and some text, away from the page's edges."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._aside = {0: False}

    def of_place(self, node: Node) -> float:
        unknown = []
        while node.index not in self._aside and node.parent is not None:
            unknown.append(node)
            node = node.parent
        aside = self._aside[node.index]
        for below in reversed(unknown):
            aside = self._aside[below.index] = below.tag != "main" and (aside or self._is_aside(below))
        return _SIDE_WEIGHT if aside else 1.0

    def _is_aside(self, node: Node) -> bool:
        if node.tag in _SIDE_TAGS or node.attrs.get("role") in _SIDE_ROLES:
            return True
        small = node.end - node.start < _MOST_OF_THE_PAGE * len(node.tree.text)
        return (
            small and node.tag != "form" and any(_has_side_name(node.attrs.get(name) or "") for name in ("class", "id"))
        )

    def of_region(self, region: Region) -> float:
        records = region.records
        sample = records[:: max(1, len(records) // _SAMPLE)]
        texts = [shown(record) for record in sample]
        worth = sorted(map(self._worth, sample, texts))
        typical = (worth[len(worth) // 2] + sum(worth) / len(worth)) / 2
        variety = len(set(texts)) / len(texts)
        first = records[len(records) // 2][0]
        few = 0.4 if len(records) == 2 else 1.0
        return float(
            typical * len(records) ** 0.9 * region.likeness**2 * variety * few * self.of_place(first.parent or first)
        )

    def _worth(self, record: Record, text: str) -> float:
        leaves = self._outline.leaf_count(record)
        fields = min(leaves, _MOST_FIELDS_COUNTED) if self._outline.is_rich(record) else min(leaves, 2)
        worth: float = min(len(text), _LONGEST_COUNTED) ** 0.6 * (1 + log2(fields or 1))
        if record[0].tag == "p" and len(record) == 1 and "\n" not in text and len(text) > 100:
            return worth * 0.2
        if len(text) < 1_000 and not any(map(str.isdigit, text)):
            linked = sum(node.end - node.start for node in walk(record) if node.tag in ("a", "label", "button"))
            if linked > 0.85 * len(text) and len(text) < 40 * leaves:
                return worth * 0.4
        return worth


def _add_lookalikes(region: Region, outline: Outline, prominence: Prominence) -> None:
    """Take in records of the same template that stand elsewhere, as a thread's first post does."""
    model = region.records[len(region.records) // 2]
    mask = outline.mask(model)
    if len(model) > 1 or (mask & outline.class_bits).bit_count() < 6:
        return
    starts = [record[0].index for record in region.records]
    found: list[Record] = []
    for node in outline.tree.nodes:
        if node.tag != model[0].tag or dice(outline.masks[node.index], mask) < _LOOKALIKE:
            continue
        last_before_end = bisect_right(starts, node.stop - 1) - 1
        if (
            (last_before_end < 0 or region.records[last_before_end][-1].stop <= node.index)
            and not (found and found[-1][0].contains(node))
            and node.classes[:1] == model[0].classes[:1]
            and outline.leaves[node.index] < 2 * outline.leaves[model[0].index] + 5
            and prominence.of_place(node) >= prominence.of_place(model[0])
        ):
            found.append((node,))
    if found:
        region.records = sorted([*region.records, *found], key=lambda record: record[0].index)
        region.score = prominence.of_region(region)


def _only_groups(outer: Region, inner: Region, outline: Outline) -> bool:
    """Whether one region's records are no more than rows or sections of the other's."""
    if len(inner.records) < 1.4 * len(outer.records) or inner.likeness < 0.7:
        return False
    model = inner.records[len(inner.records) // 2]
    if not outline.is_rich(model) and model[0].tag != "li":
        return False
    starts = [record[0].index for record in outer.records]
    held = [0] * len(starts)
    covered = 0
    for record in inner.records:
        at = bisect_right(starts, record[0].index) - 1
        if at >= 0 and record[0].index < outer.records[at][-1].stop:
            held[at] += 1
            covered += record[-1].end - record[0].start
    # A card for wide screens beside the same card for narrow ones is one record.
    one, other = (set(shown(record).split()) for record in inner.records[:2])
    if set(held) == {2} and len(one & other) > 0.7 * len(one | other):
        return False
    total = sum(record[-1].end - record[0].start for record in outer.records)
    # Every record has a few like blocks, but hardly ever blocks with several fields that are all it has.
    if len(set(held)) > 3 and model[0].tag == "tr":
        return covered > 0.6 * total
    return covered > 0.85 * total and (outline.is_rich(model) or len(set(held)) > 1)


def _distinct(regions: list[Region], outline: Outline) -> list[Region]:
    taken = bytearray(len(outline.tree.text))
    kept = []
    for region in regions:
        spans = [(record[0].start, record[-1].end) for record in region.records]
        if sum(taken.count(1, start, end) for start, end in spans) < 0.3 * sum(end - start for start, end in spans):
            kept.append(region)
            for start, end in spans:
                taken[start:end] = b"\1" * (end - start)
    return kept
