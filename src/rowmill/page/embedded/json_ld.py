"""JSON-LD 1.1, without fetching any context: terms are taken by their local names."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from selectolax.lexbor import LexborNode

from rowmill.page.document import Page
from rowmill.page.embedded.model import EmbeddedItem, EmbeddedValue, local_name, value_of
from rowmill.page.embedded.scripts import json_at, media_type

Terms = Mapping[str, str]

_SCHEMA_ORG_ALIASES: Terms = {"id": "@id", "type": "@type"}


def json_ld_items(page: Page) -> list[EmbeddedItem]:
    """The nodes at the top of the page's scripts and graphs. All of its scripts make one graph."""
    graph = _JsonLdGraph(page)
    for script in page.dom.css("script[type]"):
        if media_type(script) == "application/ld+json":
            graph.read(script)
    return graph.finished()


class _JsonLdGraph:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.top = EmbeddedItem("json-ld")
        self.items = [self.top]
        self.by_id: dict[str, EmbeddedItem] = {}
        self.names: dict[EmbeddedItem, object] = {}
        self.ids: dict[EmbeddedItem, tuple[str, LexborNode]] = {}

    def read(self, script: LexborNode) -> None:
        waiting = deque([(self.top, "", json_at(script.text()), _SCHEMA_ORG_ALIASES)])
        while waiting:
            holder, key, written, terms = waiting.popleft()
            for part, own_terms in _members(written, terms):
                if not isinstance(part, dict):
                    holder.add(key, value_of(self.page, script, key, part))
                    continue
                item = self._item(part, script)
                holder.add(key, item)
                for name, inner in _entries(part, own_terms):
                    if name in ("@graph", "@included"):
                        waiting.append((self.top, "", inner, own_terms))
                    elif name[:1] != "@":
                        waiting.append((item, local_name(name), inner, own_terms))

    def _item(self, node: dict[str, Any], script: LexborNode) -> EmbeddedItem:
        item = EmbeddedItem("json-ld")
        if isinstance(name := node.get("@id"), str) and name:
            known = self.by_id.setdefault(self.page.resolve(name) or name, item)
            # Templates give every product of a list one @id, so a node with another name is another item.
            if "name" not in node or self.names.setdefault(known, node["name"]) == node["name"]:
                item = known
            self.ids.setdefault(item, (name, script))
        self.items.append(item)
        types = node.get("@type")
        named = (local_name(kind) for kind in (types if isinstance(types, list) else [types]) if isinstance(kind, str))
        item.types = tuple(dict.fromkeys([*item.types, *named]))
        return item

    def finished(self) -> list[EmbeddedItem]:
        """A reference that nothing describes stands for its address, and a node described twice has each value once."""
        empty = {item for item in self.ids if not item.properties}
        for item in dict.fromkeys(self.items):
            for key, parts in list(item.properties.items()):
                found = (self._address(p) if isinstance(p, EmbeddedItem) and p in empty else p for p in parts)
                plain = [part for part in found if part is not None]
                distinct = {part if isinstance(part, EmbeddedItem) else part.text: part for part in plain}
                item.properties[key] = list(distinct.values()) if item in self.ids or item is self.top else plain
        for item, (name, _) in self.ids.items():
            if item not in empty and "url" not in item.properties and "#" not in name:
                item.add("url", self._address(item))
        return [item for item in self.top.children("") if item.properties]

    def _address(self, item: EmbeddedItem) -> EmbeddedValue | None:
        name, script = self.ids[item]
        return value_of(self.page, script, "url", name) if name.startswith(("http", "/", ".")) else None


def _members(written: Any, terms: Terms) -> Iterator[tuple[Any, Terms]]:
    """The nodes and plain values in arrays, lists, sets and value objects, with keywords under their own names."""
    waiting = [(written, terms)]
    while waiting:
        part, terms = waiting.pop()
        if isinstance(part, dict):
            terms = _with_context(terms, part.get("@context"))
            part = {terms.get(key, key): inner for key, inner in part.items()}
            if wrapper := next((key for key in ("@value", "@list", "@set") if key in part), None):
                waiting.append((part[wrapper], terms))
                continue
        if isinstance(part, list):
            waiting += ((member, terms) for member in reversed(part))
        else:
            yield part, terms


def _entries(node: dict[str, Any], terms: Terms) -> Iterator[tuple[str, Any]]:
    """A node's entries, with those that `@nest` only groups."""
    for key, inner in node.items():
        if key == "@nest":
            yield from (entry for part, _ in _members(inner, terms) if isinstance(part, dict) for entry in part.items())
        else:
            yield key, inner


def _with_context(terms: Terms, context: Any) -> Terms:
    """The terms, and those that a context written in the page defines."""
    defined = {
        term: meaning
        for part in (context if isinstance(context, list) else [context])
        if isinstance(part, dict)
        for term, definition in part.items()
        if isinstance(meaning := definition.get("@id") if isinstance(definition, dict) else definition, str)
        and term[:1] != "@"
    }
    return {**terms, **defined} if defined else terms
