"""Ranks regions by the chance that each is a table, and that it is the page's main one."""

from collections.abc import Iterator
from math import sqrt
from pathlib import Path

from rowmill.fitted import Forest
from rowmill.layouts.pages.outline import Outline
from rowmill.layouts.pages.regions.placement import ASIDE_WEIGHT, Placement
from rowmill.layouts.pages.regions.region import Region
from rowmill.layouts.pages.regions.region_features import region_features

WEIGHTS = Path(__file__).with_name("regions.npz")

_JUDGED = 20  # Of the largest regions. Judging takes time, and a page's table is hardly ever further down,
_SMALLEST = 0.03  # or smaller than this beside the largest.
_FULL_RECORD_LENGTH = 360  # A record with more characters or runs adds no more to a region's size.
_FULL_RECORD_RUNS = 8
_CONTENT_WEIGHT = 0.04  # In the order of regions, beside the chance of being the main one.
_RECORDS_POWER = 0.2  # Of two regions that are nearly as likely, the one with more records is more often right.
_MOST_OVERLAP = 0.2


def shortlist(regions: list[Region], outline: Outline, placement: Placement) -> list[Region]:
    """The regions that are worth judging, largest first. All are given their `size`, and sorted by it."""
    for region in regions:
        records = region.records
        three = records[0], records[len(records) // 2], records[-1]
        length = sorted([record[-1].end - record[0].start for record in three])[1]
        runs = outline.leaf_count(three[1])
        region.size = len(records) * sqrt(min(length, _FULL_RECORD_LENGTH) * min(runs, _FULL_RECORD_RUNS))
        if placement.is_aside(three[1][0].parent or three[1][0]):
            region.size *= ASIDE_WEIGHT
    regions.sort(key=lambda region: -region.size)
    return [region for region in regions[:_JUDGED] if region.size >= regions[0].size * _SMALLEST]


def ranked(regions: list[Region], outline: Outline, placement: Placement) -> list[Region]:
    """Give the regions their chances, and sort them best first. Those too small to be judged follow by size."""
    if judged := shortlist(regions, outline, placement):
        for region, (main, content) in zip(judged, chances(judged, outline, placement), strict=True):
            region.main, region.content, region.is_judged = main, content, True
    return sorted(regions, key=_order)


def chances(regions: list[Region], outline: Outline, placement: Placement) -> list[tuple[float, float]]:
    """For each region among the others, the chance that it is the page's table, and that it is content at all."""
    forest = Forest.load(WEIGHTS)
    found = forest.chances(forest.of_rows(region_features(regions, outline, placement))).tolist()
    return [(main, main + other) for _, other, main in found]


def _order(region: Region) -> float:
    lean: float = len(region.records) ** _RECORDS_POWER
    return -(region.main + _CONTENT_WEIGHT * region.content) * lean


def distinct(regions: list[Region], outline: Outline) -> Iterator[Region]:
    """The regions that are not a part, or another reading, of an earlier one."""
    taken = bytearray(len(outline.tree.text))
    for region in regions:
        spans = [(record[0].start, record[-1].end) for record in region.records]
        overlap = sum(taken.count(1, start, end) for start, end in spans)
        if overlap <= _MOST_OVERLAP * sum(end - start for start, end in spans):
            yield region
            for start, end in spans:
                taken[start:end] = b"\1" * (end - start)
