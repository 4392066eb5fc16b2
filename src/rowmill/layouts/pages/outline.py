"""Sums up the tags, classes and text under each node of a tree, as arrays worked out in one pass."""

import re
from collections import defaultdict
from functools import lru_cache
from zlib import crc32

from rowmill.layouts.pages.markup import NAMES_REMEMBERED, Sense, has, senses_of_names
from rowmill.layouts.pages.regions.region import Record
from rowmill.lazy import lazy_regex
from rowmill.page import TEXT, Node
from rowmill.page.nodes import Tree

_CLASS_BITS = 900  # Classes are hashed, so that masks compare across pages. A record has well under a hundred.

_TAGS = (
    "other unseen a abbr address article b blockquote button cite code dd del dfn div dl dt em figure font footer form "
    "h1 h2 h3 h4 h5 h6 header i img ins label li ol option p picture pre section select small span strong sup table "
    "tbody td th time tr u ul"
).split()
TAG_BIT = {tag: 1 << at for at, tag in enumerate(_TAGS)}

_DIGITS = lazy_regex(r"\d+")
_STATE = lazy_regex(
    r"(?:^|[-_]|row)(?:odd|even|first|last|active|selected|current|alt|winner|loser)(?:$|[-_])|^(?:is|has)-", re.I
)

TEMPLATE_CLASSES = 3  # A record with so many has a template of its own.
_CLASSES_HASHED = 3  # Of each element.


@lru_cache(maxsize=NAMES_REMEMBERED)
def steady_classes(attribute: str) -> tuple[str, ...]:
    """The classes that say what an element is: without serial numbers, or marks of state and place."""
    names = (_DIGITS.sub("", name) for name in attribute.split() if not _STATE.search(name))
    return tuple(dict.fromkeys(names))


@lru_cache(maxsize=NAMES_REMEMBERED)
def _class_mask(attribute: str) -> int:
    mask = TAG_BIT["unseen"] if has(senses_of_names(attribute), Sense.UNSEEN) else 0
    for name in steady_classes(attribute)[:_CLASSES_HASHED]:
        mask |= 1 << len(_TAGS) + crc32(name.encode(errors="replace")) % _CLASS_BITS
    return mask


def dice(one: int, other: int) -> float:
    """How alike two masks are, from 0 to 1."""
    return 2 * (one & other).bit_count() / ((one.bit_count() + other.bit_count()) or 1)


def tag_bits(mask: int) -> int:
    return mask & (1 << len(_TAGS)) - 1


def class_count(mask: int) -> int:
    return (mask >> len(_TAGS)).bit_count()


class Outline:
    """Arrays by node index, each telling of the node's whole subtree.

    `masks` has a bit for each tag and class, `leaves` counts the runs of text, and `linked` the characters in links.
    `forks` are the elements with several runs of text, in document order.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree, tree.outline = tree, self
        nodes = tree.nodes
        self.masks = masks = [0] * len(nodes)
        self.leaves = leaves = [0] * len(nodes)
        self.linked = linked = [0] * len(nodes)
        self.forks: list[Node] = []
        for node in reversed(nodes):
            at, tag, parent = node.index, node.tag, node.parent
            if tag == TEXT:
                leaves[at] = 1
                leaves[parent.index] += 1  # type: ignore[union-attr]
                continue
            count, mask = leaves[at], masks[at]
            if not (count or mask or tag == "img"):
                continue
            mask |= TAG_BIT.get(tag, 1)
            if attribute := node.attrs.get("class"):
                mask |= _class_mask(attribute)
            masks[at] = mask
            if tag == "a":
                linked[at] = node.end - node.start
            if count > 1:
                self.forks.append(node)
            if parent is not None:
                above = parent.index
                masks[above] |= mask
                leaves[above] += count
                linked[above] += linked[at]
        self.forks.reverse()
        self._paths = {0: 0}
        self._path_numbers: dict[tuple[int, str], int] = defaultdict(lambda: len(self._path_numbers) + 1)

    def mask(self, record: Record) -> int:
        if len(record) == 1:
            return self.masks[record[0].index]
        mask = 0
        for node in record:
            mask |= self.masks[node.index]
        return mask

    def leaf_count(self, record: Record) -> int:
        return self.leaves[record[0].index] if len(record) == 1 else sum(self.leaves[node.index] for node in record)

    def is_rich(self, record: Record) -> bool:
        """Whether it has fields of its own, rather than being one run of text."""
        if self.leaf_count(record) < 2:
            return False
        text = self.tree.text[record[0].start : record[-1].end]
        return class_count(self.mask(record)) >= TEMPLATE_CLASSES or "\n" in text or "\t" in text

    def path(self, node: Node) -> int:
        """A number that nodes share when the tags above them are the same."""
        unknown = []
        while node.index not in self._paths and node.parent is not None:
            unknown.append(node)
            node = node.parent
        path = self._paths[node.index]
        for below in reversed(unknown):
            path = self._paths[below.index] = self._path_numbers[path, below.tag]
        return path


def outline_of(node: Node) -> Outline:
    """The outline of the node's tree, which is worked out once."""
    outline: Outline | None = node.tree.outline
    return outline or Outline(node.tree)


def mask_of(node: Node) -> int:
    return outline_of(node).masks[node.index]


def leaves_of(node: Node) -> int:
    return outline_of(node).leaves[node.index]
