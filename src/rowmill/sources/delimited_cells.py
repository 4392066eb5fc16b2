"""Delimited lines as rows of cells, each of which knows where it stands."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.sources.delimited import DECLARED_SEPARATOR, separator_of
from rowmill.sources.lines import Document, SourceLine, plain_document
from rowmill.text.excerpts import Excerpt, Piece, joined
from rowmill.text.tokens import CODE_FENCE

_MOST_LINES_IN_CELL = 200  # A quote that is not closed by then is part of a value, such as a size in inches.
_LINES_SNIFFED = 200
_DOUBLED_QUOTE = re.compile('""')


class DelimitedRow(NamedTuple):
    """The cells in `lines[first:stop]`."""

    first: int
    stop: int
    cells: list[Excerpt | None]


def delimited_document(text: str, separator: str | None = None) -> Document:
    """A CSV file, with a line for each row. One that has a single column is a list."""
    document = plain_document(text)
    lines = [line.excerpt for line in document.lines]
    if lines and CODE_FENCE.fullmatch(lines[0].text):
        document.reasons = {at: "markup" for at, line in enumerate(lines) if CODE_FENCE.fullmatch(line.text)}
        lines = [line for at, line in enumerate(lines) if at not in document.reasons]
    separator = separator or separator_of([line.text for line in lines[:_LINES_SNIFFED]])
    if lines and DECLARED_SEPARATOR.fullmatch(lines[0].text):
        document.reasons[lines[0].pieces[0].place] = "separator"
        del lines[0]
    rows = []
    for first, stop, cells in delimited_rows(lines, separator or "\0"):
        if not any(cells):
            rows.append(SourceLine(Excerpt("", ()), cells=cells if lines[first].text.strip() else ()))
        elif separator:
            rows.append(SourceLine(lines[first] if stop == first + 1 else joined(lines[first:stop]), cells=cells))
        else:
            rows.append(SourceLine(joined(filter(None, cells))))
    document.lines = rows
    return document


def delimited_rows(lines: Sequence[Excerpt], separator: str) -> Iterator[DelimitedRow]:
    """Quotes enclose a cell only if they stand at both of its ends. Such a cell may hold line breaks."""
    at = count = 0
    while at < len(lines):
        line = lines[at]
        if '"' in line.text:
            row = _quoted_row(lines, at, separator)
        else:
            row = DelimitedRow(at, at + 1, _plain_cells(line, separator))
        count += len(row.cells)
        if count > limits.SHEET_CELLS or len(row.cells) > limits.XLSX_COLUMNS:
            raise LimitError(
                f"the table has more than {limits.SHEET_CELLS:,} cells or {limits.XLSX_COLUMNS:,} columns, "
                "the limit; cut it into parts"
            )
        yield row
        at = row.stop


def _plain_cells(line: Excerpt, separator: str) -> list[Excerpt | None]:
    cells: list[Excerpt | None] = []
    start = 0
    for text in line.text.split(separator):
        cells.append(trimmed_part(line, start, start + len(text)))
        start += len(text) + 1
    return cells


def trimmed_part(line: Excerpt, start: int, end: int) -> Excerpt | None:
    """A span of a line without white space at its ends, or None if that is all it holds."""
    text = line.text[start:end]
    body = text.strip()
    if not body:
        return None
    start += 0 if text[0] == body[0] else text.index(body[0])
    if len(line.pieces) == 1 and (piece := line.pieces[0]).length == len(line.text):
        return Excerpt(body, (Piece(0, len(body), piece.place, piece.start + start),))
    return line.part(start, start + len(body))


def _quoted_row(lines: Sequence[Excerpt], first: int, separator: str) -> DelimitedRow:
    opening, closing, unclosed = _patterns(separator)
    cells: list[Excerpt | None] = []
    at, start = first, 0
    while True:
        text = lines[at].text
        parts: list[Excerpt] = []
        closed = None
        if opened := opening.match(text, start):
            inner = opened.end()
            for last in range(at, min(len(lines), at + _MOST_LINES_IN_CELL)):
                if closed := closing.match(lines[last].text, inner):
                    parts.append(lines[last].part(inner, closed.end(1)))
                    break
                if not unclosed.fullmatch(lines[last].text, inner):
                    break
                parts.append(lines[last].part(inner))
                inner = 0
        if closed:
            at, end = at + len(parts) - 1, closed.end()
            cell = _undoubled(parts[0] if len(parts) == 1 else joined(parts, "\n")).stripped()
            cells.append(cell if cell.text else None)
        else:
            end = len(text) if (found := text.find(separator, start)) < 0 else found
            cells.append(trimmed_part(lines[at], start, end))
        if end >= len(lines[at].text):
            return DelimitedRow(first, at + 1, cells)
        start = end + 1


def _undoubled(cell: Excerpt) -> Excerpt:
    if '""' not in cell.text:
        return cell
    return joined(cell.between((match.start() + 1, match.end()) for match in _DOUBLED_QUOTE.finditer(cell.text)), "")


@cache
def _patterns(separator: str) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    inside = '(?:[^"]++|"")*+'
    return re.compile(' *+"'), re.compile(rf'({inside})" *+(?={re.escape(separator)}|\Z)'), re.compile(inside)
