"""Makes `read`'s table of a region: the page's text as it stands, under names from its markup."""

from rowmill.layouts.pages import Column
from rowmill.layouts.pages.columns.names import markup_name
from rowmill.layouts.pages.columns.prices import OLD_PRICE, PRICE
from rowmill.layouts.pages.tables.addresses import ADDRESS_COLUMN_SHARE
from rowmill.layouts.pages.tables.assembly import Assembly
from rowmill.layouts.pages.tables.finding import LEAST_CHANCE
from rowmill.layouts.pages.tables.origins import address_cell, origin_of
from rowmill.layouts.pages.tables.score import scores
from rowmill.lists.naming import name_columns, name_of
from rowmill.table import Cell, Table
from rowmill.text.captions import usual_caption
from rowmill.text.excerpts import Excerpt

_DOUBT = "these rows look like a menu or like parts of a text, rather than records"
_MOST_TEXT_COLUMNS = 18  # As the manual promises. A `<table>` keeps all of its own.
_FIELD_SHARE = 0.2  # Of the rows.
_LEAST_FIELD_CHANCE = 1 / 15  # That a column is data, for it to be kept.
_LEAST_OTHER_CHANCE = 0.4  # The same for a rare or a constant column.
_MOST_LINKS = 3


def text_columns(assembly: Assembly) -> list[Column]:
    """The columns that `read` keeps. It errs on the side of keeping, but not what every record repeats."""
    count, verdicts = len(assembly.records), assembly.verdicts
    if assembly.is_plain:
        return assembly.columns

    def is_kept(column: Column) -> bool:
        if column not in verdicts or (column.is_constant and len(column.cells) == count > 1):
            return False
        is_field = not column.is_constant and len(column.cells) > _FIELD_SHARE * count
        return verdicts[column].data > (_LEAST_FIELD_CHANCE if is_field else _LEAST_OTHER_CHANCE)

    kept = [column for column in assembly.columns if not column.is_cell and is_kept(column)]
    best = sorted(kept, key=lambda column: -verdicts[column].data * len(column.cells))[:_MOST_TEXT_COLUMNS]
    return [column for column in assembly.columns if column.is_cell or column in best] or assembly.columns[:1]


def verbatim_table(assembly: Assembly, chance: float) -> Table:
    kept = text_columns(assembly)
    rows = range(len(assembly.records))
    # The first column is what a reader takes a row to be, so a heading follows the record's own text.
    levels = [("group", level) for level in assembly.rows.groups] or [
        ("heading", one) for one in assembly.rows.headings
    ]
    columns = [column.cells for column in kept] + [assembly.column_of(level).cells for _, level in levels]
    given = [_name(column) for column in kept] + [name for name, _ in levels]
    names = name_columns(_texts(columns, rows), given)
    links, images = assembly.addresses
    links, images = (
        [one for one in found if len(one.values) > ADDRESS_COLUMN_SHARE * len(rows)] for found in (links, images)
    )
    for at, found in enumerate([*links[:_MOST_LINKS], *images[:2]]):
        columns.append({row: address_cell(found.nodes[row], address) for row, address in found.values.items()})
        on = names[kept.index(found.on)] if at and found.on in kept else None
        names.append("image" if found in images else f"{on}_link" if on else "link")
    score, row_scores = scores(assembly, kept, chance)
    return Table(
        _texts(columns, rows),
        names,
        score=score,
        row_scores=row_scores,
        origins=lambda: [[origin_of(cells[row]) if row in cells else None for cells in columns] for row in rows],
        title=assembly.title,
        notes=[*assembly.notes, *([_DOUBT] if chance < LEAST_CHANCE else [])],
    )


def _texts(columns: list[dict[int, Excerpt]], rows: range) -> list[list[Cell]]:
    return [[cells[row].text if row in cells else None for cells in columns] for row in rows]


def _name(column: Column) -> str | None:
    if column.header or column.is_cell or column.whole:
        return column.header
    caption = column.caption or (usual_caption(column.texts) and name_of(column.texts))
    name = caption or markup_name(column.fills[row][0] for row in column.rows)
    if name in (None, "price", "amount") and not {OLD_PRICE, PRICE}.isdisjoint(column.inferred):
        return "price" if PRICE in column.inferred else "old_price"
    return name
