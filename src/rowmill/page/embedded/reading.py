"""A page's items in each syntax, read once."""

from collections.abc import Callable

from rowmill.page.document import Page
from rowmill.page.embedded.json_ld import json_ld_items
from rowmill.page.embedded.meta import meta_items
from rowmill.page.embedded.microdata import microdata_items
from rowmill.page.embedded.model import EmbeddedItem, Syntax
from rowmill.page.embedded.state import state_items

# In order of trust: the first two are written to say what the page is about, and in a known vocabulary.
_READERS: dict[Syntax, Callable[[Page], list[EmbeddedItem]]] = {
    "json-ld": json_ld_items,
    "microdata": microdata_items,
    "state": state_items,
    "meta": meta_items,
}
SYNTAXES = tuple(_READERS)


def top_items(page: Page, syntax: Syntax) -> list[EmbeddedItem]:
    """The items that the page states at the top, in its order."""
    return page.derived((top_items, syntax), lambda: _READERS[syntax](page))


def all_items(page: Page, syntax: Syntax) -> list[EmbeddedItem]:
    """The top items and all that they hold, each once, the outer ones first."""

    def gather() -> list[EmbeddedItem]:
        found = list(top_items(page, syntax))
        seen = set(found)
        for item in found:
            for child in (child for key in item.properties for child in item.children(key)):
                if child not in seen:
                    seen.add(child)
                    found.append(child)
        return found

    return page.derived((all_items, syntax), gather)
