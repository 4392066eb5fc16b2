"""Recognizes highlighted search terms, which recur in bold as captions do, but belong to the text around them."""

import re

from rowmill.layouts.pages.node_labels import Children, names_of
from rowmill.layouts.pages.outline import leaves_of
from rowmill.layouts.pages.sample_statistics import commonest, sample
from rowmill.lazy import lazy_regex
from rowmill.page import TEXT, Node
from rowmill.page.visibility import HEADINGS

_STRESS = frozenset({"b", "strong", "em", "i", "u", "font"})
_HIGHLIGHT = lazy_regex(r"highlight|hilite|(?:search|query)[-_]?(?:term|word|match)|^(?:hl|hit|match)$", re.I)


def is_highlighted_text(children: Children) -> bool:
    """Whether the children are one line of text, in which most records stress the same word."""
    rows = sample([nodes for nodes in children.values() if len(nodes) > 1])
    terms: list[str] = []
    for nodes in rows:
        stressed = [node for node in nodes if node.tag != TEXT]
        if not stressed or not all(map(_may_be_a_term, stressed)):
            return False
        if "\n" in nodes[0].tree.text[nodes[0].start : nodes[-1].end]:
            return False
        terms += {word for node in stressed for word in node.shown.casefold().split()}
    return len(rows) > 1 and bool(terms) and commonest(terms)[1] * len(terms) > max(1, len(rows) / 2)


def _may_be_a_term(node: Node) -> bool:
    """Whether a node may be a search term: by its markup, or as emphasis in a heading or link, where no caption is."""
    if leaves_of(node) > 1 or ":" in node.tree.text[node.end - 1 : node.end + 1]:
        return False
    names = names_of(node)
    if node.tag == "mark" or any(map(_HIGHLIGHT.search, names)):
        return True
    holder = node.parent
    while holder is not None and holder.tag != "a" and not holder.is_block:
        holder = holder.parent
    return node.tag in _STRESS and holder is not None and (holder.tag == "a" or holder.tag in HEADINGS)
