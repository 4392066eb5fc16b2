"""A page's text as a browser copies it, with what its markup knew of each line."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from rowmill import Page
from rowmill.page import Node

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MENUS = ("nav", "header", "footer", "aside", "select", "form")


@dataclass(slots=True)
class FlatLine:
    text: str
    start: int  # In the page's text.
    tag: str = ""  # Of its block.
    block: int = -1
    item: int = -1  # The list item that holds it, and that item's list and depth.
    listing: int = -1
    depth: int = 0
    linked: int = 0  # Characters in links.
    in_menu: bool = False


def flattened(page: Page) -> list[FlatLine]:
    tree = page.root.tree
    texts = tree.text.split("\n")
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    lines = [FlatLine(text, start) for text, start in zip(texts, starts, strict=False)]
    for node in tree.nodes:
        if node.is_text:
            line = lines[bisect_right(starts, node.start) - 1]
            if not line.tag:
                _describe(line, list(node.ancestors()))
            line.linked += (node.end - node.start) * any(up.tag == "a" for up in list(node.ancestors())[:3])
    return [line for line in lines if line.text.strip()]


def _describe(line: FlatLine, ancestors: list[Node]) -> None:
    block = next((up for up in ancestors if up.is_block), ancestors[-1])
    items = [up for up in ancestors if up.tag == "li"]
    line.tag, line.block, line.depth = block.tag, block.index, len(items)
    line.in_menu = any(up.tag in _MENUS or up.attrs.get("role") == "navigation" for up in ancestors)
    if items and items[0].parent:
        line.item, line.listing = items[0].index, items[0].parent.index
