"""What every way of splitting is given, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rowmill.text.tokens import Span

Row = list[Span | None]
Marks = Sequence[Sequence[Span]]  # For each line, the spans that links, italics and the like cover.


class Example(NamedTuple):
    """A line as the user wants it split. `line` is its place in the list, or None if it is not there."""

    text: str
    row: Row
    line: int | None


@dataclass
class Layout:
    """For each line, the span of each column's cell, and the share of those cells expected to be right."""

    rows: list[Row]
    row_scores: list[float]
    names: Sequence[str] = ()  # Where the format itself names its columns.
    quoted: bool = False  # Whether a doubled quote in a quoted cell stands for one.

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0


def trimmed(line: str, start: int, end: int) -> Span | None:
    """The span without white space at its ends, or None if that is all it holds."""
    text = line[start:end]
    body = text.lstrip()
    return (end - len(body), start + len(text.rstrip())) if body else None


def cells_of(line: str, row: Row) -> list[str | None]:
    return [line[span[0] : span[1]] if span else None for span in row]
