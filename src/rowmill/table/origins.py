"""Where a cell came from."""

from typing import NamedTuple


class TextOrigin(NamedTuple):
    """The cell is `lines[line][start:end]`."""

    line: int
    start: int
    end: int


class NodeOrigin(NamedTuple):
    """The cell is text, or the named attribute, of the element that the CSS selector `path` selects."""

    path: str
    attribute: str | None = None


class BoxOrigin(NamedTuple):
    """The cell is in this box of a page, counted from 1, from the top left: in a PDF's points or an image's pixels."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class SheetOrigin(NamedTuple):
    """The cell is in this cell of a spreadsheet, such as "B7"."""

    sheet: str
    cell: str


PieceOrigin = TextOrigin | NodeOrigin | BoxOrigin | SheetOrigin

# A cell of several values or pieces has one origin for each.
Origin = PieceOrigin | list[NodeOrigin] | list[PieceOrigin] | None
