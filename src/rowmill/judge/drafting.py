"""A judged grid as a draft: the one step that the tables of texts, sheets, Word, PDF and pages all go through."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from operator import itemgetter

from rowmill.finish.draft import Cells, Draft, DraftField, PrintedTotal, Role
from rowmill.judge.columns.blanks import fill_dittos, fill_groups, give_merged_cells_once
from rowmill.judge.columns.joining import join_steps, with_parts_joined
from rowmill.judge.columns.marks import parted
from rowmill.judge.grid import Form, Grid, GridRow, RowRole, sampled
from rowmill.judge.headers import Levels, header_levels
from rowmill.judge.headings import Heading, first_headings, heading_fields, parent_fields, stacks_of
from rowmill.judge.rows.evidence import LEADER
from rowmill.judge.rows.roles import JudgedGrid
from rowmill.judge.rows.totals import wording_of
from rowmill.lazy import lazy_regex
from rowmill.table.display import counted
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.tokens import collapse, letters

_BREAK = lazy_regex(r"\s*\n\s*|\s{2,}|\t")
_BROKEN_WORD = lazy_regex(r"(?<=[^\W\d_]{2})[-\u00ad]\n(?=[a-zà-ÿ]{2})")
_JOINED_AT_BREAK = lazy_regex(r"(?<=\w[-/])\n(?=\w)|(?<=[\u3000-\u9fff])\n(?=[\u3000-\u9fff])")
_LONGEST_TITLE = 110


@dataclass
class GridRecord:
    """A record's own row, all of its rows, and what stands between it and the record before."""

    row: GridRow
    rows: list[GridRow]
    headings: list[Heading] = field(default_factory=list)
    follows_break: bool = False
    sureness: float = 1.0


def records_of(judged: JudgedGrid) -> list[GridRecord]:
    records: list[GridRecord] = []
    leads: list[GridRow] = []
    headings: list[Heading] = []
    last, follows_break, sections = RowRole.ASIDE, False, _section_names(judged)
    shown = [*judged.rows_of(RowRole.HEADING), *sampled(judged.rows_of(RowRole.RECORD))]
    margin = min((row.indent for row in shown if not row.line.cells), default=0.0)
    for row, role, sureness in zip(judged.grid.rows, judged.roles, judged.sureness, strict=True):
        if role is RowRole.RECORD:
            records.append(GridRecord(row, [*leads, row], headings, follows_break, sureness))
            leads, headings, follows_break = [], [], False
        elif role is RowRole.LEAD:
            leads.append(row)
        elif role is RowRole.HEADING:
            headings.append(Heading.of(row, margin))
        elif role is RowRole.WRAP and last is RowRole.HEADING:
            headings[-1].cells[-1] = joined(filter(None, [headings[-1].cells[-1], *row.own_cells]))
        elif role is RowRole.WRAP and records:
            records[-1].rows.append(row)
            records[-1].sureness *= sureness
        elif role is RowRole.HEADER:
            for heading in headings:
                heading.is_above_header = True
            if id(row) in sections:
                headings.append(Heading(row.with_cells([]), [sections[id(row)]], margin))
        follows_break |= role in (RowRole.HEADING, RowRole.TOTAL)
        last = last if role is RowRole.WRAP else role
    if records:
        top = judged.part(0, judged.roles.index(RowRole.RECORD)).rows_of(RowRole.ASIDE)
        top = [row for row in top if len(collapse(row.line.text)) <= _LONGEST_TITLE]
        records[0].headings = first_headings(top, [record.headings for record in records])
    return records


def grid_draft(judged: JudgedGrid) -> Draft | None:
    """The grid's records under its header, with its headings as columns. None if no row is a record."""
    grid, records = judged.grid, records_of(judged)
    if not records:
        return None
    rows, width = [record.row for record in records], grid.width
    columns = [list(cells) for cells in zip(*(_cells(record, judged, width) for record in records), strict=True)]
    fields = [
        DraftField(cells, header=" ".join(own) or None, levels=own, key=str(at), is_stated=grid.is_exact)
        for at, (cells, own) in enumerate(zip(columns, column_levels(judged), strict=True))
    ]
    may_step = grid.form is Form.STATED and not judged.is_plain and any(fields[0].cells)
    depths = join_steps(fields) if may_step else [0] * len(rows)
    notes = settle_blanks(fields, records, judged)
    stacks = stacks_of([record.headings for record in records])
    above = heading_fields(stacks, fields)
    if grid.form in (Form.STATED, Form.ALIGNED, Form.RULED) and not judged.is_as_is and (label := _label_field(fields)):
        at = int(label.key or 0)
        written = [
            own if any(row.cells[at : at + 1 + depth]) else None
            for own, row, depth in zip(label.cells, rows, depths, strict=True)
        ]
        above += parent_fields(depths if any(depths) else [row.indent for row in rows], written)
    fields = fields if judged.is_plain else with_parts_joined(fields)
    fields = [own for own in fields if any(own.cells) or _is_left_empty(own, fields, grid)]
    fields = (
        fields if grid.is_exact or judged.is_as_is else parted(fields, grid.form, bool(judged.header) or grid.is_cut)
    )
    for own in fields:
        own.name = None if any(own.cells) else own.header  # Only a field with a final name is kept when it is empty.
    titles = _titles(judged, [*above, *fields])
    return Draft(
        [*above, *fields, *_link_fields(records, fields)],
        1.0,
        [record.sureness for record in records],
        title=(titles[0] if judged.header else titles[-1]) if titles else grid.title,
        context=[*reversed(titles), *filter(None, [grid.title])],
        notes=notes,
        reasons=dict(_reasons(judged)),
        misfits=_misfits(rows),
        totals=list(printed_totals(judged)),
    )


def _is_left_empty(field: DraftField, fields: Sequence[DraftField], grid: Grid) -> bool:
    """Whether a header over nothing names a column. With no bounds drawn, it may be a neighbour's, or a group's."""
    if grid.is_exact or grid.form is Form.RULED:
        return bool(field.header)
    name, others = field.header, [own.header for own in fields if any(own.cells)]
    return bool(name and 2 * len(others) > len(fields) and all(other and name not in other for other in others))


def _misfits(rows: Sequence[GridRow]) -> list[bool]:
    """The rows whose words do not keep to the columns, or that state more or fewer cells than most."""
    usual = Counter(len(row.line.cells) for row in rows).most_common(1)[0][0]
    return [row.misfit or len(row.line.cells) != usual for row in rows]


def printed_totals(judged: JudgedGrid) -> Iterator[PrintedTotal]:
    """The grid's totals, and the other rows of figures that it sets aside, such as an opening balance."""
    above = 0
    for row, role in zip(judged.grid.rows, judged.roles, strict=True):
        if role is RowRole.RECORD:
            above += 1
        elif role is RowRole.TOTAL or (role is RowRole.ASIDE and any(wording_of(row))):
            cells = {} if row.misfit else {str(at): cell for at in row.filled if (cell := row.cells[at])}
            yield PrintedTotal(above, row.line.excerpt, cells)


def settle_blanks(fields: Sequence[DraftField], records: Sequence[GridRecord], judged: JudgedGrid) -> list[str]:
    """Give a merged amount once, and fill the blanks of a grouped report. Returns the notes that count those."""
    columns = [list(own.cells) for own in fields]
    for own, cells in zip(fields, columns, strict=True):
        own.cells = cells
    give_merged_cells_once(columns, only_amounts=not judged.is_as_is)
    if judged.is_as_is:
        return []
    if not judged.grid.is_exact:
        fill_dittos(columns)
    rows, breaks = [record.row for record in records], [record.follows_break for record in records]
    return [
        f"filled {counted(count, 'empty cell')} of {repr(name) if (name := fields[at].header) else f'column {at + 1}'}"
        " with the value above"
        for at, count in fill_groups(columns, rows, breaks, judged.is_plain).items()
    ]


def _cells(record: GridRecord, judged: JudgedGrid, width: int) -> Cells:
    """A cell that is merged across columns is kept in the first of them."""
    stacks = [_in_first_places(row, record.row, width) for row in record.rows]
    if judged.is_plain:
        return stacks[0]
    cells = stacks[0] if len(stacks) == 1 else [_stacked(stack) for stack in zip(*stacks, strict=True)]
    cells = [
        cell.without(LEADER) if cell and cell.text[-1] in ".…·" and cell.text[0] not in ".…·" else cell
        for cell in cells
    ]
    if judged.grid.is_exact and len(stacks) == 1:
        return cells
    return [_unbroken(cell) if cell and _BREAK.search(cell.text) else cell for cell in cells]


def _in_first_places(row: GridRow, main: GridRow, width: int) -> Cells:
    if not row.cells:  # Loose text goes on with the record's longest cell.
        longest = max(main.filled, key=lambda at: len(main.texts[at] or ""), default=0)
        return [row.own_cells[0] if at == longest else None for at in range(width)]
    if len(row.filled) == row.span:
        return row.cells
    return [cell if at in row.filled else None for at, cell in enumerate(row.cells)]


def _stacked(stack: Sequence[Excerpt | None]) -> Excerpt | None:
    cells = list({id(cell): cell for cell in stack if cell}.values())
    return joined(cells, "\n") if len(cells) > 1 else cells[0] if cells else None


def _unbroken(cell: Excerpt) -> Excerpt:
    return cell.without(_BROKEN_WORD).without(_JOINED_AT_BREAK).without(_BREAK, " ")


def column_levels(judged: JudgedGrid) -> list[Levels]:
    """The levels of each column's name. The first column has none where its header cells head the sections."""
    pairs = zip_longest(header_levels(judged.header, judged.grid.width), judged.names)
    levels = [own or ((name,) if name else ()) for own, name in pairs]
    return [(), *levels[1:]] if _section_names(judged) else levels


def _section_names(judged: JudgedGrid) -> dict[int, Excerpt]:
    """Where the header comes again with another first name, those names by the `id` of their rows."""
    if len(judged.header) == judged.roles.count(RowRole.HEADER):
        return {}
    names = {}
    for role, pairs in groupby(zip(judged.grid.rows, judged.roles, strict=True), itemgetter(1)):
        rows = [row for row, _ in pairs] if role is RowRole.HEADER else []
        if cells := list({id(cell): cell for row in rows for cell in row.cells[:1] if cell}.values()):
            names[id(rows[-1])] = joined(cells)
    first = " ".join(cell.text for row in judged.header for cell in row.cells[:1] if cell)
    return names if any(letters(cell.text) not in letters(first) for cell in names.values()) else {}


def _label_field(fields: Sequence[DraftField]) -> DraftField | None:
    """The first column, if it holds the records' names."""
    first = next((own for own in fields if any(own.cells) and own.role is Role.TEXT), None)
    return first if first and 2 * sum(text[0].isalpha() for text in first.texts) > len(first.cells) else None


def _titles(judged: JudgedGrid, fields: Sequence[DraftField]) -> list[str]:
    """The short lines above the first record that are in no column."""
    used = {own.cells[0].pieces[0].place for own in fields if own.cells[0] and own.cells[0].pieces}
    top = judged.part(0, judged.roles.index(RowRole.RECORD)).rows_of(RowRole.ASIDE, RowRole.HEADING)
    lone = [row.own_cells[0] for row in top if len(row.filled) < 2]
    texts = [cell.text.strip(" #=*") for cell in lone if used.isdisjoint(piece.place for piece in cell.pieces)]
    return [text for text in texts if 0 < len(text) <= _LONGEST_TITLE]


def _reasons(judged: JudgedGrid) -> Iterator[tuple[int, str]]:
    roles = judged.roles
    first, last = roles.index(RowRole.RECORD), len(roles) - roles[::-1].index(RowRole.RECORD)
    for at, (row, role) in enumerate(zip(judged.grid.rows, roles, strict=True)):
        if role not in (RowRole.RECORD, RowRole.WRAP, RowRole.LEAD):
            by_place = "title" if at < first else "note" if at < last else "footer"
            reason = role.name.lower() if role in (RowRole.HEADER, RowRole.TOTAL) else by_place
            yield from ((piece.place, reason) for piece in row.line.excerpt.pieces)


def _link_fields(records: Sequence[GridRecord], fields: Sequence[DraftField]) -> list[DraftField]:
    """The addresses of the links in each column that usually has one."""
    found: list[DraftField] = []
    for own in fields:
        cells = [cell and _address(cell, record.row) for cell, record in zip(own.cells, records, strict=True)]
        if 2 * sum(map(bool, cells)) >= len(own.texts) > 0:
            found.append(DraftField(cells, Role.LINK, header=f"{own.header} url" if found and own.header else None))
    return found


def _address(cell: Excerpt, row: GridRow) -> Excerpt | None:
    if link := cell.facts.link:
        return None if "://" in cell.text or link.text == f"mailto:{cell.text}" else link
    for span, address in row.line.links:
        for _, _, place, start in row.line.excerpt.part(*span).pieces[:1]:
            if any(piece.place == place and 0 <= start - piece.start < piece.length for piece in cell.pieces):
                return address
    return None
