"""Rows of cells as they are laid out, before it is known which of them are records."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import TypeVar

from rowmill.lists.layout import check_size
from rowmill.sources.lines import PlacedLine, SourceLine
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.placed import Words, placed_words

Item = TypeVar("Item")
_ROWS_SAMPLED = 300
_words = lru_cache(maxsize=512)(placed_words)


class Form(StrEnum):
    """What told the cells apart."""

    STATED = "stated"  # The file's format.
    MARKUP = "markup"  # A page's elements.
    DELIMITED = "delimited"  # A separator that a text keeps to in every line.
    RULED = "ruled"  # A PDF's ruling lines.
    TABBED = "tabbed"
    BOXED = "boxed"
    ALIGNED = "aligned"
    LAYERED = "layered"  # Each record has as many lines as the header.
    CONTENTS = "contents"


class RowRole(IntEnum):
    """What a row is."""

    HEADER = 0
    RECORD = 1
    WRAP = 2  # It goes on with the row above.
    LEAD = 3  # It starts the record below, as the first line of a cell that is centred in its row does.
    HEADING = 4
    TOTAL = 5
    ASIDE = 6


@dataclass(slots=True)
class GridRow:
    """A merged cell is the same object in each place that it covers. A row with no cells is loose text."""

    line: SourceLine
    cells: list[Excerpt | None] = field(default_factory=list)
    at: int = 0  # Its place among the document's lines.
    gap: bool = False  # There is an empty line above it.
    ruled: bool = False  # There is a rule above it.
    told: RowRole | None = None  # What the user, or the markup, says that it is.
    misfit: bool = False  # Its words do not keep to the columns.
    barred: frozenset[RowRole] = frozenset()  # What the user's layout says that it is not.
    _known: object = field(default=None, init=False, repr=False, compare=False)
    _filled: list[int] = field(default_factory=list, init=False, repr=False, compare=False)
    _own: list[Excerpt] = field(default_factory=list, init=False, repr=False, compare=False)

    @property
    def filled(self) -> list[int]:
        """The first column of each cell. It is asked for often, and kept until the row is given other cells."""
        cells = self.cells
        if self._known is not cells:
            self._known, self._own = cells, []
            self._filled = [at for at, cell in enumerate(cells) if cell and not (at and cell is cells[at - 1])]
        return self._filled

    @property
    def own_cells(self) -> Sequence[Excerpt]:
        """Each cell once. Loose text is one."""
        if self._known is not self.cells or not self._own:
            self._own = [cell for at in self.filled if (cell := self.cells[at])] or [self.line.excerpt.stripped()]
        return self._own

    @property
    def texts(self) -> list[str | None]:
        return [cell.text if cell else None for cell in self.cells]

    @property
    def span(self) -> int:
        """How many columns its cells cover."""
        return len(self.cells) - self.cells.count(None)

    def shares_a_cell_with(self, other: "GridRow") -> bool:
        """Whether a cell is merged over both rows."""
        return any(a and a is b for a, b in zip(self.cells, other.cells, strict=False))

    def with_cells(self, cells: list[Excerpt | None], misfit: bool = False) -> "GridRow":
        return GridRow(self.line, cells, self.at, self.gap, self.ruled, self.told, misfit, self.barred)

    @property
    def is_placed(self) -> bool:
        return isinstance(self.line, PlacedLine)

    @property
    def page(self) -> int:
        return self.line.page if isinstance(self.line, PlacedLine) else 0

    @property
    def size(self) -> float:
        """Of its type, in points; 0 where the source has none."""
        return self.line.size if isinstance(self.line, PlacedLine) else 0.0

    @property
    def words(self) -> Words:
        return self.line.words if isinstance(self.line, PlacedLine) else _words(self.line.text)

    @property
    def indent(self) -> float:
        """How far its first cell stands from its column's edge, or a line from the margin, in characters' widths."""
        if self.line.cells or not self.words:
            return self.own_cells[0].facts.indent
        return self.words[0].left

    @property
    def is_bold(self) -> bool:
        if all(cell.facts.is_bold for cell in self.own_cells):
            return True
        marked = sum(end - start for start, end in self.line.marks) if not self.line.links else 0
        return marked > 0 and marked >= len("".join(self.line.text.split()))

    @property
    def is_shaded(self) -> bool:
        return all(cell.facts.is_shaded for cell in self.own_cells)

    @property
    def is_declared_header(self) -> bool:
        return all(cell.facts.is_header for cell in self.own_cells)


@dataclass
class Grid:
    """One table, with the lines around and between its rows. Every row with cells has as many as the others."""

    rows: list[GridRow]
    form: Form = Form.STATED
    title: str | None = None
    is_cut: bool = False  # At places that a layout gives.

    @property
    def is_exact(self) -> bool:
        """Whether the source itself says where each cell is, so that an empty one is meant."""
        return self.form in (Form.STATED, Form.MARKUP, Form.DELIMITED)

    @property
    def width(self) -> int:
        return next((len(row.cells) for row in self.rows if row.cells), 0)


def sampled(items: Sequence[Item], count: int = _ROWS_SAMPLED) -> Sequence[Item]:
    """About so many rows, evenly spread. The step is odd, lest it fall in with records of two lines."""
    return items[:: (len(items) // count) | 1]


def padded(rows: list[GridRow], form: Form) -> Grid:
    """The rows at one width, without the columns that are empty in all of them."""
    width = 0
    for row in rows:
        if len(row.cells) > width and row.filled:
            width = max(width, max(at for at, cell in enumerate(row.cells, 1) if cell))
    check_size(len(rows), width)
    empty = set(range(width))
    for row in rows:
        if row.cells:
            if len(row.cells) != width:
                row.cells = row.cells[:width] + [None] * (width - len(row.cells))
            empty = empty and empty.difference(row.filled)
    for row in rows if empty else ():
        row.cells = [cell for at, cell in enumerate(row.cells) if at not in empty]
    return Grid(rows, form)


def joined_line(rows: Sequence[GridRow]) -> SourceLine:
    """The first row's line, with the text of them all."""
    return replace(rows[0].line, excerpt=joined(row.line.excerpt for row in rows))
