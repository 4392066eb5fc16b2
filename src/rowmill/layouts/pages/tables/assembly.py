"""Arranges a region's records as rows and columns. `read` and `tabulate` both start from this."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import and_

from rowmill.layouts.pages import Column, Record, Region, aligned_columns
from rowmill.layouts.pages.columns.column import excerpt_of
from rowmill.layouts.pages.columns.copies import mark_copies
from rowmill.layouts.pages.markup import Sense, has, senses_of
from rowmill.layouts.pages.node_labels import names_of
from rowmill.layouts.pages.outline import TAG_BIT, leaves_of, outline_of
from rowmill.layouts.pages.regions.region import shown, walk, worded
from rowmill.layouts.pages.sample_statistics import sample, share
from rowmill.layouts.pages.tables.addresses import Addresses, links_and_images
from rowmill.layouts.pages.tables.attributes import with_whole_titles
from rowmill.layouts.pages.tables.clean_values import (
    with_addresses_whole,
    without_asides_in,
    without_empty_states,
    without_endings,
)
from rowmill.layouts.pages.tables.grids import cell_text, imitated_rows, is_built_up, table_rows, tables_of
from rowmill.layouts.pages.tables.group_fields import level_column
from rowmill.layouts.pages.tables.headings import heading_above, heading_levels, unnested
from rowmill.layouts.pages.tables.junk import Verdict, verdicts
from rowmill.layouts.pages.tables.plain_lists import (
    is_plain_list,
    line_and_marks,
    share_of_links,
    split_items,
    whole_items,
    without_buttons,
)
from rowmill.layouts.pages.tables.rows import Level, RecordRows
from rowmill.layouts.pages.tables.separators import cut_columns
from rowmill.page import Node
from rowmill.table.display import counted
from rowmill.text.captions import usual_caption

_TWIN_WORD_SHARE = 0.9
_NEIGHBOUR_TWIN_SHARE = 0.2  # If so many neighbours are alike too, the likeness is the template's.
_USUAL_COLUMN_SHARE = 0.7  # Of the rows.
_LINK_LIST_SHARE = 0.7
_MOST_LINED_COLUMNS = 6
_LINED_CELL_SHARE = 0.7
_TOO_FEW_FOR_STRAYS = 3  # Rows, or usual columns.
_COLUMNS_TO_A_STRAYS_CELL = 3
_MOST_STRAY_SHARE = 0.2
_LEVELS_TO_A_MARK = 4
_FEWEST_WITH_ODD_ENDS = 6
_EMPHASIS = sum(TAG_BIT[tag] for tag in ("b", "strong", "em", "i", "small", "span"))


def rows_of(region: Region, but: Container[Node] = ()) -> RecordRows:
    """`but` are rows of a `<table>` to pass over, so that nothing outside it stands between its records."""
    records = _without_twins(region.records)
    tables = tables_of(records)
    rows = table_rows(tables, records, but) if tables else imitated_rows(records)
    if rows is None:
        items, groups = unnested(records)
        odd = _odd_ends(items)
        rows = RecordRows([worded(item) for item in items if item not in odd], groups=groups)
        rows.left_out = {node: "not a record" for item in odd for node in item}
    if len(records) == len(region.records) and not but:
        levels = heading_levels(rows.records)
        outside = [one for one in levels if not rows.judged or not _is_in_a_row(next(iter(one.values()))[0], tables)]
        rows.headings = [
            *(one for one in outside if not any(heading[0].text in rows.headers for heading in set(one.values()))),
            *rows.headings,
        ]
    return rows


def _odd_ends(records: list[Record]) -> list[Record]:
    """Find a plain paragraph before or after paragraphs that all have some emphasis: an introduction or a sign-off."""
    if len(records) < _FEWEST_WITH_ODD_ENDS or records[0][0].tag != "p":
        return []
    outline = outline_of(records[0][0])
    shared = reduce(and_, map(outline.mask, records[1:-1]), _EMPHASIS)
    return [record for record in (records[0], records[-1]) if shared and not outline.mask(record) & shared]


def _is_in_a_row(heading: Node, tables: list[Node]) -> bool:
    return heading.tag != "caption" and any(table.contains(heading) for table in tables)


def _without_twins(records: list[Record]) -> list[Record]:
    """Drop the second copy of each record, such as a card for narrow screens, or of a list that is given twice."""
    half = len(records) // 2
    if half < 2 or len(records) % 2 or records[0][0].tag == "tr" or not outline_of(records[0][0]).is_rich(records[0]):
        return records

    def alike(ones: list[Record], others: list[Record]) -> float:
        pairs = [
            [set(shown(record).split()) for record in pair] for pair in sample(list(zip(ones, others, strict=False)))
        ]
        return share(len(one & other) >= _TWIN_WORD_SHARE * len(one | other) for one, other in pairs)

    for ones, twins in ((records[::2], records[1::2]), (records[:half], records[half:])):
        if alike(ones, twins) > 0.5 and alike(ones, ones[1:]) < _NEIGHBOUR_TWIN_SHARE:
            return ones
    return records


def _is_marked_apart(record: Record) -> bool:
    """Whether it, or all that it holds, is a pager or an advert by its markup."""
    whole = (
        node for node in walk(record)[:_LEVELS_TO_A_MARK] if node.end - node.start >= record[-1].end - record[0].start
    )
    return any(has(senses_of(node), Sense.MENU, Sense.ADVERT, Sense.EDGE) for node in whole)


def _are_ragged(parts: list[Column], cells: int) -> bool:
    """Whether the parts of a column's cells follow no template, as when each cell was written by hand."""
    own = [part for part in parts if not part.is_furniture]
    rare = [part for part in own if len(part.cells) < _USUAL_COLUMN_SHARE * cells]
    is_named = share(any(map(names_of, part.own_elements(part.rows[0])[:-1])) for part in own) >= 0.5
    return len(rare) >= max(2, len(own) / 2) and not is_named


def _finished_parts(column: Column) -> list[Column]:
    """A column tidied and cut. Cells that are each one run of text under a header stay as they are."""
    column = with_whole_titles(without_asides_in(column))
    if is_stated(column):
        return [column]
    return [part for whole in without_empty_states(without_endings(column)) for part in cut_columns(whole)]


def is_stated(column: Column) -> bool:
    """Whether the column is a table's own, with a header, and its cells' markup mostly holds one value."""
    some = sample(list(column.fills.values()))
    return column.is_cell and bool(column.header) and 2 * sum(leaves_of(fill[0]) > 1 for fill in some) <= len(some)


@dataclass
class Assembly:
    """Rows with their columns of text. A `finished` one is cut and tidied as `tabulate` gives it."""

    rows: RecordRows
    finished: bool = False
    splitting: bool = True
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.is_plain = not self.rows.cells and is_plain_list(self.rows.records)
        self.row_scores: list[float] = []
        if self.finished and 0 < len(self.rows.remarks) < len(self.records):
            self.rows = self.rows.without(self.rows.remarks)
        self.columns = self._split() if self.is_plain else self._aligned()
        if not self.is_plain and not self.rows.is_settled and (strays := self._strays()):
            if not self.finished:
                self.notes.append(f"left out {counted(len(strays), 'row')} with few of the records' fields")
            self.rows.left_out |= {node: "not a record" for row in strays for node in self.records[row]}
            self.rows = self.rows.without(strays)
            self.rows.headings = self.rows.headings or heading_levels(self.records)
            self.columns = self._aligned()
        if self.finished and not self.is_plain:
            self.columns = [part for column in self.columns for part in _finished_parts(column)]
            self.columns = with_addresses_whole(self.columns)
        if self.finished or self.rows.cells:
            mark_copies([] if self.is_plain else self.columns)

    @property
    def records(self) -> list[Record]:
        return self.rows.records

    @cached_property
    def title(self) -> str | None:
        return self.rows.title or heading_above(self.records[0][0])

    @cached_property
    def verdicts(self) -> dict[Column, Verdict]:
        """The verdict on each column that is not furniture. Whatever a plain list holds is data."""
        judged = [column for column in self.columns if column.cells and not column.is_furniture]
        if self.is_plain:
            right = sum(self.row_scores) / len(self.row_scores) if self.row_scores else 1
            return dict.fromkeys(judged, Verdict(right, 1 - right))
        return dict(zip(judged, verdicts(judged), strict=True))

    @cached_property
    def addresses(self) -> tuple[list[Addresses], list[Addresses]]:
        """The links and the images."""
        return links_and_images(self.records, self.columns)

    def column_of(self, level: Level) -> Column:
        """Make a column of a level of headings, filled down."""
        return level_column(level, self.records)

    def _split(self) -> list[Column]:
        items = whole_items(self.records)
        if not self.splitting:
            return [items]
        marked = list(map(line_and_marks, self.records))
        if self.finished:
            tidy = with_whole_titles(without_buttons(without_asides_in(items), marked))
            if share_of_links([one.line for one in marked], [one.marks for one in marked]) > _LINK_LIST_SHARE:
                return cut_columns(tidy)
            marked = [one.shortened(tidy.cells[row].text) for row, one in enumerate(marked)]
        columns, self.row_scores = split_items(items, marked)
        return columns

    def _aligned(self) -> list[Column]:
        if not self.rows.cells:
            return aligned_columns(self.records) or [whole_items(self.records)]
        width = len(self.rows.headers)
        grid = [[own[at] if at < len(own) else None for own in self.rows.cells] for at in range(width)]
        built_up = list(map(is_built_up, grid))
        is_layout = any(built_up) or self.records[0][0].tag != "tr"
        # A grid of many columns that all have lines is a chart of results, whose header names each whole cell.
        lined = sum(share(cell and "\n" in cell.shown for cell in sample(cells)) > 0.5 for cells in grid)
        is_chart = lined > _MOST_LINED_COLUMNS and all(self.rows.headers[1:])
        columns = []
        for at, (cells, header) in enumerate(zip(grid, self.rows.headers, strict=True)):
            fills: dict[int, Record] = {
                row: (cell,) for row, cell in enumerate(cells) if cell and cell.end > cell.start
            }
            own = {row: fill for row, fill in fills.items() if not at or grid[at - 1][row] is not cells[row]}
            has_icons = not own and any(node.tag in ("a", "img") for cell in cells if cell for node in cell.walk())
            if not own and (fills or not header or has_icons):
                continue
            some = [own[row][0] for row in sample(list(own))]
            has_lines = share("\n" in cell.shown for cell in some) >= _LINED_CELL_SHARE
            has_parts = is_layout and share(leaves_of(cell) > 1 for cell in some) > 0.5
            is_opened = built_up[at] or has_parts or (self.finished and has_lines)
            parts = aligned_columns(self.records, own) if is_opened and not is_chart else []
            if parts and not (header and _are_ragged(parts, len(own))):
                columns += self._under(header, parts)
            else:
                kept = own if self.finished else fills
                texts = {row: (cell_text if self.finished else excerpt_of)(fill) for row, fill in kept.items()}
                texts = {row: text for row, text in texts.items() if text.text}
                kept = {row: kept[row] for row in texts}
                columns.append(Column(self.records, kept, texts, header=header, is_cell=True))
        return columns

    def _under(self, header: str | None, columns: list[Column]) -> list[Column]:
        """Give a cell's header to its one field. Several take it only as a hint, except the first in `read`."""
        own = [column for column in columns if not column.is_furniture]
        usual = [column for column in own if len(column.cells) >= max(len(one.cells) for one in own) / 2]
        names = [name.strip() for name in (header or "").split("/")]
        if self.finished and len(names) == len(usual) > 1 and all(names):  # "Rent / Fees" over two lines.
            for column, name in zip(usual, names, strict=True):
                column.header = name
            return columns
        for column in own if header else ():
            is_only = len(usual) == 1 and not usual_caption(column.texts)
            if column is usual[0] and (is_only or not self.finished):
                column.header = header
            else:
                column.inferred.append(f".{header}")
        return columns

    def _strays(self) -> set[int]:
        """Find the rows that lack most of the usual fields: adverts and headers with the records' markup."""
        count = len(self.records)
        usual = [
            column
            for column in self.columns
            if len(column.cells) >= min(count - 1, _USUAL_COLUMN_SHARE * count) and not column.is_cell
        ]
        if len(usual) < 2 or count <= _TOO_FEW_FOR_STRAYS:
            return set()
        had = Counter(row for column in usual for row in column.cells)
        alone = Counter[int]()  # Runs of text that no other row has the like of.
        for column in self.columns:
            if len(column.cells) == 1:
                alone.update({row: sum(map(leaves_of, fill)) for row, fill in column.fills.items()})
        strays = {
            row
            for row in range(count)
            if had[row] <= len(usual) / _COLUMNS_TO_A_STRAYS_CELL and len(usual) > _TOO_FEW_FOR_STRAYS
        }
        strays |= {
            row
            for row, own in alone.items()
            if own > 2 * len(usual) and had[row] < len(usual) and (had[row] <= len(usual) / 2 or row == count - 1)
        }
        strays |= {row for row in range(count) if had[row] < len(usual) and _is_marked_apart(self.records[row])}
        return strays if len(strays) <= max(1, _MOST_STRAY_SHARE * count) else set()
