"""A document without the ordinary rows of its long tables, and its tables with those rows put back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rowmill.judge.choosing import Candidate
from rowmill.layouts.grids.long_blocks import LongBlock, is_long
from rowmill.sources.lines import Block, Document


class Abridgement:
    """`short` is the document with just the rows that have to be judged."""

    def __init__(self, document: Document, blocks: Sequence[LongBlock]) -> None:
        self._blocks = blocks
        is_kept = np.ones(len(document.lines), bool)
        for long in blocks:
            is_kept[long.block.first : long.block.first + len(long.is_kept)] = long.is_kept
        self._kept = np.flatnonzero(is_kept).tolist()
        sums = {long.block.first + row: own for long in blocks for row, own in long.sums_left_out()}
        lines = (
            replace(document.lines[at], left_out=sums[at]) if at in sums else document.lines[at] for at in self._kept
        )
        self.short = replace(document, lines=list(lines))

    @classmethod
    def of(cls, document: Document, blocks: Sequence[Block]) -> "Abridgement | None":
        """None if no row can be left out."""
        long = (LongBlock(block) for block in blocks if is_long(len(block.starts)))
        shortened = [one for one in long if not one.is_kept.all()]
        return cls(document, shortened) if shortened else None

    def in_full(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """The short document's tables with the rows that were left out. Empty if those need judging after all."""
        found = list(candidates)
        for long in self._blocks:
            for at, one in enumerate(candidates):
                places = [self._kept[row.at] - long.block.first for row in one.grid.grid.rows] if one.grid else []
                if one.grid and (draft := long.in_full(one.draft, one.grid, places)):
                    found[at] = replace(one, draft=draft)
                    break
            else:
                return []
        return found
