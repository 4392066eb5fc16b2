"""What a sheet's file says of its cells beside their values."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rowmill import limits
from rowmill.errors import LimitError

Place = tuple[int, int]  # A row and a column, from 0.


class CellStyle(NamedTuple):
    number_format: str | int = 0  # A pattern, or the number of one of Excel's own.
    is_bold: bool = False
    is_shaded: bool = False
    is_struck: bool = False
    indent: int = 0


class StyledText(NamedTuple):
    """A part of a cell's text that has a format of its own."""

    text: str
    is_raised: bool = False
    is_struck: bool = False


PLAIN = CellStyle()


@dataclass
class SheetFormatting:
    """Only what differs from a plain cell is listed."""

    styles: dict[Place, CellStyle] = field(default_factory=dict)
    texts: dict[Place, list[StyledText]] = field(default_factory=dict)
    merges: list[tuple[Place, Place]] = field(default_factory=list)  # The first and last cell of each.
    unsaved_formulas: int = 0


def check_span(name: str, cells: int) -> None:
    """Calamine keeps a place for every cell between the filled ones, so two far apart can fill all memory."""
    if cells > limits.SHEET_CELLS:
        raise LimitError(
            f"{name} spans more than {limits.SHEET_CELLS:,} cells, the limit; delete stray cells, or cut it into parts"
        )
