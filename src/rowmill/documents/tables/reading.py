"""The tables of a document that are already laid out in columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from rowmill.documents.tables.aligned_grids import aligned_grids
from rowmill.documents.tables.contents import contents_grids
from rowmill.documents.tables.drafting import grid_draft
from rowmill.documents.tables.grid import CellGrid, Form, GridRow
from rowmill.documents.tables.layered_grids import layered_grids
from rowmill.documents.tables.marked_grids import boxed_grids, delimited_grids
from rowmill.documents.tables.scoring import surroundings_of
from rowmill.documents.tables.sections import joined_sections, parted_at_headers
from rowmill.documents.tables.stated_grids import stated_grids
from rowmill.errors import NoTableError
from rowmill.finish.draft import Draft
from rowmill.sources.lines import Document, SourceLine
from rowmill.sources.office.sheets import SHEET_NAME
from rowmill.text.placed import is_rule, phrases

Finder = Callable[[Sequence[GridRow]], Iterable[CellGrid]]

_LONG, _TRIALS, _TRIAL_LINES = 5_000, 5, 200
_PROMISING = 0.65
_FEWEST_TIGHT_ROWS = 20
_FIRST_SHEET = 5  # The first sheet with a table is the main one, unless another has so many times its cells.


def table_drafts(document: Document, *, header: bool | None = None) -> list[Draft]:
    """The document's delimited, boxed, aligned and stated tables, the main one first.

    A score is low where much of the document is neither in a table nor prose, since its list may be there.
    """
    ranked: list[tuple[float, Draft]] = []
    parts = list(parts_of(document.lines))
    if header is not False and [len(rows) for _, rows in parts] == [1] and len(parts[0][1][0].line.cells) > 1:
        raise NoTableError(
            "the table has just one row, perhaps its header; to keep it, say that there is no header row"
        )
    for title, rows in parts:
        grids = grids_in(rows, document.lines) if _is_promising(rows, document) else []
        grids = [grid for grid in grids if not _is_by_chance(grid, len(rows))]
        around = surroundings_of(rows, grids) if grids else None
        weight = 1 if any(draft.score > _PROMISING for _, draft in ranked) else _FIRST_SHEET
        for grid in grids:
            grid.title = title
            if (draft := grid_draft(grid, document, header=header, around=around)) and len(draft.fields) > 1:
                ranked.append((weight * draft.score**2 * sum(len(field.texts) for field in draft.fields), draft))
    aside = {piece.place: line.aside for line in document.lines if line.aside for piece in line.excerpt.pieces}
    reasons = {**document.reasons, **aside}
    for _, draft in ranked:
        draft.reasons = {**reasons, **draft.reasons}
        draft.notes += document.notes
    return [draft for _, draft in sorted(ranked, key=lambda pair: -pair[0])]


def _is_by_chance(grid: CellGrid, lines: int) -> bool:
    """In any long list, a few neighbours have words of the same lengths. They have no wide gap."""
    rows = [row for row in grid.rows if row.cells]
    is_few = grid.form is Form.ALIGNED and len(rows) < min(_FEWEST_TIGHT_ROWS, lines / 3)
    return is_few and all(len(phrases(row.words)) == 1 for row in rows)


def _is_promising(rows: Sequence[GridRow], document: Document) -> bool:
    """A long text is tried in a few places first, so that one with no table is soon left to another reader."""
    if len(rows) < _LONG or rows[0].is_placed or any(row.line.cells for row in rows):
        return True
    for first in range(0, len(rows), len(rows) // _TRIALS + 1):
        trial = [replace(row) for row in rows[first : first + _TRIAL_LINES]]
        drafts = (grid_draft(grid, document) for grid in grids_in(trial, document.lines))
        if any(draft and draft.score > _PROMISING for draft in drafts):
            return True
    return False


def parts_of(lines: Sequence[SourceLine]) -> Iterator[tuple[str | None, list[GridRow]]]:
    """The written lines of each sheet with its name, or of the whole of any other document."""
    title = None
    rows: list[GridRow] = []
    gap = ruled = False
    for at, line in enumerate(lines):
        if line.aside == SHEET_NAME:
            if rows:
                yield title, rows
            title, rows, gap, ruled = line.text, [], False, False
        elif line.aside:
            ruled = ruled or line.aside == "ruler"
        elif not (any(line.cells) if line.cells else line.text.strip(" \t:#\u00a0|│")):
            gap = True
        elif not line.cells and is_rule(line.text):
            ruled = True
        else:
            rows.append(GridRow(line, at=at, gap=gap, ruled=ruled))
            gap = ruled = False
    if rows:
        yield title, rows


def grids_in(rows: Sequence[GridRow], lines: Sequence[SourceLine]) -> list[CellGrid]:
    finders: list[Finder] = [
        stated_grids,
        boxed_grids,
        contents_grids,
        delimited_grids,
        layered_grids,
        partial(aligned_grids, lines=lines),
    ]
    return joined_sections([part for grid in _found(rows, finders) for part in parted_at_headers(grid)], rows)


def _found(rows: Sequence[GridRow], finders: Sequence[Finder]) -> Iterator[CellGrid]:
    """What the first finder finds, and between that what the others do."""
    if not finders or not rows or (len(rows) < 2 and not rows[0].line.cells):
        return
    places = {row.at: place for place, row in enumerate(rows)}
    floor = 0
    for grid in finders[0](rows):
        if grid.width:
            yield from _found(rows[floor : places[grid.rows[0].at]], finders[1:])
            yield grid
            floor = max(floor, places[grid.rows[-1].at] + 1)
    yield from _found(rows[floor:], finders[1:])
