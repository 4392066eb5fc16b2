"""Items and their values, the same for every syntax."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import islice
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from rowmill.lazy import lazy_regex
from rowmill.page.document import Page
from rowmill.table import NodeOrigin
from rowmill.text.tokens import collapse

Syntax = Literal["json-ld", "microdata", "meta", "state"]
Keys = tuple[str, ...]

# An offer's seller's address's town is as deep as a column's name can bear.
_DEEPEST_KEY = 4
# References let a small file describe a huge tree, so one item's walk has an end.
_MOST_STEPS = 2_000
_NAMING_KEYS = ("name", "headline", "title")
_ADDRESS_KEY = lazy_regex(r"(?:url|uri|href|link|src|image|logo|thumbnail|photo|sameas|^item)s?$", re.I)
_LOOKS_RELATIVE = lazy_regex(r"(?:\.{0,2}/|[?#])\S*+|[\w%~-]++[/.][^\s:]++")
# Without its semicolon, "&copy=2" is part of an address.
_ENTITY = lazy_regex(r"&#?\w{1,32};")


class EmbeddedValue(NamedTuple):
    """A value as the page writes it, numbers too, and the element that holds it: for JSON, the script."""

    text: str
    page: Page
    element: LexborNode
    attribute: str | None = None

    @property
    def origin(self) -> NodeOrigin:
        return NodeOrigin(self.page.path_of(self.element), self.attribute)


@dataclass(eq=False, repr=False)
class EmbeddedItem:
    """A thing with properties. Types and keys come without their vocabulary: "Product", "name".

    Items may refer to each other in a circle, so go through `flat`, `at` or `all_items` rather than recursing.
    """

    syntax: Syntax
    types: tuple[str, ...] = ()
    properties: dict[str, list["EmbeddedValue | EmbeddedItem"]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{self.syntax} item {'/'.join(self.types)} {self.name!r}>"

    @property
    def name(self) -> str | None:
        """Its own name, headline or title."""
        named = (part for key in _NAMING_KEYS for part in self.properties.get(key, ()))
        return next((part.text for part in named if isinstance(part, EmbeddedValue)), None)

    def add(self, key: str, part: "EmbeddedValue | EmbeddedItem | None") -> None:
        if part is not None:
            self.properties.setdefault(key, []).append(part)

    def children(self, key: str) -> list["EmbeddedItem"]:
        """The items under a key."""
        return [part for part in self.properties.get(key, ()) if isinstance(part, EmbeddedItem)]

    def at(self, *keys: str) -> list[EmbeddedValue]:
        """The values at the end of some keys, as in `at("author", "name")`: one for each author."""
        parts: list[EmbeddedValue | EmbeddedItem] = [self]
        for key in keys:
            holders = dict.fromkeys(part for part in parts if isinstance(part, EmbeddedItem))
            parts = [part for holder in holders for part in holder._under(key)]
        return [part for part in parts if isinstance(part, EmbeddedValue)]

    def flat(self) -> dict[Keys, list[EmbeddedValue]]:
        """All that `at` can find down to four keys, in the page's order. A way back to an item above is not taken."""
        found: dict[Keys, list[EmbeddedValue]] = {}
        for keys, part in islice(self._walk((), (self,)), len(self.properties) + _MOST_STEPS):
            if isinstance(part, EmbeddedValue):
                found.setdefault(keys, []).append(part)
        # A long list under an early key must not crowd out the item's own later values.
        return found | {(key,): own for key in self.properties if (own := self.at(key))}

    def _walk(
        self, keys: Keys, above: tuple["EmbeddedItem", ...]
    ) -> Iterator[tuple[Keys, "EmbeddedValue | EmbeddedItem"]]:
        for key in self.properties:
            for part in self._under(key):
                yield (*keys, key), part
                if isinstance(part, EmbeddedItem) and part not in above and len(keys) + 1 < _DEEPEST_KEY:
                    yield from part._walk((*keys, key), (*above, part))

    def _under(self, key: str) -> Iterable["EmbeddedValue | EmbeddedItem"]:
        """Where one author is a person and another only a name, both come as persons."""
        parts = self.properties.get(key, ())
        if len({type(part) for part in parts}) < 2:
            return parts
        as_key = "url" if _ADDRESS_KEY.search(key) else "name"
        return (p if isinstance(p, EmbeddedItem) else EmbeddedItem(self.syntax, (), {as_key: [p]}) for p in parts)


def value_of(
    page: Page, element: LexborNode, key: str, written: object, attribute: str | None = None
) -> EmbeddedValue | None:
    """A string or truth value as a value, or None if it is blank. An address is made absolute."""
    text = str(written).lower() if isinstance(written, bool) else written if isinstance(written, str) else ""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    # JSON can spell half of a surrogate pair, which no file can hold.
    text = collapse(text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    if _ADDRESS_KEY.search(key[-12:]) and _LOOKS_RELATIVE.fullmatch(text):
        text = page.resolve(text) or text
    return EmbeddedValue(text, page, element, attribute) if text else None


def local_name(term: str) -> str:
    """The "name" in "schema:name" or "https://schema.org/name"."""
    return re.split(r"[/#:]", term.rstrip("/"))[-1]
