"""From the parser's nodes to the tree of visible ones, in one pass."""

from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from rowmill import limits
from rowmill.page.nodes import TEXT, Node, Tree
from rowmill.page.parsing import too_deep
from rowmill.page.visibility import (
    BLOCKS,
    CELLS,
    MAY_HIDE,
    NEVER_SHOWN,
    PREFORMATTED,
    REPLACED,
    is_hidden,
    keeps_its_place,
)

if TYPE_CHECKING:
    from rowmill.page.document import Page

# The gap owed before the next text. A wider one absorbs a narrower one.
_GAPS = ("", " ", "\t", "\n")
_SPACE, _TAB, _LINE = 1, 2, 3
_GAP_AROUND = {**dict.fromkeys(BLOCKS, _LINE), **dict.fromkeys(CELLS, _TAB), "button": _SPACE}
_NO_ATTRS: dict[str, str | None] = {}
_NO_CHILDREN: list[Node] = []


def build_tree(page: "Page", top: LexborNode) -> Node:
    """The visible nodes in the element `top`, which itself is taken to be visible."""
    tree = Tree(page)
    nodes = tree.nodes
    root = parent = Node(tree, None, top, top.tag or "", top.attributes)
    pieces: list[str] = []
    length = gap = depth = 0
    preformatted = int(root.tag in PREFORMATTED)
    dom, new = top.first_child, object.__new__
    while True:
        if dom is None:
            parent.stop, parent.end = len(nodes), length
            if parent.start < 0:
                parent.start = length
            if parent.parent is None:
                break
            if (around := _GAP_AROUND.get(parent.tag, 0)) > gap:
                gap = around
            preformatted -= parent.tag in PREFORMATTED
            dom, parent, depth = parent.dom.next, parent.parent, depth - 1
            continue
        tag = dom.tag
        if tag == "-text":
            raw = dom.text_content or ""
            if raw.isspace() or not raw:
                if preformatted and length and not gap:
                    pieces.append(raw)
                    length += len(raw)
                elif raw and not gap:
                    gap = _SPACE
            else:
                text = raw if preformatted else " ".join(raw.split())
                if not gap and text[0] != raw[0]:
                    gap = _SPACE
                if gap and length:
                    pieces.append(_GAPS[gap])
                    length += 1
                # This is `Node.__init__` by hand, which saves a tenth of the time, and a list for each text.
                node = new(Node)
                node.tree, node.parent, node.dom, node.tag, node.attrs = tree, parent, dom, TEXT, _NO_ATTRS
                node.children, node.index, node.start = _NO_CHILDREN, len(nodes), length
                nodes.append(node)
                node.stop = len(nodes)
                parent.children.append(node)
                opened: Node | None = parent
                while opened is not None and opened.start < 0:
                    opened.start, opened = length, opened.parent
                pieces.append(text)
                node.end = length = length + len(text)
                gap = int(text[-1] != raw[-1])
        elif tag and tag[0] != "-" and tag not in NEVER_SHOWN:
            attrs = dom.attributes
            shown = (MAY_HIDE.isdisjoint(attrs) and tag != "dialog") or not is_hidden(tag, attrs)
            if shown or (tag in CELLS and keeps_its_place(attrs)):
                parent = Node(tree, parent, dom, tag, attrs)
                if (depth := depth + 1) > limits.PAGE_DEPTH:
                    raise too_deep(page.name)
                if (around := _GAP_AROUND.get(tag, 0)) > gap:
                    gap = around
                preformatted += tag in PREFORMATTED
                dom = dom.first_child if shown and tag not in REPLACED else None
                continue
        dom = dom.next
    tree.text = "".join(pieces)
    return root
