"""Microdata, as the HTML standard's chapter of that name reads it."""

from selectolax.lexbor import LexborNode

from rowmill.page.document import Page
from rowmill.page.embedded.model import EmbeddedItem, EmbeddedValue, local_name, value_of

_ADDRESS_IN = {
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    **dict.fromkeys(("a", "area", "link"), "href"),
    "object": "data",
}
_VALUE_IN = {"data": "value", "meter": "value", "time": "datetime"}
# The standard takes a link's address, but who marks up a link as one of these means its text.
_TEXT_OF_A_LINK = frozenset({"name", "headline", "title", "author", "brand", "genre", "keywords"})


def microdata_items(page: Page) -> list[EmbeddedItem]:
    """The items that are no other item's property."""
    scopes = page.dom.css("[itemscope]")
    items = {
        scope.mem_id: EmbeddedItem("microdata", tuple(map(local_name, _tokens(scope, "itemtype")))) for scope in scopes
    }
    owners = _MicrodataOwners(items, scopes)
    owned = set()
    for element in page.dom.css("[itemprop]") if scopes else ():
        inner = items.get(element.mem_id)
        for owner in owners.of(element):
            for key in map(local_name, _tokens(element, "itemprop")) if owner is not inner else ():
                owner.add(key, inner or _value(page, element, key))
                owned.add(inner)
    return [item for item in items.values() if item not in owned and item.properties]


class _MicrodataOwners:
    """The items that an element's properties belong to: the nearest above it, and those that name it in `itemref`."""

    def __init__(self, items: dict[int, EmbeddedItem], scopes: list[LexborNode]) -> None:
        self.referring: dict[str | None, list[EmbeddedItem]] = {}
        for scope in scopes:
            for name in _tokens(scope, "itemref"):
                self.referring.setdefault(name, []).append(items[scope.mem_id])
        self.inside: dict[int, list[EmbeddedItem]] = {at: [item] for at, item in items.items()}

    def of(self, element: LexborNode) -> list[EmbeddedItem]:
        unknown = [element]
        while (above := unknown[-1].parent) is not None and above.is_element_node and above.mem_id not in self.inside:
            unknown.append(above)
        owners = self.inside.get(above.mem_id, []) if above is not None else []
        for node in reversed(unknown):
            if referring := self.referring.get(node.id):
                owners = list(dict.fromkeys([*owners, *referring]))
            self.inside.setdefault(node.mem_id, owners)
        return owners


def _tokens(element: LexborNode, attribute: str) -> list[str]:
    return list(dict.fromkeys((element.attributes.get(attribute) or "").split()))


def _value(page: Page, element: LexborNode, key: str) -> EmbeddedValue | None:
    tag, attrs = element.tag or "", element.attributes
    # Search engines read `content` on any element, so pages write it on any.
    attribute = "content" if attrs.get("content") else _VALUE_IN.get(tag)
    if attribute and attrs.get(attribute):
        return value_of(page, element, key, attrs[attribute], attribute)
    if tag in _ADDRESS_IN and not (tag == "a" and key in _TEXT_OF_A_LINK):
        address = page.subtree(element).image if tag == "img" else page.resolve(attrs.get(_ADDRESS_IN[tag]))
        return EmbeddedValue(address, page, element, _ADDRESS_IN[tag]) if address else None
    text = ((page.is_built and page.node_of(element)) or page.subtree(element)).text
    return EmbeddedValue(text, page, element) if text else None
