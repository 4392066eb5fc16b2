"""The data that a page embeds for machines: JSON-LD, microdata, meta tags and a framework's state."""

from rowmill.page.embedded.lists import EmbeddedList, item_lists
from rowmill.page.embedded.main import main_item_in, main_items
from rowmill.page.embedded.model import EmbeddedItem, EmbeddedValue, Syntax
from rowmill.page.embedded.reading import SYNTAXES, all_items, top_items

__all__ = [
    "SYNTAXES",
    "EmbeddedItem",
    "EmbeddedList",
    "EmbeddedValue",
    "Syntax",
    "all_items",
    "item_lists",
    "main_item_in",
    "main_items",
    "top_items",
]
