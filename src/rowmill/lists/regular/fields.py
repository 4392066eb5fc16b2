"""The fields of lines whose delimiter is known, with quoting and empty fields."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from rowmill.lazy import OnDemand
from rowmill.lists.layout import Layout, Row, check_size, trimmed, unquoted_cells
from rowmill.lists.punctuation import bullet_end
from rowmill.lists.regular.sampling import SURE, UNSURE

Held = TypeVar("Held")

_BULLETS = "•-*–◦·"


@cache
def _field(delimiter: str) -> re.Pattern[str]:
    mark = re.escape(delimiter)
    pad = "[ \u00a0]*+" if delimiter.strip(" ") == delimiter else ""
    quoted = rf"""{pad}(?:"((?:[^"]|"")*+)"|“([^“”]*+)”|'([^']*+)'){pad}"""
    return re.compile(rf"(?:{quoted}|(.*?))({mark}|\Z)", re.S)


def fields(line: str, delimiter: str) -> Row:
    row: Row = []
    at = 0 if delimiter == "\t" else bullet_end(line) if line[0] in _BULLETS and delimiter != "|" else 0
    if line[at:].lstrip().startswith(delimiter.strip() or delimiter):
        at = 0
    if '"' not in line and "'" not in line and "“" not in line:
        for text in line[at:].split(delimiter):
            end = at + len(text)
            row.append((at, end) if text and text == text.strip() else trimmed(line, at, end))
            at = end + len(delimiter)
        return row
    for match in _field(delimiter).finditer(line, at):
        row.append(trimmed(line, *next(match.span(group) for group in range(1, 5) if match[group] is not None)))
        if not match[5]:
            break
    return row


def delimited_layout(lines: Sequence[str], delimiter: str, sure: float = SURE) -> Layout:
    lines = list(lines)  # The caller's own list may change before the spans are asked for.
    cells = [_cells(line, delimiter) for line in lines]
    lengths = Counter(map(len, cells))
    usual = lengths.most_common(1)[0][0]
    scores = [sure if len(row) == usual else UNSURE for row in cells]
    # Bars frame a row, and some programs end every line with the delimiter.
    first = int(delimiter in "|│¦||\t" and not any(row[0] for row in cells))
    width = first + 1
    for row in cells:
        if len(row) > width:
            width = next((at for at in range(len(row), width, -1) if row[at - 1]), width)
    check_size(len(lines), width - first)
    if first or len(lengths) > 1 or width != usual:
        cells = [_fitted(row, first, width) for row in cells]
    # Spans cost several times as much as text, which is all that most callers want.
    spans = OnDemand(len(lines), lambda at: _fitted(fields(lines[at], delimiter), first, width))
    return Layout(spans, scores, quoted=True, cells=cells)


def _cells(line: str, delimiter: str) -> list[str | None]:
    """The text of a line's `fields`."""
    if line[0] in _BULLETS or '"' in line or "'" in line or "“" in line:
        return unquoted_cells(line, fields(line, delimiter))
    return [text.strip() or None for text in line.split(delimiter)]


def _fitted(row: list[Held | None], first: int, width: int) -> list[Held | None]:
    return row[first:width] + [None] * (width - len(row))
