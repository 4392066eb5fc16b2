"""The one form that texts, files and pages all reach: records by fields, with what is known of each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from rowmill.sources.lines import Locate, Reasons
from rowmill.table import TextOrigin
from rowmill.text.excerpts import Excerpt

Cells = list[Excerpt | None]


class Role(StrEnum):
    TEXT = "text"
    LINK = "link"
    IMAGE = "image"
    HEADING = "heading"  # It stands above a group of records, and is filled down.


@dataclass
class DraftField:
    """A column to be: one cell for each record, and the evidence for what it means."""

    cells: Cells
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
        return [cell.text for cell in self.cells if cell]

    def of_rows(self, rows: Sequence[int | None], done: "dict[int, DraftField] | None" = None) -> "DraftField":
        """The field with just these cells, or none for None. Fields that share `done` still share their wholes."""
        done = {} if done is None else done
        if id(self) not in done:
            done[id(self)] = replace(
                self,
                cells=[None if row is None else self.cells[row] for row in rows],
                machine=[None if row is None else self.machine[row] for row in rows] if self.machine else (),
                cell_scores=[1 if row is None else self.cell_scores[row] for row in rows] if self.cell_scores else (),
                whole=self.whole and self.whole.of_rows(rows, done),
            )
        return done[id(self)]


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
    layout: Callable[[], Mapping[str, Any]] = dict  # The keys of the layout that gives it.

    def __len__(self) -> int:
        return len(self.fields[0].cells) if self.fields else 0

    def places(self) -> set[Any]:
        """The places of the source that its cells come from."""
        return {piece.place for field in self.fields for cell in field.cells if cell for piece in cell.pieces}

    def of_rows(self, rows: Sequence[int | None]) -> "Draft":
        """The draft with just these records, in this order. None gives an empty record."""
        if list(rows) == list(range(len(self))):
            return self
        done: dict[int, DraftField] = {}
        scores = [self.score if row is None else self.row_scores[row] for row in rows] if self.row_scores else ()
        misfits = [row is not None and self.misfits[row] for row in rows] if self.misfits else ()
        fields = [field.of_rows(rows, done) for field in self.fields]
        return replace(self, fields=fields, row_scores=scores, misfits=misfits)
