"""Telling the pieces of one value from the fields of a record."""

from collections import Counter

from rowmill.page import TEXT, Node
from rowmill.page.visibility import HEADINGS
from rowmill.records.labels import names_of
from rowmill.records.outline import Outline
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import WORD

Children = dict[int, list[Node]]  # By record number.

_FLOW = frozenset(
    {TEXT, "a", "p", "ul", "ol", "blockquote", "pre", "b", "i", "em", "strong", "u", "mark", "font", "code"}
)
_EMPHASIS = frozenset({"b", "i", "em", "strong", "u", "mark", "sup", "sub", "wbr"})
_MOST_FIELDS = 150


def is_one_value(children: Children, outline: Outline) -> bool:
    """Whether the children are pieces of one value: running text, paragraphs, or a price in several spans."""
    if all(len(nodes) == 1 and outline.leaves[nodes[0].index] == 1 for nodes in children.values()):
        return len({names_of(nodes[0]) for nodes in children.values()} - {()}) < 2
    several = [nodes for nodes in children.values() if len(nodes) > 1]
    if not several:
        return False
    if max(map(len, several)) > _MOST_FIELDS or _spell_one_type(several):
        return True
    captions = Counter(node.shown for nodes in several for node in nodes if node.shown.endswith(":"))
    if max(captions.values(), default=0) > max(1, len(children) / 2):
        return False
    regular = max(Counter(tuple(n.tag for n in nodes) for nodes in children.values()).values()) / len(children)
    worded = _with_own_words(children)
    if len(worded) < 0.3 * len(children):
        return regular < 0.6 and _are_paragraphs(children, several) and not _has_named_field(children)
    if regular < 0.75 and all(_is_flow(node) for nodes in several for node in nodes):
        return True
    stressed = sum(any(map(_is_stress, nodes[1:])) for nodes in worded)
    return (regular < 0.6 or 2 * stressed > len(several)) and not _has_named_field(children)


def _spell_one_type(several: list[list[Node]]) -> bool:
    texts = [nodes[0].tree.text[nodes[0].start : nodes[-1].end] for nodes in several[:8]]
    return 2 * sum(len(text) < 30 and "\t" not in text and kind_of(text) is not None for text in texts) > len(texts)


def _with_own_words(children: Children) -> list[list[Node]]:
    """The records with loose text that is theirs, and not the template's."""
    loose = Counter(node.shown for nodes in children.values() for node in nodes if node.tag == TEXT)
    own = {text for text, count in loose.items() if count <= 1 + len(children) // 8 and WORD.search(text)}
    return [nodes for nodes in children.values() if any(node.tag == TEXT and node.shown in own for node in nodes)]


def _has_named_field(children: Children) -> bool:
    """Whether most records have exactly one child of some name."""
    counts = (Counter(map(names_of, nodes)) for nodes in children.values())
    once = Counter(name for names in counts for name, count in names.items() if count == 1 and name)
    return max(once.values(), default=0) > 0.75 * len(children)


def _are_paragraphs(children: Children, several: list[list[Node]]) -> bool:
    plain = sum(any(node.tag == "p" and not node.attrs.get("class") for node in nodes) for nodes in children.values())
    headed = sum(nodes[0].tag in HEADINGS or nodes[0].tag == "dt" for nodes in several)
    return plain > 0.7 * len(children) and headed <= len(children) / 2


def _is_flow(node: Node) -> bool:
    return node.tag in _FLOW or (node.tag == "span" and not node.attrs.get("class"))


def _is_stress(node: Node) -> bool:
    return node.tag in _EMPHASIS and "\n" not in node.tree.text[node.start - 1 : node.end + 1]
