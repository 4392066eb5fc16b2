"""The title and header at the top of a list."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from rowmill.judge.grid import Form, RowRole
from rowmill.judge.headers import header_names
from rowmill.judge.rows.header_likeness import header_chance
from rowmill.layouts.grids.finding import parts_of, tables_in
from rowmill.lists.api import split_list
from rowmill.sources.lines import SourceLine
from rowmill.text.excerpts import Excerpt

_MOST_TITLE_LINES = 3
_LINES_LOOKED_AT = 30
_LONGEST_HEADER = 2_000
_SURE = 0.8  # To lose a record is worse than to leave a header among the rows.
_SURE_OF_ONE_COLUMN = 0.97
_HEADER_DELIMITERS = (r"\t", r"\|", ";", ",", r"\s[-–—/]\s", r"\s{2,}", r"[,:()]|\s[-–—]\s", r"\s")


class ListHead(NamedTuple):
    """How many of the written lines are a title, how many after them a header, and its names."""

    titles: int = 0
    lines: int = 0
    names: Sequence[str | None] = ()
    is_placed: bool = False  # Whether where the names stand shows where the columns are.


def list_head(lines: Sequence[str], numbers: Sequence[int], has_header: bool) -> ListHead:
    """`numbers` are the places of the written lines."""
    numbers = numbers[:_LINES_LOOKED_AT]
    if numbers and (head := _head_of_grid(lines, numbers, has_header)):
        return head
    texts = [lines[at] for at in numbers]
    for titles in range(min(_MOST_TITLE_LINES + 1, len(texts) - 1)):
        if titles and not _may_be_title(texts[titles - 1], texts[titles:]):
            break
        forced = has_header and not _may_be_title(texts[titles], texts[titles + 1 :])
        if len(texts[titles]) < _LONGEST_HEADER and (names := _names(texts[titles:], forced)):
            return ListHead(titles, 1, names)
    if has_header and texts:
        return ListHead(0, 1, [texts[0].strip()])
    set_apart = len(texts) > 3 and numbers[1] > numbers[0] + 1 and numbers[3] == numbers[1] + 2
    return ListHead(int(set_apart and _may_be_title(texts[0], texts[1:])))


def _head_of_grid(lines: Sequence[str], numbers: Sequence[int], has_header: bool) -> ListHead | None:
    """None unless the lines are laid out as one table."""
    top = [SourceLine(Excerpt.of(line, at)) for at, line in enumerate(lines[: numbers[-1] + 1])]
    tables = [table for _, rows in parts_of(top) for table in tables_in(rows, top, has_header or None)]
    if len(tables) != 1 or 2 * len(tables[0].rows_of(RowRole.HEADER, RowRole.RECORD, RowRole.WRAP)) <= len(numbers):
        return None
    grid, header = tables[0].grid, tables[0].header
    is_named = bool(header) and (has_header or tables[0].sureness[grid.rows.index(header[-1])] > _SURE)
    first = header[0] if is_named else next((r for r in grid.rows if len(r.filled) > 1), grid.rows[0])
    titles = sum(at < first.at for at in numbers)
    if titles > _MOST_TITLE_LINES + is_named * 2:
        return None
    if not is_named:
        is_title = titles == 1 and _may_be_title(lines[numbers[0]], [lines[at] for at in numbers[1:]])
        return ListHead(1) if is_title and grid.form is not Form.DELIMITED else None
    count = sum(first.at <= at <= header[-1].at for at in numbers)
    return ListHead(titles, count, header_names(header, grid.width), grid.form is Form.ALIGNED)


def _may_be_title(line: str, below: Sequence[str]) -> bool:
    """Whether a line lacks a separator that the lines below it nearly all have."""
    bare = line.strip(",;\t ")
    return len(below) > 1 and any(
        fmean(len(re.findall(mark, text.strip())) > len(re.findall(mark, bare)) for text in below) > 0.8
        and len(re.findall(mark, bare)) <= (mark == ",")
        for mark in _HEADER_DELIMITERS[:-1]
    )


def _names(texts: Sequence[str], forced: bool) -> list[str]:
    """The first line cut into as many names as the others have cells, if it is a header."""
    if not forced and sum(map(str.isdigit, texts[0])) > len(texts[0]) / 3:
        return []
    body = [[cell if isinstance(cell, str) else None for cell in row] for row in split_list(texts[1:]).rows]
    readings = [[cell or "" for cell in split_list(texts).rows[0] if not isinstance(cell, list)]]
    for mark in _HEADER_DELIMITERS:
        readings.append([name.strip().strip('"') for name in re.split(mark, texts[0].strip(" |)")) if name.strip()])
    width = len(body[0])
    needed = _SURE if width > 1 else _SURE_OF_ONE_COLUMN
    for names in readings:
        fits = len(names) == width and sum(map(bool, names)) >= max(1, width - 1)
        if fits and (forced or header_chance(names, body) > needed):
            return names
    return max(readings[1:-1], key=len) if forced else []
