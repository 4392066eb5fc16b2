"""What each node of a tree is built of, worked out in one pass."""

import re
from functools import lru_cache, reduce
from operator import or_

from rowmill.page import TEXT, Node
from rowmill.page.nodes import Tree
from rowmill.records.region import Record

_DIGITS = re.compile(r"\d+")
_STATE = re.compile(r"(?:^|[-_]|row)(?:odd|even|first|last|active|selected|current|alt)(?:$|[-_])|^(?:is|has)-", re.I)
_CLASSES_COUNTED = 3
_MOST_BITS = 4_096


@lru_cache(maxsize=1 << 14)
def steady_classes(attribute: str) -> tuple[str, ...]:
    """The classes that say what an element is: without serial numbers, or marks of state and place."""
    names = (_DIGITS.sub("", name) for name in attribute.split() if not _STATE.search(name))
    return tuple(dict.fromkeys(names))


def dice(one: int, other: int) -> float:
    return 2 * (one & other).bit_count() / ((one.bit_count() + other.bit_count()) or 1)


class Outline:
    """By node index: a bit for each tag and class in the subtree, its runs of text, and its tag path."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        nodes = tree.nodes
        self.masks = masks = [0] * len(nodes)
        self.leaves = leaves = [0] * len(nodes)
        self.class_bits = 0
        bits: dict[str, int] = {}
        by_attribute: dict[str, int] = {}
        for node in reversed(nodes):
            at, parent = node.index, node.parent
            if parent is None:
                break
            if node.tag == TEXT:
                leaves[parent.index] += 1
                leaves[at] = 1
                continue
            if node.end == node.start and node.tag != "img" and not masks[at]:
                continue
            mask = masks[at] | (bits.get(node.tag) or _new_bit(bits, node.tag))
            if attribute := node.attrs.get("class"):
                if attribute not in by_attribute:
                    names = (f".{name}" for name in steady_classes(attribute)[:_CLASSES_COUNTED])
                    by_attribute[attribute] = reduce(or_, (bits.get(n) or _new_bit(bits, n) for n in names), 0)
                    self.class_bits |= by_attribute[attribute]
                mask |= by_attribute[attribute]
            masks[at] = mask
            masks[parent.index] |= mask
            leaves[parent.index] += leaves[at]
        self._paths = {0: 0}
        self._path_numbers: dict[tuple[int, str], int] = {}

    def mask(self, record: Record) -> int:
        return self.masks[record[0].index] if len(record) == 1 else reduce(or_, (self.masks[n.index] for n in record))

    def leaf_count(self, record: Record) -> int:
        return sum(self.leaves[node.index] for node in record)

    def is_rich(self, record: Record) -> bool:
        """Whether it has fields of its own, rather than being one run of text."""
        if self.leaf_count(record) < 2:
            return False
        classes = (self.mask(record) & self.class_bits).bit_count()
        text = self.tree.text[record[0].start : record[-1].end]
        return classes > 2 or "\n" in text or "\t" in text

    def path(self, node: Node) -> int:
        """A number that nodes share when the tags above them are the same."""
        unknown = []
        while node.index not in self._paths and node.parent is not None:
            unknown.append(node)
            node = node.parent
        path = self._paths[node.index]
        for below in reversed(unknown):
            path = self._paths[below.index] = self._path_numbers.setdefault(
                (path, below.tag), len(self._path_numbers) + 1
            )
        return path


def _new_bit(bits: dict[str, int], name: str) -> int:
    bits[name] = 1 << len(bits) % _MOST_BITS
    return bits[name]
