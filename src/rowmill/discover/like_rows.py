"""Whether the rows that were found on a later page are records like the first page's."""

import posixpath
from collections.abc import Callable, Sequence
from statistics import fmean

from rowmill.discover.repeats import Rows
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.sources.pages import is_url
from rowmill.table import Cell

_FEWEST_TO_COMPARE = 3  # Rows.
_STEADY = 0.9  # Of the rows. A column that is filled alike in so many is one that a record must have.
_FIGURE = lazy_regex(r"\d")
_FIRST_FOLDER = lazy_regex(r"https?://[^/]+/[^/?#\d]+/")


def fitting_share(own: Rows, rows: Rows) -> float:
    """Of the columns that a first page's `own` rows all fill, the share that most of the others fill alike."""
    if len(own) < _FEWEST_TO_COMPARE:
        return 1
    fits = []
    for at, cells in enumerate(zip(*own, strict=True)):
        if is_alike := _test_of(cells):
            # Another variant of the template may have the value in a column of its own.
            places = [at, *(other for other in range(len(own[0])) if not any(row[other] for row in own))]
            fits.append(2 * sum(any(is_alike(str(row[place] or "")) for place in places) for row in rows) >= len(rows))
    return fmean(fits or [1])


def _test_of(cells: Sequence[Cell]) -> Callable[[str], object] | None:
    """What nearly all of a column's cells are: addresses in one folder, texts with figures, or just filled."""
    texts = [str(cell) for cell in cells if cell]
    if len(texts) < _STEADY * len(cells):
        return None
    if all(map(is_url, texts)):
        folder = _FIRST_FOLDER.match(posixpath.commonprefix(texts))
        return lambda text: text.startswith(folder[0]) if folder else is_url(text)
    is_figured = sum(map(bool, map(_FIGURE.search, texts))) >= _STEADY * len(cells)
    return lambda text: (_FIGURE.search(text) if is_figured else text) and not is_url(text)


def are_frame(rows: Rows, own: Rows, first: Page) -> bool:
    """Whether the rows are a menu that the first page has too, beside its `own`."""
    texts = {cell for row in rows for cell in row if isinstance(cell, str) and not is_url(cell)}
    if not texts or not texts.isdisjoint(cell for row in own for cell in row if isinstance(cell, str)):
        return False
    menus = [node for node in first.nodes if node.tag in ("nav", "header", "footer")]
    return texts <= {node.text for menu in menus for node in menu.walk() if node.is_text}
