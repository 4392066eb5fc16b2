"""What every way of splitting is given, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.text.tokens import Span

Row = list[Span | None]
Marks = Sequence[Sequence[Span]]  # For each line, the spans that links, italics and the like cover.


class Example(NamedTuple):
    """A line as the user wants it split. `line` is its place in the list, or None if it is not there."""

    text: str
    row: Row
    line: int | None
    guessed: bool = False  # Whether it is a row of our own, which shows the columns but no wish of the user.


class Job(NamedTuple):
    """Lines that are not blank, and what is known of their columns."""

    lines: Sequence[str]
    width: int | None = None
    examples: Sequence[Example] = ()
    marks: Marks | None = None


@dataclass
class Layout:
    """For each line, the span of each column's cell, and the share of those cells expected to be right."""

    rows: Sequence[Row]
    row_scores: list[float]
    names: Sequence[str] = ()  # Where the format itself names its columns.
    quoted: bool = False  # Whether a doubled quote in a quoted cell stands for one.
    partial: bool = False  # Whether a row with no cell is still to be split.
    cells: list[list[str | None]] | None = None  # The rows' text, where that came cheaper than their spans.

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0


def check_size(rows: int, width: int) -> None:
    """Refuse a table before its rows are padded to its width, which is what takes the memory."""
    if width > limits.COLUMNS or width * rows > limits.LIST_CELLS:
        raise LimitError(
            f"the table would have {rows:,} rows of {width:,} columns, past the limit of "
            f"{limits.COLUMNS:,} columns or {limits.LIST_CELLS:,} cells"
        )


def trimmed(line: str, start: int, end: int) -> Span | None:
    """The span without white space at its ends, or None if that is all it holds."""
    text = line[start:end]
    body = text.lstrip()
    return (end - len(body), start + len(text.rstrip())) if body else None


def cells_of(line: str, row: Row) -> list[str | None]:
    return [line[span[0] : span[1]] if span else None for span in row]


def unquoted_cells(line: str, row: Row) -> list[str | None]:
    cells = cells_of(line, row)
    if '""' not in line:
        return cells
    return [
        cell.replace('""', '"') if cell and span and line[: span[0]].rstrip().endswith('"') else cell
        for cell, span in zip(cells, row, strict=True)
    ]


def covering(rows: Sequence[Row], least: int) -> list[int]:
    """The places of the earliest rows that between them fill every column, and of at least so many."""
    filled = [{column for column, span in enumerate(row) if span} for row in rows]
    missing = set().union(*filled)
    waiting = list(range(len(rows)))
    chosen: list[int] = []
    while waiting and (missing or len(chosen) < least):
        best = max(waiting, key=lambda at: len(filled[at] & missing) - 3 * at / len(rows))
        if missing and not filled[best] & missing:
            best = next(at for at in waiting if filled[at] & missing)
        waiting.remove(best)
        chosen.append(best)
        missing -= filled[best]
    return chosen
