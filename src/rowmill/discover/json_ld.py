"""The item lists that a page declares in JSON-LD."""

import json
from collections.abc import Iterator
from typing import Any

from rowmill.page import Page
from rowmill.table import NodeOrigin, Origin, Table

_LIST_TYPES = ("ItemList", "OfferCatalog")
_DEEPEST_KEY = 3
_MOST_COLUMNS = 30


def json_ld_tables(page: Page) -> Iterator[Table]:
    for script in page.dom.css('script[type="application/ld+json"]'):
        source = script.text()
        if "itemListElement" not in source:
            continue
        try:
            waiting = [json.loads(source, parse_int=str, parse_float=str, strict=False)]
        except (ValueError, RecursionError):
            continue  # A browser shows nothing of it either.
        while waiting:
            value = waiting.pop()
            if isinstance(value, dict) and any(kind in str(value.get("@type")) for kind in _LIST_TYPES):
                if table := _table(value, NodeOrigin(page.path_of(script))):
                    yield table
            elif isinstance(value, dict | list):
                waiting += reversed(list(value.values()) if isinstance(value, dict) else value)


def _table(declared: dict[str, Any], origin: NodeOrigin) -> Table | None:
    items = declared.get("itemListElement")
    rows = (
        [dict(_flattened(item if isinstance(item, dict) else {"name": item}, ())) for item in items]
        if isinstance(items, list)
        else []
    )
    names = list(dict.fromkeys(name for row in rows for name in row))[:_MOST_COLUMNS]
    if not names:
        return None
    origins: list[list[Origin]] = [[origin if name in row else None for name in names] for row in rows]
    title = declared.get("name") if isinstance(declared.get("name"), str) else "JSON-LD item list"
    return Table([[row.get(name) for name in names] for row in rows], names, origins=origins, title=title)


def _flattened(item: dict[str, Any], above: tuple[str, ...], depth: int = 0) -> Iterator[tuple[str, str]]:
    for key, value in item.items():
        path = above if key == "item" and isinstance(value, dict) else (*above, key)
        values = [part for part in (value if isinstance(value, list) else [value]) if part not in (None, "")]
        if key.startswith("@") or not values:
            continue
        if not isinstance(values[0], dict):
            yield ("_".join(path), ", ".join(part if isinstance(part, str) else json.dumps(part) for part in values))
        elif depth < _DEEPEST_KEY:
            yield from _flattened(values[0], path, depth + 1)
