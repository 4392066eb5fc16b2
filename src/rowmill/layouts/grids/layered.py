"""Reports too wide for their page, in which the header and each record take up several lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from rowmill.judge.grid import Form, Grid, GridRow, RowRole, joined_line
from rowmill.judge.habits import USUALLY
from rowmill.layouts.grids.aligned_runs import is_wordy
from rowmill.lists.regular.band_fitting import BandFitter
from rowmill.lists.regular.bands import Band, find_bands
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.placed import Word, Words, phrases
from rowmill.text.shapes import shape_of

_MOST_LAYERS = 4
_FEWEST_NAMES = 3
_FEWEST_RECORDS = 3
_LINES_LOOKED_AT = 80


def layered_grids(rows: Sequence[GridRow]) -> Iterator[Grid]:
    """Each line of the header names the cells of one line of a record."""
    for first in range(min(len(rows) - 2 * _FEWEST_RECORDS, _LINES_LOOKED_AT)):
        if len(_names(rows[first])) < _FEWEST_NAMES or len(_names(rows[first + 1])) < 2 or rows[first + 1].gap:
            continue
        stop = first + 2
        while stop - first < _MOST_LAYERS and not rows[stop].gap and _names(rows[stop]):
            stop += 1
        header = rows[first:stop]
        records = _records(rows[stop:], header)
        if _has_layers(records[:_LINES_LOOKED_AT], header):
            yield _grid(header, records)
            return


def _names(row: GridRow) -> list[Word]:
    """A header line's phrases. Some programs fill the gaps between them with dots."""
    line = row.line
    if not row.is_placed and ".." in line.text:
        row = replace(row, line=replace(line, excerpt=Excerpt(line.text.replace("..", "  ").replace(" .", "  "), ())))
    runs = phrases(row.words) if is_wordy(row.words) and ":" not in line.text else []
    return [Word(run[0].left, run[-1].right, run[0].start, line.text[run[0].start : run[-1].end]) for run in runs]


def _records(rows: Sequence[GridRow], header: Sequence[GridRow]) -> list[list[GridRow]]:
    """A record starts after an empty line, or where there are none after as many lines as the header has."""
    said = {row.line.text.strip() for row in header}
    is_spaced = any(row.gap for row in rows[1 : 2 * len(header) + 1])
    edge, count = rows[0].words[0].left, len(phrases(rows[0].words))
    records: list[list[GridRow]] = []
    for row in rows:
        if row.line.text.strip() in said or not row.words:
            continue
        is_first = abs(row.words[0].left - edge) < 4 and 2 * len(phrases(row.words)) > count
        if is_first and (not records or (row.gap if is_spaced else len(records[-1]) >= len(header))):
            records.append([row])
        elif (
            records
            and len(records[-1]) < len(header) + 2 * is_spaced
            and not (row.gap and len(records[-1]) >= len(header))
        ):
            records[-1].append(row)
        elif len(records) < _FEWEST_RECORDS:
            break
    return records


def _has_layers(records: Sequence[Sequence[GridRow]], header: Sequence[GridRow]) -> bool:
    """Second lines are as full as the header's, and hold other things than first lines. Wrapped cells are neither."""
    names = [len(_names(row)) for row in header[:2]]
    whole = [
        record
        for record in records
        if len(record) > 1
        and all(0.6 * n <= len(phrases(row.words)) <= n + 2 for n, row in zip(names, record, strict=False))
    ]
    if len(whole) < max(_FEWEST_RECORDS, USUALLY * len(records)) or names[1] < _FEWEST_NAMES:
        return False
    firsts, seconds = ({_pattern(record[at]) for record in whole} for at in (0, 1))
    has_values = sum(any(map(str.isdigit, record[1].line.text)) for record in whole) >= USUALLY * len(whole)
    return (
        has_values
        and firsts.isdisjoint(seconds)
        and sum(_shape(a) != _shape(b) for a, b, *_ in whole) >= len(whole) / 2
    )


def _pattern(row: GridRow) -> tuple[str, ...]:
    return tuple(shape_of(run[0].text) for run in phrases(row.words))


def _shape(row: GridRow) -> str:
    return shape_of(row.words[0].text)


def _grid(header: Sequence[GridRow], records: Sequence[Sequence[GridRow]]) -> Grid:
    fitters, cells = [], []
    for at, row in enumerate(header):
        body = [record[at].words for record in records[:_LINES_LOOKED_AT] if at < len(record)]
        names = _names(row)
        fitters.append(BandFitter(find_bands(body, [names]) or [Band(-inf, 0, inf)], body))
        cells += _cells(row, fitters[-1].names(names))
    rows = [replace(_as_one(header), cells=cells, told=RowRole.HEADER)]
    for record in records:
        layers = [
            [_cells(row, fitter.fit(row.words).cells) for row in record[at : None if fitter is fitters[-1] else at + 1]]
            for at, fitter in enumerate(fitters)
        ]
        found = [
            joined(parts, "\n") if (parts := [cell for cells in layer if (cell := cells[at])]) else None
            for layer, fitter in zip(layers, fitters, strict=True)
            for at in range(len(fitter.bands))
        ]
        rows.append(replace(_as_one(record), cells=found, gap=False, told=RowRole.RECORD))
    rows[-1].at = records[-1][-1].at  # So that the grid ends after all of its lines.
    return Grid(rows, Form.LAYERED)


def _cells(row: GridRow, cells: Sequence[Words]) -> list[Excerpt | None]:
    return [row.line.excerpt.part(words[0].start, words[-1].end) if words else None for words in cells]


def _as_one(rows: Sequence[GridRow]) -> GridRow:
    return replace(rows[0], line=joined_line(rows))
