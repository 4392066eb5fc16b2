"""Labels a node, to tell it from its siblings: by the names in its markup, and the words that it starts with."""

from collections.abc import Iterator
from functools import lru_cache

from rowmill.layouts.pages.markup import NAMES_REMEMBERED
from rowmill.layouts.pages.outline import steady_classes
from rowmill.lazy import lazy_regex
from rowmill.page import TEXT, Node
from rowmill.page.visibility import HEADINGS
from rowmill.text.captions import caption_of
from rowmill.text.tokens import WORD

Children = dict[int, list[Node]]  # By record number.
Label = tuple[str, ...]

# Nodes before a record in which its heading is looked for: a menu or a figure, but not the whole page.
HEADING_REACH = 600
CAPTION_TAGS = frozenset({"dt", "th", "label"})

_NAMING_ATTRIBUTES = frozenset({"itemprop", "data-testid", "data-test", "data-field", "data-label", "id"})
_DIGITS = lazy_regex(r"\d[\d.,]*")
_CONJUNCTIONS = frozenset({"and", "&", "or", "und", "et", "y", "и"})

_LONGEST_LITERAL = 40
_LONGEST_COUNT = 20  # A number with its noun.
_LONGEST_JOINT = 6


def names_of(node: Node) -> tuple[str, ...]:
    if not (attrs := node.attrs):
        return ()
    if (names := node.names) is None:
        names = steady_classes(attrs.get("class") or "")
        if not _NAMING_ATTRIBUTES.isdisjoint(attrs):
            names += tuple(_DIGITS.sub("", text) for name, text in attrs.items() if text and name in _NAMING_ATTRIBUTES)
        node.names = names
    return names


def label_of(node: Node) -> Label:
    """Return a node's tag and the first name in its markup."""
    return (node.tag, names[0]) if node.attrs and (names := node.names or names_of(node)) else (node.tag,)


def first_text(node: Node) -> Node:
    """The first run of text in a node that has some."""
    nodes, at = node.tree.nodes, node.index
    while nodes[at].tag != TEXT and at + 1 < node.stop:
        at += 1
    return nodes[at]


def literal_of(node: Node) -> str:
    """Return a node's first run of text, or its caption and a colon, with each number as 9. "" if that is long."""
    first = first_text(node)
    literal = _literal(node.tree.text[first.start : min(first.end, first.start + _LONGEST_LITERAL + 1)])
    if literal == "9" and node.end - node.start <= _LONGEST_COUNT:
        return _literal(node.shown)  # With its noun.
    if literal and literal[-1] != ":":
        is_key = first.parent is not None and first.parent.tag in CAPTION_TAGS and first.parent.tag != "label"
        if is_key or node.tree.text.startswith((":", " :"), first.end):
            return literal + ":"
    return literal


@lru_cache(maxsize=NAMES_REMEMBERED)
def _literal(text: str) -> str:
    if (":" in text or "：" in text) and (caption := caption_of(text.lstrip(",|·-– "))):
        return _DIGITS.sub("9", caption.name) + ":"
    return _DIGITS.sub("9", text) if len(text) <= _LONGEST_LITERAL else ""


def is_joint(node: Node) -> bool:
    """Whether it is only a separator or a conjunction."""
    if node.end - node.start > _LONGEST_JOINT:
        return False
    text = node.shown
    return text.lstrip(", ") in _CONJUNCTIONS or not (
        WORD.search(text) or text.strip(" ,;:|/·•–—-()[]»«›.\u200b\u200e")
    )


def headings_above(node: Node) -> Iterator[Node]:
    """The nearest heading before a node, then the nearest of a higher rank, and so on."""
    rank = "h7"
    for other in reversed(node.tree.nodes[max(0, node.index - HEADING_REACH) : node.index]):
        if other.tag in HEADINGS and other.tag < rank and other.end > other.start:
            rank = other.tag
            yield other
