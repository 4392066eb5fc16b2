"""Aligning the insides of records: which nodes of each play the same part.

The records' trees are matched level by level, as RoadRunner matches pages. A child that only some have is an
optional part, a run whose length varies is a repeated one, and running text is not taken apart.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rowmill.page import Node
from rowmill.page.visibility import CELLS, HEADINGS
from rowmill.records.labels import literal_of, names_of
from rowmill.records.outline import Outline, dice
from rowmill.records.region import Record
from rowmill.records.repeats import parts_of, repeated_labels
from rowmill.records.running_text import is_one_value
from rowmill.text.shapes import shape_of

_MOST_SLOTS = 450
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
        elif is_one_value(children, outline):
            slots.append(slot)
        else:
            waiting += reversed(
                _align_children({n: nodes or list(slot.fills[n]) for n, nodes in children.items()}, outline)
            )
    return slots


def _children(fill: Record) -> list[Node]:
    return [node for node in (fill[0].children if len(fill) == 1 else fill) if node.end > node.start]


def _only_children(children: dict[int, list[Node]]) -> dict[int, Record] | None:
    """Each record's one child, if they all have just one and it is the same thing in each."""
    if any(len(nodes) != 1 for nodes in children.values()):
        return None
    return dict(children) if len({nodes[0].tag for nodes in children.values()}) == 1 else None


def _align_children(children: dict[int, list[Node]], outline: Outline) -> list[Slot]:
    literals = {node.index: literal_of(node) for nodes in children.values() for node in nodes}
    counts = Counter(literal for nodes in children.values() for literal in {literals[n.index] for n in nodes})
    least = max(2, 0.2 * len(children))
    literals = {at: literal if counts[literal] >= least else "" for at, literal in literals.items()}
    repeated = repeated_labels(children, literals, outline)
    sequences: dict[tuple[_Traits, ...], list[tuple[int, list[list[Node]]]]] = {}
    for number, nodes in children.items():
        parts = list(parts_of(nodes, repeated))
        traits = tuple(_traits(parts, at, literals, outline) for at in range(len(parts)))
        sequences.setdefault(traits, []).append((number, parts))
    template: list[tuple[list[_Traits], Slot]] = []
    for traits, members in sorted(sequences.items(), key=lambda item: -len(item[0]) - len(item[1]) / len(children)):
        for at, slot in enumerate(_place(traits, template)):
            for number, parts in members:
                slot.fills[number] = parts[at]
                slot.repeated |= len(parts[at]) > 1
    return _with_reordered_merged(template)


def _traits(parts: list[list[Node]], at: int, literals: dict[int, str], outline: Outline) -> _Traits:
    node, before = parts[at][0], parts[at - 1][0]
    is_caption = at > 0 and outline.leaves[before.index] == 1 and "9" not in literals[before.index]
    is_caption = is_caption and (before.tag in ("dt", "th", "label") or before.shown.endswith(":"))
    shape = shape_of(node.shown) if outline.leaves[node.index] < 4 else ""
    caption = (literals[before.index] or "?") if is_caption else ""
    return _Traits(node.tag, names_of(node), outline.masks[node.index], shape, literals[node.index], caption)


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
        elif len(template) < _MOST_SLOTS:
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
