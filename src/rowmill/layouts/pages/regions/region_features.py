"""Computes the named features of a region that `ranking` weighs."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import log1p

import numpy as np

from rowmill.layouts.pages.markup import Sense, senses_of
from rowmill.layouts.pages.outline import TAG_BIT, Outline, class_count, dice
from rowmill.layouts.pages.regions.placement import Placement
from rowmill.layouts.pages.regions.region import Finding, Region
from rowmill.layouts.pages.sample_statistics import sample, share
from rowmill.page.visibility import HEADINGS

Features = dict[str, float]

_PROBES = 600  # Places in the text at which regions are compared: several in any region that matters.

_PARTS = {
    name: sum(TAG_BIT[tag] for tag in tags)
    for name, tags in {
        "a link": ["a"],
        "an image": ["img"],
        "a heading": HEADINGS,
        "a control": ["button", "label", "select", "form"],
        "a list": ["ul", "ol"],
        "a table": ["table"],
        "a paragraph": ["p"],
        "a time": ["time"],
    }.items()
}
_WORDING = {
    "a digit": re.compile(r"\d"),
    "a date": re.compile(r"\d(?:(?<=[12])[09]\d\d|:\d\d|[./-]\d\d?[./-]\d| \w+ ago)"),
    "money": re.compile(r"[$€£¥₹₽]|zł|EUR|USD"),
    "a sentence": re.compile(r"[.!?。](?:\s|$)"),
    "a question": re.compile(r"\?\n"),
}
_TAGS = {"li": ["li"], "tr": ["tr", "tbody"], "p": ["p"], "article": ["article"], "heading": HEADINGS, "dt": ["dt"]}
_PLACES = {
    sense.name or "": sense.value
    for sense in Sense.EDGE | Sense.MENU | Sense.SIDE | Sense.NOTES | Sense.POPUP | Sense.MAIN | Sense.ARTICLE
    | Sense.LISTING | Sense.TALK | Sense.ACTION
}  # fmt: skip

# The forest was fitted with these, so changing one calls for a refit.
_TEXT_READ = 360
_MANY_RECORDS = 120  # Of so many, only a sample is compared.
_ODD_LIKENESS = 0.7
_CONTAINED_SHARE = 0.9
_PARAGRAPH_LENGTH = 120


def region_features(regions: Sequence[Region], outline: Outline, placement: Placement) -> list[Features]:
    """Each region's own features, and how it stands to the others and to the page."""
    length = len(outline.tree.text)
    title = next((node.start for node in outline.tree.nodes if node.tag == "h1"), 0)
    largest = max(region.size for region in regions)
    rows = []
    for rank, (region, relations) in enumerate(zip(regions, _relations(regions, outline), strict=True)):
        start, end = region.records[0][0].start, region.records[-1][-1].end
        rows.append(
            {
                "rank by size": rank,
                "size to the largest": region.size / largest,
                "starts at": start / length,
                "ends at": end / length,
                "text since the title": (start - title) / length if title else 0,
                **relations,
                **_own(region, outline),
                **_place(region, placement),
            }
        )
    return rows


def _own(region: Region, outline: Outline) -> Features:
    records, text = region.records, outline.tree.text
    some = sample(records)
    lengths = sorted(record[-1].end - record[0].start for record in some)
    texts = [text[record[0].start : min(record[-1].end, record[0].start + _TEXT_READ)] for record in some]
    masks = [outline.mask(record) for record in some]
    leaves = sum(map(outline.leaf_count, some))
    linked = sum(outline.linked[node.index] for record in some for node in record)
    core, middle = masks[0], len(some) // 2
    for mask in masks:
        core &= mask
    many = records if len(records) < _MANY_RECORDS else [*some, records[-1]]
    likenesses = [dice(mask, masks[middle]) for mask in set(map(outline.mask, many))]
    return {
        "records": log1p(len(records)),
        "length": log1p(lengths[middle]),
        "longest to usual": lengths[-1] / lengths[middle],
        "shortest to usual": lengths[0] / lengths[middle],
        "runs of text": leaves / len(some),
        "length of a run": sum(lengths) / leaves,
        "lines": sum(one.count("\n") + one.count("\t") for one in texts) / len(some),
        "nodes side by side": len(some[middle]),
        "share in links": linked / sum(lengths),
        "likeness": sum(dice(one, other) for one, other in pairwise([*masks, masks[0]])) / len(some),
        "likeness of the ends": dice(outline.mask(records[0]), outline.mask(records[-1])),
        "least likeness": min(likenesses),
        "odd ones": share(likeness < _ODD_LIKENESS for likeness in likenesses),
        "parents": len({record[0].parent for record in many}) / len(many),
        "classes in all": class_count(core),
        "share in all": core.bit_count() / (masks[middle].bit_count() or 1),
        "variety": len(set(texts)) / len(some),
        "same as the next": text[records[0][0].start : records[0][-1].end]
        == text[records[1][0].start : records[1][-1].end],
        "likeness to the next": sum(
            dice(outline.mask(records[at]), outline.mask(records[at + 1])) for at in sample(range(len(records) - 1))
        )
        / len(sample(range(len(records) - 1))),
        **{f"has {name}": sum(mask & bits > 0 for mask in masks) / len(some) for name, bits in _PARTS.items()},
        **{f"has {name}": share(map(pattern.search, texts)) for name, pattern in _WORDING.items()},
        **{f"is {name}": some[middle][0].tag in tags for name, tags in _TAGS.items()},
        **{f"found as {finding}": finding == region.finding for finding in Finding},
    }


def _place(region: Region, placement: Placement) -> Features:
    records = region.records
    nodes = [record[0] for record in (records[0], records[len(records) // 2], records[-1])]
    above = [placement.senses(node.parent or node) for node in nodes]
    own = senses_of(nodes[1])
    features: Features = {"has a class": "class" in nodes[1].attrs}
    for name, bit in _PLACES.items():
        features[f"within {name.lower()}"] = sum(senses & bit > 0 for senses in above)
        features[f"named {name.lower()}"] = own & bit > 0
    return features


def _relations(regions: Sequence[Region], outline: Outline) -> list[Features]:
    """Measure how the regions cover the page and each other, at evenly spread places in the text."""
    length = len(outline.tree.text)
    first, last = min(r.records[0][0].start for r in regions), max(r.records[-1][-1].end for r in regions)
    probes = np.linspace(first, last - 1, _PROBES).astype(np.int64)
    edges = [[edge for record in region.records for edge in (record[0].start, record[-1].end)] for region in regions]
    inside = np.array([np.searchsorted(own, probes, "right") % 2 for own in edges], np.float32)
    covered = inside.sum(axis=1)
    held = np.einsum("ik,jk->ij", inside, inside) / np.maximum(covered, 1)[:, None]  # Of i's text, the share in j.
    np.fill_diagonal(held, 0)
    counts = np.array([len(region.records) for region in regions], np.float32)
    sizes = np.array([region.size for region in regions], np.float32)
    more = counts[None, :] / counts[:, None]  # j's records for each of i's.
    holds, lies_in = held.T > _CONTAINED_SHARE, held > _CONTAINED_SHARE
    uneven = np.abs(more - np.round(more)) > 0
    spans = np.array([own[-1] - own[0] for own in edges])
    page_share = covered / _PROBES * (last - first) / length
    prose = _prose(outline)
    columns = {
        "share of the page": page_share,
        "share to the widest": covered / max(covered.max(), 1),
        "density": page_share * length / spans,
        "prose outside": [log1p(sum(size for at, size in prose if not own[0] <= at < own[-1])) for own in edges],
        "prose of the page": [sum(size for _, size in prose) / length] * len(regions),
        "covered by finer": (held * (more > 1)).max(axis=1),
        "covered by uneven finer": (held * (more > 1) * uneven).max(axis=1),
        "size of finer": (holds * (more > 1) * sizes).max(axis=1) / sizes,
        "covers of coarser": (held.T * lies_in * (more < 1)).max(axis=1),
        "to each of coarser": (lies_in * (more < 1) / more).max(axis=1),
        "uneven in coarser": (lies_in * (more < 1) * uneven.T).max(axis=1),
        "part of as many": (lies_in & (more == 1) & (covered[None, :] > covered[:, None])).sum(axis=1),
        "part of nearly as many": (lies_in * (more <= 1) * more * (covered[None, :] > covered[:, None])).max(axis=1),
        "holds as many": (holds & (more == 1)).sum(axis=1),
        "extended by": (lies_in * (covered[None, :] > covered[:, None]) * (more > 1) * more).max(axis=1),
        "extends": (holds * (covered[None, :] < covered[:, None]) * (more < 1) * more).max(axis=1),
        "size of a rival": ((held + held.T == 0) * (1 - np.eye(len(regions))) * sizes).max(axis=1) / sizes,
    }
    return [dict(zip(columns, row, strict=True)) for row in np.array(list(columns.values())).T.tolist()]


def _prose(outline: Outline) -> list[tuple[int, int]]:
    """Where each line that is a paragraph starts, and its length."""
    found, at = [], 0
    for line in outline.tree.text.split("\n"):
        if len(line) > _PARAGRAPH_LENGTH:
            found.append((at, len(line)))
        at += len(line) + 1
    return found
