"""Cells spelled as the examples spell them."""

from collections import Counter
from dataclasses import replace

from rowmill.finish.draft import DraftField, Role
from rowmill.finish.examples.elsewhere import Surroundings
from rowmill.finish.examples.records import key_at, key_of, lineage, root_of, roots_of
from rowmill.finish.examples.sources import Shown
from rowmill.lazy import lazy_regex
from rowmill.text.excerpts import Excerpt
from rowmill.text.finding import Haystack
from rowmill.text.tokens import fold, word_spans

_BREAK = lazy_regex(r"\s{2,}|[\t\n]")
_DELIMITER = lazy_regex(r"[,;|]+(?! )")  # It stands in a value that strayed into two cells.


def with_their_edges(field: DraftField, shown: Shown) -> DraftField:
    """Marks that the examples drop from a cell's edge, such as "$", or keep there, are so in every row."""
    changes: Counter[tuple[int, str, str]] = Counter()
    for row, value in shown:
        if value and (cell := field.cells[row]) and key_of(value) == key_of(cell.text):
            for side, (own, given) in enumerate(zip(_edges(cell.text), _edges(value), strict=True)):
                changes[side, own, given] += 1
    for side, own, given in changes:
        if own != given and not changes[side, own, own]:
            pairs = zip(field.cells, root_of(field).cells, strict=True)
            cells = [
                _moved(cell, whole, side, len(given) - len(own), given)
                if cell and whole and _edges(cell.text)[side] == own
                else cell
                for cell, whole in pairs
            ]
            field = replace(field, cells=cells, whole=field.whole or field)
    return field


def _edges(text: str) -> tuple[str, str]:
    spans = word_spans(text) or [(0, len(text))]
    return text[: spans[0][0]], text[spans[-1][1] :]


def _moved(cell: Excerpt, whole: Excerpt, side: int, growth: int, wanted: str) -> Excerpt:
    holder, (start, end) = (
        (whole, span) if growth > 0 and (span := whole.span_of(cell)) else (cell, (0, len(cell.text)))
    )
    moved = holder.part(start, end + growth) if side else holder.part(max(0, start - growth), end)
    return moved if key_of(moved.text) == key_of(cell.text) and _edges(moved.text)[side] == wanted else cell


def as_given(field: DraftField, shown: Shown, around: Surroundings) -> tuple[DraftField, list[int]]:
    """The examples' own cells as they were given, in the source's own text where that can be found.

    A heading changes in all the rows under it. Also returns the rows that were given other words.
    """
    cells: dict[int, Excerpt | None] = {}
    changed = []
    for row, value in shown:
        if ((cell := cells.get(row, field.cells[row])) is None and not value) or (cell and cell.text == value):
            continue
        changed += [row] * (key_of(value) != key_at(field, row))
        cells[row] = _in_the_source(value, field, row, around) if value else None
        if cell and value and field.role is Role.HEADING:
            cells |= {at: cells[row] for at, other in enumerate(field.cells) if other is cell and at not in cells}
    return replace(field.with_cells(cells), whole=field.whole) if cells else field, changed


def _in_the_source(value: str, field: DraftField, row: int, around: Surroundings) -> Excerpt:
    holders = [
        own.cells[row] for own in [*lineage(field), *roots_of(around.draft)] if key_of(value) in key_at(own, row)
    ]
    found = [holder.part(*span) for holder in holders if holder for span in Haystack(holder.text).find(value)]
    span = None if found else around.nearest(value, row)
    own = (found[0] if found else around.excerpt(*span) if span else Excerpt(value, ())).without(_BREAK, " ")
    spaced = own.without(_DELIMITER, " ")
    return spaced if fold(spaced.text) == fold(value) else own
