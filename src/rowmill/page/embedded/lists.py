"""The lists of like items in a page's embedded data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rowmill.page.document import Page
from rowmill.page.embedded.model import EmbeddedItem, EmbeddedValue, Keys, Syntax
from rowmill.page.embedded.reading import SYNTAXES, all_items, top_items

_DECLARING_KEY = "itemListElement"
_NO_RECORDS = frozenset(
    "Breadcrumb BreadcrumbList ImageObject InteractionCounter ListItem SiteNavigationElement WebPage WebSite".split()
)
# Two like objects are as often a pair of settings as a list.
_FEWEST_UNDECLARED = 3
_ITEMS_JUDGED = 20


@dataclass(frozen=True)
class EmbeddedList:
    """Like items, in order. `declared` says that the page itself calls them a list, as an ItemList does.

    `key` is the property that holds them, or "" for items at the top. `title` is the list's name, or else that key
    or the items' type.
    """

    syntax: Syntax
    key: str
    title: str
    items: Sequence[EmbeddedItem]
    declared: bool = False

    @cached_property
    def rows(self) -> list[dict[Keys, list[EmbeddedValue]]]:
        """Each item's `flat` values."""
        return [item.flat() for item in self.items]

    @cached_property
    def wording(self) -> float:
        """About how many different values of several words the list holds. Settings and ids have none."""
        judged = self.items[:_ITEMS_JUDGED]
        texts = {values[0].text for item in judged for values in item.flat().values()}
        return sum(map(_is_worded, texts)) * len(self.items) / len(judged)


def item_lists(page: Page, syntaxes: Sequence[Syntax] = SYNTAXES) -> list[EmbeddedList]:
    """The declared lists, and then the others with the most wording first.

    Breadcrumbs and menus that say what they are, and state with no words in it, are left out.
    """
    found = [one for syntax in syntaxes for one in lists_in(page, syntax)]
    worded = [one for one in found if one.syntax != "state" or one.wording or all(item.name for item in one.items)]
    return sorted(worded, key=lambda one: (not one.declared, 0 if one.declared else -one.wording))


def lists_in(page: Page, syntax: Syntax) -> list[EmbeddedList]:
    """Every list in one syntax, unranked."""

    def distinct() -> list[EmbeddedList]:
        found: dict[tuple[EmbeddedItem, ...], EmbeddedList] = {}
        for one in sorted(_lists(page, syntax), key=lambda one: not one.declared):
            found.setdefault(tuple(one.items), one)
        return list(found.values())

    return page.derived((lists_in, syntax), distinct)


def _lists(page: Page, syntax: Syntax) -> Iterator[EmbeddedList]:
    for holder in all_items(page, syntax):
        if "BreadcrumbList" in holder.types:
            continue
        for key, parts in holder.properties.items():
            if key == _DECLARING_KEY and parts:
                items = [_listed(part, syntax) for part in parts]
                yield EmbeddedList(syntax, key, holder.name or "item list", items, declared=True)
            elif len(parts) >= _FEWEST_UNDECLARED:
                yield from _like(syntax, key, [_unwrapped(item) for item in holder.children(key)])
        if syntax == "state":
            # A store keeps its records in an object, under their ids.
            by_id = (parts[0] for key, parts in holder.properties.items() if len(parts) == 1 and _is_id(key))
            yield from _like(syntax, "", [part for part in by_id if isinstance(part, EmbeddedItem)])
    if syntax != "state":
        yield from _like(syntax, "", top_items(page, syntax))


def _like(syntax: Syntax, key: str, items: Sequence[EmbeddedItem]) -> Iterator[EmbeddedList]:
    """The items of each type, if most of them have most of the keys that are usual among them."""
    by_type: dict[tuple[str, ...], list[EmbeddedItem]] = {}
    for item in items:
        if item.properties and _NO_RECORDS.isdisjoint(item.types):
            by_type.setdefault(item.types[:1], []).append(item)
    for types, group in by_type.items():
        counts = Counter(name for item in group for name in item.properties)
        usual = sum(count for count in counts.values() if 2 * count > len(group))
        if len(group) >= _FEWEST_UNDECLARED and 2 * usual > counts.total():
            yield EmbeddedList(syntax, key, key or "".join(types) or "items", group)


def _listed(part: EmbeddedValue | EmbeddedItem, syntax: Syntax) -> EmbeddedItem:
    """A ListItem and the item in it are one record."""
    if isinstance(part, EmbeddedValue):
        return EmbeddedItem(syntax, (), {"name": [part]})
    inner = part.children("item")[:1]
    outer = {
        "url" if key == "item" else key: parts for key, parts in part.properties.items() if key != "item" or not inner
    }
    return (
        EmbeddedItem(syntax, inner[0].types, outer | inner[0].properties)
        if inner
        else EmbeddedItem(syntax, part.types, outer)
    )


def _unwrapped(item: EmbeddedItem) -> EmbeddedItem:
    """The record in a GraphQL edge, or in an object that holds nothing else."""
    keys = [key for key in item.properties if key != "cursor"]
    inner = item.children(keys[0]) if len(keys) == 1 else []
    return inner[0] if len(inner) == 1 else item


def _is_id(key: str) -> bool:
    return ":" in key or any(map(str.isdigit, key))


def _is_worded(text: str) -> bool:
    return any(map(str.isalpha, text[:40])) and (" " in text or not text.isascii()) and text[0] not in "{[<"
