"""In a long text, records of one line between others are matched in bulk. The rest are run one by one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from rowmill.finish.bulk import BulkCells, BulkRecords
from rowmill.finish.draft import DraftField, Role
from rowmill.judge.grid import sampled
from rowmill.sources.lines import TextLines
from rowmill.text.excerpts import Excerpt, trimmed_part
from rowmill.text.patterns import UserPattern

_NO_WORD = bytes(byte for byte in range(128) if not chr(byte).isalnum())


class PlainLines:
    """`others` are the places of the lines that need to be run: those near a line of another kind, and a sample."""

    def __init__(self, lines: TextLines, pattern: UserPattern) -> None:
        self._lines, self._pattern = lines, pattern
        texts = list(map(str.rstrip, lines.texts))
        values = pattern.values_of(texts)
        is_written = np.fromiter(map(bool, texts), bool, len(texts))
        starts = np.fromiter(map(bool, values), bool, len(texts)) & is_written
        written = np.flatnonzero(is_written)
        own = np.pad(starts[written], 1)
        is_plain = np.zeros(len(texts), bool)
        is_plain[written[own[:-2] & own[1:-1] & own[2:]]] = True
        is_plain[list(sampled(range(len(texts))))] = False
        rows = list(compress(values, is_plain.tolist()))
        self._columns = [[text and (text.strip() or None) for text in column] for column in zip(*rows, strict=True)]
        # Only a line that is run has what is in no cell set aside.
        if sum(map(_letters, self._columns)) != _letters(list(compress(texts, is_plain.tolist()))):
            is_plain[:] = False
        self._plain = np.flatnonzero(is_plain)
        self.others: list[int] = np.flatnonzero(~(is_plain | (~is_written & np.roll(is_plain, -1)))).tolist()

    def among(self, fields: Sequence[DraftField], starts: Sequence[int]) -> list[DraftField]:
        """The fields of the records that were run, which start at `starts`, with the plain ones in their places."""
        if not len(self._plain):
            return list(fields)
        lines = np.concatenate([starts, self._plain])
        order = np.argsort(lines)
        lines, run = lines[order], len(starts)
        examined = np.flatnonzero(order < run)
        # For each record, the last one that was run.
        above: list[int] = np.maximum.accumulate(np.where(order < run, order, 0)).tolist()
        first = sum(field.role is Role.HEADING for field in fields)
        groups, rows = list(self._pattern.groups.values()), order.tolist()

        def column(at: int) -> list[Any]:
            values, own = fields[at].values, at - first
            if own < 0:
                return list(map(values.__getitem__, above))
            plain = self._columns[own] if own < len(groups) else [None] * len(self._plain)
            return list(map([*values, *plain].__getitem__, rows))

        def cell_at(row: int, at: int) -> Excerpt | None:
            if at < first or rows[row] < run:
                cells: Sequence[Excerpt | None] = fields[at].cells
                return cells[above[row]]
            line = self._lines[int(lines[row])]
            match = self._pattern.match(line.text.rstrip())
            return trimmed_part(line.excerpt, *match.span(groups[at - first])) if match else None

        columns = list(map(column, range(len(fields))))
        records = BulkRecords(columns, cell_at, lines.tolist(), (lines + 1).tolist(), examined.tolist(), headings=first)
        return [replace(field, cells=BulkCells(records, at)) for at, field in enumerate(fields)]


def _letters(texts: Sequence[str | None]) -> int:
    """How many bytes the texts have, without the marks and spaces of ASCII."""
    return len("".join(filter(None, texts)).encode(errors="replace").translate(None, _NO_WORD))
