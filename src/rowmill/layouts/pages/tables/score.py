"""Scores a page's table: the share of its cells that are expected to be right."""

import json
from collections import Counter
from collections.abc import Collection
from functools import cache
from pathlib import Path

from rowmill.layouts.pages import Column
from rowmill.layouts.pages.tables.assembly import Assembly

CALIBRATION = Path(__file__).with_name("calibration.json")


@cache
def _boldness() -> float:
    """Load the power that raises a first region's chance, which is too low since its rivals share it."""
    return float(json.loads(CALIBRATION.read_text(encoding="utf-8"))["boldness"])


def scores(assembly: Assembly, kept: Collection[Column], chance: float) -> tuple[float, list[float]]:
    """The table's score and each row's, given the chance that the rows are records at all.

    It is the F-measure that the columns' verdicts lead one to expect: junk that was kept and data that was
    dropped both cost. A row that lacks columns which most rows have is less sure than the rest.
    """
    right = given = wanted = 0.0
    for column, verdict in assembly.verdicts.items():
        cells = len(column.cells)
        wanted += cells * verdict.data
        if column in kept:
            right, given = right + cells * verdict.right, given + cells
    count = len(assembly.records)
    chance = 1 - (1 - min(chance, 1)) ** _boldness()
    score = chance * 2 * right / (given + wanted or 1)
    if assembly.row_scores:
        return score, [chance * one for one in assembly.row_scores]
    usual = [column for column in kept if len(column.cells) > count / 2 and not column.is_cell]
    had = Counter(row for column in usual for row in column.cells)
    return score, [score * (had[row] + 1) / (len(usual) + 1) for row in range(count)]
