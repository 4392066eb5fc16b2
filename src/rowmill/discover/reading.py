"""`read`: every table that a person would see on a page, the one they came for first."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from rowmill.discover.cards import draft_of
from rowmill.discover.drafts import Draft, Field, heading_above
from rowmill.discover.html_tables import draft_of_tables, header_names, holds_data, table_of
from rowmill.discover.json_ld import json_ld_tables
from rowmill.errors import InputError, LimitError
from rowmill.files import PathLike
from rowmill.lists.documents import split_document
from rowmill.page import Node, Page, table_grid
from rowmill.page.visibility import CELLS
from rowmill.records import Region, ranked_regions
from rowmill.records.outline import Outline
from rowmill.records.ranking import Prominence
from rowmill.sources import as_page
from rowmill.table import NodeOrigin, Table

_FEWEST_LINES = 3
_MOST_LINES_COUNTED = 100


class _Deferred(Table):
    """A table that is put together when it is first used. Most callers want only a page's first."""

    def __init__(self, make: Callable[[], Draft | Table]) -> None:
        self._make = make

    def __getattr__(self, name: str) -> Any:
        if "_make" not in vars(self) or name.startswith("__"):
            raise AttributeError(name)
        made = vars(_finished(self._make()))
        vars(self).update(made | vars(self))
        del self._make
        return getattr(self, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, ([], []), self.__getstate__()


def _finished(found: Draft | Table) -> Table:
    return found.table() if isinstance(found, Draft) else found


def read(page: Page | PathLike) -> list[Table]:
    """The page's lists, repeated records and `<table>`s, best first. A `str` is a path or URL, never HTML."""
    page = as_page(page)
    tables = [_Deferred(make) if rank else _finished(make()) for rank, make in enumerate(_makers(page, True))]
    declared = list(json_ld_tables(page))
    if not tables and not declared and page.is_shell:
        raise InputError(page.shell_advice)
    # What is declared for search engines is seldom all that is shown, so it goes after the best of that.
    return [*tables[:1], *declared, *tables[1:]]


def drafts(page: Page) -> Iterator[Draft]:
    """`read`'s tables with their nodes, and with lists of plain text left unsplit."""
    return (found for make in _makers(page, False) if isinstance(found := make(), Draft))


def _makers(page: Page, splitting: bool) -> Iterator[Callable[[], Draft | Table]]:
    outline = Outline(page.root.tree)
    prominence = Prominence(outline)
    regions = ranked_regions(outline)
    blocks = [node for node in page.nodes if node.tag in ("table", "pre") and node.end > node.start]
    is_data = {node.index: holds_data(node) for node in blocks if node.tag == "table"}
    inside_records = bytearray(len(page.nodes))
    for region in regions:
        if region.records[0][0].tag != "tr" and len(region.records) > 2:
            for record in region.records:
                inside_records[record[0].index + 1 : record[-1].stop] = b"\1" * (record[-1].stop - record[0].index - 1)
    ranked: list[tuple[float, Region | Node]] = [(region.score, region) for region in regions]
    ranked += [
        (_block_score(node) * prominence.of_place(node) * (0.1 if inside_records[node.index] else 1), node)
        for node in blocks
    ]
    done: set[int] = set()
    for _, found in sorted(ranked, key=lambda pair: -pair[0]):
        if isinstance(found, Node) and found.tag == "pre":
            if splitting and (table := _preformatted(found)):
                yield partial(_same, table)
            continue
        tables = [found] if isinstance(found, Node) else _tables_of(found)
        is_run = isinstance(found, Region) and len(found.records[0]) > 1
        if tables and all(table.index in done for table in tables):
            continue
        if tables and not is_run and all(is_data[table.index] for table in tables):
            if draft := draft_of_tables([table for table in tables if table.index not in done]):
                yield partial(_same, draft)
            done.update(table.index for table in tables)
        elif isinstance(found, Region):
            yield partial(_of_region, found, outline, splitting, tables)
            done.update(table.index for table in tables if is_run)


def _same(found: Draft | Table) -> Draft | Table:
    return found


def _of_region(region: Region, outline: Outline, splitting: bool, tables: list[Node]) -> Draft:
    return _with_header(draft_of(region.records, outline, splitting=splitting), tables)


def _block_score(node: Node) -> float:
    """A table that has a region is ranked by that. This places the rest, and preformatted text."""
    lines = node.shown.count("\n") + 1
    per_line = min(100, (node.end - node.start) / lines)
    return float(min(lines, _MOST_LINES_COUNTED) ** 0.9 * per_line**0.6 * (2 if node.tag == "pre" else 0.2))


def _tables_of(region: Region) -> list[Node]:
    if region.records[0][0].tag not in ("tr", "tbody"):
        return []
    return list({table.index: table for record in region.records if (table := table_of(record[0]))}.values())


def _with_header(draft: Draft, tables: list[Node]) -> Draft:
    """Name the fields of built-up rows by the header above them, which is then no record."""
    if not tables or len(draft.records[0]) > 1:
        return draft
    grid = table_grid(tables[0])
    _, names = header_names(grid)
    name_of_cell = {cell.index: name for row in grid.cells for cell, name in zip(row, names, strict=True) if cell}
    used = set()
    for at, field in enumerate(draft.fields):
        node = next(iter(field.nodes.values()))
        cell = next((n for n in [node, *node.ancestors()] if n.tag in CELLS and n.index in name_of_cell), node)
        if (name := name_of_cell.get(cell.index)) and name not in used:
            used.add(name)
            draft.fields[at] = Field(name, field.values, field.nodes)
    return draft


def _preformatted(block: Node) -> Table | None:
    if block.shown.strip().count("\n") + 1 < _FEWEST_LINES or any(
        node.tag == "code" and node.classes for node in block.children
    ):
        return None
    # The first line's indent lies before the block's first text, and columns depend on it.
    text = block.tree.text
    try:
        table = split_document(text[text.rfind("\n", 0, block.start) + 1 : block.end])
    except LimitError:
        return None
    return Table(
        table.rows,
        table.columns,
        score=table.score,
        row_scores=table.row_scores,
        origins=lambda: [[NodeOrigin(block.path) if cell else None for cell in row] for row in table.rows],
        title=table.title or heading_above(block),
    )
