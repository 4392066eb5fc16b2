"""Reads values that are only in attributes: the whole of a clipped title, a rating, a date for programs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rowmill.layouts.pages import Column, Record
from rowmill.layouts.pages.regions.region import walk
from rowmill.layouts.pages.sample_statistics import sample
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import collapse

_ELLIPSIS = lazy_regex(r"\s?(?:\.{2,3}|…)$")
_TITLING = ("title", "aria-label", "data-title", "data-original-title", "data-name", "alt")
_FOR_PROGRAMS = ("datetime", "content", "data-sort-value")
_RATING = lazy_regex(
    r"(?:rating|stars?)(?:[-_ ]+|(?=\d))(?P<value>zero|one|two|three|four|five|[0-5](?:[-_.]?[05])?)(?![\w-])", re.I
)
_RATED = lazy_regex(r"\d(?:[.,]\d+)?\s?(?:/|out of|of|von|sur|de)\s?(?:5|10)\b|\d\s?stars?\b", re.I)

_TOO_SHORT_A_STEM = 3  # Characters, which any attribute may start with.


class AttributeOf(NamedTuple):
    """The place of a cell that is an attribute's value, or part of it."""

    node: Node
    name: str


def with_whole_titles(column: Column) -> Column:
    """Replace each value that ends in an ellipsis by the whole text, where an attribute in its record has it."""
    wholes = {}
    for row, cell in column.cells.items():
        stem = _ELLIPSIS.sub("", cell.text) if cell.text.endswith(("..", "…")) else ""
        if len(stem) > _TOO_SHORT_A_STEM and (whole := _whole(stem, [*column.around(row), *walk(column.records[row])])):
            wholes[row] = whole
    return column.with_cells(column.cells | wholes) if wholes else column


def _whole(stem: str, nodes: Sequence[Node]) -> Excerpt | None:
    for node in nodes:
        for name in _TITLING if node.attrs else ():
            text = collapse(node.attrs.get(name) or "")
            if len(text) > len(stem) and text.startswith(stem) and not _ELLIPSIS.fullmatch(text, len(stem)):
                return Excerpt.of(text, AttributeOf(node, name))
    return None


def rating(records: Sequence[Record]) -> tuple[Column, bool] | None:
    """Make a column of the ratings that are drawn as stars, and say whether a class states them or a tooltip."""
    if not any(map(_rating, sample(records))):
        return None
    found = {row: cell for row, record in enumerate(records) if (cell := _rating(record))}
    column = Column(records, {row: (cell.pieces[0].place.node,) for row, cell in found.items()}, found)
    column.inferred = [".rating"]
    return (
        None if column.is_constant else (column, all(cell.pieces[0].place.name == "class" for cell in found.values()))
    )


def _rating(record: Record) -> Excerpt | None:
    for node in walk(record):
        if (
            node.attrs
            and (node.end == node.start)
            and ("star" in (names := node.attrs.get("class") or "") or "rat" in names)
        ):
            for name in _TITLING:
                if _RATED.search(text := collapse(node.attrs.get(name) or "")):
                    return Excerpt.of(text, AttributeOf(node, name))
            if stated := _RATING.search(names):
                return Excerpt.of(stated["value"], AttributeOf(node, "class"), stated.start("value"))
    return None


def machine_forms(column: Column) -> list[str | None]:
    """For each row, the value as its markup gives it to programs, if the column has such."""

    def form(row: int) -> str | None:
        elements = column.own_elements(row) if row in column.cells else ()
        return next((value for node in elements for name in _FOR_PROGRAMS if (value := node.attrs.get(name))), None)

    return list(map(form, range(len(column.records)))) if not column.whole and form(column.rows[0]) else []
