"""Cells spelled as the examples spell them."""

from collections import Counter
from dataclasses import replace

from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.examples.records import key_at, key_of, lineage, root_of, roots_of
from rowmill.finish.examples.sources import Shown
from rowmill.text.excerpts import Excerpt
from rowmill.text.finding import Haystack
from rowmill.text.tokens import word_spans


def with_their_edges(field: DraftField, shown: Shown) -> DraftField:
    """Marks that the examples drop from a cell's edge, such as "$", or keep there, are so in every row."""
    changes: Counter[tuple[int, str, str]] = Counter()
    for row, value in shown:
        if value and (cell := field.cells[row]) and key_of(value) == key_of(cell.text):
            for side, (own, given) in enumerate(zip(_edges(cell.text), _edges(value), strict=True)):
                changes[side, own, given] += 1
    cells, root = list(field.cells), root_of(field)
    for side, own, given in changes:
        if own != given and not changes[side, own, own]:
            for row, (cell, whole) in enumerate(zip(cells, root.cells, strict=True)):
                if cell and whole and _edges(cell.text)[side] == own:
                    cells[row] = _moved(cell, whole, side, len(given) - len(own), given)
    return replace(field, cells=cells)


def _edges(text: str) -> tuple[str, str]:
    spans = word_spans(text) or [(0, len(text))]
    return text[: spans[0][0]], text[spans[-1][1] :]


def _moved(cell: Excerpt, whole: Excerpt, side: int, growth: int, wanted: str) -> Excerpt:
    holder, (start, end) = (
        (whole, span) if growth > 0 and (span := whole.span_of(cell)) else (cell, (0, len(cell.text)))
    )
    moved = holder.part(start, end + growth) if side else holder.part(max(0, start - growth), end)
    return moved if key_of(moved.text) == key_of(cell.text) and _edges(moved.text)[side] == wanted else cell


def as_given(field: DraftField, shown: Shown, draft: Draft) -> DraftField:
    """The examples' own cells as they were given, in the source's own text where that can be found."""
    cells = list(field.cells)
    for row, value in shown:
        if not value:
            cells[row] = None
        elif (cell := cells[row]) is None or cell.text != value:
            holders = [
                own.cells[row] for own in [*lineage(field), *roots_of(draft)] if key_of(value) in key_at(own, row)
            ]
            found = [holder.part(*span) for holder in holders if holder for span in Haystack(holder.text).find(value)]
            cells[row] = found[0] if found else Excerpt(value, cell.pieces if cell else ())
    return replace(field, cells=cells)
