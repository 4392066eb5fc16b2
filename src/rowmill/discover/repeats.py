"""Knows a record again when it stands on a second page of a listing."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.table import Cell
from rowmill.table.values import as_text

Rows = Sequence[Sequence[Cell]]

# What a listing adds to a link to say where it was found.
_TRACKING = lazy_regex(
    r"[?&](?:utm_\w+|ref\w*|from|source|src|page|pg|pos|position|rank|offset|q?s?id_\w+|qid|sid|sr|return\w*)=[^&#]*",
    re.I,
)
_NUMBER = lazy_regex(r"#?(\d{1,9})[.)]?")
_FEWEST_NUMBERED = 3


class RecordKey(NamedTuple):
    """Equal for two copies of a record. One that `is_linked` has a page of its own, which no other record has."""

    cells: int
    is_linked: bool


def record_keys(rows: Rows, links: Sequence[str | None], first_page: int) -> list[RecordKey]:
    """Each row's key. The `first_page` rows show whether links are the records' own, and which columns number them."""
    are_own = len(set(links[:first_page])) == len(links[:first_page])
    numbering = {at for at, cells in enumerate(zip(*rows[:first_page], strict=True)) if _counts_up(cells)}
    keys = []
    for row, link in zip(rows, links, strict=True):
        is_linked = are_own and link is not None
        cells = [as_text(cell) for at, cell in enumerate(row) if cell and not (is_linked and at in numbering)]
        # Sorted, since pages that are aligned apart may have their columns in another order.
        texts = sorted({_TRACKING.sub("", text) for text in (*cells, link or "")}) if is_linked else sorted(cells)
        keys.append(RecordKey(hash(tuple(texts)), is_linked))
    return keys


def _counts_up(cells: Sequence[Cell]) -> bool:
    numbers = [int(found[1]) for cell in cells if isinstance(cell, str) and (found := _NUMBER.fullmatch(cell))]
    is_whole = len(numbers) == len(cells) >= _FEWEST_NUMBERED
    return is_whole and all(later == earlier + 1 for earlier, later in pairwise(numbers))


def first_copies(pages: Sequence[Sequence[RecordKey]], only_linked: bool = False) -> list[list[int]]:
    """For each page, the places of the records that no earlier page has."""
    seen: set[RecordKey] = set()
    places = []
    for keys in pages:
        places.append([at for at, key in enumerate(keys) if key not in seen or (only_linked and not key.is_linked)])
        seen.update(keys)
    return places
