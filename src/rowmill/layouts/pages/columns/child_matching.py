"""Matches the children of records against each other, in order."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rowmill.layouts.pages.columns.running_text import Parts
from rowmill.layouts.pages.markup import Sense, has, senses_of
from rowmill.layouts.pages.node_labels import first_text, literal_of, names_of
from rowmill.layouts.pages.outline import dice, leaves_of, outline_of
from rowmill.page import TEXT, Node
from rowmill.page.visibility import CELLS, HEADINGS
from rowmill.text.shapes import shape_of

Fills = dict[int, list[Node]]  # By record number, the nodes that play one part.

_MOST_PARTS = 450  # Matching is quadratic in the parts of a template, and no real one has more.

# What each kind of evidence counts for. Names and wording are a template's own, and a tag is nearly so.
_NAMES, _WORDING, _TAG, _BUILD, _SHAPE = 0.6, 0.6, 0.45, 0.3, 0.2
_ENOUGH = 0.5  # The same tag needs some other likeness too.
_MOST_RECORD_PARTS = 150
_RECURRING_SHARE = 0.2
_TEXT_READ = 120
_MOST_RUNS_IN_A_VALUE = 3
_MOST_VARIANTS = 3  # Of one part, that a child is compared with.


class _Traits(NamedTuple):
    tag: str
    names: tuple[str, ...]
    mask: int
    shape: str
    literal: str  # Its first words, if other records have them too.
    caption: str  # Its own, or that which the child before is.


def matched(parts: Parts) -> list[Fills]:
    """Match the records' children, and return each part's nodes by record. Too many children stay one part."""
    if max(map(len, parts.values())) > _MOST_RECORD_PARTS:
        return [{row: [node for part in own for node in part] for row, own in parts.items() if own}]
    literals = {row: [literal_of(part[0]) for part in own] for row, own in parts.items()}
    counts = Counter(literal for own in literals.values() for literal in set(own))
    recurring = {literal for literal, count in counts.items() if count >= max(2, _RECURRING_SHARE * len(parts))}
    sequences: dict[tuple[_Traits, ...], list[int]] = {}
    for row, own in parts.items():
        sequences.setdefault(_traits(own, literals[row], recurring), []).append(row)
    template: list[tuple[list[_Traits], Fills]] = []
    for traits, rows in sorted(sequences.items(), key=lambda item: -len(item[0]) - len(item[1]) / len(parts)):
        for at, fills in enumerate(_place(traits, template)):
            for row in rows:
                fills.setdefault(row, []).extend(parts[row][at])
    return _with_reordered_merged(template)


def _traits(parts: list[list[Node]], literals: list[str], recurring: set[str]) -> tuple[_Traits, ...]:
    found = []
    before = ""
    names = [names_of(part[0]) for part in parts]
    keys = [literal for literal in literals if literal[-1:] == ":"]
    is_keyed = len(keys) > 1 or not recurring.isdisjoint(
        keys
    )  # Or else its one key is a value, as a glossary's term is.
    for part, literal, own in zip(parts, literals, names, strict=True):
        node, outline = part[0], outline_of(part[0])
        leaves = outline.leaf_count(part)
        text = node.tree.text[node.start : min(part[-1].end, node.start + _TEXT_READ)]
        caption, before = before, ""
        if literal[-1:] == ":" and (is_keyed or any(other[-1:] == ":" for other in recurring)):
            is_marked = (first := first_text(node)).end - first.start <= len(literal) + 1
            if is_marked and leaves == 1:
                caption, before = literal, literal + ">"
            elif (is_marked or literal in recurring) and not _is_known_by_name(node, own, names):
                caption = literal
        shape = shape_of(text) if leaves <= _MOST_RUNS_IN_A_VALUE else ""
        literal = literal if literal in recurring and (caption or literal[-1:] != ":") else ""
        if (len(part) > 1 and any(other.tag != node.tag for other in part)) or (node.tag == "p" and not own):
            found.append(_Traits(TEXT, (), 0, shape, literal, caption))  # Running text, however it starts.
        else:
            found.append(_Traits(node.tag, own, outline.masks[node.index], shape, literal, caption))
    return tuple(found)


def _is_known_by_name(node: Node, own: tuple[str, ...], names: list[tuple[str, ...]]) -> bool:
    """Whether a colon in its first words may be a title's, as in "Re: Help", since something else tells it apart."""
    if node.tag in HEADINGS or node.tag == "a":
        return True
    return (
        bool(own)
        and names.count(own) == 1
        and (leaves_of(node) > _MOST_RUNS_IN_A_VALUE or has(senses_of(node), Sense.TITLE))
    )


def _similarity(one: _Traits, other: _Traits) -> float:
    if one.caption != other.caption and one.caption and other.caption:
        return 0
    score = _TAG * (one.tag == other.tag or (one.tag in HEADINGS and other.tag in HEADINGS))
    if one.names and other.names:
        shared = len(set(one.names) & set(other.names)) / max(len(one.names), len(other.names))
        score += _NAMES * shared if shared else -_NAMES / 2 * (one.tag not in CELLS)
    elif not one.names and not other.names:
        score += _SHAPE / 2
    score += _BUILD * (dice(one.mask, other.mask) if one.mask and other.mask else not (one.names or other.names))
    score += _SHAPE * (one.shape == other.shape)
    if one.caption or other.caption:
        return score + (_WORDING if one.caption == other.caption else -_SHAPE)
    if one.literal and other.literal:
        score += _WORDING if one.literal == other.literal else -_SHAPE / 2
    return score


def _place(traits: Sequence[_Traits], template: list[tuple[list[_Traits], Fills]]) -> list[Fills]:
    """Assign each child a place in the template, by dynamic programming. A child that fits none gets a new one."""
    if len(traits) == len(template) and all(map(_is_plainly, traits, template)):
        return [fills for _, fills in template]
    best = [[0.0] * (len(template) + 1)]
    for child in traits:
        above, row = best[-1], [0.0]
        for at, (known, _) in enumerate(template):
            gain = max([_similarity(child, other) for other in known]) - _ENOUGH
            row.append(max(row[-1], above[at + 1], above[at] + gain))
        best.append(row)
    places = []
    left, at = len(traits), len(template)
    while left:
        if at and best[left][at] == best[left][at - 1]:
            at -= 1
            continue
        left -= 1
        if at and best[left + 1][at] != best[left][at]:
            at -= 1
            if len(template[at][0]) < _MOST_VARIANTS and traits[left] not in template[at][0]:
                template[at][0].append(traits[left])
        elif len(template) < _MOST_PARTS:
            template.insert(at, ([traits[left]], {}))
        places.append(template[min(at, len(template) - 1)][1])
    return places[::-1]


def _is_plainly(child: _Traits, place: tuple[list[_Traits], Fills]) -> bool:
    known = place[0][0]
    return child[:2] == known[:2] and child.caption == known.caption and child.literal == known.literal


def _with_reordered_merged(template: list[tuple[list[_Traits], Fills]]) -> list[Fills]:
    """Merge places of the same name that no record fills both of: one field that some records have elsewhere."""
    places: list[Fills] = []
    named: dict[tuple[object, ...], Fills] = {}
    for (traits, *_), fills in template:
        key = traits.tag, traits.names, traits.caption
        if any(key[1:]) and key in named and named[key].keys().isdisjoint(fills):
            named[key].update(fills)
        else:
            named.setdefault(key, fills)
            places.append(fills)
    return places
