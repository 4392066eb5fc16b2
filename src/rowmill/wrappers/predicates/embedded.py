"""Predicates on a page's embedded data."""

from typing import Literal

from rowmill.page import Node, Page
from rowmill.page.embedded import EmbeddedItem, Syntax, main_item_in, top_items
from rowmill.page.embedded.lists import lists_in
from rowmill.text.tokens import letters
from rowmill.wrappers.predicates.base import StoredPredicate
from rowmill.wrappers.spots import Spot

_IDENTIFYING_KEYS = ("url", "link", "href", "name", "headline", "title")


class Declared(StoredPredicate, frozen=True, tag="declared"):
    """The values under some keys: of the page's "main" item, of its "top" items of a type, or of a "record".

    A record's item is the listed one whose address or name the record shows.
    """

    syntax: Syntax
    of: Literal["main", "top", "record"]
    keys: tuple[str, ...]
    type: str = ""

    def find(self, scope: Spot) -> list[Spot]:
        values = (value for item in self._items(scope) if item for value in item.at(*self.keys))
        return [Spot(scope.page, (value.element,), value.text, value.attribute) for value in values]

    def _items(self, scope: Spot) -> list[EmbeddedItem | None]:
        if self.of == "main":
            return [main_item_in(scope.page, self.syntax)]
        if self.of == "top":
            return [item for item in top_items(scope.page, self.syntax) if not self.type or self.type in item.types]
        if scope.item:
            return [scope.item]
        nodes = (node for top in scope.nodes if (shown := scope.page.node_of(top)) for node in shown.walk())
        items = (item for node in nodes for item in items_shown_by(node, self.syntax) if item.at(*self.keys))
        return [next(items, None)]


class DeclaredRecords(StoredPredicate, frozen=True, tag="declared_records"):
    """The items of the embedded lists under a key, and of a type if one is given, as records."""

    syntax: Syntax
    key: str
    type: str = ""

    def find(self, scope: Spot) -> list[Spot]:
        spots = []
        for found in lists_in(scope.page, self.syntax):
            for item in found.items if found.key == self.key else ():
                if not self.type or self.type in item.types:
                    spots.append(scope.part(item.name or ""))
                    spots[-1].item = item
        return spots


def items_shown_by(node: Node, syntax: Syntax) -> list[EmbeddedItem]:
    """The listed items that a link leads to, or that a run of text names."""
    page = node.tree.page
    index = page.derived((items_shown_by, syntax), lambda: _by_identity(page, syntax))
    return index.get(letters(node.text if node.is_text else node.link or ""), []) if index else []


def _by_identity(page: Page, syntax: Syntax) -> dict[str, list[EmbeddedItem]]:
    """What several items of one list share identifies none of them."""
    index: dict[str, list[EmbeddedItem]] = {}
    for found in lists_in(page, syntax):
        holders: dict[str, set[EmbeddedItem]] = {}
        for item in found.items:
            for value in (value for key in _IDENTIFYING_KEYS for value in item.at(key)[:1]):
                holders.setdefault(letters(value.text), set()).add(item)
        for identity, items in holders.items():
            if identity and len(items) == 1:
                index.setdefault(identity, []).extend(items)
    return index
