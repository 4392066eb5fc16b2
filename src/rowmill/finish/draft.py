"""The one form that texts, files and pages all reach: records by fields, with what is known of each."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import chain, islice
from typing import Any, NamedTuple

from rowmill.finish.bulk import FEW_ROWS, BulkCells, BulkRecords
from rowmill.sources.lines import Confidence, Locate, Reasons
from rowmill.table import TextOrigin
from rowmill.table.checks import Check
from rowmill.table.values import Stored
from rowmill.text.excerpts import Excerpt
from rowmill.text.forms import Forms

Cells = list[Excerpt | None]


class Role(StrEnum):
    TEXT = "text"
    LINK = "link"
    IMAGE = "image"
    HEADING = "heading"  # It stands above a group of records, and is filled down.


@dataclass
class DraftField:
    """A column to be: one cell for each record, and the evidence for what it means."""

    cells: Sequence[Excerpt | None]
    role: Role = Role.TEXT
    name: str | None = None  # The user's own word for it, which is final.
    header: str | None = None  # The source's header or key.
    caption: str | None = None  # The caption or connective that was taken out of its cells: "Tel", "by".
    hints: Sequence[str] = ()  # What the markup says: itemprop, classes, tags.
    machine: Sequence[str | None] = ()  # For each cell, a form for programs, such as <time datetime>.
    spare: bool = False  # Junk, unless `fields` or `examples` ask for it.
    score: float = 1.0  # The share of its cells that are expected to be cut right.
    cell_scores: Sequence[float] = ()  # The same for each cell, where it was cut out of a longer text.
    key: str = ""  # What it is known by on other pages of its site.
    levels: Sequence[str] = ()  # The parts of its header, from the widest group of columns down.
    is_stated: bool = False  # The source says where its cells start and end, so they stay as they are.
    whole: "DraftField | None" = None  # The field that it was cut out of, which examples may cut another way.

    @property
    def texts(self) -> list[str]:
        """The text of each cell that is not empty."""
        return self.cells.texts if isinstance(self.cells, BulkCells) else list(filter(None, self.values))

    def first_texts(self, most: int) -> list[str]:
        return list(islice(filter(None, self.values), most))

    @property
    def values(self) -> list[str | None]:
        """The text of each cell, and None for an empty one. For a long table this is far quicker than its cells."""
        cells = self.cells
        return cells.values if isinstance(cells, BulkCells) else [cell.text if cell else None for cell in cells]

    @property
    def forms(self) -> Forms:
        return self.cells.forms if isinstance(self.cells, BulkCells) else Forms.of(self.values)

    @property
    def stored(self) -> list[Stored | None]:
        """A workbook's own value of each cell. It may be empty where there are none."""
        cells = self.cells
        if not isinstance(cells, BulkCells):
            return [cell.facts.stored if cell else None for cell in cells]
        values = list(cells.records.stored[cells.column] if cells.records.stored else ())
        for row in cells.changed if values else ():
            values[row] = None
        return values

    def rows_where(self, test: Callable[[str], object]) -> list[int]:
        """The rows whose text passes a test that does not tell one digit from another. Each form is tried once."""
        return list(self.forms.where(test).nonzero()[0].tolist())

    @property
    def bulk(self) -> BulkRecords | None:
        """The records that it is a column of, if they were read in bulk."""
        return self.cells.records if isinstance(self.cells, BulkCells) else None

    def with_cells(self, changed: Mapping[int, Excerpt | None]) -> "DraftField":
        """The field with other cells in some rows."""
        cells = self.cells
        return replace(
            self,
            cells=BulkCells(cells.records, cells.column, {**cells.changed, **changed})
            if isinstance(cells, BulkCells)
            else [changed.get(row, cell) for row, cell in enumerate(cells)],
            machine=[None if row in changed else form for row, form in enumerate(self.machine)],
            cell_scores=[1 if row in changed else score for row, score in enumerate(self.cell_scores)],
            whole=self.whole and self.whole.with_cells(dict.fromkeys(changed)),
        )

    def of_rows(self, rows: Sequence[int | None], done: dict[int, Any] | None = None) -> "DraftField":
        """The field with just these cells, or none for None. Fields that share `done` still share their wholes."""
        done = {} if done is None else done
        if id(self) not in done:
            done[id(self)] = replace(
                self,
                cells=_cells_of_rows(self.cells, rows, done),
                machine=[None if row is None else self.machine[row] for row in rows] if self.machine else (),
                cell_scores=[1 if row is None else self.cell_scores[row] for row in rows] if self.cell_scores else (),
                whole=self.whole and self.whole.of_rows(rows, done),
            )
        own: DraftField = done[id(self)]
        return own


def _cells_of_rows(
    cells: Sequence[Excerpt | None], rows: Sequence[int | None], done: dict[int, Any]
) -> Sequence[Excerpt | None]:
    if not isinstance(cells, BulkCells) or len(rows) <= FEW_ROWS:
        return [None if row is None else cells[row] for row in rows]
    if id(cells.records) not in done:
        done[id(cells.records)] = cells.records.of_rows(rows)
    old = cells.changed
    changed = {at: old[row] for at, row in enumerate(rows if old else ()) if row is not None and row in old}
    return BulkCells(done[id(cells.records)], cells.column, changed)


class PrintedTotal(NamedTuple):
    """A row of totals that was set aside. Its `cells` are by the `key` of the field that each stands in."""

    row: int  # The number of records above it.
    line: Excerpt
    cells: Mapping[str, Excerpt]


@dataclass
class Draft:
    """One table of a source, before it is finished."""

    fields: list[DraftField]
    score: float  # The share of the finished table's cells that are expected to be right.
    row_scores: Sequence[float] = ()  # The same for each record, where they differ.
    title: str | None = None
    context: Sequence[str] = ()  # The headings and titles around it, the nearest first.
    notes: list[str] = field(default_factory=list)
    locate: Locate = TextOrigin  # From a piece's place, start and end to its origin.
    source: Sequence[str] = ()  # A text's lines, so that what is in no cell can be set aside. Places number them.
    reasons: Reasons = field(default_factory=dict)  # Why some of `source` is in no cell: "title", "total".
    # For a page, which has no lines: the text to account for, with the reason for whatever of it is in no cell.
    stretches: Callable[[], Iterable[tuple[Excerpt, str]]] = tuple
    separator: str | None = None  # Of a CSV file. It is evidence of the decimal mark.
    misfits: Sequence[bool] = ()  # For each record, whether its text did not keep to the layout.
    totals: Sequence[PrintedTotal] = ()
    is_guessed: bool = False  # Neither the source nor the user stated its cells, so its checks and cells judge it.
    checks: Sequence[Check] | None = None  # None until they are made.
    layout: Callable[[], Mapping[str, Any]] = dict  # The keys of the layout that gives it.
    confidence: Confidence | None = None  # Where its text was recognised from a picture.

    def __len__(self) -> int:
        return len(self.fields[0].cells) if self.fields else 0

    def places(self) -> set[Any]:
        """The places of the source that its cells come from."""
        in_bulk = {field.bulk for field in self.fields if field.bulk and self.source}
        columns = (_off_their_lines(field.cells) if field.bulk in in_bulk else field.cells for field in self.fields)
        cells = filter(None, chain.from_iterable(columns))
        return {piece.place for cell in cells for piece in cell.pieces}.union(*(own.lines for own in in_bulk))

    def of_rows(self, rows: Sequence[int | None]) -> "Draft":
        """The draft with just these records, in this order. None gives an empty record."""
        if list(rows) == list(range(len(self))):
            return self
        done: dict[int, Any] = {}
        scores = [self.score if row is None else self.row_scores[row] for row in rows] if self.row_scores else ()
        misfits = [row is not None and self.misfits[row] for row in rows] if self.misfits else ()
        fields = [field.of_rows(rows, done) for field in self.fields]
        kept = sorted(row for row in rows if row is not None)
        totals = [total._replace(row=bisect_left(kept, total.row)) for total in self.totals]
        checks = self.checks and [_of_rows(check, rows) for check in self.checks]
        return replace(self, fields=fields, row_scores=scores, misfits=misfits, totals=totals, checks=checks)


def _off_their_lines(cells: Sequence[Excerpt | None]) -> Iterable[Excerpt | None]:
    """The headings in a column that was read in bulk. The first record under each was examined."""
    if isinstance(cells, BulkCells) and cells.column < cells.records.headings:
        return map(cells.__getitem__, cells.records.examined)
    return ()


def _of_rows(check: Check, rows: Sequence[int | None]) -> Check:
    suspects = set(check.rows)
    return check._replace(rows=[at for at, row in enumerate(rows) if row in suspects]) if suspects else check
