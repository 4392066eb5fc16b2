"""The ways in which one stretch of every row could be cut in two."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import fmean
from typing import NamedTuple

from rowmill.finish.cutting.gaps import Gap, gaps_of
from rowmill.lists.api import split_list
from rowmill.lists.layout import Marks, Row
from rowmill.lists.regular import regular_layouts
from rowmill.table import TextOrigin
from rowmill.text.kinds import kind_of
from rowmill.text.shapes import shape_of
from rowmill.text.tokens import WORD, Span

Halves = tuple[Span | None, Span | None]

_SAMPLE = 20
_RARE_SHARE = 0.15  # A separator in fewer rows is cut at only if the splitter cuts there.


class Opinion(NamedTuple):
    """The splitter's cells of each row, its score, and whether an exact rule made them."""

    rows: list[Row]
    score: float
    by_rule: bool
    row_scores: Sequence[float]


class Rows:
    """A field's texts, each with its gaps worked out on first use."""

    def __init__(self, texts: Sequence[str], marks: Marks | None) -> None:
        self.texts, self.marks = texts, marks or [()] * len(texts)
        self._gaps: dict[int, list[Gap]] = {}

    def gaps(self, row: int, span: Span) -> list[Gap]:
        if row not in self._gaps:
            self._gaps[row] = gaps_of(self.texts[row])
        return [gap for gap in self._gaps[row] if span[0] < gap.start and gap.end < span[1]]

    def outer_gaps(self, row: int, span: Span) -> list[Gap]:
        """Those that are in no bracket or quote that opens within the span."""
        gaps = self.gaps(row, span)
        base = min(gaps[0].before, gaps[-1].after) if gaps else 0
        return [gap for gap in gaps if gap.depth <= base]

    def opinion(self, spans: Sequence[Span | None]) -> Opinion:
        starts = [span[0] if span else 0 for span in spans]
        texts = [text[slice(*span)] if span else "" for text, span in zip(self.texts, spans, strict=True)]
        marks = [
            [(max(0, start - shift), end - shift) for start, end in own if shift < end and start < shift + len(text)]
            for own, shift, text in zip(self.marks, starts, texts, strict=True)
        ]
        table = split_list(texts, marks=marks if any(marks) else None)
        rows: list[Row] = [
            [(cell.start + shift, cell.end + shift) if isinstance(cell, TextOrigin) else None for cell in cells]
            for cells, shift in zip(table.origins, starts, strict=True)
        ]
        worded = [text for text in texts[:200] if WORD.search(text)]
        return Opinion(rows, table.score, bool(worded) and any(regular_layouts(worded)), table.row_scores)


@dataclass
class Stretch:
    """One span of each row that has it: a field in the making."""

    rows: Rows
    spans: list[Span | None]
    opinion: Opinion
    depth: int = 0  # How many cuts made it.

    @cached_property
    def sample(self) -> list[tuple[int, Span]]:
        filled = [(row, span) for row, span in enumerate(self.spans) if span]
        return filled[:: -(-len(filled) // _SAMPLE) or 1]

    @cached_property
    def outer_gaps(self) -> list[list[Gap]]:
        return [self.rows.outer_gaps(row, span) for row, span in self.sample]

    def cells(self, row: int, span: Span) -> list[tuple[int, Span]]:
        """The splitter's cells in the span, by column."""
        return [
            (column, (max(cell[0], span[0]), min(cell[1], span[1])))
            for column, cell in enumerate(self.opinion.rows[row])
            if cell and cell[0] < span[1] and span[0] < cell[1]
        ]


class Cut(NamedTuple):
    """At the first or last separator of a kind; or with no kind, before one of the splitter's columns."""

    kind: str | None
    place: int  # The column; or 0 for the first separator and -1 for the last.

    def halves(self, stretch: Stretch, rows: Sequence[tuple[int, Span]]) -> list[Halves]:
        if self.kind is None:
            return [self._at_column(stretch.cells(row, span), span) for row, span in rows]
        found: list[Halves] = []
        for row, span in rows:
            gaps = [gap for gap in stretch.rows.outer_gaps(row, span) if self.kind in gap.kinds]
            found.append(_parted(stretch.rows.texts[row], span, gaps[self.place]) if gaps else (span, None))
        return _uncut_placed(found, [stretch.rows.texts[row] for row, _ in rows])

    def _at_column(self, cells: list[tuple[int, Span]], span: Span) -> Halves:
        left = [cell for column, cell in cells if column < self.place]
        right = [cell for column, cell in cells if column >= self.place]
        if left and right:
            return (span[0], left[-1][1]), (right[0][0], span[1])
        return (None, span) if right else (span, None)


def cuts_of(stretch: Stretch) -> Iterator[Cut]:
    columns = sorted({column for row, span in stretch.sample for column, _ in stretch.cells(row, span)})
    yield from (Cut(None, column) for column in columns[1:])
    rows = [Counter(kind for gap in gaps for kind in gap.kinds) for gaps in stretch.outer_gaps]
    for kind, count in Counter(kind for kinds in rows for kind in kinds).items():
        if count >= _RARE_SHARE * len(rows) and (count > 1 or len(rows) < 4):
            yield Cut(kind, 0)
            if any(kinds[kind] > 1 for kinds in rows):
                yield Cut(kind, -1)


def _parted(text: str, span: Span, gap: Gap) -> Halves:
    """Marks that touch a word stay with it for now, so that each half still reads as it did."""
    between = text[gap.start : gap.end].split()
    own_left = len(between[0]) if between and not text[gap.start].isspace() else 0
    own_right = len(between[-1]) if between and not text[gap.end - 1].isspace() else 0
    if own_left == gap.end - gap.start:
        own_left = own_right = 0
    own_left -= own_left > 0 and text[gap.start + own_left - 1] in ",;:"
    return (span[0], gap.start + own_left), (gap.end - own_right, span[1])


@lru_cache(maxsize=1 << 13)
def look_of(text: str) -> tuple[str | None, str]:
    bare = text.strip("()[].,")
    return kind_of(bare) if len(bare) < 200 else None, shape_of(bare)


def _uncut_placed(halves: list[Halves], texts: Sequence[str]) -> list[Halves]:
    """A row without the separator goes to the right if it is more like what stands there."""
    both = [
        (text[slice(*left)], text[slice(*right)])
        for text, (left, right) in zip(texts, halves, strict=True)
        if left and right
    ]
    if not both or len(both) == len(halves):
        return halves
    sides = [(Counter(map(look_of, side)), fmean(map(len, side))) for side in zip(*both[:_SAMPLE], strict=True)]

    def is_right(text: str) -> bool:
        left, right = (
            2 * looks[look_of(text)] / looks.total() + min(len(text), length) / max(len(text), length)
            for looks, length in sides
        )
        return right > left + 0.4

    return [
        (None, left) if left and not right and is_right(text[slice(*left)]) else (left, right)
        for text, (left, right) in zip(texts, halves, strict=True)
    ]
