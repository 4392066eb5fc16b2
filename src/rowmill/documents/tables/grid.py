"""Rows of cells as they are laid out, before it is known which of them are records."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache

from rowmill.lists.layout import check_size
from rowmill.sources.lines import SourceLine
from rowmill.sources.office.pdf import PlacedLine
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.placed import Words, placed_words

_ROWS_SAMPLED = 300

_words = lru_cache(maxsize=512)(placed_words)


class Form(StrEnum):
    """What told the cells apart."""

    STATED = "stated"  # The file's format, or a PDF's ruling lines.
    STACKED = "stacked"  # A PDF's ruling lines, which part its columns but not all of its rows.
    DELIMITED = "delimited"
    TABBED = "tabbed"
    BOXED = "boxed"
    ALIGNED = "aligned"
    LAYERED = "layered"  # Each record has as many lines as the header.
    CONTENTS = "contents"


@dataclass(slots=True)
class GridRow:
    """A merged cell is the same object in each place that it covers. A row with no cells is loose text."""

    line: SourceLine
    cells: list[Excerpt | None] = field(default_factory=list)
    at: int = 0  # Its place among the document's lines.
    gap: bool = False  # There is an empty line above it.
    ruled: bool = False  # There is a rule above it.
    hanging: bool = False  # Its first cell is indented in its column.
    misfit: bool = False  # Its words do not keep to the columns.
    _known: object = field(default=None, init=False, repr=False, compare=False)
    _filled: list[int] = field(default_factory=list, init=False, repr=False, compare=False)

    @property
    def filled(self) -> list[int]:
        """The first column of each cell. It is asked for often, and kept until the row is given other cells."""
        cells = self.cells
        if self._known is not cells:
            self._known = cells
            self._filled = [at for at, cell in enumerate(cells) if cell and not (at and cell is cells[at - 1])]
        return self._filled

    @property
    def texts(self) -> list[str | None]:
        return [cell.text if cell else None for cell in self.cells]

    def with_cells(self, cells: list[Excerpt | None], hanging: bool = False, misfit: bool = False) -> "GridRow":
        return GridRow(self.line, cells, self.at, self.gap, self.ruled, hanging, misfit)

    @property
    def is_placed(self) -> bool:
        return isinstance(self.line, PlacedLine)

    @property
    def words(self) -> Words:
        return self.line.words if isinstance(self.line, PlacedLine) else _words(self.line.text)

    @property
    def is_close(self) -> bool:
        return isinstance(self.line, PlacedLine) and self.line.is_close

    @property
    def is_bold(self) -> bool:
        marked = sum(end - start for start, end in self.line.marks) if not self.line.links else 0
        return marked > 0 and marked >= len("".join(self.line.text.split()))


@dataclass
class CellGrid:
    """One table, with the lines above and between its rows. Every row with cells has as many as the others."""

    rows: list[GridRow]
    form: Form = Form.STATED
    title: str | None = None

    @property
    def wraps(self) -> bool:
        """Whether a cell may go on in the next row."""
        return self.form in (Form.TABBED, Form.BOXED, Form.ALIGNED, Form.STACKED)

    @property
    def is_exact(self) -> bool:
        """Whether the file itself says where each cell is, so that an empty one is meant."""
        return self.form in (Form.STATED, Form.DELIMITED)

    @property
    def width(self) -> int:
        return next((len(row.cells) for row in self.rows if row.cells), 0)


def sampled(rows: Sequence[GridRow]) -> Sequence[GridRow]:
    """Enough rows to learn a table's habits from. The step is odd, lest it fall in with records of two lines."""
    return rows[:: (len(rows) // _ROWS_SAMPLED) | 1]


def own_cells(row: GridRow) -> list[Excerpt]:
    """Each cell once."""
    return [cell for at in row.filled if (cell := row.cells[at])]


def padded(rows: list[GridRow], form: Form) -> CellGrid:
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
            empty = {at for at in empty if not row.cells[at]}
    for row in rows if empty else ():
        row.cells = [cell for at, cell in enumerate(row.cells) if at not in empty]
    return CellGrid(rows, form)


def joined_line(rows: Sequence[GridRow]) -> SourceLine:
    """The first row's line, with the text of them all."""
    return replace(rows[0].line, excerpt=joined(row.line.excerpt for row in rows))
