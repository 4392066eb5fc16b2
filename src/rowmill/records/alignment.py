"""Aligning the insides of records: which nodes of each play the same part.

The records' trees are matched level by level, as RoadRunner matches pages. A child that only some have is an
optional part, a run whose length varies is a repeated one, and running text is not taken apart.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from rowmill.page import TEXT, Node
from rowmill.page.visibility import CELLS, HEADINGS
from rowmill.records.outline import Outline, dice, steady_classes
from rowmill.records.region import Record
from rowmill.text.kinds import kind_of
from rowmill.text.shapes import shape_of

_NAMING_ATTRIBUTES = ("itemprop", "data-testid", "data-test", "data-field")
_FLOW = frozenset({TEXT, "p", "ul", "ol", "blockquote", "pre", "b", "i", "em", "strong", "u", "mark", "font", "code"})
_EMPHASIS = frozenset({"b", "i", "em", "strong", "u", "mark", "sup", "sub", "wbr"})
_DIGITS = re.compile(r"\d[\d.,]*")
_WORDY = re.compile(r"[^\W_]")
_LONGEST_LITERAL = 40
_MOST_CHILDREN = 150
_MATCH = 0.45


@dataclass
class Slot:
    """One part of the template: by record number, the sibling nodes that fill it."""

    fills: dict[int, Record] = field(default_factory=dict)
    repeated: bool = False


class _Traits(NamedTuple):
    tag: str
    names: tuple[str, ...]
    mask: int
    shape: str
    literal: str  # Its first words, if other records have them too.
    caption: str  # The same of the child before, if that is all the child holds.


def align(records: Sequence[Record], outline: Outline) -> list[Slot]:
    """The parts that hold text, in reading order."""
    slots = []
    waiting = [Slot(dict(enumerate(records)))]
    while waiting:
        slot = waiting.pop()
        children = {number: _children(fill) for number, fill in slot.fills.items()}
        if slot.repeated or not any(children.values()):
            slots.append(slot)
        elif (only := _only_children(children)) is not None:
            waiting.append(Slot(only))
        elif _is_one_value(slot, children, outline):
            slots.append(slot)
        else:
            waiting += reversed(_align_children({n: nodes or list(slot.fills[n]) for n, nodes in children.items()}, outline))
    return slots


def _children(fill: Record) -> list[Node]:
    return [node for node in (fill[0].children if len(fill) == 1 else fill) if node.end > node.start]


def _only_children(children: dict[int, list[Node]]) -> dict[int, Record] | None:
    """Each record's one child, if they all have just one and it is the same thing in each."""
    if any(len(nodes) != 1 for nodes in children.values()):
        return None
    return dict(children) if len({nodes[0].tag for nodes in children.values()}) == 1 else None


def _literal(node: Node) -> str:
    text = node.tree.text[node.start : min(node.end, node.start + _LONGEST_LITERAL + 1)]
    if node.children:
        first = node
        while first.children:
            first = next(child for child in first.children if child.end > child.start)
        text = text[: first.end - first.start]
    caption, colon, _ = text.partition(":")
    return _DIGITS.sub("9", caption + colon) if len(caption) <= _LONGEST_LITERAL else ""


def _is_one_value(slot: Slot, children: dict[int, list[Node]], outline: Outline) -> bool:
    """Whether the children are pieces of one value: running text, or a price in several spans."""
    several = [nodes for nodes in children.values() if len(nodes) > 1]
    if all(len(nodes) == 1 and outline.leaves[nodes[0].index] == 1 for nodes in children.values()):
        return len({_names(nodes[0]) for nodes in children.values()} - {()}) < 2
    if not several:
        return False
    if max(map(len, several)) > _MOST_CHILDREN:
        return True
    texts = [nodes[0].tree.text[nodes[0].start : nodes[-1].end] for nodes in several[:8]]
    if 2 * sum(len(text) < 30 and "\t" not in text and kind_of(text) is not None for text in texts) > len(texts):
        return True
    loose = Counter(node.shown for nodes in children.values() for node in nodes if node.tag == TEXT)
    varied = [
        nodes
        for nodes in children.values()
        if any(n.tag == TEXT and loose[n.shown] <= 1 + len(children) // 8 and _WORDY.search(n.shown) for n in nodes)
    ]
    shapes = Counter(tuple(node.tag for node in nodes) for nodes in children.values())
    regular = max(shapes.values()) / len(children)
    labelled = Counter(node.shown for nodes in several for node in nodes if node.shown.endswith(":"))
    if labelled and max(labelled.values()) > max(1, len(children) / 2):
        return False
    plain = [all(n.tag in _FLOW or n.tag == "a" or (n.tag == "span" and not n.attrs.get("class")) for n in nodes) for nodes in several]
    once = Counter(name for nodes in children.values() for name, n in Counter(map(_names, nodes)).items() if n == 1 and name)
    framed = any(count > 0.75 * len(children) for count in once.values())
    if len(varied) >= 0.3 * len(children):
        stressed = sum(any(n.tag in _EMPHASIS and "\n" not in n.tree.text[n.start - 1 : n.end + 1] for n in nodes[1:]) for nodes in varied)
        return (not framed and (regular < 0.6 or 2 * stressed > len(several))) or (all(plain) and regular < 0.75)
    paragraphs = sum(any(node.tag == "p" and not node.attrs.get("class") for node in nodes) for nodes in children.values())
    headed = sum(nodes[0].tag in HEADINGS or nodes[0].tag == "dt" for nodes in several) > len(children) / 2
    return not headed and regular < 0.6 and paragraphs > 0.7 * len(children) and not framed


def _names(node: Node) -> tuple[str, ...]:
    attrs = node.attrs
    if not attrs:
        return ()
    names = steady_classes(attrs.get("class") or "")
    extra = [_DIGITS.sub("", value) for name in (*_NAMING_ATTRIBUTES, "id") if (value := attrs.get(name))]
    return (*names, *extra) if extra else names


def _align_children(children: dict[int, list[Node]], outline: Outline) -> list[Slot]:
    literals = {node.index: _literal(node) for nodes in children.values() for node in nodes}
    counts = Counter(literal for nodes in children.values() for literal in {literals[n.index] for n in nodes})
    least = max(2, 0.2 * len(children))
    literals = {at: literal if counts[literal] >= least else "" for at, literal in literals.items()}
    repeated = _repeated_labels(children, literals, outline)
    sequences: dict[tuple[_Traits, ...], list[tuple[int, list[list[Node]]]]] = {}
    for number, nodes in children.items():
        parts = list(_parts(nodes, repeated))
        traits = tuple(_traits(parts, at, literals, outline) for at in range(len(parts)))
        sequences.setdefault(traits, []).append((number, parts))
    template: list[tuple[list[_Traits], Slot]] = []
    for traits, members in sorted(sequences.items(), key=lambda item: -len(item[0]) - len(item[1]) / len(children)):
        for at, slot in enumerate(_place(traits, template)):
            for number, parts in members:
                slot.fills[number] = parts[at]
                slot.repeated |= len(parts[at]) > 1
    return _with_reordered_merged(template)


def _label(node: Node) -> tuple[str, tuple[str, ...]]:
    return node.tag, _names(node)[:1]


def _is_joint(node: Node) -> bool:
    return node.tag == TEXT and node.end - node.start < 5 and (node.shown in ("and", "&", "or") or not _WORDY.search(node.shown))


def _repeated_labels(children: dict[int, list[Node]], literals: dict[int, str], outline: Outline) -> set[tuple[str, tuple[str, ...]]]:
    """The kinds of child that come in runs of varying length, with nothing to tell their members apart."""
    runs: dict[tuple[str, tuple[str, ...]], list[list[Node]]] = {}
    for nodes in children.values():
        for label, run in groupby((node for node in nodes if not _is_joint(node)), _label):
            runs.setdefault(label, []).append(list(run))
    repeated = set()
    for label, found in runs.items():
        lengths = Counter(map(len, found))
        long = [run for run in found if len(run) > 1]
        if label[0] in CELLS or not long or (len(lengths) == 1 and len(long[0]) < 8):
            continue
        members = [node for run in long for node in run]
        captioned = sum(bool(literals[n.index]) and (":" in literals[n.index] or "9" in literals[n.index] or len(n.children) > 1) for n in members)
        mixed = sum(len({shape_of(node.shown[:60]) for node in run} - {"words", "prose"}) > 0 and len({shape_of(n.shown[:60]) for n in run}) > 1 for run in long)
        steady = max(lengths.values()) > 0.7 * len(found) and lengths.most_common(1)[0][0] > 1
        unlike = sum(dice(outline.masks[run[0].index], outline.masks[run[-1].index]) < 0.75 for run in long)
        blocks = sum(outline.leaves[node.index] > 1 for node in members) > len(members) / 3
        blocks = blocks and label[0] != "p" and (len(lengths) < 3 or 3 * unlike > len(long))
        if captioned < 0.4 * len(members) and (len(lengths) > 3 or 2 * mixed <= len(long)) and not blocks:
            if max(lengths) > 7 or (not steady and (len(lengths) > 2 or label[0] in ("a", "li", "p", "dd") or label[1])):
                repeated.add(label)
    return repeated


def _parts(nodes: list[Node], repeated: set[tuple[str, tuple[str, ...]]]) -> Iterator[list[Node]]:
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


def _traits(parts: list[list[Node]], at: int, literals: dict[int, str], outline: Outline) -> _Traits:
    node, before = parts[at][0], parts[at - 1][0]
    is_caption = at > 0 and outline.leaves[before.index] == 1 and "9" not in literals[before.index]
    is_caption = is_caption and (before.tag in ("dt", "th", "label") or before.shown.endswith(":"))
    shape = shape_of(node.shown) if outline.leaves[node.index] < 4 else ""
    caption = (literals[before.index] or "?") if is_caption else ""
    return _Traits(node.tag, _names(node), outline.masks[node.index], shape, literals[node.index], caption)


def _similarity(one: _Traits, other: _Traits) -> float:
    if one.caption != other.caption and one.caption and other.caption:
        return 0.0
    if one.literal != other.literal and one.literal[-1:] == ":" == other.literal[-1:]:
        return 0.0
    score = 0.35 if one.tag == other.tag else 0.2 if one.tag in HEADINGS and other.tag in HEADINGS else -0.1
    if one.names and other.names:
        shared = len(set(one.names) & set(other.names)) / max(len(one.names), len(other.names))
        score += 0.6 * shared if shared else -0.3 * (one.tag not in CELLS)
    elif not one.names and not other.names:
        score += 0.1
    score += 0.3 * (dice(one.mask, other.mask) if one.mask or other.mask else 1) + 0.2 * (one.shape == other.shape)
    score += 0.6 * bool(one.caption and one.caption == other.caption)
    if one.literal and other.literal:
        score += 0.5 if one.literal == other.literal else -0.1
    return score


def _place(traits: Sequence[_Traits], template: list[tuple[list[_Traits], Slot]]) -> list[Slot]:
    """The slot of each child, by dynamic programming. A child that fits none gets a new one."""
    best = [[0.0] * (len(template) + 1)]
    for child in traits:
        above, row = best[-1], [0.0]
        for at, (known, _) in enumerate(template):
            gain = max(_similarity(child, other) for other in known) - _MATCH
            row.append(max(row[-1], above[at + 1], above[at] + gain))
        best.append(row)
    slots = []
    left, at = len(traits), len(template)
    while left:
        if at and best[left][at] == best[left][at - 1]:
            at -= 1
            continue
        left -= 1
        if at and best[left + 1][at] != best[left][at]:
            at -= 1
            if len(template[at][0]) < 3 and traits[left] not in template[at][0]:
                template[at][0].append(traits[left])
        elif len(template) < 3 * _MOST_CHILDREN:
            template.insert(at, ([traits[left]], Slot()))
        slots.append(template[min(at, len(template) - 1)][1])
    return slots[::-1]


def _with_reordered_merged(template: list[tuple[list[_Traits], Slot]]) -> list[Slot]:
    """A field that some records have in another place took two slots, which no record fills both of."""
    slots: list[Slot] = []
    named: dict[tuple[object, ...], Slot] = {}
    for (traits, *_), slot in template:
        literal = traits.literal if ":" in traits.literal or traits.tag in ("dt", "th", "tr") else ""
        key = traits.tag, traits.names, literal, traits.caption
        if any(key[1:]) and key in named and not named[key].fills.keys() & slot.fills.keys():
            named[key].fills.update(slot.fills)
            named[key].repeated |= slot.repeated
        else:
            named.setdefault(key, slot)
            slots.append(slot)
    return slots
