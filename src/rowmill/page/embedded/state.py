"""The state that a framework leaves in a page for its scripts. It is read as JSON, and never run."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from selectolax.lexbor import LexborNode

from rowmill.lazy import lazy_regex
from rowmill.page.document import Page
from rowmill.page.embedded.model import EmbeddedItem, value_of
from rowmill.page.embedded.scripts import json_at, media_type

# `window.__STATE__ = {"…`, `var products = [{"…` or `… = JSON.parse("…`, as a statement of its own.
_ASSIGNMENT = lazy_regex(
    r"""(?:^|[;\n])[ \t]*+(?:(?:var|let|const)\s++)?(?P<name>[\w$.]{1,80}+(?:\[["'][\w$]++["']\])?)\s*+=\s*+"""
    r"""(?:(?=\{\s*+"|\[\s*+\{\s*+")|(?P<quoted>JSON\.parse\()(?="))"""
)
# A failed reading costs as much as the script is long, and a script with more assignments is a program.
_MOST_ASSIGNMENTS = 20
_STREAMED_PIECE = "self.__next_f.push("
_STREAMED_ROW = lazy_regex(r"^[0-9a-f]++:(?=[\[{])(.++)", re.M)
_NUXT_WRAPPERS = ("Reactive", "ShallowReactive", "Ref", "ShallowRef", "Date")


def state_items(page: Page) -> list[EmbeddedItem]:
    """An item for each JSON script, assignment of JSON and Inertia root, whose one key is the state's name."""
    items = (_item(page, *state) for state in _states(page))
    return [item for item in items if item.properties]


def _states(page: Page) -> Iterator[tuple[LexborNode, str | None, str, Any]]:
    streamed: list[tuple[LexborNode, str]] = []
    for script in page.dom.css("script:not([src])"):
        kind, text = media_type(script), script.text()
        if kind in ("application/json", "text/json"):
            state = json_at(text)
            is_nuxt = script.id == "__NUXT_DATA__" or "data-nuxt-data" in script.attributes
            yield script, None, script.id or "state", _unflattened(state) if is_nuxt else state
        elif text.startswith(_STREAMED_PIECE):
            piece = json_at(text, len(_STREAMED_PIECE))
            if isinstance(piece, list) and piece[:1] == ["1"] and isinstance(piece[-1], str):
                streamed.append((script, piece[-1]))
        elif kind in ("", "module") or kind.endswith("javascript"):
            for found in islice(_ASSIGNMENT.finditer(text), _MOST_ASSIGNMENTS):
                state = json_at(text, found.end())
                name = re.findall(r"[\w$]+|$", found["name"])[-2:][0]
                yield script, None, name, json_at(state) if found["quoted"] and isinstance(state, str) else state
    if streamed:
        rows = _STREAMED_ROW.findall("".join(piece for _, piece in streamed))
        yield streamed[0][0], None, "__next_f", list(map(json_at, rows))
    if root := page.dom.css_first("[data-page^='{']"):
        yield root, "data-page", "page", json_at(root.attributes["data-page"] or "")


def _unflattened(table: Any) -> Any:
    """Nuxt writes each value once, in one array, and its place in that wherever it is used."""
    if not isinstance(table, list) or not table:
        return None

    def at(place: object) -> Any:
        for _ in _NUXT_WRAPPERS:
            number = int(place) if isinstance(place, str) and place.isdecimal() and len(place) < 10 else len(table)
            found = table[number] if number < len(table) else None
            if not (isinstance(found, list) and len(found) == 2 and found[0] in _NUXT_WRAPPERS):
                return made[number] if number < len(table) else None
            if found[0] == "Date":
                return found[1]
            place = found[1]
        return None

    made: list[Any] = [type(entry)() if isinstance(entry, dict | list) else entry for entry in table]
    for entry, whole in zip(table, made, strict=True):
        if isinstance(entry, dict):
            whole.update((key, at(place)) for key, place in entry.items())
        elif isinstance(entry, list):
            # Arrays inside arrays are left out, since shared ones could stand for a huge number of values.
            whole.extend(member for member in map(at, entry) if not isinstance(member, list))
    return at("0")


def _item(page: Page, element: LexborNode, attribute: str | None, name: str, state: Any) -> EmbeddedItem:
    top = EmbeddedItem("state")
    made: dict[int, EmbeddedItem] = {}
    cached: dict[str, EmbeddedItem] = {}
    references: list[tuple[EmbeddedItem, str, int, str]] = []
    waiting = deque([(top, name, state)])
    while waiting:
        holder, key, written = waiting.popleft()
        for part in _members(written):
            if not isinstance(part, dict):
                holder.add(key, value_of(page, element, key, part, attribute))
                continue
            if id(part) not in made:
                kind = part.get("__typename") or part.get("@type")
                made[id(part)] = item = EmbeddedItem("state", (kind,) if isinstance(kind, str) else ())
                waiting += ((item, k, inner) for k, inner in part.items() if k not in ("__typename", "__ref", "@type"))
            # Apollo keeps each object once, under a key that the others name.
            if isinstance(part.get("__ref"), str):
                references.append((holder, key, len(holder.properties.get(key, ())), part["__ref"]))
            cached.setdefault(key, made[id(part)])
            holder.add(key, made[id(part)])
    for holder, key, place, target in references:
        holder.properties[key][place] = cached.get(target, holder.properties[key][place])
    return top


def _members(written: Any) -> Iterator[Any]:
    """What an array holds, however deep, or else the value itself."""
    waiting = [written]
    while waiting:
        if isinstance(part := waiting.pop(), list):
            waiting += reversed(part)
        else:
            yield part
