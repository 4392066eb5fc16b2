"""Tells where on the page a node stands, such as in a menu or a footer, by the elements above it."""

from rowmill.layouts.pages.markup import Sense, senses_of
from rowmill.page import Node

_NAMED_SIDES = (Sense.MENU | Sense.SIDE | Sense.NOTES | Sense.POPUP).value
_SIDES = _NAMED_SIDES | Sense.EDGE.value

ASIDE_WEIGHT = 0.2  # What a list counts for in a menu, a footer or a sidebar.


class Placement:
    """The senses of each node's ancestors, worked out as they are asked for."""

    def __init__(self) -> None:
        self._senses = {0: 0}

    def senses(self, node: Node) -> int:
        """Return the senses of the node and of all the elements above it."""
        unknown = []
        while node.index not in self._senses and node.parent is not None:
            unknown.append(node)
            node = node.parent
        senses = self._senses[node.index]
        for below in reversed(unknown):
            own = senses_of(below)
            # An element that holds most of the page is the page, whatever it is called.
            if own & _NAMED_SIDES and (below.end - below.start > len(below.tree.text) / 2 or below.tag == "form"):
                own &= ~_NAMED_SIDES
            if below.tag != "body":
                senses = own | (senses & ~_SIDES if below.tag == "main" else senses)
            self._senses[below.index] = senses
        return senses

    def is_aside(self, node: Node) -> bool:
        """Whether it is in a menu, a footer, a sidebar or the like."""
        return bool(self.senses(node) & _SIDES)
