"""A page's text, much as a browser copies it. The labels are offsets into this, so it must not change."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

UNSHOWN = frozenset({"head", "script", "style", "noscript", "template", "svg", "select", "iframe", "-comment"})
BLOCKS = frozenset(
    "address article aside blockquote br caption dd div dl dt figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section table tr ul".split()
)
PARAGRAPH_END = "\0"


def flatten(html: str) -> str:
    """One line for each block, a tab between cells, and a blank line after a paragraph."""
    body = LexborHTMLParser(html).body
    text = "".join(_pieces(body)) if body else ""
    lines = (re.sub(r" *\t *", "\t", re.sub(" +", " ", line)).strip() for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(filter(None, lines)).replace(PARAGRAPH_END, ""))


def _pieces(node: LexborNode) -> Iterator[str]:
    for child in node.iter(include_text=True):
        if child.tag == "-text":
            yield re.sub(r"\s+", " ", child.text())
        elif child.tag not in UNSHOWN:
            edge = "\n" if child.tag in BLOCKS else ""
            yield edge
            yield from _pieces(child)
            yield "\t" if child.tag in ("td", "th") else edge
            if child.tag == "p":
                yield PARAGRAPH_END + "\n"
