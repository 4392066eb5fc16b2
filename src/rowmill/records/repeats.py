"""Fields with several values: runs of like children whose length varies from record to record."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from rowmill.page import TEXT, Node
from rowmill.page.visibility import CELLS
from rowmill.records.labels import names_of
from rowmill.records.outline import Outline, dice
from rowmill.text.shapes import shape_of
from rowmill.text.tokens import WORD

Label = tuple[str, tuple[str, ...]]

_LONG_RUN = 8


def _label(node: Node) -> Label:
    return node.tag, names_of(node)[:1]


def _is_joint(node: Node) -> bool:
    return (
        node.tag == TEXT
        and node.end - node.start < 5
        and (node.shown in ("and", "&", "or") or not WORD.search(node.shown))
    )


def repeated_labels(children: dict[int, list[Node]], literals: dict[int, str], outline: Outline) -> set[Label]:
    """The kinds of child that come in runs of varying length, with nothing to tell their members apart."""
    runs: dict[Label, list[list[Node]]] = {}
    for nodes in children.values():
        for label, run in groupby((node for node in nodes if not _is_joint(node)), _label):
            runs.setdefault(label, []).append(list(run))
    return {label for label, found in runs.items() if _varies(label, found) and _are_alike(found, literals, outline)}


def _varies(label: Label, runs: list[list[Node]]) -> bool:
    lengths = Counter(map(len, runs))
    usual, count = lengths.most_common(1)[0]
    if label[0] in CELLS or max(lengths) >= _LONG_RUN:
        return label[0] not in CELLS
    if len(lengths) == 1 or (usual > 1 and count > 0.7 * len(runs)):
        return False
    return len(lengths) > 2 or label[0] in ("a", "li", "p", "dd") or bool(label[1])


def _are_alike(runs: list[list[Node]], literals: dict[int, str], outline: Outline) -> bool:
    lengths = len(set(map(len, runs)))
    long = [run for run in runs if len(run) > 1]
    members = [node for run in long for node in run]
    starts = [(node, literals[node.index]) for node in members]
    captioned = sum(bool(text) and (":" in text or "9" in text or len(node.children) > 1) for node, text in starts)
    shapes = [{shape_of(node.shown[:60]) for node in run} for run in long]
    mixed = sum(len(found) > 1 and not found <= {"words", "prose"} for found in shapes)
    if captioned >= 0.4 * len(members) or (lengths <= 3 and 2 * mixed > len(long)):
        return False
    if members[0].tag == "p" or sum(outline.leaves[node.index] > 1 for node in members) <= len(members) / 3:
        return True
    unlike = sum(dice(outline.masks[run[0].index], outline.masks[run[-1].index]) < 0.75 for run in long)
    return lengths > 2 and 3 * unlike <= len(long)


def parts_of(nodes: list[Node], repeated: set[Label]) -> Iterator[list[Node]]:
    """The children one by one, but each repeated run together, and without the commas between them."""
    part: list[Node] = []
    for node in nodes:
        if len(nodes) > 1 and _is_joint(node):
            continue
        if part and not (repeated and _label(node) in repeated and _label(node) == _label(part[0])):
            yield part
            part = []
        part.append(node)
    if part:
        yield part
