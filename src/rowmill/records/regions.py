"""Finding every run of like records, and joining the runs that are one list broken up."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from rowmill.page import Node
from rowmill.page.visibility import CELLS, HEADINGS
from rowmill.records.boundaries import runs_of
from rowmill.records.outline import Outline, dice
from rowmill.records.region import Record, Region, shown
from rowmill.records.siblings import kinds_of_children, with_odd_items

_SAME_TEMPLATE = 0.7
_RUNS_COMPARED = 8
_LONGEST_HEADING = 120
_SAMPLE = 12
_LONGEST_HONEST_CHAIN = 5
_TRAITS = (re.compile(r"\d"), re.compile(r"[(\[]"), re.compile(r"[,:;]|\s[-–—]\s"), re.compile(r".{70}"))


def find_regions(outline: Outline) -> list[Region]:
    by_path: dict[tuple[int, bool], list[list[Record]]] = defaultdict(list)
    lone: list[Node] = []
    for parent in outline.tree.nodes:
        if outline.leaves[parent.index] < 2 or parent.tag in ("tr", "select"):
            if parent.tag in ("ul", "ol") and outline.leaves[parent.index]:
                lone += (child for child in parent.children if child.tag == "li")
            continue
        if len(parent.children) == 1:
            lone.append(parent.children[0])
            continue
        kinds = kinds_of_children(parent, outline)
        for kind in with_odd_items(kinds, outline):
            if len(kind) == 1:
                lone.append(kind[0])
            elif kind[0].tag not in CELLS and not _is_in_prose(kind, parent):
                by_path[outline.path(kind[0]), False].append([(node,) for node in kind])
        if len(parent.children) > 3 and "\n" in parent.shown:
            for records in runs_of(parent, kinds):
                by_path[outline.path(parent), True].append(records)
    for node in lone:
        if (outline.path(node), False) in by_path:
            by_path[outline.path(node), False].append([(node,)])
    by_path[0, True] += _unclosed_chains(outline)
    joined = (records for runs in by_path.values() for records in _joined(runs, outline))
    return [Region(records, likeness(records, outline)) for records in joined if len(records) > 1]


def _unclosed_chains(outline: Outline) -> Iterator[list[Record]]:
    """Records whose tags were never closed, so that each is the last child of the one before."""
    seen = set()
    for node in outline.tree.nodes:
        if not node.children or node.children[-1].tag != node.tag:
            continue
        records: list[Record] = []
        while node.children and node.index not in seen:
            seen.add(node.index)
            last = node.children[-1]
            goes_on = last.tag == node.tag and last.attrs.get("class") == node.attrs.get("class")
            own = node.children[:-1] if goes_on else node.children
            if (goes_on or records) and own and own[-1].end > own[0].start:
                records.append(own)
            if not goes_on:
                break
            node = last
        if len(records) > _LONGEST_HONEST_CHAIN:
            yield records


def _is_in_prose(kind: list[Node], parent: Node) -> bool:
    """Whether these are only the links or the emphasis in a run of text."""
    if kind[0].is_block or "\n" in kind[0].shown:
        return False
    return sum(node.end - node.start for node in kind) < 0.6 * (kind[-1].end - kind[0].start)


def likeness(records: list[Record], outline: Outline) -> float:
    masks = [outline.mask(record) for record in records[:: max(1, len(records) // _SAMPLE)]]
    return fmean(dice(one, other) if one or other else 1.0 for one, other in pairwise([*masks, masks[0]]))


def _joined(runs: list[list[Record]], outline: Outline) -> list[list[Record]]:
    """Runs under the same tags, with those of one list made one."""
    lists: list[list[Record]] = []
    for run in sorted(runs, key=lambda run: run[0][0].index):
        for earlier in reversed(lists[-_RUNS_COMPARED:]):
            if earlier[-1][-1].stop <= run[0][0].index and _continues(earlier, run, outline):
                earlier += run
                break
        else:
            lists.append(list(run))
    return lists


def _continues(earlier: list[Record], run: list[Record], outline: Outline) -> bool:
    last, first = earlier[-1], run[0]
    if last[0].parent is first[0].parent:
        return False
    ours, theirs = {outline.mask(earlier[0]), outline.mask(last)}, {outline.mask(first), outline.mask(run[-1])}
    alike = 1.0 if any(ours & theirs) else max(dice(one, other) for one in ours for other in theirs)
    if alike < _SAME_TEMPLATE - 0.2 * (first[0].tag == "li"):
        return False
    if first[0].tag == "tr" and (len(first[0].children) != len(last[0].children) or _head(first[0]) != _head(last[0])):
        return False
    if outline.is_rich(first) and outline.is_rich(last) and (outline.mask(first) & outline.class_bits).bit_count() > 2:
        return alike >= _SAME_TEMPLATE
    if first[0].start - last[-1].end > 3 * _LONGEST_HEADING or first[0].tag == "p" or first[0].tag in HEADINGS:
        return False
    between = outline.tree.text[last[-1].end : first[0].start].strip()
    if first[0].tag != "tr" and (len(between) > _LONGEST_HEADING or between.count("\n") > 1):
        return False
    texts = [[shown(record) for record in records[-_SAMPLE:]] for records in (earlier, run)]
    shares = [[fmean(bool(trait.search(text)) for text in side) for side in texts] for trait in _TRAITS]
    return not between or all(abs(one - other) <= 0.6 for one, other in shares)


def _head(row: Node) -> str | None:
    """The header of the row's table, if it has one."""
    table = next((above for above in row.ancestors() if above.tag == "table"), row)
    first = next(node for node in table.tree.nodes[table.index : row.index + 1] if node.tag == "tr")
    return first.text if any(cell.tag == "th" for cell in first.children) and first is not row else None
