"""CSV as people save it: any common separator, empty rows, and a title above the header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from rowmill import limits
from rowmill.errors import InputError
from rowmill.text.tokens import CODE_FENCE

_SEPARATORS = ("\t", ";", ",", "|")  # The earlier wins a tie: values hold commas more often than tabs.
_NO_SEPARATOR = "\x1f"
_SAMPLE_LINES = 200
_MOST_TITLE_ROWS = 5
_SHARE_OF_FULL_ROWS = 0.5
DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*', re.I)  # Excel's own hint, as a first line.


class DelimitedRecord(NamedTuple):
    line: int
    cells: list[str]


def records(lines: Iterator[str], name: str) -> Iterator[DelimitedRecord]:
    """The rows that are not empty, their cells trimmed."""
    lines = ("\n" if CODE_FENCE.fullmatch(line) else line for line in lines)
    sample = list(islice(lines, _SAMPLE_LINES))
    separator = separator_of(sample) or _NO_SEPARATOR
    if sample and DECLARED_SEPARATOR.fullmatch(sample[0]):
        sample[0] = "\n"
    csv.field_size_limit(max(csv.field_size_limit(), limits.TABLE_LINE_CHARACTERS))
    # An unclosed quote swallows the rest of the file, this last line included.
    reader = csv.reader(chain(sample, lines, ["\0"]), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            if row and row[-1].endswith("\0"):
                if row == ["\0"] and start == reader.line_num:
                    return
                raise InputError(f'{name}, line {start}: a quote is never closed; write a quote in a value as ""')
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield DelimitedRecord(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {start}: {error}; look for a quote that is never closed") from error


def separator_of(lines: Sequence[str]) -> str | None:
    """The separator that is declared, or that cuts the most rows into the same number of cells. None for one column."""
    if lines and (declared := DECLARED_SEPARATOR.fullmatch(lines[0])):
        return declared[1]
    filled = [line for line in lines[:_SAMPLE_LINES] if line.strip()]
    evenness = {separator: _evenness(filled, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=evenness.__getitem__)
    return best if evenness[best] >= _SHARE_OF_FULL_ROWS else None


def _evenness(lines: Iterable[str], separator: str) -> float:
    try:
        widths = [len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True)]
    except csv.Error:
        return 0.0
    cut = Counter(cells for cells in widths if cells > 1)
    if not cut:
        return 0.0
    # A first row that is cut speaks for the separator, however many rows leave their last cells out.
    floor = _SHARE_OF_FULL_ROWS if widths[0] > 1 and widths[0] == max(cut) else 0.0
    return max(floor, (max(cut.values()) + cut.total()) / (2 * len(widths)))


def title_rows(first: list[DelimitedRecord]) -> int:
    """How many of a file's first rows stand above its header: those of one cell, or a preamble set apart."""
    widths = [width(record.cells) for record in first]
    for at in range(1, min(len(first) - 1, _MOST_TITLE_ROWS + 1)):
        widest_above = max(widths[:at])
        set_apart = first[at].line > first[at - 1].line + 1
        if widths[at] > widest_above and (widest_above == 1 or (set_apart and widths[at] == max(widths))):
            return at
    return 0


def width(cells: list[str]) -> int:
    """How many cells a row has up to its last filled one."""
    return max(at for at, cell in enumerate(cells, 1) if cell)
