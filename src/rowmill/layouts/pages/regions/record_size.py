"""Corrects the best regions where their records are really whole sections, or halves of records."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from rowmill.layouts.pages.node_labels import first_text
from rowmill.layouts.pages.outline import TAG_BIT, Outline, dice, tag_bits
from rowmill.layouts.pages.regions.broken_runs import are_named_apart
from rowmill.layouts.pages.regions.region import Finding, Record, Region, shown, walk, worded
from rowmill.layouts.pages.sample_statistics import sample, share
from rowmill.page import Node

_REGIONS_COMPARED = 20
_REGIONS_CORRECTED = 3
_FEWEST_TABLE_ROWS = 3
_FILLING_SHARE = 0.7  # Of a record's text, for what is in it to be all that it holds.
_OPENINGS_COMPARED = 120
_HELD_SHARE = 0.9
_BARE_GROUP_SHARE = 0.7  # Of the groups, that have at most a heading of their own.
_DISTINCT_OPENING_SHARE = 0.7
_TOO_FEW_FOR_A_LIST = 3
_PERIODS = (2, 3)  # Rows to a record.
_FEWEST_PERIODS = 3
_FEWEST_GRID_COLUMNS = 3


def regrouped(regions: list[Region], outline: Outline) -> list[Region]:
    """Correct the best of the ranked regions. One that takes a region's place takes its chances too."""
    judged = regions[:_REGIONS_COMPARED]
    best = [region for region in regions[:_REGIONS_CORRECTED] if region is regions[0] or region.content > 0.5]
    for region in best:
        if _are_tables(region.records, outline):
            inside = [other for other in judged if other.records[0][0].tag == "tr" and _holds(region, other)]
            _hand_over(region, max(inside, key=lambda other: other.size, default=None))
        elif inner := next((other for other in judged if _only_groups(region, other, outline)), None):
            _hand_over(region, inner)
        elif lists := _boxed_lists(region, judged):
            _hand_over(region, max(lists, key=lambda other: other.size))
        elif whole := _in_periods(region.records, outline):
            regions.append(Region(whole, Finding.PARTED, region.size))
            _hand_over(region, regions[-1])
    return regions


def _hand_over(region: Region, heir: Region | None) -> None:
    if heir is not None:
        heir.main, heir.content = max(heir.main, region.main), max(heir.content, region.content)
        region.main = region.content = 0
        heir.is_judged = True


def _holds(outer: Region, inner: Region) -> bool:
    first, last = inner.records[0][0], inner.records[-1][-1]
    return any(record[0].index < first.index and last.stop <= record[-1].stop for record in outer.records)


def _are_tables(records: Sequence[Record], outline: Outline) -> bool:
    """Whether the records are whole tables on different subjects, as the cells of a layout table are."""
    keys = []
    for record in records[:2]:
        if not outline.mask(record) & TAG_BIT["table"]:
            return False
        rows = [node for node in walk(record) if node.tag == "tr" and "\t" in node.shown and "\n" not in node.shown]
        if len(rows) < _FEWEST_TABLE_ROWS or sum(len(row.shown) for row in rows) < _FILLING_SHARE * len(shown(record)):
            return False
        keys.append({first_text(row).shown for row in rows})
    return not keys[0] & keys[1]


def _only_groups(outer: Region, inner: Region, outline: Outline) -> bool:
    """Whether one region's records hold nothing but a heading and several of the other's, which are not fields."""
    if len(inner.records) <= len(outer.records) or inner.finding == Finding.PARTED:
        return False
    model = inner.records[len(inner.records) // 2][0]
    if model.tag not in ("li", "tr", "article") and not (outline.is_rich((model,)) and outline.linked[model.index]):
        return False
    if len(inner.records) <= 2 * len(outer.records) and not (model.tag == "li" and outline.linked[model.index]):
        return False  # Any record may have two like parts.
    starts = [record[0].start for record in outer.records]
    rests = [shown(record).count("\n") + 1 for record in outer.records]
    held = covered = 0
    for record in inner.records:
        at = bisect_right(starts, record[0].start) - 1
        if at >= 0 and record[-1].end <= outer.records[at][-1].end:
            rests[at] -= shown(record).count("\n") + 1
            held, covered = held + 1, covered + record[-1].end - record[0].start
    openings = [first_text(record[0]).shown for record in inner.records[:_OPENINGS_COMPARED]]
    return (
        held >= _HELD_SHARE * len(inner.records)
        and covered > _FILLING_SHARE * sum(record[-1].end - record[0].start for record in outer.records)
        and share(0 <= lines <= 1 for lines in rests) >= _BARE_GROUP_SHARE
        and len(set(openings)) > _DISTINCT_OPENING_SHARE * len(openings)
    )


def _boxed_lists(boxes: Region, regions: list[Region]) -> list[Region]:
    """The lists that fill a region's records, where those are only the boxes of unrelated lists."""
    lists = []
    for box in boxes.records:
        least = _FILLING_SHARE * (box[-1].end - box[0].start)
        inside = (one for one in regions if len(one.records) > _TOO_FEW_FOR_A_LIST and _holds(Region([box]), one))
        filling = next((one for one in inside if one.records[-1][-1].end - one.records[0][0].start > least), None)
        if filling is None:
            return []
        lists.append(filling)
    return lists if all(are_named_apart(a.records[0][0], b.records[0][0]) for a, b in pairwise(lists)) else []


def _in_periods(records: Sequence[Record], outline: Outline) -> list[Record] | None:
    """Group table rows that alternate between two or three forms into records of so many rows."""
    if len(records[0]) > 1 or records[0][0].tag != "tr":
        return None
    masks = [tag_bits(outline.mask(record)) for record in records]
    for period in _PERIODS:
        if len(records) % period == 0 and len(records) >= _FEWEST_PERIODS * period:
            starts = sample(range(0, len(records) - period, period))
            if share(dice(masks[at], masks[at + period]) > dice(masks[at], masks[at + 1]) for at in starts) == 1:
                whole = [_between(records[at][0], records[at + period - 1][0]) for at in range(0, len(records), period)]
                return whole if all(whole) and _differ_in_cells(whole[0]) else None
    return None


def _between(first: Node, last: Node) -> Record:
    """The siblings from one to another, or none if they are not siblings."""
    nodes, found = first.tree.nodes, [first]
    while found[-1] is not last and first.parent is last.parent:
        found.append(nodes[found[-1].stop])
    return worded(found) if found[-1] is last else []


def _differ_in_cells(rows: Record) -> bool:
    """Whether rows differ in their number of cells, or have too few to be a grid's."""
    return len({len(row.children) for row in rows}) > 1 or len(rows[0].children) < _FEWEST_GRID_COLUMNS
