"""Computes the named features of a region that `ranking` weighs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise
from math import copysign, log1p
from statistics import fmean

import numpy as np

from rowmill.layouts.pages.markup import Sense, senses_of
from rowmill.layouts.pages.node_labels import first_text, headings_above, label_of
from rowmill.layouts.pages.outline import TAG_BIT, Outline, class_count, dice
from rowmill.layouts.pages.regions.in_tables import is_header_row
from rowmill.layouts.pages.regions.placement import Placement
from rowmill.layouts.pages.regions.region import Finding, Record, Region, walk, worded
from rowmill.layouts.pages.sample_statistics import commonest, sample, share
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.page.visibility import HEADINGS
from rowmill.text.shapes import shape_of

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
    "a digit": lazy_regex(r"\d"),
    "a date": lazy_regex(r"\d(?:(?<=[12])[09]\d\d|:\d\d|[./-]\d\d?[./-]\d| \w+ ago)"),
    "money": lazy_regex(r"[$€£¥₹₽]|zł|EUR|USD"),
    "a sentence": lazy_regex(r"[.!?。](?:\s|$)"),
    "a question": lazy_regex(r"\?\n"),
}
_TAGS = {
    **{tag: [tag] for tag in ("li", "p", "article", "dt", "table", "section")},
    "tr": ["tr", "tbody"],
    "td": ["td", "th"],
    "list": ["ul", "ol", "dl"],
    "heading": list(HEADINGS),
}
_PLACES = {
    sense.name or "": sense.value
    for sense in Sense.EDGE | Sense.MENU | Sense.SIDE | Sense.NOTES | Sense.POPUP | Sense.MAIN | Sense.ARTICLE
    | Sense.LISTING | Sense.TALK | Sense.ACTION | Sense.FOLDED | Sense.CONTROL
}  # fmt: skip

# The forest was fitted with these, so changing one calls for a refit.
_TEXT_READ = 360
_MANY_RECORDS = 120  # Of so many, only a sample is compared.
_ODD_LIKENESS = 0.7
_CONTAINED_SHARE = 0.9
_PARAGRAPH_LENGTH = 120
_RECORDS_IN_A_RUN = 24  # The first so many are compared, since a sample may fall in with a period.
_LONG_TEXT_READ = 1_200
_OPENING = 40
_KEY_TAGS = frozenset({"th", "dt", "b", "strong", "label"})
_NODES_READ = 400
_LEVELS_TO_A_TABLE = 3
_LINE_OR_CELL = lazy_regex(r"[\n\t]")
_PAGER = lazy_regex(
    r"\b1\W{1,3}2\W{1,3}3\b|(?i:next|weiter|suivant|siguiente|далее|下一|次へ)|\d (?:of|von|sur|de|из) \d"
)
_PAGER_REACH = 150
_TELLING_WORD = lazy_regex(r"[^\W\d_]{4,}")


def region_features(regions: Sequence[Region], outline: Outline, placement: Placement) -> list[Features]:
    """Each region's own features, and how it stands to the others and to the page."""
    length = len(outline.tree.text)
    title = next((node.start for node in outline.tree.nodes if node.tag == "h1"), 0)
    largest = max(region.size for region in regions)
    subject = set(_TELLING_WORD.findall((outline.tree.page.title or "").lower()))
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
                "characters since the title": copysign(log1p(abs(start - title)), start - title) if title else 0,
                **relations,
                **_setting(region, outline, subject),
                **_own(region, outline),
                **_grain(region, outline),
                **_place(region, placement),
            }
        )
    for name in ("values", "values of mixed kinds"):
        most = max(row[name] for row in rows)
        for row in rows:
            row[f"{name} below the most"] = most - row[name]
    return rows


def _setting(region: Region, outline: Outline, subject: set[str]) -> Features:
    """What stands just before and after the records, and whether they or their heading speak of the page's title."""
    text, records = outline.tree.text, region.records
    start, end = records[0][0].start, records[-1][-1].end
    before, after = text[max(0, start - _PAGER_REACH) : start], text[end : end + _PAGER_REACH]
    heading = next(headings_above(records[0][0]), None)

    def in_title(node: Node) -> int:
        return len(subject.intersection(_TELLING_WORD.findall(text[node.start : node.end][:_TEXT_READ].lower())))

    return {
        "pager before": bool(_PAGER.search(before)),
        "pager after": bool(_PAGER.search(after)),
        "rank of its heading": int(heading.tag[1]) if heading else 0,
        "text since its heading": log1p(start - heading.start) if heading else -1,
        "title in its heading": in_title(heading) if heading else -1,
        "title in the records": share(in_title(record[0]) for record in sample(records)),
    }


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


def _grain(region: Region, outline: Outline) -> Features:
    """Signs that the records are the fields of larger ones, or are whole lists and sections."""
    records, text = region.records, outline.tree.text
    some, run = sample(records), records[:_RECORDS_IN_A_RUN]
    parts = [_LINE_OR_CELL.split(text[one[0].start : min(one[-1].end, one[0].start + _LONG_TEXT_READ)]) for one in some]
    lines = sorted(text.count("\n", one[0].start, one[-1].end) + 1 for one in some)
    openings = [first_text(worded(one)[0]).shown[:_OPENING] for one in run]
    counts = Counter(one[0].parent for one in records[:_MANY_RECORDS])
    middle = some[len(some) // 2]
    inside = worded(walk(middle)[:_NODES_READ])
    tags = Counter(node.tag for node in inside)
    twins = Counter((node.parent, *label_of(node)) for node in inside if outline.leaves[node.index] > 1)
    shared = Counter(part for own in parts for part in set(own))
    table = next((above for above in islice(middle[0].ancestors(), _LEVELS_TO_A_TABLE) if above.tag == "table"), None)
    top = next((node for node in table.walk() if node.tag == "tr"), None) if table else None
    values = len(records) * len(shared) / len(some)
    kinds = len({shape_of(part) for part in parts[len(some) // 2]})
    masks = list(map(outline.mask, run))
    return {
        "values": log1p(values),
        "kinds of value": kinds,
        "values of mixed kinds": log1p(values * (kinds > 1) * (len(parts[0]) > 2)),
        "header rows": share(one[0].tag == "tr" and is_header_row(one[0]) for one in some),
        "opens with a key": share(first_text(worded(one)[0]).element.tag in _KEY_TAGS for one in some),
        "takes turns": sum(dice(a, c) - dice(a, b) for a, b, c in zip(masks, masks[1:], masks[2:], strict=False)),
        "openings": len(set(openings)) / len(run),
        "first word": commonest(opening.partition(" ")[0] for opening in openings)[1],
        "opens with a caption": share(":" in opening for opening in openings),
        "shape of the openings": commonest(map(shape_of, openings))[1],
        "opens with a digit": share(any(map(str.isdigit, opening)) for opening in openings),
        "shape of the ends": commonest(shape_of(own[-1][:_OPENING]) for own in parts)[1],
        "same runs": commonest(map(outline.leaf_count, run))[1],
        "same children": commonest(len(one[0].children) for one in run)[1],
        "children": len(middle[0].children),
        "most lines to fewest": lines[-1] / lines[0],
        "shared lines": sum(count for count in shared.values() if 2 * count > len(some) > 2) / shared.total(),
        "parents counted": len(counts),
        "as many in each parent": commonest(counts.values())[1] if len(counts) > 2 else 0,
        "to a parent": counts.total() / len(counts),
        "rows inside": tags["tr"],
        "items inside": tags["li"],
        "headings inside": sum(tags[tag] for tag in HEADINGS),
        "paragraphs inside": tags["p"],
        "twins inside": max(twins.values(), default=0),
        "like parts": fmean(_like_parts(one, outline) for one in some[::2]),
        "opens with a heading": share(first_text(worded(one)[0]).element.tag in HEADINGS for one in some),
        "under a header": bool(top and is_header_row(top)),
        "share of its table": (middle[0].end - middle[0].start) * counts[middle[0].parent] / (table.end - table.start)
        if table
        else 0,
        "in a footer": any(above.tag in ("footer", "nav") for above in middle[0].ancestors()),
    }


def _like_parts(record: Record, outline: Outline) -> float:
    """The share of a record's text that is in like parts with fields of their own, which may be the real records."""
    parts = worded(record)
    # Go down into a part that is most of the record, unless it is one of several of its kind.
    while parts and not (len(parts) > 1 and label_of(parts[-1]) == label_of(parts[-2])):
        main = max(parts, key=lambda node: node.end - node.start)
        if 2 * (main.end - main.start) <= parts[-1].end - parts[0].start:
            break
        parts = worded(main.children)
    lengths: dict[object, list[int]] = defaultdict(list)
    for node in parts[:_RECORDS_IN_A_RUN]:
        if outline.leaves[node.index] > 1:
            first = first_text(node)
            key = label_of(node), label_of(first.element), shape_of(first.shown[:_OPENING]), first.shown[-1] == ":"
            lengths[key].append(node.end - node.start)
    return max((sum(own) for own in lengths.values() if len(own) > 1), default=0) / (record[-1].end - record[0].start)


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
