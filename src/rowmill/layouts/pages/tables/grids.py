"""A page's `<table>`s, and their imitations under a header, as grids for the row judge."""

import re
from collections.abc import Container, Sequence
from itertools import groupby, islice

from rowmill.judge.drafting import column_levels, records_of
from rowmill.judge.grid import Form, Grid, GridRow, RowRole, sampled
from rowmill.judge.headings import stacks_of
from rowmill.judge.rows.roles import JudgedGrid, judge_rows
from rowmill.layouts.pages.columns.asides import plain_text, without_cell_marks
from rowmill.layouts.pages.columns.column import excerpt_of
from rowmill.layouts.pages.node_labels import label_of
from rowmill.layouts.pages.outline import TAG_BIT, mask_of, outline_of
from rowmill.layouts.pages.regions.region import Record, Region, worded
from rowmill.layouts.pages.tables.rows import Level, RecordRows
from rowmill.page import Node, Page
from rowmill.page.grid import Grid as Slots
from rowmill.page.grid import table_grid
from rowmill.sources.lines import SourceLine
from rowmill.text.excerpts import NO_FACTS, CellFacts, Excerpt, Piece, joined

Cells = Sequence[Node | None]

_BOLD = frozenset({"b", "strong", "h2", "h3", "h4", "h5", "h6"})
_BOLD_BITS = sum(TAG_BIT[tag] for tag in _BOLD)
_CELLS_SAMPLED = 8
_BUILT_UP = 0.4  # Of a column's cells.
_HEADER_ROWS = 8  # Their text is read without footnote marks, since it may become names.
_LONGEST_NAME = 40
_TABLES_TRIED = 3
_FEW_ROWS = 3  # In so small a table, a `<tfoot>` may hold the only record.
_NODES_AROUND_TEXT = 4
_WHOLE_PAGE = 0.8  # Of its text.


def tables_of(records: Sequence[Record]) -> list[Node]:
    """The `<table>`s that the records are single rows of, if they are."""
    some = sampled(records, _CELLS_SAMPLED)
    if records[0][0].tag not in ("tr", "tbody", "thead") or 2 * sum(len(record) > 1 for record in some) > len(some):
        return []
    parents = {record[0].parent for record in records}
    tables = {parent if parent.tag == "table" else parent.parent for parent in parents if parent}
    return sorted((table for table in tables if table), key=lambda table: table.index)


def slots_of(table: Node) -> Slots:
    """Its rows and cells, which are laid out once."""
    return table.tree.page.derived((slots_of, table), lambda: table_grid(table))


def whole_page_table(page: Page) -> Region | None:
    """The rows of a table that has a header and plain cells, and is nearly all that the page shows."""
    return page.derived(whole_page_table, lambda: _whole_page_table(page))


def _whole_page_table(page: Page) -> Region | None:
    for table in islice((node for node in page.nodes if node.tag == "table"), _TABLES_TRIED):
        if table.end - table.start >= _WHOLE_PAGE * len(page.text) > 0:
            rows, cells = slots_of(table)
            is_nested = any(mask_of(child) & TAG_BIT["table"] for child in table.children)
            is_named = len(rows) > 1 and all(cell and _is_header(cell) for cell in cells[0][len(cells[0]) > 1 :])
            if is_named and not is_nested and not any(map(is_built_up, zip(*cells[1:], strict=True))):
                return Region([(row,) for row in rows], size=1, main=1, content=1, is_judged=True)
    return None


def is_built_up(cells: Cells) -> bool:
    """Whether a column's cells are records with fields of their own, rather than values."""

    def has_fields(cell: Node) -> bool:
        if "\n" not in cell.shown:
            return False
        inside = worded(cell.walk()[1:])
        if any(node.tag in ("table", "div", "p") or (node.tag != "a" and "class" in node.attrs) for node in inside):
            return True
        return any(node.tag == "a" for node in inside) and any(node.is_text and node.parent is cell for node in inside)

    some = sampled(cells, _CELLS_SAMPLED)
    return sum(bool(cell and has_fields(cell)) for cell in some) > _BUILT_UP * len(some)


def cell_text(fill: Record) -> Excerpt:
    """A whole cell's text. Lines that are each a link or a list's item are several values, and get commas."""
    cell, text = fill[0], fill[0].shown
    excerpt = excerpt_of(fill)
    if cell.stop <= cell.index + 2:  # It is one run of text.
        return excerpt
    breaks = text.count("\n")
    is_listed = breaks and (outline_of(cell).linked[cell.index] >= len(text) - breaks or mask_of(cell) & TAG_BIT["li"])
    if not is_listed or len(excerpt.text) != len(text):
        return without_cell_marks(excerpt, cell)
    return joined((excerpt.part(*line.span()) for line in re.finditer(".+", text)), ", ")


def table_rows(tables: Sequence[Node], records: Sequence[Record], but: Container[Node] = ()) -> RecordRows | None:
    """The rows of one table, or of several with the same columns, `but` some.

    Where cells are values, every row counts. Where they are built up, only the rows that are among `records` do.
    """
    grids = [slots_of(table).without(but) for table in tables]
    width = max(grid.width for grid in grids)
    nodes = [row for grid in grids for row in grid.rows]
    widest = next(grid.cells for grid in grids if grid.width == width)
    cells = [own for grid in grids for own in _widened(grid.cells, widest[0] if widest else ())]
    body = [own for own in sampled(cells, _CELLS_SAMPLED) if not all(not cell or _is_header(cell) for cell in own)]
    is_layout = any(map(is_built_up, zip(*body, strict=True))) or (
        width < 2 and not any(map(_is_header, filter(None, cells[0] if cells else ())))
    )
    grid = _grid_of(cells)
    if not grid.rows or (is_layout and records[0][0].tag != "tr"):
        return None
    chosen = {record[0] for record in records}
    for row in grid.rows:
        if (group := nodes[row.at].parent) and group.tag == "tfoot" and len(grid.rows) > _FEW_ROWS:
            row.told = RowRole.TOTAL if any(map(str.isdigit, row.line.text)) else RowRole.ASIDE
    if width == 2 and all(key and value and _is_header(key) and not _is_header(value) for key, value in cells):
        for row in grid.rows[:-1][:_HEADER_ROWS]:  # Each row has its own header, so none heads the rest.
            row.told = row.told or RowRole.RECORD
    judged = judge_rows(grid)
    if is_layout:
        judged.roles = [
            _role_in_layout(nodes[row.at] in chosen, role, row)
            for row, role in zip(grid.rows, judged.roles, strict=True)
        ]
    rows = _record_rows(judged, nodes, cells)
    rows.title = next((child.text for child in tables[0].children if child.tag == "caption"), None)
    return rows if RowRole.RECORD in judged.roles else None


def _widened(rows: Sequence[Cells], top: Cells) -> Sequence[Cells]:
    """A table's rows at the width of another's top row: under the same headers if that has them all."""
    if not rows or len(rows[0]) == len(top):
        return rows
    ours, theirs = ([cell.text if cell and _is_header(cell) else None for cell in row[1:]] for row in (rows[0], top))
    if not all(ours) or not set(ours) < set(theirs) or len(set(ours)) < len(ours):
        return [[*row, *[None] * (len(top) - len(row))] for row in rows]
    places = [0, *(ours.index(name) + 1 if name in ours else None for name in theirs)]
    return [[rows[0][0], *top[1:]], *([None if at is None else row[at] for at in places] for row in rows[1:])]


def _role_in_layout(is_chosen: bool, role: RowRole, row: GridRow) -> RowRole:
    """Among built-up cells, the markup that the records share says more than their text."""
    if is_chosen:
        return role if role in (RowRole.HEADER, RowRole.TOTAL) or len(row.filled) == 1 < row.span else RowRole.RECORD
    return RowRole.ASIDE if role is RowRole.RECORD else role


def _record_rows(judged: JudgedGrid, nodes: Sequence[Node], cells: Sequence[Cells]) -> RecordRows:
    """`read` keeps the totals and remarks among and under the records, so they are rows here too."""
    grid, records = judged.grid, records_of(judged)
    stacks = dict(
        zip((record.row.at for record in records), stacks_of([record.headings for record in records]), strict=True)
    )
    names = column_levels(judged)
    rows = RecordRows([], headers=[" ".join(own) or None for own in names], judged=judged)
    rows.header_levels = names
    levels: list[Level] = [{} for _ in range(max(map(len, stacks.values()), default=0))]
    for row, role in zip(grid.rows, judged.roles, strict=True):
        is_remark = bool(rows.records) and (role is RowRole.TOTAL or (role is RowRole.ASIDE and len(row.filled) == 1))
        if role is RowRole.RECORD or is_remark:
            for level, heading in zip(levels, stacks.get(row.at, ()), strict=False):
                level[len(rows.records)] = (heading.parts[0].pieces[0].place,)
            rows.remarks |= {len(rows.records)} if is_remark else set()
            rows.records.append((nodes[row.at],))
            rows.cells.append(cells[row.at][:1] if is_remark and row.filled == [0] else cells[row.at])
        if role in (RowRole.TOTAL, RowRole.ASIDE):
            rows.left_out[nodes[row.at]] = "total" if role is RowRole.TOTAL else "note" if rows.records else "title"
    rows.headings = [level for level in levels if len({heading[0].text for heading in level.values()}) > 1]
    return rows


def _grid_of(rows: Sequence[Cells]) -> Grid:
    """A row's `at` is its place among `rows`. Those with no text are left out."""
    excerpts: dict[Node | None, Excerpt | None] = {None: None}
    found: list[GridRow] = []
    for at, row in enumerate(rows):
        for cell in row:
            if cell and cell not in excerpts:
                text = plain_text(cell) if len(found) < _HEADER_ROWS else cell.text
                pieces = (Piece(0, len(text), cell, cell.start),)
                excerpts[cell] = Excerpt(text, pieces, _facts_of(cell)) if text else None
        if any(cells := [excerpts[cell] for cell in row]):
            line = SourceLine(Excerpt("\t".join(cell.text for cell, _ in groupby(cells) if cell), ()), cells=cells)
            found.append(GridRow(line, cells, at, gap=bool(found) and found[-1].at < at - 1))
    return Grid(found, Form.MARKUP)


def _facts_of(cell: Node) -> CellFacts:
    is_bold = bool(mask_of(cell) & _BOLD_BITS) and any(
        node.tag in _BOLD and 2 * (node.end - node.start) > cell.end - cell.start
        for node in cell.walk()[:_NODES_AROUND_TEXT]
    )
    is_named = "head" in f"{cell.attrs.get('class')} {cell.parent and cell.parent.attrs.get('class')}".lower()
    is_header = _is_header(cell)
    return CellFacts(None, is_bold, is_named, is_header) if is_bold or is_named or is_header else NO_FACTS


def _is_header(cell: Node) -> bool:
    group = cell.parent and cell.parent.parent
    is_in_head = bool(group and group.tag == "thead" and len(group.children) <= _HEADER_ROWS)
    return cell.tag == "th" or is_in_head or cell.attrs.get("role") == "columnheader"


def imitated_rows(records: Sequence[Record]) -> RecordRows | None:
    """Records with as many children each, as a grid, if the first or the element before it is their header."""
    if len(records[0]) > 1 or records[0][0].tag == "tr":
        return None
    width, first = len(_cells_of(records[-1][0])), records[0][0]
    if width < 2 or any(len(_cells_of(record[0])) != width for record in records):
        return None
    cells = [_cells_of(record[0]) for record in records]
    later = _before(parent) if (parent := records[-1][0].parent) and parent is not first.parent else None
    for row, skipped in ((first, 1), (_before(first), 0), (first.parent and _before(first.parent), 0)):
        head = _cells_of(row) if row and row.tag not in ("ul", "ol", "nav", "form") else []
        if row and later and label_of(later) == label_of(row) and later.text != row.text and not skipped:
            continue  # It says something else above a later group, so it is a heading.
        if len(head) == width and len(worded(head)) >= max(2, width - 1) and _is_header_of(head, cells[skipped:]):
            return RecordRows(list(records[skipped:]), list(cells[skipped:]), [cell.text or None for cell in head])
    return None


def _is_header_of(head: Sequence[Node], below: Sequence[Cells]) -> bool:
    """Cards are no grid, so only short words that the markup or their number speak for are put to the judge."""
    facts = list(map(_facts_of, worded(head)))
    is_short = not any("\n" in cell.shown or len(cell.shown) > _LONGEST_NAME for cell in head)
    if not all(own.is_header for own in facts) and not (is_short and (facts[0].is_shaded or len(head) > 2)):
        return False
    judged = judge_rows(_grid_of([head, *below[: 2 * _HEADER_ROWS]]))
    return bool(below) and judged.roles[0] is RowRole.HEADER


def _cells_of(row: Node) -> list[Node]:
    while len(row.children) == 1:
        row = row.children[0]
    return [] if any(child.is_text for child in row.children) else row.children


def _before(node: Node) -> Node | None:
    siblings = node.parent.children if node.parent else [node]
    return next((other for other in reversed(siblings[: siblings.index(node)]) if other.end > other.start), None)
