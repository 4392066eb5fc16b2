"""The children of one element, sorted into kinds."""

import re

from rowmill.page import TEXT, Node
from rowmill.records.outline import Outline, dice, steady_classes

_ALIKE = 0.6
_ALIKE_WITH_SAME_CLASS = 0.3
_KINDS_COMPARED = 12
_ADVERT = re.compile(r"(?:^|[-_ ])(?:ads?|advert\w*|banner|promo|sponsored)(?:$|[-_ ])", re.I)


def kinds_of_children(parent: Node, outline: Outline) -> list[list[Node]]:
    """The children that hold text, in groups that are built alike."""
    kinds: list[list[Node]] = []
    known: dict[tuple[str, int, int], list[Node]] = {}
    for child in parent.children:
        if child.tag == TEXT or child.end == child.start:
            continue
        key = child.tag, outline.masks[child.index], len(child.children) if child.tag == "tr" else 0
        if key not in known:
            likeness, kind = max(
                (
                    (_likeness(child, kind, outline), kind)
                    for kind in kinds[-_KINDS_COMPARED:]
                    if kind[0].tag == child.tag
                ),
                key=lambda pair: pair[0],
                default=(0.0, []),
            )
            if likeness < _ALIKE:
                kinds.append(kind := [])
            known[key] = kind
        known[key].append(child)
    return kinds


def _likeness(child: Node, kind: list[Node], outline: Outline) -> float:
    mask = outline.masks[child.index]
    likeness = max(dice(mask, outline.masks[other.index]) for other in (kind[0], kind[-1]))
    if child.tag == "tr" and len(child.children) != len(kind[0].children):
        return likeness - 0.3 if len(child.children) > 2 < len(kind[0].children) else 0.0
    own, theirs = (steady_classes(node.attrs.get("class") or "") for node in (child, kind[0]))
    if own and own == theirs:
        return likeness + _ALIKE - _ALIKE_WITH_SAME_CLASS
    return likeness + 0.15 * (own == theirs) - 0.1 * bool(own and theirs and not set(own) & set(theirs))


def with_odd_items(kinds: list[list[Node]], outline: Outline) -> list[list[Node]]:
    """A list's items are one kind however odd some are, but for adverts and strays among built-up records."""
    items = [kind for kind in kinds if kind[0].tag == "li"]
    if len(items) < 2:
        return kinds
    main = max(items, key=len)
    built_up = (outline.masks[main[0].index] & outline.class_bits).bit_count() > 5
    apart = [
        kind
        for kind in items
        if kind is not main
        and (
            _ADVERT.search(kind[0].attrs.get("class") or "")
            or (built_up and dice(outline.masks[kind[0].index], outline.masks[main[0].index]) < 0.25)
        )
    ]
    joined = sorted((item for kind in items if kind not in apart for item in kind), key=lambda item: item.index)
    return [joined, *apart, *(kind for kind in kinds if kind[0].tag != "li")]
