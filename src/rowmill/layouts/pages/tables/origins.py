"""Traces a piece of a page's cell to the element that shows it."""

from bisect import bisect_right

from rowmill.layouts.pages.tables.attributes import AttributeOf
from rowmill.page import Node
from rowmill.table import NodeOrigin
from rowmill.text.excerpts import Excerpt


def locate(place: Node | AttributeOf, start: int, end: int) -> NodeOrigin:
    """Return the origin of an attribute, or of the innermost element in a node that holds a span of the page's text."""
    if isinstance(place, AttributeOf):
        return NodeOrigin(place.node.path, place.name)
    while place.children:
        child = place.children[max(0, bisect_right(place.children, start, key=lambda child: child.start) - 1)]
        if not child.start <= start <= end <= child.end:
            break
        place = child
    return NodeOrigin(place.path)


def origin_of(cell: Excerpt) -> NodeOrigin:
    """The one element that shows the whole of a cell."""
    first, last = cell.pieces[0], cell.pieces[-1]
    place, end = first.place, last.start + last.length
    while isinstance(place, Node) and place.end < end and place.parent is not None:
        place = place.parent
    return locate(place, first.start, end)


def address_cell(node: Node, address: str) -> Excerpt:
    source = node.image_source
    return Excerpt.of(address, AttributeOf(*source[:2]) if source else AttributeOf(node, "href"))
