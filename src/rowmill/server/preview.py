"""A page as nodes with no attributes, from which nothing can run or load."""

from rowmill.page import Node, Page

_SHOWN_AS_THEY_ARE = frozenset(
    (
        "b blockquote br caption code dd del dl dt em h1 h2 h3 h4 h5 h6 hr i li ol p pre s small strong sub sup table "
        "tbody td tfoot th thead tr u ul"
    ).split()
)


def preview_nodes(page: Page) -> list[tuple[int, str, str]]:
    """For each visible node: its parent's place, then a harmless tag and a step of its path, or "" and its text."""
    nodes = []
    for node in page.nodes:
        if node.is_text:
            spaced = page.text[max(0, node.start - 1) : node.start] == " "
            nodes.append((node.element.index, "", " " * spaced + node.shown))
        else:
            nodes.append((node.parent.index if node.parent else -1, _harmless_tag(node), page.step_to(node.dom)))
    return nodes


def _harmless_tag(node: Node) -> str:
    if node.tag in _SHOWN_AS_THEY_ARE or node.tag == "a":
        return node.tag
    return "div" if node.is_block else "span"
