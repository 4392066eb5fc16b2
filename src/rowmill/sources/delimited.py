"""The one reader of CSV. Unlike the `csv` module, it keeps stray quotes and knows where each cell stands."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import dropwhile
from typing import NamedTuple

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.sources.lines import Document, SourceLine, plain_document
from rowmill.text.excerpts import Excerpt, joined, trimmed_part
from rowmill.text.tokens import CODE_FENCE

DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*', re.I)  # Excel's own hint, as a first line.
NO_SEPARATOR = "\0"
SAMPLE_LINES = 200

_SEPARATORS = ("\t", ";", ",", "|")  # The earlier wins a tie: values hold commas more often than tabs.
_ROW_END = re.compile(r"\r\n?|\n")
_QUOTED = re.compile(r'"[^"]*+"')
_DOUBLED_QUOTE = re.compile('""')
_LEAST_EVENNESS, _EVEN_ENOUGH = 0.35, 0.5
_SHARE_UNDER_A_TITLE = 0.6
_FEWEST_UNDER_A_PREAMBLE = 3  # Both rows and columns.


class DelimitedRow(NamedTuple):
    """The cells in `lines[first:stop]`. `is_unclosed` says that one starts with a quote which is never closed."""

    first: int
    stop: int
    cells: list[Excerpt | None]
    is_unclosed: bool = False


def delimited_document(text: str, is_tsv: bool = False) -> Document:
    """A CSV file, with a line for each row. One that is called TSV has another separator only if its first row does."""
    start = [line for line in _ROW_END.split(text[: limits.MB], SAMPLE_LINES) if not CODE_FENCE.fullmatch(line)]
    is_tabbed = is_tsv and ("\t" in text or not separator_of(start[:1]))
    separator = "\t" if is_tabbed else separator_of(start[:SAMPLE_LINES]) or NO_SEPARATOR
    if text.count(separator) > limits.SHEET_CELLS and _QUOTED.sub("", text).count(separator) > limits.SHEET_CELLS:
        raise _too_large()
    document = plain_document(text, _ROW_END)
    lines = [line.excerpt for line in document.lines]
    if lines and CODE_FENCE.fullmatch(lines[0].text):
        document.reasons = {at: "markup" for at, line in enumerate(lines) if CODE_FENCE.fullmatch(line.text)}
        lines = [line for at, line in enumerate(lines) if at not in document.reasons]
    if lines and DECLARED_SEPARATOR.fullmatch(lines[0].text):
        document.reasons[lines.pop(0).pieces[0].place] = "markup"
    document.lines, document.separator = [], separator
    for first, stop, cells, _ in delimited_rows(lines, separator):
        if not any(cells):
            document.lines.append(SourceLine(Excerpt("", ()), cells=cells if lines[first].text.strip() else ()))
        else:
            whole = lines[first] if stop == first + 1 else joined(lines[first:stop])
            document.lines.append(SourceLine(cells[0] if len(cells) == 1 and cells[0] else whole, cells=cells))
    return document


def separator_of(lines: Sequence[str]) -> str | None:
    """The separator that is declared, or that cuts the most rows into the same number of cells. None for one column."""
    if lines and (declared := DECLARED_SEPARATOR.fullmatch(lines[0])):
        return declared[1]
    filled = [Excerpt(line.rstrip("\r\n"), ()) for line in lines[:SAMPLE_LINES] if line.strip()]
    present = [separator for separator in _SEPARATORS if any(separator in line.text for line in filled)]
    evenness = {separator: _evenness(filled, separator) for separator in present}
    best = max(present, key=evenness.__getitem__, default=None)
    return best if best and evenness[best] >= _LEAST_EVENNESS else None


def _evenness(lines: Sequence[Excerpt], separator: str) -> float:
    try:
        widths = [len(row.cells) for row in delimited_rows(lines, separator)]
    except LimitError:
        return 1.0
    cut = Counter(width for width in widths if width > 1)
    if not cut:
        return 0.0
    share = (max(cut.values()) + cut.total()) / (2 * len(widths))
    if widths[0] > 1:
        # A first row that is cut speaks for the separator, however many rows leave their last cells out.
        return max(share, _EVEN_ENOUGH * (widths[0] == max(cut)))
    # A whole first line is a title, or else the header of one column, some of whose values hold this mark.
    body = list(dropwhile((1).__eq__, widths))
    width, count = cut.most_common(1)[0]
    if min(width, count) >= _FEWEST_UNDER_A_PREAMBLE and count >= _SHARE_UNDER_A_TITLE * len(
        widths[widths.index(width) :]
    ):
        return _EVEN_ENOUGH + (1 - _EVEN_ENOUGH) * share  # However long the preamble is, as in a bank's export.
    return share if len(body) > 1 and cut.total() >= _SHARE_UNDER_A_TITLE * len(body) else 0.0


def delimited_rows(lines: Iterable[Excerpt], separator: str) -> Iterator[DelimitedRow]:
    """Each row of some lines. Quotes enclose a cell only if they stand at both of its ends; it may then span lines."""
    ahead, at = _Lookahead(iter(lines)), 0
    while (line := ahead.get(0)) is not None:
        if '"' in line.text:
            row = _quoted_row(ahead, at, separator)
        else:
            row = DelimitedRow(at, at + 1, _plain_cells(line, separator))
        if len(row.cells) > limits.XLSX_COLUMNS:
            raise _too_large()
        yield row
        ahead.skip(row.stop - at)
        at = row.stop


def _too_large() -> LimitError:
    return LimitError(
        f"the table has more than {limits.SHEET_CELLS:,} cells or {limits.XLSX_COLUMNS:,} columns, "
        "the limit; cut it into parts"
    )


class _Lookahead:
    """The lines from the current row on, read as they are needed."""

    def __init__(self, lines: Iterator[Excerpt]) -> None:
        self.lines = lines
        self.held: deque[Excerpt] = deque()

    def get(self, at: int) -> Excerpt | None:
        if at == len(self.held) and (line := next(self.lines, None)) is not None:
            self.held.append(line)
        return self.held[at] if at < len(self.held) else None

    def skip(self, count: int) -> None:
        for _ in range(count):
            self.held.popleft()


def _plain_cells(line: Excerpt, separator: str) -> list[Excerpt | None]:
    cells: list[Excerpt | None] = []
    start = 0
    for text in line.text.split(separator):
        cells.append(trimmed_part(line, start, start + len(text)))
        start += len(text) + 1
    return cells


def _quoted_row(ahead: _Lookahead, first: int, separator: str) -> DelimitedRow:
    opening, closing, inside = _patterns(separator)
    cells: list[Excerpt | None] = []
    at, start, is_unclosed = 0, 0, False
    while True:
        line = ahead.held[at]
        parts: list[Excerpt] = []
        closed = None
        if opened := opening.match(line.text, start):
            inner = opened.end()
            while (later := ahead.get(at + len(parts))) is not None:
                if closed := closing.match(later.text, inner):
                    parts.append(later.part(inner, closed.end(1)))
                if closed or not inside.fullmatch(later.text, inner):
                    break
                parts.append(later.part(inner))
                inner = 0
            is_unclosed |= later is None
        if closed:
            at, end = at + len(parts) - 1, closed.end()
            cell = _undoubled(_with_line_breaks(parts)).stripped()
            cells.append(cell if cell.text else None)
        else:
            end = len(line.text) if (found := line.text.find(separator, start)) < 0 else found
            cells.append(trimmed_part(line, start, end))
        if end >= len(ahead.held[at].text):
            return DelimitedRow(first, first + at + 1, cells, is_unclosed)
        start = end + 1


def _with_line_breaks(parts: Sequence[Excerpt]) -> Excerpt:
    if len(parts) == 1:
        return parts[0]
    return joined((piece for part in parts for piece in (part, Excerpt("\n", ()))), "")


def _undoubled(cell: Excerpt) -> Excerpt:
    if '""' not in cell.text:
        return cell
    return joined(cell.between((match.start() + 1, match.end()) for match in _DOUBLED_QUOTE.finditer(cell.text)), "")


@cache
def _patterns(separator: str) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    inside = '(?:[^"]++|"")*+'
    return re.compile(' *+"'), re.compile(rf'({inside})" *+(?={re.escape(separator)}|\Z)'), re.compile(inside)
