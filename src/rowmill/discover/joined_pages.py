"""One of `read`'s tables, with the rows of the next pages."""

from rowmill.discover.following import NextPages
from rowmill.discover.reading import read_pages
from rowmill.discover.repeats import RecordKey, record_keys
from rowmill.sources.pages import is_url
from rowmill.table import Cell, Table
from rowmill.table.result import distinct_names


def followed(pages: NextPages, table: Table, place: int) -> Table:
    """Extend one of `read`'s tables with the rows of the next pages. After a failure, the rows so far are kept."""
    names: dict[object, str] = {}
    rows: list[dict[object, Cell]] = []
    scores: list[float] = []
    records: list[RecordKey] = []
    for batch in pages.batches(lambda some: read_pages(some, place).rows):
        part, start = read_pages(batch, place), len(table) if rows else 0
        pages.measure(batch, len(part), lambda some: len(read_pages(some, place)))
        # In every batch a column is known by its cells on the first page, or if it has none there, by its name.
        firsts = [repr(cells) if any(cells) else None for cells in zip(*part.rows[: len(table)], strict=True)]
        keys = distinct_names([first or name for first, name in zip(firsts, part.columns, strict=True)])
        names |= {key: name for key, name in zip(keys, part.columns, strict=True) if key not in names}
        rows += (dict(zip(keys, row, strict=True)) for row in part.rows[start:])
        scores += part.row_scores[start:]
        links = [next((str(cell) for cell in row if is_url(cell)), None) for row in part.rows]
        records += record_keys(part.rows, links, len(table))[start:]
    kept = pages.kept(records)
    return Table(
        [[rows[at].get(key) for key in names] for at in kept],
        list(names.values()),
        score=table.score,
        row_scores=[scores[at] for at in kept],
        title=table.title,
        notes=[*table.notes, *pages.failures, *pages.notes],
    )
