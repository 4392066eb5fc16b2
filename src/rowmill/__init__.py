"""Turn lists and web pages into tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rowmill.errors import RowmillError

if TYPE_CHECKING:
    from rowmill.corpus import Corpus
    from rowmill.crawl import harvest
    from rowmill.discover import find_lists, read
    from rowmill.evidence import ListIndex, smooth
    from rowmill.lists import split
    from rowmill.page import Page
    from rowmill.recipes import Recipe
    from rowmill.table import Table
    from rowmill.tabulation import tabulate
    from rowmill.wrappers import Wrapper, induce, learn

__version__ = "0.1.0"

__all__ = [
    "Corpus",
    "ListIndex",
    "Page",
    "Recipe",
    "RowmillError",
    "Table",
    "Wrapper",
    "find_lists",
    "harvest",
    "induce",
    "learn",
    "read",
    "smooth",
    "split",
    "tabulate",
]

# Names load on first use, so that `import rowmill` costs nothing and needs no extra.
_PACKAGE_OF = {
    "Corpus": "corpus",
    "ListIndex": "evidence",
    "Page": "sources",
    "Recipe": "recipes",
    "Table": "table",
    "Wrapper": "wrappers",
    "find_lists": "discover",
    "harvest": "crawl",
    "induce": "wrappers",
    "learn": "wrappers",
    "read": "discover",
    "smooth": "evidence",
    "split": "lists",
    "tabulate": "tabulation",
}


def __getattr__(name: str) -> Any:
    if name not in _PACKAGE_OF:
        raise AttributeError(f"module 'rowmill' has no attribute {name!r}")
    return getattr(import_module(f"rowmill.{_PACKAGE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
