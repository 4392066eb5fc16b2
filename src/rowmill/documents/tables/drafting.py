"""A grid as a draft: the one step that tables of text, sheets, Word and PDF all go through."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rowmill.documents.tables.body import read_body
from rowmill.documents.tables.grid import CellGrid, Form, GridRow
from rowmill.documents.tables.habits import USUALLY
from rowmill.documents.tables.head import find_head
from rowmill.documents.tables.headings import heading_fields, heading_text
from rowmill.documents.tables.parting import parted
from rowmill.documents.tables.scoring import Surroundings, table_score
from rowmill.documents.tables.wrapping import RowGroup
from rowmill.finish.draft import Cells, Draft, DraftField, Role
from rowmill.sources.lines import Document
from rowmill.table.display import counted
from rowmill.text.captions import caption_of
from rowmill.text.excerpts import Excerpt, joined

_BREAK = re.compile(r"\s*\n\s*|\s{2,}|\t")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_]{2})[-\u00ad]\n(?=[a-zà-ÿ]{2})")
_JOINED_AT_BREAK = re.compile(r"(?<=\w[-/])\n(?=\w)|(?<=[\u3000-\u9fff])\n(?=[\u3000-\u9fff])")
_DITTO = ('"', "”", "〃", "''", "do.", "ditto", "Do.")
_RECORDS_LOOKED_AT = 200
_FEWEST_BLANKS = 0.2  # Of a column's cells. Fewer are values that are missing, not ones that repeat.


def grid_draft(
    grid: CellGrid, document: Document, *, header: bool | None = None, around: Surroundings | None = None
) -> Draft | None:
    """None if no row is a record. Without `around`, the score takes it that this is the table wanted."""
    head = find_head(grid, header)
    body = read_body(grid, head)
    if not body.records or (not head.names and grid.form is not Form.STATED and _are_keys_and_values(body.records)):
        return None
    columns = [list(cells) for cells in zip(*(_cells(group) for group in body.records), strict=True)]
    filled = _fill_down(columns, grid.is_exact, body.habits.usual)
    names = head.names or [None] * grid.width
    fields = [DraftField(cells, header=name) for cells, name in zip(columns, names, strict=True)]
    headings = heading_fields(body.above)
    if len(headings) == 1 and not fields[0].texts and any(row.filled == [0] for row in body.above[0]):
        headings[0].header = fields.pop(0).header
    keeps_empty = grid.is_exact and not grid.rows[0].is_placed
    fields = [field for field in fields if any(field.cells) or (keeps_empty and field.header)]
    fields = parted(fields, grid.form, bool(head.names))
    for field in fields:
        if keeps_empty and not any(field.cells):
            field.name = field.header  # Only a field with a final name is kept when it is empty.
    used = {cell.pieces[0].place for field in headings for cell in field.cells if cell and cell.pieces}
    titles = [text.text for row in body.above[0] if (text := heading_text(row)) and _place(row) not in used]
    return Draft(
        [*headings, *fields, *_links(body.records, fields)],
        table_score(grid, head, body, fields, around or Surroundings()),
        title=titles[0] if titles and head.names else titles[-1] if titles else grid.title,
        context=[*reversed(titles), *filter(None, [grid.title])],
        notes=[
            f"filled {counted(count, 'empty cell')} of {repr(names[at]) if names[at] else f'column {at + 1}'}"
            " with the value above"
            for at, count in filled.items()
        ],
        locate=document.locate,
        source=document.source,
        reasons={piece.place: reason for row, reason in body.aside for piece in row.line.excerpt.pieces},
    )


def _are_keys_and_values(records: Sequence[RowGroup]) -> bool:
    """Blocks of "key: value" lines are in columns too, but each block is a record, and the line reader's."""
    lines = [group.rows[0] for group in records[:_RECORDS_LOOKED_AT]]
    keys = [caption.name for row in lines if len(row.filled) <= 3 and (caption := caption_of(row.line.text))]
    return len(keys) >= USUALLY * len(lines) and 1 < len(set(keys)) <= len(keys) / 2


def _place(row: GridRow) -> object:
    return row.line.excerpt.pieces[0].place if row.line.excerpt.pieces else None


def _cells(group: RowGroup) -> Cells:
    """A cell that is merged across columns is kept in the first of them."""
    if len(group.rows) == 1:
        cells = group.rows[0].cells
        if len(group.filled) < len(cells):
            cells = [cell if at in group.filled else None for at, cell in enumerate(cells)]
    else:
        stacks = zip(*(row.cells for row in group.rows), strict=True)
        cells = [joined(filter(None, stack), "\n") if any(stack) else None for stack in stacks]
    return [cell and (_unbroken(cell) if _BREAK.search(cell.text) else cell) for cell in cells]


def _unbroken(cell: Excerpt) -> Excerpt:
    return cell.without(_BROKEN_WORD).without(_JOINED_AT_BREAK).without(_BREAK, " ")


def _fill_down(columns: Sequence[Cells], may_be_data: bool, usual: set[int]) -> Counter[int]:
    """The first columns of a table leave out a value that repeats the one above. Any column may have ditto marks.

    A row that lacks most of the `usual` columns after it inherits nothing. The result counts the filled blanks.
    """
    filled: Counter[int] = Counter()
    for cells in columns:
        for at in range(1, len(cells)):
            if (cell := cells[at]) and cell.text in _DITTO and cells[at - 1]:
                cells[at] = cells[at - 1]
    starts = [False] * len(columns[0])
    for place, cells in enumerate(columns[:-1]):
        if not _leaves_repeats_out(cells, starts, place, may_be_data):
            if place or not all(cells):
                break
            continue
        for at, cell in enumerate(cells):
            starts[at] = starts[at] or cell is not None
        later = [columns[column] for column in usual if column > place]
        above = None
        for at, cell in enumerate(cells):
            if starts[at]:
                above = cell
            elif above and 2 * sum(other[at] is not None for other in later) >= len(later):
                cells[at] = above
                filled[place] += 1
    return filled


def _leaves_repeats_out(cells: Cells, starts: Sequence[bool], place: int, may_be_data: bool) -> bool:
    """An exported table has values that are missing. The others of such a column recur, as a group's name does not."""
    texts = [cell.text for cell in cells if cell]
    blanks = [at for at, cell in enumerate(cells) if not cell]
    if not cells[0] or len(blanks) < max(2, _FEWEST_BLANKS * len(cells)) or (place and not any(starts)):
        return False
    if may_be_data and not place and len(texts) < 2:  # One value shows no habit.
        return False
    if may_be_data and (len(blanks) < len(cells) / 3 or (not place and len(set(texts)) < USUALLY * len(texts))):
        return False
    repeats = sum(text == before for before, text in pairwise(texts))
    return repeats <= len(texts) / 2 and sum(starts[at] for at in blanks) <= len(texts) / 10


def _links(records: Sequence[RowGroup], fields: Sequence[DraftField]) -> list[DraftField]:
    """The addresses of the links in each column that usually has one."""
    if not any(group.rows[0].line.links for group in records):
        return []
    found: list[DraftField] = []
    for field in fields:
        cells = [cell and _address(cell, group.rows[0]) for cell, group in zip(field.cells, records, strict=True)]
        if 2 * sum(map(bool, cells)) >= len(field.texts) > 0:
            found.append(DraftField(cells, Role.LINK, header=f"{field.header} url" if found and field.header else None))
    return found


def _address(cell: Excerpt, row: GridRow) -> Excerpt | None:
    for span, address in row.line.links:
        for _, _, place, start in row.line.excerpt.part(*span).pieces[:1]:
            if any(piece.place == place and 0 <= start - piece.start < piece.length for piece in cell.pieces):
                return address
    return None
