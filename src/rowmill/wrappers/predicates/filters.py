"""Predicates that keep some of what another finds, by what the markup says of it."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from rowmill.layouts.pages.markup import Sense, has, senses_of_names
from rowmill.lazy import lazy_regex
from rowmill.wrappers.predicates.base import Predicate, StoredPredicate
from rowmill.wrappers.spots import Spot, elements_above

_STRUCK_TAGS = frozenset({"del", "s", "strike"})
# Not every name of a former price: "regular" and "list" are also those of a price with no offer beside it.
_FORMER_NAME = lazy_regex(r"(?<![a-z])(?:was|old)(?:price|(?![a-z]))|price(?:was|old)|compare[-_]?(?:at|price)", re.I)
_LEVELS_STRUCK = 3


def is_struck(element: LexborNode) -> bool:
    """Whether its text is crossed out, as a former price is: by a tag, a style or a class, on it or just above."""
    for near in [element, *islice(elements_above(element), _LEVELS_STRUCK)]:
        names, style = (near.attributes.get(key) or "" for key in ("class", "style"))
        is_named = has(senses_of_names(names), Sense.STRUCK) or _FORMER_NAME.search(names)
        if near.tag in _STRUCK_TAGS or "line-through" in style or is_named:
            return True
    return False


class Struck(StoredPredicate, frozen=True, tag="struck"):
    """What `among` finds that is crossed out, or with `struck` false, that is not."""

    among: Predicate
    struck: bool

    def find(self, scope: Spot) -> list[Spot]:
        return [spot for spot in self.among.find(scope) if is_struck(_holder(spot)) == self.struck]


class BodyRows(StoredPredicate, frozen=True, tag="body_rows"):
    """What `among` finds, but for the rows that a table marks as its head or foot, or that have only header cells."""

    among: Predicate

    def find(self, scope: Spot) -> list[Spot]:
        return [spot for spot in self.among.find(scope) if is_body_row(spot.nodes[0])]


def is_body_row(row: LexborNode) -> bool:
    in_edge = row.parent is not None and row.parent.tag in ("thead", "tfoot")
    return row.tag != "tr" or (not in_edge and any(cell.tag == "td" for cell in row.iter()))


def _holder(spot: Spot) -> LexborNode:
    """The innermost element with all of the spot's text."""
    element = spot.element
    while (
        len(inner := [n for n in element.iter(include_text=True) if n.text().strip()]) == 1 and inner[0].is_element_node
    ):
        element = inner[0]
    return element
