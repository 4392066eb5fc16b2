"""Floors on a hundred model-labelled lists that the network was not trained on. Each cell stands in braces."""

import re
from pathlib import Path
from statistics import fmean

import pytest

from rowmill import split

BLOCKS = [
    block.split("\n") for block in Path(__file__).with_name("labelled.txt").read_text("utf-8").strip().split("\n\n")
]


def labelled(block):
    rows = [re.findall("{(.*?)}", line) for line in block]
    width = max(map(len, rows))
    return [re.sub("[{}]", "", line) for line in block], [row + [None] * (width - len(row)) for row in rows]


def right_share(found, wanted):
    """F over the cells of each line, to the letter."""
    ours, theirs = ({(at, cell) for at, row in enumerate(rows) for cell in row if cell} for rows in (found, wanted))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def test_most_cells_are_right_and_the_score_says_how_many():
    tables = [(split(lines), rows) for lines, rows in map(labelled, BLOCKS)]
    shares = [right_share(table.rows, rows) for table, rows in tables]
    assert len(shares) >= 100
    assert fmean(shares) >= 0.95
    assert fmean(table.score for table, _ in tables) == pytest.approx(fmean(shares), abs=0.08)


def test_one_example_settles_nearly_all_the_rest():
    shares = [
        right_share(split(lines, examples=rows[-1:]).rows[:-1], rows[:-1]) for lines, rows in map(labelled, BLOCKS)
    ]
    assert fmean(shares) >= 0.975


def test_the_papers_method_keeps_its_level():
    shares = [right_share(split(lines, method="listextract").rows, rows) for lines, rows in map(labelled, BLOCKS)]
    assert fmean(shares) >= 0.6
