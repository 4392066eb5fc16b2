"""Grids whose cells are parted by a delimiter or by bars."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rowmill.judge.grid import Form, Grid, GridRow, joined_line, padded, sampled
from rowmill.lazy import lazy_regex
from rowmill.lists.regular.delimited import split_at_hard_delimiter
from rowmill.sources.delimited import delimited_rows, separator_of
from rowmill.text.excerpts import Excerpt, joined, trimmed_part

_BAR = lazy_regex(r"(?<!\\)[|│┃║¦┆┊]")
_PADDING = lazy_regex(r"\S {3,}\S|\S  \S+  \S")
_MOST_LINES_BETWEEN = 3  # Of other text, inside one table.
_NEARLY_ALL = 0.8


def delimited_grids(rows: Sequence[GridRow]) -> Iterator[Grid]:
    """A text that is CSV as a whole, or else each run of lines with tabs."""
    texts = [row.line.text for row in rows[:200]]
    separator = separator_of(texts)
    if separator in (",", ";"):
        whole = [text for text in texts if separator in text and not text.count('"') % 2]
        layout = split_at_hard_delimiter(whole) if len(whole) > 1 else None
        is_tight = sum(text.count(separator + " ") for text in whole) < sum(text.count(separator) for text in whole) / 2
        if layout and (is_tight or '"' in texts[-1]) and _is_even(_cut(rows[:200], separator)):
            yield padded(_cut(rows, separator), Form.DELIMITED)
            return
    for run in _runs(rows, list(_has_tabs(rows))):
        if grid := _tabbed(run):
            yield grid


def _has_tabs(rows: Sequence[GridRow]) -> Iterator[bool]:
    """A line that only starts with a tab counts under one that has cells."""
    above = False
    for row in rows:
        above = "\t" in row.line.text.strip() or (above and not row.gap and row.line.text.startswith("\t"))
        yield above


def boxed_grids(rows: Sequence[GridRow]) -> Iterator[Grid]:
    """Lines with bars between their cells."""
    for run in _runs(rows, [bool(_BAR.search(row.line.text)) and not row.line.item for row in rows]):
        bars = [[match.start() for match in _BAR.finditer(row.line.text)] for row in run]
        first = 0
        for at in range(1, len(run) + 1):
            is_other_box = at < len(run) and run[at].ruled and (run[at].gap or run[at].at > run[at - 1].at + 2)
            if at == len(run) or (is_other_box and bars[at]):
                if grid := _boxed(run[first:at], bars[first:at]):
                    yield grid
                first = at


def _runs(rows: Sequence[GridRow], marked: Sequence[bool]) -> Iterator[Sequence[GridRow]]:
    places = [at for at, is_marked in enumerate(marked) if is_marked]
    starts = [0, *(n for n in range(1, len(places)) if places[n] - places[n - 1] > _MOST_LINES_BETWEEN + 1)]
    for first, stop in pairwise([*starts, len(places)]):
        if stop - first > 1:
            yield rows[places[first] : places[stop - 1] + 1]


def _cut(rows: Sequence[GridRow], separator: str) -> list[GridRow]:
    found = []
    for first, stop, cells, _ in delimited_rows([row.line.excerpt for row in rows], separator):
        found.append(rows[first].with_cells(cells))
        if stop > first + 1:
            found[-1].line = joined_line(rows[first:stop])
    for row, following in pairwise(found):
        following.gap = following.gap or not any(row.cells)
    return [row for row in found if any(row.cells)]


def _is_even(rows: Sequence[GridRow]) -> bool:
    """Whether rows have as many cells as one another, and none that a program's padding or a bracket runs through."""
    rows = [row for row in rows if len(row.cells) > 1]
    most = max(Counter(map(_length, rows)).values(), default=0)
    odd = sum(
        any(text and (_PADDING.search(text) or text.count("(") != text.count(")")) for text in row.texts)
        for row in rows
    )
    return most >= _NEARLY_ALL * len(rows) and odd < len(rows) / 2


def _tabbed(run: Sequence[GridRow]) -> Grid | None:
    """Tabs part cells one by one, or they only pad. None if spaces do part of the work."""
    rows = _mended(_cut(run, "\t"))
    sample = [row for row in sampled(rows) if len(row.filled) > 1]
    if len(sample) < 2:
        return None
    strict, squeezed = (max(Counter(map(size, sample)).values()) for size in (_length, lambda row: len(row.filled)))
    if squeezed > strict and squeezed >= _NEARLY_ALL * len(sample):
        for row in rows:
            row.cells = [None] * (not row.cells[0] and len(row.filled) == 1) + [cell for cell in row.cells if cell]
    spaced = sum(any("   " in text for text in row.texts if text) for row in sample)
    if spaced > len(sample) / 2 or (max(strict, squeezed) < _NEARLY_ALL * len(sample) and _pads(sample)):
        return None
    for row in rows:
        if len(row.cells) == 1 and len(sample) < len(rows) and max(map(_length, sample)) > 2:
            row.cells = []
    is_even = len(set(map(_length, rows))) == 1 and not any(row.filled == [1] for row in rows)
    return padded(rows, Form.DELIMITED if is_even else Form.TABBED)


def _mended(rows: list[GridRow]) -> list[GridRow]:
    """A table copied from a page has a line for each line break in a cell. Short lines that add up to a row are one."""
    width = max(map(_length, rows[:_MOST_LINES_BETWEEN]), default=0)
    short = sum(1 < len(row.cells) < width for row in rows)
    if short < len(rows) / 3:
        return rows
    mended = min(
        (_joined_to(rows, width, inside) for inside in (True, False)),
        key=lambda own: sum(len(row.cells) != width for row in own),
    )
    return mended if sum(1 < len(row.cells) < width for row in mended) <= (1 - _NEARLY_ALL) * short else rows


def _joined_to(rows: Sequence[GridRow], width: int, inside: bool) -> list[GridRow]:
    """The break is `inside` a cell, or else at the end of one."""
    found = []
    at = 0
    while at < len(rows):
        cells, stop = list(rows[at].cells), at + 1
        while 1 < len(cells) < width and stop < min(len(rows), at + 2 * _MOST_LINES_BETWEEN):
            first, *rest = rows[stop].cells
            parts = [cell for cell in (cells[-1], first) if cell]
            cells = [*cells[:-1], joined(parts) if parts else None, *rest] if inside else [*cells, first, *rest]
            stop += 1
        if stop > at + 1 and len(cells) == width:
            found.append(replace(rows[at], line=joined_line(rows[at:stop]), cells=cells, at=rows[stop - 1].at))
        else:
            found.append(rows[at])
            stop = at + 1
        at = stop
    return found


def _length(row: GridRow) -> int:
    return len(row.cells)


def _pads(rows: Sequence[GridRow]) -> bool:
    return sum("\t\t" in row.line.text.strip() or " \t" in row.line.text for row in rows) > len(rows) / 3


def _boxed(run: Sequence[GridRow], bars: Sequence[list[int]]) -> Grid | None:
    barred = [places for places in bars if places]
    usual, in_line = Counter(map(tuple, barred)).most_common(1)[0] if barred else ((), 0)
    count, alike = Counter(map(len, barred)).most_common(1)[0] if barred else (0, 0)
    if len(barred) < 2 or alike < len(barred) * (0.5 if any(row.ruled for row in run) else _NEARLY_ALL):
        return None
    rows = []
    for row, places in zip(run, bars, strict=True):
        line = row.line.excerpt
        if len(usual) == count != len(places) and in_line > 1 and set(usual) & set(places):
            cells = _by_places(line, [place for place in usual if place in places], usual)
        else:
            cells = _between(line, places) if places else []
        rows.append(row.with_cells(cells, misfit=bool(places) and len(cells) != count + 1))
    grid = padded([row for row in rows if any(row.cells) or not row.cells], Form.BOXED)
    sample = sampled(grid.rows)
    spaced = sum(any(_PADDING.search(text or "") for text in row.texts) for row in sample)
    return grid if grid.width > 1 and spaced < len(sample) / 2 else None


def _between(line: Excerpt, places: Sequence[int]) -> list[Excerpt | None]:
    return [trimmed_part(line, start + 1, end) for start, end in pairwise([-1, *places, len(line.text)])]


def _by_places(line: Excerpt, places: Sequence[int], usual: Sequence[int]) -> list[Excerpt | None]:
    """A bar out of line is part of a value, and a missing one merges two cells."""
    cells = _between(line, places)
    return [cells[sum(place <= start for place in places)] for start in (-1, *usual)]
