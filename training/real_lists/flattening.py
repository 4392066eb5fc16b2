"""One list of a page as lines of text, and the heading above it.

The labels are offsets into these lines, so this shares no code with rowmill's own, changing, reading of pages.
"""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

BREAK = "\ue000"  # A private-use character stands for <br>, since a newline in HTML is only a space.
BR_TAG = re.compile(r"<br\b", re.IGNORECASE)
BLOCK_TAG = re.compile(r"<(?=/?(?:div|p|h[1-6]|li|dt|dd|td|th)\b)", re.IGNORECASE)
MARKDOWN_ITEM = re.compile(r"(\s*)(?:[-*+] +|(?=\d+\. ))(.+)")
MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)")


def parse(html: str) -> LexborHTMLParser:
    """The page without scripts and footnote marks, and with blocks kept apart in its text."""
    tree = LexborHTMLParser(BLOCK_TAG.sub(" <", BR_TAG.sub(BREAK + "<br", html)))
    for node in tree.css("script, style, sup.reference")[::-1]:
        node.decompose()
    return tree


def html_list(tree: LexborHTMLParser, tag: str, number: int) -> tuple[str, list[str]]:
    """The heading and lines of the nth element that has `li`, `p` or `br` children."""
    lists: dict[int, tuple[str, LexborNode, list[LexborNode]]] = {}
    heading = ""
    for node in tree.css(f"h1, h2, h3, h4, h5, h6, {tag}"):
        if node.tag != tag:
            heading = tidy(node.text()).removesuffix("[edit]")
        elif node.parent is not None:
            lists.setdefault(node.parent.mem_id, (heading, node.parent, []))[2].append(node)
    heading, parent, children = list(lists.values())[number]
    texts = parent.text().split(BREAK) if tag == "br" else [child.text() for child in children]
    return heading, [line for line in map(tidy, texts) if line]


def markdown_list(text: str, start: int) -> tuple[str, list[str]]:
    """The heading and lines of the items from line `start` on, at that line's depth."""
    source = text.split("\n")
    heading = next((line.lstrip("#") for line in reversed(source[:start]) if line.startswith("#")), "")
    items = []
    for line in source[start:]:
        if item := MARKDOWN_ITEM.match(line):
            items.append(item)
        elif line.strip():
            break
    return _shown(heading), [_shown(item[2]) for item in items if item[1] == items[0][1]]


def tidy(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.replace(BREAK, " ").split())


def _shown(markdown: str) -> str:
    unlinked = MARKDOWN_LINK.sub(r"\1", MARKDOWN_LINK.sub(r"\1", markdown))  # Twice: a badge is an image in a link.
    return tidy(re.sub(r"\*\*|`", "", unlinked))
