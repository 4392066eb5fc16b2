"""A table of contents: lines that end in a page's number, set off by dots or a gap, and may start with their own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rowmill.judge.grid import Form, Grid, GridRow, RowRole, joined_line
from rowmill.lazy import lazy_regex
from rowmill.text.excerpts import joined, trimmed_part
from rowmill.text.placed import without_leaders

_PAGE = lazy_regex(r"(?:(?<=\s\s)|(?<=\t))(?:\d{1,4}|[ivxlc]{1,7}|[A-Z]-\d{1,3})(?=\.?\s*$)")
_NUMBER = lazy_regex(
    r"\s*+(?:(?:Fig(?:ure|\.)|Table|Plate|Chap(?:ter|\.)|CHAPTER|Part|Appendix|Section)\s+)?"
    r"((?:\d{1,3}|[A-Z](?=\.))(?:\.\d{1,2}){0,5}|[IVXLC]{1,7}(?=[.:]|\s\s))[.:)]?(?:--|\s+)(?=\S)"
)
_GAP = lazy_regex(r"\S\s{3,}\S")
_FEWEST_ENTRIES = 4
_MOST_LINES_BETWEEN = 5
_NEARLY_ALL = 0.85


def contents_grids(rows: Sequence[GridRow]) -> Iterator[Grid]:
    """Its depth of numbering moves each title, so gutters cannot part it. Page numbers that rise tell it."""
    entries = {}
    for at, row in enumerate(rows):
        text = row.line.text.rstrip()
        if text[-1:] in "0123456789ivxlc." and (entry := _entry(row)).cells[2] and entry.cells[1]:
            entries[at] = entry
    places = list(entries)
    starts = [0, *(n for n in range(1, len(places)) if places[n] - places[n - 1] > _MOST_LINES_BETWEEN)]
    for first, stop in pairwise([*starts, len(places)]):
        run = [entries[at] for at in places[first:stop]]
        pages = [int(page) for row in run if (page := row.texts[2] or "").isdecimal()]
        rising = sum(before <= page for before, page in pairwise(pages))
        plain = sum(not _GAP.search(row.texts[1] or "") and any(map(str.isalpha, row.texts[1] or "")) for row in run)
        if len(set(pages)) >= _FEWEST_ENTRIES and rising >= _NEARLY_ALL * (len(pages) - 1) and plain == len(run):
            found = [entries.get(at) or _entry(rows[at]) for at in range(places[first], places[stop - 1] + 1)]
            has_numbers = sum(bool(row.cells[0]) for row in found if row.cells) > len(run) / 3
            if has_numbers or any(without_leaders(row.line.text) != row.line.text for row in run):
                yield Grid(list(_joined(found, has_numbers)), Form.CONTENTS)


def _entry(row: GridRow) -> GridRow:
    line, text = row.line.excerpt, without_leaders(row.line.text)
    page = _PAGE.search(text)
    end = len(text[: page.start()].rstrip()) if page else len(text)
    number = _NUMBER.match(text, 0, end)
    title = trimmed_part(line, number.end() if number else 0, end)
    return replace(row, cells=[number and line.part(*number.span(1)), title, page and trimmed_part(line, *page.span())])


def _joined(rows: Sequence[GridRow], has_numbers: bool) -> Iterator[GridRow]:
    """A line with no page is the start of the next entry if that has no number, and else loose text."""
    held: list[GridRow] = []
    for row in rows:
        if held and (row.gap or (row.cells[0] and has_numbers) or (not held[0].cells[0] and not _runs_on(row))):
            yield from (replace(loose, cells=[]) for loose in held)
            held = []
        held.append(row)
        if row.cells[2] and row.cells[1]:
            title = joined(filter(None, (part.cells[1] for part in held)), "\n")
            yield replace(
                held[0], line=joined_line(held), cells=[held[0].cells[0], title, row.cells[2]], told=RowRole.RECORD
            )
            held = []


def _runs_on(row: GridRow) -> bool:
    return (row.texts[1] or "")[:1].islower()
