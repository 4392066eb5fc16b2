"""Locates values that a page states without showing them: in a class name, or in its embedded data."""

from collections.abc import Iterator, Sequence

from rowmill.page import Node, Page
from rowmill.page.embedded import SYNTAXES, EmbeddedItem, Syntax, main_item_in, top_items
from rowmill.page.embedded.lists import lists_in
from rowmill.text.tokens import fold
from rowmill.wrappers.builders.paths import stating_class
from rowmill.wrappers.locating import Place
from rowmill.wrappers.predicates import Declared
from rowmill.wrappers.predicates.embedded import items_shown_by

_LONGEST_CLASS_VALUE = 24
_DEEPEST_PATH = 12


def unshown_places(page: Page, value: str) -> list[Place]:
    return [*in_embedded_data(page, value), *in_classes(page, value)]


def in_classes(page: Page, value: str) -> list[Place]:
    """The elements with a class that states the value."""
    value = value.strip()
    nodes = page.nodes if 0 < len(value) <= _LONGEST_CLASS_VALUE and " " not in value else ()
    found = ((node, stating_class(node, value)) for node in nodes if "class" in node.attrs)
    return [Place(node, (node.start, node.end), name[-len(value) :], "class") for node, name in found if name]


def in_main_items(page: Page, value: str, syntaxes: Sequence[Syntax] = SYNTAXES) -> list[Place]:
    """The properties of the page's main item that have the value."""
    places = []
    for syntax in syntaxes:
        if item := main_item_in(page, syntax):
            for keys, text in keys_of(page, item, value):
                places.append(_declared(page.root, text, Declared(syntax, "main", keys)))
    return places


def in_embedded_data(page: Page, value: str) -> list[Place]:
    """Locate a value in the main item; in a listed item, at each node that shows it; or else by keys from the top."""
    places = in_main_items(page, value)
    elsewhere = not places
    for syntax in SYNTAXES:
        listed = (item for found in lists_in(page, syntax) for item in found.items)
        holding = {item: found for item in listed if (found := keys_of(page, item, value))}
        for node in page.nodes if holding else ():
            for item in items_shown_by(node, syntax):
                for keys, text in holding.get(item, ()):
                    places.append(_declared(node.element, text, Declared(syntax, "record", keys)))
        if elsewhere:
            places += _from_the_top(page, syntax, value)
    return places


def keys_of(page: Page, item: EmbeddedItem, value: str) -> list[tuple[tuple[str, ...], str]]:
    """The keys under which an item has the value, each with the page's spelling of it."""

    def index() -> dict[str, list[tuple[tuple[str, ...], str]]]:
        found: dict[str, list[tuple[tuple[str, ...], str]]] = {}
        for keys, values in item.flat().items():
            for text in dict.fromkeys(one.text for one in values):
                found.setdefault(fold(text), []).append((keys, text))
        return found

    known = page.derived((keys_of, item), index)
    return next(filter(None, map(known.get, _spellings(page, value))), [])


def _spellings(page: Page, value: str) -> list[str]:
    return [fold(value), *([fold(page.resolve(value) or value)] if "/" in value else [])]


def _from_the_top(page: Page, syntax: Syntax, value: str) -> Iterator[Place]:
    wanted = _spellings(page, value)
    for top in top_items(page, syntax):
        waiting: list[tuple[tuple[str, ...], EmbeddedItem]] = [((), top)]
        seen = {top}
        for keys, item in waiting:
            for key, parts in item.properties.items():
                for part in parts:
                    if not isinstance(part, EmbeddedItem):
                        if fold(part.text) in wanted:
                            find = Declared(syntax, "top", (*keys, key), "".join(top.types[:1]))
                            yield _declared(page.root, part.text, find)
                    elif part not in seen and len(keys) < _DEEPEST_PATH:
                        seen.add(part)
                        waiting.append(((*keys, key), part))


def _declared(node: Node, text: str, find: Declared) -> Place:
    return Place(node, (node.start, node.end), text, declared=find)
