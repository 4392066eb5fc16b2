"""The one reader of CSV. Unlike the `csv` module, it keeps stray quotes and knows where each cell stands."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, compress, dropwhile, islice
from typing import NamedTuple

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import Block, Document, SourceLine, StatedLines, seen_line, seen_texts, source_lines
from rowmill.text.excerpts import Excerpt, joined, trimmed_part
from rowmill.text.tokens import CODE_FENCE

DECLARED_SEPARATOR = lazy_regex(r'"?sep=(.)"?\s*', re.I)  # Excel's own hint, as a first line.
NO_SEPARATOR = "\0"
SAMPLE_LINES = 200

_SEPARATORS = ("\t", ";", ",", "|")  # The earlier wins a tie: values hold commas more often than tabs.
_ROW_END = lazy_regex(r"\r\n?|\n")
_BREAK = Excerpt("\n", ())
_QUOTED = lazy_regex(r'"[^"]*+"')
_DOUBLED_QUOTE = lazy_regex('""')
_QUOTED_TEXT = '[^"]*+(?:""[^"]*+)*+'
_OPEN_QUOTES = f' *+"{_QUOTED_TEXT}'
_IN_QUOTES = lazy_regex(f' *+"({_QUOTED_TEXT})" *+')
_LEAST_EVENNESS, _EVEN_ENOUGH = 0.35, 0.5
_SHARE_UNDER_A_TITLE = 0.6
_ROWS_AT_ONCE = 4_000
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
    if text.count(separator) > limits.CSV_CELLS and _QUOTED.sub("", text).count(separator) > limits.CSV_CELLS:
        raise _too_large()
    source = source_lines(text, other_ends="")
    texts = seen_texts(source)
    is_fenced = bool(texts and CODE_FENCE.fullmatch(texts[0]))
    markup = [at for at, line in enumerate(texts) if CODE_FENCE.fullmatch(line)] if is_fenced else []
    if len(texts) > is_fenced and DECLARED_SEPARATOR.fullmatch(texts[is_fenced]):
        markup.append(int(is_fenced))
    for at in markup:
        texts[at] = ""
    rows = _grammar(separator).rows(texts)
    starts = range(len(rows) + 1) if len(rows) == len(texts) else [0, *accumulate(row.count("\n") + 1 for row in rows)]

    def line(at: int) -> SourceLine:
        lines = [seen_line(source, place) for place in range(starts[at], starts[at + 1])]
        cells = _placed_cells(lines, separator) if rows[at].strip() else []
        if not any(cells):
            return SourceLine(Excerpt("", ()), cells=cells)
        return SourceLine(cells[0] if len(cells) == 1 and cells[0] else joined(lines), cells=cells)

    def blocks() -> list[Block]:
        columns, misfits = _columns(rows, separator)
        return [Block(0, columns, starts, misfits, lambda at: lines[at].cells)]

    lines = StatedLines(len(rows), line, blocks)
    return Document(lines, source, reasons=dict.fromkeys(markup, "markup"), separator=separator)


def _columns(rows: Sequence[str], separator: str) -> tuple[list[list[str | None]], list[int]]:
    """The texts of the rows of the usual width, and the places of the others."""
    cells_of = _grammar(separator).cells
    width = Counter(len(cells_of(row)) for row in rows[:: len(rows) // SAMPLE_LINES + 1]).most_common(1)[0][0]
    if width * len(rows) > 2 * limits.CSV_CELLS:
        raise _too_large()
    columns: list[list[str | None]] = [[] for _ in range(width)]
    misfits: list[int] = []
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        written = list(map(cells_of, rows[first : first + _ROWS_AT_ONCE]))
        for at in compress(range(len(written)), map(width.__ne__, map(len, written))):
            misfits.append(first + at)
            written[at] = [""] * width
        for column, own in zip(columns, zip(*written, strict=True), strict=True):
            column += _values(own)
    return columns, misfits


def _values(written: Sequence[str]) -> list[str | None]:
    if '"' in "".join(written):
        quoted = map(_IN_QUOTES.fullmatch, written)
        written = [own[1].replace('""', '"') if own else cell for cell, own in zip(written, quoted, strict=True)]
    texts = list(map(str.strip, written))
    shared: dict[str, str | None] = {"": None}  # Like values are one object, which halves the memory.
    return list(map(shared.setdefault, texts, texts))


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
    grammar, rest, held, at = _grammar(separator), iter(lines), list[Excerpt](), 0
    while True:
        more = list(islice(rest, max(SAMPLE_LINES, len(held))))
        held += more
        texts = [line.text.replace("\n", " ") for line in held]
        whole, start, used = "\n".join(texts), 0, 0
        for row in grammar.rows(texts):
            is_open = '"' in row and bool(grammar.open_row.match(whole, start))
            if is_open and more:  # Its quote may close in lines that are yet to be read.
                break
            count = row.count("\n") + 1
            yield DelimitedRow(at, at + count, _placed_cells(held[used : used + count], separator), is_open)
            at, used, start = at + count, used + count, start + len(row) + 1
        held = held[used:]
        if not more:
            return


def _too_large() -> LimitError:
    return LimitError(
        f"the table has more than {limits.CSV_CELLS:,} cells or {limits.XLSX_COLUMNS:,} columns, "
        "the limit; cut it into parts"
    )


class _Grammar:
    """Where rows and cells end. Texts in bulk, and cells with their places, are both cut by this."""

    def __init__(self, separator: str) -> None:
        self.separator, mark = separator, re.escape(separator)
        cell = rf"(?>{_OPEN_QUOTES}\" *+(?![^{mark}\n])|[^{mark}\n]*+)"
        self._cell = re.compile(rf"({cell})[{mark}\n]")
        self._row = re.compile(rf'([^"\n]*+(?=\n)|(?:(?:[^"\n]*{mark})?+{cell}{mark}?)*+)\n')
        self._may_go_on = re.compile(rf'"(?<![^{mark}\n ]")[^"\n]*+(?:""[^"\n]*+)*+\n')  # Far quicker than `_row`.
        self.open_row = re.compile(rf"(?:{cell}{mark})*?{_OPEN_QUOTES}\Z")

    def rows(self, lines: Sequence[str]) -> Sequence[str]:
        """Each row's lines, joined by line breaks."""
        text = "\n".join([*lines, ""])
        rows = self._row.findall(text) if self._may_go_on.search(text) else lines
        return lines if len(rows) == len(lines) else rows

    def cells(self, row: str) -> list[str]:
        """As they are written, with their quotes."""
        return self._cell.findall(row + "\n") if '"' in row else row.split(self.separator)


_grammar = cache(_Grammar)


def _placed_cells(lines: Sequence[Excerpt], separator: str) -> list[Excerpt | None]:
    row = lines[0] if len(lines) == 1 else joined([part for line in lines for part in (_BREAK, line)][1:], "")
    written = _grammar(separator).cells(row.text.replace("\n", " "))
    if len(written) > limits.XLSX_COLUMNS:
        raise _too_large()
    cells: list[Excerpt | None] = []
    start = 0
    for text in written:
        if '"' in text and _IN_QUOTES.fullmatch(text):
            cell = trimmed_part(row, start + text.index('"') + 1, start + text.rindex('"'))
            cells.append(cell and _undoubled(cell))
        else:
            cells.append(trimmed_part(row, start, start + len(text)))
        start += len(text) + 1
    return cells


def _undoubled(cell: Excerpt) -> Excerpt:
    if '""' not in cell.text:
        return cell
    return joined(cell.between((match.start() + 1, match.end()) for match in _DOUBLED_QUOTE.finditer(cell.text)), "")
