"""Grids whose columns are made with spaces, or by where a PDF puts its words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rowmill.documents.tables.aligned_heads import MOST_HEADER_LINES, head_lines, is_wordy, sections
from rowmill.documents.tables.aligned_runs import LineShape, aligned_runs
from rowmill.documents.tables.grid import CellGrid, Form, GridRow
from rowmill.lists.layout import check_size
from rowmill.lists.regular.band_fitting import BandFitter, Fit
from rowmill.lists.regular.bands import find_bands
from rowmill.lists.regular.gutters import alignment
from rowmill.sources.lines import SourceLine
from rowmill.sources.office.pdf import PlacedLine
from rowmill.text.excerpts import Excerpt, trimmed_part
from rowmill.text.placed import NEAR, WIDE, Word, Words, is_rule, phrases, ruler_segments

_LINES_SAMPLED = 200
_MOST_LINES_BEYOND = 12
_OFF_THE_GRID = 0.45  # What a line may cost for each of its cells, and still be a row.


def aligned_grids(rows: Sequence[GridRow], lines: Sequence[SourceLine]) -> Iterator[CellGrid]:
    """`lines` are the document's, among which the rulers are."""
    runs = _unbroken(aligned_runs(row.words for row in rows), rows)
    tables: list[tuple[list[int], list[int]]] = []
    floor = 0
    for run in (part for whole in runs for part in sections(whole, rows)):
        head = head_lines(run, rows, floor)
        members = [at for at in run if not head or at > head[-1]]
        if len(run) > MOST_HEADER_LINES or not all(is_wordy(rows[at].words) for at in run):
            floor = run[-1] + 1
        while tables and head and tables[-1][1][-1] >= head[0]:  # What was taken for a run is this one's header.
            earlier, before = tables.pop()
            if len(kept := [at for at in before if at < head[0]]) > 1:
                tables.append((earlier, kept))
        if members:
            tables.append((head, members))
    floor = 0
    groups = _under_one_header(tables, rows)
    for at, (heads, members) in enumerate(groups):
        ceiling = min(groups[at + 1][0][0] or groups[at + 1][1]) if at + 1 < len(groups) else len(rows)
        if found := _grid(rows, lines, heads, members, floor, ceiling):
            grid, floor = found
            yield grid


def _under_one_header(
    tables: Sequence[tuple[list[int], list[int]]], rows: Sequence[GridRow]
) -> list[tuple[list[list[int]], list[int]]]:
    """Pages or sections whose headers stand in the very same places have the same columns."""
    groups: list[tuple[list[list[int]], list[int]]] = []
    for head, members in tables:
        heads, earlier = groups[-1] if groups else ([[]], [])
        own, other = ([word for at in lines for word in rows[at].words] for lines in (head, heads[0]))
        is_same = len(own) == len(other) and all(
            a.text == b.text and abs(a.left - b.left) <= NEAR for a, b in zip(own, other, strict=True)
        )
        if head and is_same and head[0] - earlier[-1] <= _MOST_LINES_BEYOND:
            heads.append(head)
            earlier += members
        else:
            groups.append(([head], members))
    return groups


def _unbroken(runs: Sequence[list[int]], rows: Sequence[GridRow]) -> list[list[int]]:
    """A long value pushes a line out of its run. Runs that touch and have as many phrases or words are one."""
    whole: list[list[int]] = []
    for run in runs:
        if (
            whole
            and run[0] - whole[-1][-1] <= 2
            and not any(rows[at].gap or rows[at].ruled for at in (run[0] - 1, *run[:2]))
        ):
            above, below = rows[whole[-1][-1]].words, rows[run[0]].words
            is_like = len(above) == len(below) or len(phrases(above)) == len(phrases(below)) > 1
            if is_like and is_wordy(above) == is_wordy(below) == is_wordy(rows[run[1]].words):
                whole[-1] += run
                continue
        whole.append(run)
    return whole


def _grid(
    rows: Sequence[GridRow],
    lines: Sequence[SourceLine],
    heads: list[list[int]],
    members: list[int],
    floor: int,
    ceiling: int,
) -> tuple[CellGrid, int] | None:
    """The grid, and the place of the first line after it."""
    head, naming = heads[0], {at: _may_span(at, own, rows) for own in heads for at in own}
    names = [rows[at].words for at in head]
    ruler = _ruler(lines, rows[head[-1]].at, rows[head[-1] + 1].at) if head else []
    sample = [rows[at].words for at in members[:: (len(members) // _LINES_SAMPLED) | 1]]
    bands = find_bands(sample, names, ruler)
    if len(bands) < 2:
        return None
    check_size(len(members), len(bands))
    fitter = BandFitter(bands, sample)
    indents = _indents(fitter, sample)
    known = set(members)

    def row_at(at: int) -> GridRow:
        words = rows[at].words
        if at in naming:
            return _row(rows[at], Fit(fitter.names(words, spanning=naming[at]), 0.0), None)
        fit = fitter.fit(words)
        if at in known:
            return _row(rows[at], fit, indents)
        filled = sum(map(bool, fit.cells))
        is_prose = len(phrases(words)) == 1 < filled and fit.cost > _OFF_THE_GRID * filled / 3
        is_off = (
            filled < 2
            or is_prose
            or (len(phrases(words)) < filled and fit.cost > _OFF_THE_GRID * filled + all(fit.cells))
        )
        if (fit.cost and is_off) or _is_sentence(rows[at], fit):
            overflows = len(words) == 1 and any(abs(words[0].left - band.left) <= NEAR for band in bands)
            return _row(rows[at], Fit(fitter.cut(words), 0.0), indents) if overflows else rows[at]
        return _row(rows[at], fit, indents)

    first, stop = head[0] if head else members[0], members[-1] + 1
    found = [row_at(at) for at in range(first, stop)]
    while not head and first > max(floor, members[0] - _MOST_LINES_BEYOND) and not rows[first].gap:
        if not _belongs(row := row_at(first - 1), found[0], above=True):
            break
        first -= 1
        found.insert(0, row)
    while stop < ceiling and _belongs(row := row_at(stop), found[-1], above=False):
        stop += 1
        found.append(row)
    return CellGrid(found, Form.ALIGNED), stop


def _may_span(at: int, head: Sequence[int], rows: Sequence[GridRow]) -> bool:
    """A line with names for groups of columns stands over one with more phrases."""
    return any(len(phrases(rows[lower].words)) > len(phrases(rows[at].words)) for lower in head if lower > at)


def _is_sentence(row: GridRow, fit: Fit) -> bool:
    """Prose can keep clear of every cut by chance, but then it has no wide gap, and leaves columns out."""
    filled = sum(map(bool, fit.cells))
    return 1 < filled < len(fit.cells) and len(phrases(row.words)) == 1 and len(row.words) > filled


def _belongs(row: GridRow, beside: GridRow, above: bool) -> bool:
    """Whether a line next to a run is a row of its grid."""
    filled, most = row.filled, len(beside.filled)
    if not filled or (row.misfit and len(filled) < max(3, most - 1)):
        return False
    if above:
        return len(filled) >= max(2, most) or (not beside.cells[0] and filled == [0])
    return not row.gap or (len(filled) >= max(2, most - 1) and LineShape(row.words).gaps != [])


def _ruler(lines: Sequence[SourceLine], header: int, body: int) -> list[Word]:
    rules = [line for line in lines[header + 1 : body] if is_rule(line.text)]
    if rules and isinstance(rules[0], PlacedLine):
        return list(rules[0].words) if len(rules[0].words) > 1 else []
    return ruler_segments(rules[0].text) if rules else []


def _indents(fitter: BandFitter, sample: Sequence[Words]) -> list[float | None]:
    """Where each band's values start, if they start in line."""
    fits = [fitter.fit(words).cells for words in sample]
    edges = [alignment(cells[at][0].left for cells in fits if cells[at]) for at in range(len(fitter.bands))]
    return [edge if share >= 0.5 else None for edge, share in edges]


def _row(row: GridRow, fit: Fit, indents: Sequence[float | None] | None) -> GridRow:
    line = row.line.excerpt
    cells: list[Excerpt | None] = []
    for before, words in pairwise([None, *fit.cells]):
        if words and words is before:
            cells.append(cells[-1])
        else:
            cells.append(trimmed_part(line, words[0].start, words[-1].end) if words else None)
    first = next((at for at, words in enumerate(fit.cells) if words), 0)
    edge = indents[first] if indents else None
    hanging = edge is not None and bool(fit.cells[first]) and fit.cells[first][0].left - edge > WIDE / 2
    return row.with_cells(cells, hanging, fit.cost > 0)
