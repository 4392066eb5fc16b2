"""Symbols and marks that stand where a value would, and that a splitter of words does not see."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from rowmill.lazy import lazy_regex
from rowmill.lists.layout import Row
from rowmill.lists.punctuation import BULLETS, bullet_end
from rowmill.text.tokens import Span

_NEVER_A_VALUE = ' \t\u00a0,;:|()[]"-–—/.'  # A gap of nothing but these can hold no symbol.
_SPACED_SHARE = 0.9
_TOKEN = lazy_regex(r"[^\s,;:|()\[\]]+")
_RULING = lazy_regex("[\u2500-\u259f¦]")
_DOTS_OR_BLANK = lazy_regex(r"\.\.?|[-–—?*/~+]")  # What programs and tables write for a folder, or for no value.


def keep_symbols(lines: Sequence[str], rows: list[Row], *, may_add_columns: bool) -> list[Row]:
    """Give each symbol that lies between cells to an empty column there, a new column, or the cell beside it.

    One that stands in the same gap of most lines, always the same, is a separator or a bullet.
    """
    found = [list(_leftovers(line, row)) for line, row in zip(lines, rows, strict=True)]
    if not any(found):
        return rows
    usual = Counter((line[slice(*span)], stop) for line, own in zip(lines, found, strict=True) for span, _, stop in own)
    spaced = _is_spaced(lines, rows)
    homeless: dict[int, dict[int, Span]] = {}
    for at, (line, row, own) in enumerate(zip(lines, rows, found, strict=True)):
        for span, first, stop in own:
            text = line[slice(*span)]
            symbol = any(map(_is_symbol, text))
            if usual[text, stop] == len(lines) > 1 or not (symbol or spaced):
                continue
            if empty := [column for column in range(first, stop) if row[column] is None]:
                row[empty[0]] = span
            elif symbol:
                earlier = homeless.setdefault(stop, {}).get(at, span)
                homeless[stop][at] = earlier[0], span[1]
    for stop, spans in sorted(homeless.items(), reverse=True):
        if may_add_columns and 2 * len(spans) > len(rows):
            for at, row in enumerate(rows):
                row.insert(stop, spans.get(at))
        else:
            for at, span in spans.items():
                _attach(rows[at], span)
    return rows


def _is_spaced(lines: Sequence[str], rows: Sequence[Row]) -> bool:
    """Whether spaces alone part the neighbouring cells, so that a dash between two others is a value."""
    gaps = [line[a[1] : b[0]] for line, row in zip(lines, rows, strict=True) for a, b in pairwise(row) if a and b]
    return sum(map(str.isspace, gaps)) > _SPACED_SHARE * len(gaps)


def _leftovers(line: str, row: Row) -> Iterator[tuple[Span, int, int]]:
    """Each possible value between cells, with the range of the empty columns there."""
    if None not in row and line.isascii():
        return
    floor, first = 0, 0
    for column, span in enumerate([*row, (len(line), len(line))]):
        if span:
            gap = line[floor : span[0]]
            if gap.strip(_NEVER_A_VALUE) or (first < column and gap.strip()):
                start = floor or min(bullet_end(line), span[0])
                yield from ((value, first, column) for value in _values(line, start, span[0]))
            floor, first = span[1], column + 1


def _values(line: str, start: int, end: int) -> list[Span]:
    values: list[Span] = []
    joins = False
    for token in _TOKEN.finditer(line, start, end):
        left, right = token.span()
        if any(map(_is_symbol, token[0])):
            values.append((values.pop()[0] if joins and line[values[-1][1] : left].isspace() else left, right))
            joins = True
            continue
        joins = False
        if _DOTS_OR_BLANK.fullmatch(token[0]) and not (line[left - 1 : left] + line[right : right + 1]).strip():
            values.append((left, right))
    return values


@lru_cache(maxsize=4096)
def _is_symbol(mark: str) -> bool:
    return unicodedata.category(mark) in ("So", "Sc") and mark not in BULLETS and not _RULING.match(mark)


def _attach(row: Row, span: Span) -> None:
    """Stretch the cell before the symbol over it, or at a line's start the cell after it."""
    filled = [(column, cell) for column, cell in enumerate(row) if cell]
    column, cell = next((pair for pair in reversed(filled) if pair[1][0] < span[0]), filled[0])
    row[column] = min(cell[0], span[0]), max(cell[1], span[1])
