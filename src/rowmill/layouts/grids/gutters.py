"""Grids whose columns are made with spaces, or by where a PDF puts its words."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean, median

from rowmill.judge.grid import Form, Grid, GridRow, RowRole, sampled
from rowmill.judge.habits import USUALLY
from rowmill.judge.rows.roles import JudgedGrid, judge_rows
from rowmill.layouts.grids.aligned_runs import LineShape, aligned_runs, is_wordy
from rowmill.layouts.grids.sections import parted_at_headers
from rowmill.lazy import lazy_regex
from rowmill.lists.layout import check_size
from rowmill.lists.regular.band_fitting import BandFitter
from rowmill.lists.regular.bands import find_bands
from rowmill.sources.lines import PlacedLine, SourceLine
from rowmill.text.excerpts import Excerpt, trimmed_part
from rowmill.text.placed import Word, Words, is_rule, phrases, ruler_segments

_LINES_SAMPLED = 200
_LINES_COMPARED = 6
_LINES_ABOVE, _LINES_BELOW = 10, 6  # Of a run. Its header, wrapped lines and totals may be among them.
_MOST_LINES_BETWEEN = 30  # A page's foot and the next one's head.
_MOST_HEADER_LINES = 6
_LINES_FIRST_JUDGED = 3_000
_OFF_THE_GRID = 0.45  # What a line may cost for each of its cells, and still be a row.
_FEWEST_BLOCK_RECORDS = 4
_FIGURES = lazy_regex(r"\d[\d.,:]*(?: +\d[\d.,:]*)+")
_BODY = (RowRole.RECORD, RowRole.WRAP, RowRole.LEAD)


def aligned_tables(rows: Sequence[GridRow], lines: Sequence[SourceLine], header: bool | None) -> Iterator[JudgedGrid]:
    """The longest run of aligned lines takes its pick of the lines around it, then the next longest, and so on.

    Each is laid out twice: by its own lines, and again once its header is known. `lines` are the document's.
    """
    is_free = [True] * len(rows)
    runs = sorted(aligned_runs(row.words for row in rows), key=len)
    while runs:
        members = _with_like_lines([at for at in runs.pop() if is_free[at]], rows, is_free)
        if len(members) < 2:
            continue
        first, stop = _reach(members[0], -1, _LINES_ABOVE, is_free), _reach(members[-1], 1, _LINES_BELOW, is_free) + 1
        own = [at for at in range(first, stop) if is_free[at]]
        places = {rows[at].at: at for at in own}
        for table in _tables([rows[at] for at in own], {rows[at].at for at in members}, lines, header):
            used = [places[row.at] for row in table.rows_of(*_BODY, RowRole.HEADER, RowRole.TOTAL)]
            is_free[used[0] : used[-1] + 1] = [False] * (used[-1] + 1 - used[0])
            yield table
        left = [at for at in members if is_free[at]]
        if len(left) < len(members) and any(rows[at].ruled for at in left[1:2]):  # A smaller table, under its header.
            runs.append(left)


def laid_out_whole(rows: Sequence[GridRow], lines: Sequence[SourceLine]) -> Grid | None:
    """The rows as one grid, for when the user says that they are one table."""
    header = [row for row in rows if row.told is RowRole.HEADER]
    body = [row for row in rows if row.told is not RowRole.HEADER]
    usual = median(len(phrases(row.words)) for row in body)
    return _laid_out(rows, [row for row in body if len(phrases(row.words)) >= usual], header, lines)


def _reach(start: int, step: int, most: int, is_free: Sequence[bool]) -> int:
    end = start
    while abs(end - start) < most and 0 <= end + step < len(is_free) and is_free[end + step]:
        end += step
    return end


def _with_like_lines(members: list[int], rows: Sequence[GridRow], is_free: Sequence[bool]) -> list[int]:
    """A run, with the lines beyond its ends that keep to its columns, as those of further pages do."""
    if len(members) < 2:
        return members
    fullest = sorted(sampled(members, 30), key=lambda at: -len(phrases(rows[at].words)))
    models = [LineShape(rows[at].words) for at in sampled(fullest[: (len(fullest) + 1) // 2], _LINES_COMPARED)]
    found = list(members)
    for step, last in ((-1, members[0]), (1, members[-1])):
        at = last + step
        while (
            0 <= at < len(rows)
            and is_free[at]
            and abs(at - last) <= (_MOST_LINES_BETWEEN if rows[at].is_placed or len(members) > 9 else 3)
        ):
            shape = LineShape(rows[at].words)
            if any(shape.is_twin_of(model) for model in models):
                found.append(last := at)
            at += step
    return sorted(found)


def _tables(
    rows: Sequence[GridRow], members: set[int], lines: Sequence[SourceLine], header: bool | None
) -> Iterator[JudgedGrid]:
    body = [row for row in rows if row.at in members]
    wordy = [is_wordy(row.words) for row in body[: 2 * _MOST_HEADER_LINES]]
    leading = wordy.index(False) if not all(wordy[: _MOST_HEADER_LINES + 1]) else int(len(body) > 2 and body[1].ruled)
    names = max(body[:leading], key=lambda row: len(phrases(row.words)), default=None)
    rough = _laid_out(rows[:_LINES_FIRST_JUDGED], body[leading:], [names] if names else [], lines)
    judged = rough and judge_rows(rough, header)
    if judged and len(starts := _own_layouts(judged, lines)) > 1:
        members = members | {row.at for row in judged.rows_of(RowRole.RECORD)}
        for first, stop in pairwise([*starts, len(rows)]):
            yield from _tables(rows[first:stop], members, lines, header)
        return
    parts = parted_at_headers(judged) if judged else []
    for part in parts:
        records, own = part.rows_of(RowRole.RECORD), part.grid.rows
        if part is parts[-1]:
            own = [*own, *rows[_LINES_FIRST_JUDGED:]]
            records += [row for row in rows[_LINES_FIRST_JUDGED:] if row.at in members]
        records = [row for row in records if not row.misfit or row.at in members] or records
        if records and (grid := _laid_out(own, records, part.header, lines, part.rows_of(RowRole.HEADER))):
            again = parts if grid == rough else parted_at_headers(judge_rows(grid, header))
            yield from (table for table in again if RowRole.RECORD in table.roles)


def _own_layouts(judged: JudgedGrid, lines: Sequence[SourceLine]) -> list[int]:
    """Where the rows part because a block of records has other columns than the rest, as stacked timetables do."""
    rows, starts, floor = judged.grid.rows, {0}, 0
    body = [at for at, role in enumerate(judged.roles) if role in (*_BODY, RowRole.TOTAL) or not rows[at].cells]
    blocks = [[at for _, at in own] for _, own in groupby(enumerate(body), lambda pair: pair[1] - pair[0])]
    for block in blocks if len(blocks) > 1 else ():
        records = [rows[at] for at in block if judged.roles[at] is RowRole.RECORD]
        if len(records) >= _FEWEST_BLOCK_RECORDS and _crammed(records) >= USUALLY:
            alone = _laid_out(records, records, [], lines)
            starts |= {floor, block[-1] + 1} if alone and _crammed(alone.rows) <= 1 - USUALLY else set()
        floor = block[-1] + 1 if records else floor
    return sorted(start for start in starts if start < floor)


def _crammed(rows: Sequence[GridRow]) -> float:
    """The share of the rows that have several figures in one cell."""
    return fmean(any(_FIGURES.fullmatch(cell.text) for cell in row.own_cells) for row in sampled(rows, _LINES_COMPARED))


def _laid_out(
    rows: Sequence[GridRow],
    body: Sequence[GridRow],
    header: Sequence[GridRow],
    lines: Sequence[SourceLine],
    all_headers: Sequence[GridRow] = (),
) -> Grid | None:
    """The rows in the columns that the body's gutters make. None if there is only one."""
    sample = [row.words for row in sampled(body, _LINES_SAMPLED)]
    ruler = _ruler(lines[header[-1].at + 1 : header[-1].at + 3]) if header else []
    bands = find_bands(sample, [row.words for row in header], ruler)
    if len(bands) < 2:
        return None
    check_size(len(rows), len(bands))
    fitter, records = BandFitter(bands, sample), {row.at for row in body}
    widest = max((len(phrases(row.words)) for row in header), default=0)
    naming = {row.at for row in (*header, *all_headers)}

    def laid_out(row: GridRow) -> GridRow:
        words = row.words
        if row.at in naming:
            return _row(row, fitter.names(words, spanning=len(phrases(words)) < widest), False)
        cells, cost = fitter.fit(words)
        if row.at in records or not _is_off_the_grid(words, cells, cost):
            return _row(row, cells, cost > 0)
        return _row(row, fitter.spans(words), True)

    found = list(map(laid_out, rows))
    return Grid(_with_pages_in_line(found, records, max(widest, 2)), Form.ALIGNED)


def _with_pages_in_line(rows: list[GridRow], records: Container[int], names: int) -> list[GridRow]:
    """Where every page fills as many columns, but not the same ones, its columns only stand elsewhere."""
    if rows[0].page == rows[-1].page:
        return rows
    used: dict[int, set[tuple[int, ...]]] = defaultdict(set)
    for row in rows:
        if row.at in records:
            used[row.page].add(tuple(row.filled))
    columns = {page: sorted(set().union(*own)) for page, own in used.items()}
    count = max(map(len, columns.values()), default=0)
    are_full = all(tuple(columns[page]) in own and len(columns[page]) == count for page, own in used.items())
    if not are_full or count < names or len(set().union(*columns.values())) == count:
        return rows

    def moved(row: GridRow) -> GridRow:
        own = columns.get(row.page, ())
        if row.cells and set(row.filled).issubset(own):
            return row.with_cells([row.cells[at] for at in own], row.misfit)
        return row.with_cells([*row.own_cells] if len(row.filled) == count else [], row.misfit)

    return list(map(moved, rows))


def _is_off_the_grid(words: Words, cells: Sequence[Words], cost: float) -> bool:
    """Whether a line is running text. That can keep clear of every cut by chance, but it then has no wide gap."""
    filled, runs = sum(map(bool, cells)), len(phrases(words))
    if runs == 1 < filled < len(cells) and len(words) > filled:
        return True
    is_prose = runs == 1 < filled and cost > _OFF_THE_GRID * filled / 3
    return cost > 0 and (filled < 2 or is_prose or (runs < filled and cost > _OFF_THE_GRID * filled + all(cells)))


def _ruler(lines: Sequence[SourceLine]) -> list[Word]:
    rules = [line for line in lines if is_rule(line.text)]
    if rules and isinstance(rules[0], PlacedLine):
        return list(rules[0].words) if len(rules[0].words) > 1 else []
    return ruler_segments(rules[0].text) if rules else []


def _row(row: GridRow, parts: Sequence[Words], misfit: bool) -> GridRow:
    cells: list[Excerpt | None] = []
    for before, words in pairwise([None, *parts]):
        if words and words is before:
            cells.append(cells[-1])
        else:
            cells.append(trimmed_part(row.line.excerpt, words[0].start, words[-1].end) if words else None)
    return row.with_cells(cells if any(cells) else [], misfit)
