"""Grids whose columns are made with spaces, or by where a PDF puts its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rowmill.documents.tables.aligned_runs import LineShape, aligned_runs
from rowmill.documents.tables.grid import Form, Grid, GridRow
from rowmill.documents.tables.header_model import header_chance
from rowmill.lists.regular.band_fitting import BandFitter, Fit
from rowmill.lists.regular.bands import find_bands
from rowmill.lists.regular.gutters import alignment
from rowmill.sources.lines import SourceLine
from rowmill.sources.office.pdf import PlacedLine
from rowmill.text.excerpts import Excerpt
from rowmill.text.placed import NEAR, WIDE, Word, Words, is_rule, phrases, placed_words, ruler_segments

_LINES_SAMPLED = 200
_MOST_HEADER_LINES = 5
_MOST_LINES_BELOW_HEADER = 4  # Headings, and rows that are not like the rest.
_MOST_LINES_BEYOND = 12
_LONGEST_NAME_WORDS = 6
_NUMBER = re.compile(r"[^\w\s]{0,2}(?!(?:19|20)\d\d(?:\W\d{2,4})?\W?$)\d[\d.,:/-]*[^\w\s]{0,2}")
_OFF_THE_GRID = 0.45  # What a line may cost for each of its cells, and still be a row.


def words_of(line: SourceLine) -> Words:
    return line.words if isinstance(line, PlacedLine) else placed_words(line.text)


def aligned_grids(rows: Sequence[GridRow], lines: Sequence[SourceLine]) -> Iterator[Grid]:
    """`lines` are the document's, among which the rulers are."""
    runs = [part for run in aligned_runs(words_of(row.line) for row in rows) for part in _sections(run, rows)]
    heads: list[tuple[list[int], list[int]]] = []
    floor = 0
    for run in list(runs):
        head = _head(run, rows, floor)
        members = [at for at in run if not head or at > head[-1]]
        if members and not (len(run) <= _MOST_HEADER_LINES and all(_is_wordy(words_of(rows[at].line)) for at in run)):
            floor = run[-1] + 1
        if heads and head and heads[-1][1][-1] >= head[0]:  # What was taken for a run is the header of this one.
            earlier, before = heads.pop()
            if len(kept := [at for at in before if at < head[0]]) > 1:
                heads.append((earlier, kept))
        if members:
            heads.append((head, members))
    floor = 0
    for at, (head, members) in enumerate(heads):
        ceiling = min(heads[at + 1][0] or heads[at + 1][1]) if at + 1 < len(heads) else len(rows)
        if found := _grid(rows, lines, head, members, floor, ceiling):
            grid, floor = found
            yield grid


def _is_wordy(words: Words) -> bool:
    """Whether a line could be one of a header: it has short phrases, and hardly a number but years."""
    numbers = sum(bool(_NUMBER.fullmatch(word.text)) for word in words)
    runs = phrases(words)
    is_short = len(runs) == 1 or sorted(map(len, runs))[len(runs) // 2] <= _LONGEST_NAME_WORDS
    return bool(words) and numbers <= len(words) // 6 and is_short


def _sections(run: list[int], rows: Sequence[GridRow]) -> Iterator[list[int]]:
    """A run, cut before each header in it, since the table under that may have other columns."""
    first = 0
    for place in range(1, len(run) - 1):
        at = run[place]
        is_ruled = any(row.ruled for row in rows[at + 1 : at + 3]) and not rows[at].ruled
        is_apart = rows[at].gap or run[place - 1] < at - 1
        if place - first > 1 and (is_ruled or is_apart) and _is_wordy(words := words_of(rows[at].line)):
            below = [_phrase_texts(words_of(rows[later].line)) for later in run[place + 1 : place + 6]]
            above = words_of(rows[run[place - 1]].line)
            is_new = is_apart or not _is_wordy(above) or not rows[at + 1].ruled or place - first > _MOST_HEADER_LINES
            is_new = is_new and len(words) > 1 and ((is_apart and is_ruled) or not _is_wordy(above))
            if is_new and header_chance(_phrase_texts(words), below) > (0.3 if is_ruled else 0.9):
                yield run[first:place]
                first = place
    yield run[first:]


def _phrase_texts(words: Words) -> list[str | None]:
    return [" ".join(word.text for word in run) for run in phrases(words)]


def _head(run: list[int], rows: Sequence[GridRow], floor: int) -> list[int]:
    """The lines that may be the run's header. They are kept out of the search for its gutters."""
    body = [words_of(rows[at].line) for at in run[: _LINES_SAMPLED // 5]]
    columns = sorted(len(phrases(words)) for words in body)[len(body) // 2]
    top = max(floor, run[0] - _MOST_LINES_BELOW_HEADER)
    ruled = [at for at in range(top, min(run[0] + _MOST_HEADER_LINES - 1, run[-1])) if rows[at + 1].ruled]

    def may_name(at: int, alone: bool = True) -> bool:
        words = words_of(rows[at].line)
        if not _is_wordy(words) or words[-1].text.endswith(":"):
            return False
        if len(phrases(words)) > 1:
            return not alone or len(words) >= 0.6 * columns
        if not alone:
            return len(words) <= _LONGEST_NAME_WORDS // 2 and words[0].left > body[-1][0].right
        return len(words) > 1 and any(_in_line(words, other) >= max(2, 0.6 * len(words)) for other in body[-3:])

    last = next(
        (at for at in ruled if all(may_name(n, False) or may_name(n) for n in range(min(at, run[0]), at + 1))), None
    )
    if last is None or not any(map(may_name, range(max(floor, last - 2), last + 1))):
        above = [at for at in range(run[0] - 1, top - 1, -1) if may_name(at)]
        wordy = [_is_wordy(words) for words in body]
        is_own = may_name(run[0]) and (not above or above[0] < run[0] - 1 or rows[run[0]].gap or not all(wordy[1:4]))
        last = run[0] if is_own else above[0] if above else None
        while (
            last is not None and last < run[-1] - 1 and last - run[0] < _MOST_HEADER_LINES - 1 and not all(wordy[-3:])
        ):
            if rows[last + 1].gap or rows[last + 1].ruled or not (may_name(last + 1, False)):
                break
            last += 1
    if last is None:
        return []
    first = last
    while first > floor and last - first < _MOST_HEADER_LINES and not rows[first].gap:
        if not (may_name(first - 1, False) or (may_name(first - 1) and first > run[0])):
            break
        first -= 1
    return list(range(first, last + 1))


def _in_line(words: Words, other: Words) -> int:
    return sum(any(abs(a.left - b.left) <= NEAR or abs(a.right - b.right) <= NEAR for b in other) for a in words[:40])


def _grid(
    rows: Sequence[GridRow], lines: Sequence[SourceLine], head: list[int], members: list[int], floor: int, ceiling: int
) -> tuple[Grid, int] | None:
    """The grid, and the place of the first line after it."""
    names = [words_of(rows[at].line) for at in head]
    ruler = _ruler(lines, rows[head[-1]].at, rows[head[-1] + 1].at) if head else []
    sample = [words_of(rows[at].line) for at in members[:: (len(members) // _LINES_SAMPLED) | 1]]
    bands = find_bands(sample, names, ruler)
    if len(bands) < 2:
        return None
    fitter = BandFitter(bands, sample)
    indents = _indents(fitter, sample)
    known = set(members)

    def row_at(at: int) -> GridRow:
        words = words_of(rows[at].line)
        if at in head:
            return _row(rows[at], Fit(fitter.names(words, spanning=at < head[-1]), 0.0), None)
        fit = fitter.fit(words)
        filled = sum(map(bool, fit.cells))
        if fit.cost and at not in known and (filled < 2 or fit.cost > _OFF_THE_GRID * filled):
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
    return Grid(found, Form.ALIGNED), stop


def _belongs(row: GridRow, beside: GridRow, above: bool) -> bool:
    """Whether a line next to a run is a row of its grid."""
    filled, most = row.filled, len(beside.filled)
    if not filled or (row.misfit and len(filled) < max(3, most - 1)):
        return False
    if above:
        return len(filled) >= max(2, most) or (not beside.cells[0] and filled == [0])
    return not row.gap or (len(filled) >= max(2, most - 1) and LineShape(words_of(row.line)).gaps != [])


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
            cells.append(line.part(words[0].start, words[-1].end) if words else None)
    first = next((at for at, words in enumerate(fit.cells) if words), 0)
    edge = indents[first] if indents else None
    hanging = edge is not None and bool(fit.cells[first]) and fit.cells[first][0].left - edge > WIDE / 2
    return replace(row, cells=cells, hanging=hanging, misfit=fit.cost > 0)
