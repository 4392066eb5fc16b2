"""A document as lines, with whatever its format says about them. Text, Markdown, Word and PDF all become this."""

import re
from collections.abc import Callable, Iterable, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.table.origins import PieceOrigin, TextOrigin
from rowmill.text.excerpts import Excerpt
from rowmill.text.placed import Words
from rowmill.text.tokens import LINE_END, Span

Locate = Callable[[Any, int, int], PieceOrigin]

# Why some of the source is in no cell: by its line's number, or by that and the place where it starts in the line.
Reasons = MutableMapping[int | tuple[int, int], str]

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]{0,30}[A-Za-z]|\ufeff|\x0c|^\u200e")


class Link(NamedTuple):
    """A span of a line, and the address that it leads to."""

    span: Span
    address: Excerpt


@dataclass(slots=True)
class SourceLine:
    """A line as its reader sees it, indent and all. Every other attribute is given only where the format states it."""

    excerpt: Excerpt
    heading: int = 0  # Its level, from 1 for the highest.
    item: int = 0  # The depth of the list item that it starts, from 1.
    marks: Sequence[Span] = ()  # What is bold, in italics or a link.
    links: Sequence[Link] = ()
    cells: Sequence[Excerpt | None] = ()  # It is a row of a table.
    starts_table: bool = False  # It is a table's first row, in a format that says where tables end.
    aside: str = ""  # Why it is no record, such as "page header".

    @property
    def text(self) -> str:
        return self.excerpt.text


@dataclass(slots=True)
class PlacedLine(SourceLine):
    """A line of a PDF. Its words stand where the page puts them, which no count of spaces could say."""

    words: Words = ()
    size: float = 0.0  # Of its type, in points.
    page: int = 0
    step: float = 0.0  # How far it stands under the line above, in its own size; 0 at the top of a page or column.


@dataclass
class Document:
    """The lines to read, and the source's own lines, which the places of their pieces number."""

    lines: list[SourceLine]
    source: Sequence[str]
    locate: Locate = TextOrigin
    reasons: Reasons = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # What could not be read.
    separator: str | None = None  # Of a CSV file.


def source_lines(text: str, line_end: re.Pattern[str] = LINE_END) -> list[str]:
    """A text's lines, within the limits."""
    lines = line_end.split(text, limits.DOCUMENT_LINES + 1)
    if len(lines) - (not lines[-1]) > limits.DOCUMENT_LINES:
        raise LimitError(f"the text has more than {limits.DOCUMENT_LINES:,} lines, the limit; cut it into parts")
    if len(longest := max(lines, key=len)) > limits.LINE_CHARACTERS:
        raise LimitError(
            f"line {lines.index(longest) + 1} has {len(longest):,} characters, past the limit of "
            f"{limits.LINE_CHARACTERS:,}; put each item on a line of its own"
        )
    return lines if lines[-1] else lines[:-1]


def plain_document(text: str, line_end: re.Pattern[str] = LINE_END) -> Document:
    """A text with no markup. A terminal's colour codes are not part of what one sees."""
    source = source_lines(text, line_end)
    return Document([SourceLine(Excerpt.of(line, at).without(_COLOUR_CODE)) for at, line in enumerate(source)], source)


def reasons_of(left_out: Iterable[tuple[Excerpt, str]]) -> Reasons:
    """The reasons why these parts of lines are in no cell."""
    return {(piece.place, piece.start): reason for part, reason in left_out for piece in part.pieces[:1]}
