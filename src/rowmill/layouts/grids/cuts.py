"""A layout's `cuts`: a grid whose columns part at given places, and those places for a grid that was guessed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import compress, groupby, pairwise, takewhile

from rowmill.errors import InputError
from rowmill.judge.columns.blanks import DITTO
from rowmill.judge.grid import Form, Grid, GridRow, RowRole, padded, sampled
from rowmill.judge.rows.roles import JudgedGrid
from rowmill.layouts.area import box_of
from rowmill.lazy import lazy_regex
from rowmill.lists.layout import check_size
from rowmill.sources.lines import Block, Document, TextLines
from rowmill.text.excerpts import Excerpt, joined, trimmed_part
from rowmill.text.placed import is_rule, phrases, without_leaders

_WORD = lazy_regex(r"\S+")
_TWO_MARKS = lazy_regex(r"\S\S")
_IRREGULAR = lazy_regex(r"[^ -~¡-˿Ͱ-҂‐-‟€]")  # It may be seen wider or narrower than one place, as a tab is.
_FEW_CROSSING = 100
_STRADDLES = 0.25  # The share of a word's width that must lie past a cut for the word to be looked into.
_IN_LINE = 1.0  # Points or characters. Edges this close are one.
_Edges = tuple[float, float]


def cut_grid(rows: Sequence[GridRow], cuts: Sequence[float], document: Document) -> Grid:
    """Every row is cut, but for a sentence among rows that the cuts pass between: that stays loose text."""
    is_placed = rows[0].is_placed
    if any(row.line.cells for row in rows) and not is_placed:
        raise InputError("layout cuts: this source states its own cells; choose some of them with an area")
    if list(cuts) != sorted(set(cuts)) or cuts[0] <= 0 or not (is_placed or all(cut == int(cut) for cut in cuts)):
        unit = "points" if is_placed else "whole numbers of characters"
        raise InputError(f"layout cuts: give {unit} from the left, each larger than the last and than 0")
    check_size(len(rows), len(cuts) + 1)
    found = [_by_points(row, cuts, document) if is_placed else _by_characters(row, cuts) for row in rows]
    is_tight = 2 * sum(row.misfit for row in found) > len(found)
    for row in found:
        if is_tight:
            row.misfit = False
        elif row.misfit and not row.line.cells and len(phrases(row.words)) == 1 < len(row.line.text.split()):
            row.cells = []
    for row in () if is_tight else _preambles(found):
        row.cells, row.misfit = [], True
    grid = padded(found, Form.ALIGNED)
    if grid.width < 2:
        raise InputError(f"layout cuts: no text lies on both sides of a cut at {', '.join(f'{cut:g}' for cut in cuts)}")
    grid.is_cut = True
    return grid


def _preambles(rows: Sequence[GridRow]) -> Iterator[GridRow]:
    """The sentences above each page's first row with a wide gap. A cut may well pass between their words."""
    gapped = sum(len(phrases(row.words)) > 1 for row in sampled(rows))
    for _, own in groupby(rows, lambda row: row.page) if 2 * gapped > len(sampled(rows)) else ():
        above = takewhile(lambda row: not row.line.cells and len(phrases(row.words)) < 2, own)
        yield from (row for row in above if 1 < len(row.filled) < len(row.cells) < len(row.line.text.split()))


def _by_characters(row: GridRow, cuts: Sequence[float]) -> GridRow:
    line, places = row.line.excerpt, list(map(int, cuts))
    plain = without_leaders(line.text)
    cells = [_written_part(line, plain, start, end) for start, end in pairwise([0, *places, len(plain)])]
    return row.with_cells(cells, any(plain[at - 1 : at].strip() and plain[at : at + 1].strip() for at in places))


def cut_block(lines: TextLines, cuts: Sequence[float]) -> Block | None:
    """A text's lines, all cut at once. Those that the cuts alone may not read right are marked.

    None if so many are cut through a word that, among the lines that are judged, it would pass for the text's habit.
    """
    texts, places = lines.texts, list(map(int, cuts))
    check_size(len(texts), len(cuts) + 1)
    rows, crossing = range(len(texts)), set[int]()
    for place in places:
        crossing.update(compress(rows, map(partial(_TWO_MARKS.match, pos=place - 1), texts)))
    if _FEW_CROSSING < len(crossing) <= len(texts) / 2:
        return None
    columns = [[text[start:end].strip() or None for text in texts] for start, end in pairwise([0, *places, None])]
    marked = {at for at, text in enumerate(texts) if _IRREGULAR.search(text) or without_leaders(text) != text}
    marked.update(compress(rows, map(is_rule, texts)))
    marked.update(crossing if len(crossing) <= _FEW_CROSSING else ())
    for column in columns:
        marked.update(at for at, text in enumerate(column) if text and ("  " in text or text in DITTO))

    @cache
    def cells_of(at: int) -> list[Excerpt | None] | None:
        return None if at in marked else _by_characters(GridRow(lines[at]), cuts).cells

    return Block(0, columns, range(len(texts) + 1), marked, cells_of)


def _written_part(line: Excerpt, plain: str, start: int, end: int) -> Excerpt | None:
    """`plain` is the line without its leaders."""
    text = plain[start:end]
    return trimmed_part(line, end - len(text.lstrip()) if end <= len(plain) else start, start + len(text.rstrip()))


def _by_points(row: GridRow, cuts: Sequence[float], document: Document) -> GridRow:
    """A ruled row's cells may have several lines, and each is cut alike."""
    columns: list[list[Excerpt]] = [[] for _ in range(len(cuts) + 1)]
    line, misfit = row.line.excerpt, False
    plain = without_leaders(line.text)
    for at, length, _, _ in line.pieces:
        spans: dict[int, tuple[int, int]] = {}
        for word in _WORD.finditer(plain, at, at + length):
            for start, end, column, crosses in _homes(line, *word.span(), cuts, document):
                spans[column], misfit = (spans.get(column, (start, end))[0], end), misfit or crosses
        for column, span in spans.items():
            columns[column].append(line.part(*span))
    return row.with_cells([joined(parts, "\n") if parts else None for parts in columns], misfit)


def _homes(
    line: Excerpt, start: int, end: int, cuts: Sequence[float], document: Document
) -> Iterator[tuple[int, int, int, bool]]:
    """A word goes where its middle is. Text that was drawn as two words with no space between is parted again."""
    _, left, _, right, _ = box_of(line.part(start, end), document)
    margin = _STRADDLES * (right - left)
    if bisect_right(cuts, left + margin) == (column := bisect_right(cuts, right - margin)):
        yield start, end, column, False
        return
    boxes = [box_of(line.part(at, at + 1), document) for at in range(start, end)]
    for at, box in enumerate(boxes, start):
        yield at, at + 1, bisect_right(cuts, (box.left + box.right) / 2), len(set(boxes)) == 1


def cuts_of(judged: JudgedGrid, document: Document) -> tuple[float, ...]:
    """Places that part the columns of a guessed grid, with room for longer values. Empty where there are none."""
    rows = judged.rows_of(RowRole.RECORD, RowRole.WRAP, RowRole.LEAD)
    columns: list[list[_Edges]] = [[] for _ in range(judged.grid.width)]
    for row in [*rows, *judged.header[-1:]]:
        for at in row.filled:
            if (cell := row.cells[at]) and row.cells[at + 1 : at + 2] != [cell]:
                columns[at].append(_edges(row, cell, document))
    cuts = [_cut_between(before, after, rows[0].is_placed) for before, after in pairwise(filter(None, columns))]
    return tuple(cuts) if all(cuts) and cuts == sorted(set(cuts)) else ()


def _edges(row: GridRow, cell: Excerpt, document: Document) -> _Edges:
    if row.is_placed:
        box = box_of(cell, document)
        return box.left, box.right
    return row.line.excerpt.span_of(cell) or (0, 0)


def _cut_between(before: Sequence[_Edges], after: Sequence[_Edges], is_placed: bool) -> float:
    """Close to the edge that a column is flush with, since its values grow away from that. 0 where the two overlap."""
    ends, starts = [end for _, end in before], [start for start, _ in after]
    end, start = max(ends), min(starts)
    if end > start + _IN_LINE * is_placed:
        return 0
    room = min(_IN_LINE, (start - end) / 2) * is_placed
    is_flush_left, is_flush_right = max(starts) - start < _IN_LINE, end - min(ends) < _IN_LINE
    cut = start - room if is_flush_left else end + room if is_flush_right else (end + start) / 2
    return round(cut, 1) if is_placed else int(cut)
