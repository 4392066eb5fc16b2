"""A document as lines, with whatever its format says about them. Text, Markdown, Word and PDF all become this."""

from collections.abc import Callable, Collection, Iterable, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.lazy import OnDemand, lazy_regex
from rowmill.table.origins import PieceOrigin, TextOrigin
from rowmill.table.values import Stored
from rowmill.text.excerpts import Excerpt
from rowmill.text.placed import Words
from rowmill.text.tokens import UNICODE_LINE_ENDS, Span

Locate = Callable[[Any, int, int], PieceOrigin]
# From a piece's place, start and end to how sure it is, from 0 to 1, that its least sure word was read right.
Confidence = Callable[[Any, int, int], float]
# Told a stage's name, how many pages are done, and how many there are.
Progress = Callable[[str, int, int | None], object]

# From a column and its decimal mark to how many figures some records have there, and their sum.
Sums = Callable[[int, str], tuple[int, float]]
# Why some of the source is in no cell: by its line's number, or by that and the place where it starts in the line.
Reasons = MutableMapping[int | tuple[int, int], str]

_COLOUR_CODE = lazy_regex(r"\x1b\[[0-9;?]{0,30}[A-Za-z]|\ufeff|\x0c|^\u200e")
_CODE_STARTS = "\x1b\ufeff\x0c\u200e"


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
    left_out: Sums | None = None  # Of the records right above it, where a long table was abridged.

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


class Block(NamedTuple):
    """A table's rows by columns of text, which are quick to get for any number of rows."""

    first: int  # Its first row's place among the document's lines.
    columns: Sequence[list[str | None]]
    starts: Sequence[int]  # The line of the source that each row starts on, and the one after the last.
    marked: Collection[int]  # The rows that the format sets apart, whose texts here may be incomplete.
    cells_of: Callable[[int], Sequence[Excerpt | None] | None]  # A row's, with places. None where only judging tells.
    stored: Sequence[Sequence[Stored | None]] = ()  # A workbook's own values, by columns.
    nodes: Sequence[object] = ()  # A page has no lines, so its starts are -1 and these are its rows.


class StatedLines(OnDemand[SourceLine]):
    """The lines of a format that states its cells. Each is made when it is first used."""

    def __init__(self, length: int, make: Callable[[int], SourceLine], blocks: Callable[[], Iterable[Block]]) -> None:
        super().__init__(length, make)
        self.blocks = cache(lambda: list(blocks()))


class TextLines(OnDemand[SourceLine]):
    """The lines of a text with no markup. Each is made when it is first used, and their `texts` are at hand."""

    def __init__(self, source: Sequence[str]) -> None:
        super().__init__(len(source), lambda at: SourceLine(seen_line(source, at)))
        self.texts = seen_texts(source)


@dataclass
class Document:
    """The lines to read, and the source's own lines, which the places of their pieces number."""

    lines: Sequence[SourceLine]
    source: Sequence[str]
    locate: Locate = TextOrigin
    reasons: Reasons = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # What could not be read.
    separator: str | None = None  # Of a CSV file.
    confidence: Confidence | None = None  # Only where text was recognised from a picture.
    # If it is tabulated again and again, its tables by the options that they were guessed under. A copy has none.
    guesses: dict[str, Any] | None = field(default=None, init=False, compare=False, repr=False)


def source_lines(text: str, other_ends: str = UNICODE_LINE_ENDS) -> list[str]:
    """A text's lines, within the limits."""
    for end in ("\r\n", "\r", *other_ends):
        text = text.replace(end, "\n")
    lines = text.split("\n", limits.DOCUMENT_LINES + 1)
    if len(lines) - (not lines[-1]) > limits.DOCUMENT_LINES:
        raise LimitError(f"the text has more than {limits.DOCUMENT_LINES:,} lines, the limit; cut it into parts")
    if len(longest := max(lines, key=len)) > limits.LINE_CHARACTERS:
        raise LimitError(
            f"line {lines.index(longest) + 1} has {len(longest):,} characters, past the limit of "
            f"{limits.LINE_CHARACTERS:,}; put each item on a line of its own"
        )
    return lines if lines[-1] else lines[:-1]


def plain_document(text: str) -> Document:
    """A text with no markup. A terminal's colour codes are not part of what one sees."""
    source = source_lines(text)
    return Document(TextLines(source), source)


def seen_line(source: Sequence[str], at: int) -> Excerpt:
    """One of a text's lines, without colour codes."""
    return Excerpt.of(source[at], at).without(_COLOUR_CODE)


def seen_texts(source: Sequence[str]) -> list[str]:
    """The text of each `seen_line`."""
    has_codes = any(map("".join(source).__contains__, _CODE_STARTS))
    return [_COLOUR_CODE.sub("", line) for line in source] if has_codes else list(source)


def reasons_of(left_out: Iterable[tuple[Excerpt, str]]) -> Reasons:
    """The reasons why these parts of lines are in no cell."""
    return {(piece.place, piece.start): reason for part, reason in left_out for piece in part.pieces[:1]}
