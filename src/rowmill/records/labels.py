"""What tells a node from its siblings: the names in its markup, and the words that it starts with."""

import re

from rowmill.page import Node
from rowmill.records.outline import steady_classes

_NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "data-field")
_DIGITS = re.compile(r"\d[\d.,]*")
_LONGEST_LITERAL = 40


def names_of(node: Node) -> tuple[str, ...]:
    attrs = node.attrs
    if not attrs:
        return ()
    names = steady_classes(attrs.get("class") or "")
    extra = [_DIGITS.sub("", value) for name in (*_NAMING_ATTRIBUTES, "id") if (value := attrs.get(name))]
    return (*names, *extra) if extra else names


def literal_of(node: Node) -> str:
    """Its first run of text up to any colon, with each number as 9, or "" if that is long."""
    text = node.tree.text[node.start : min(node.end, node.start + _LONGEST_LITERAL + 1)]
    if node.children:
        first = node
        while inner := next((child for child in first.children if child.end > child.start), None):
            first = inner
        text = text[: first.end - first.start]
    caption, colon, _ = text.partition(":")
    return _DIGITS.sub("9", caption + colon) if len(caption) <= _LONGEST_LITERAL else ""
