"""The children of one element, sorted into kinds."""

from rowmill.page import Node
from rowmill.records.markup import Sense, has, senses_of
from rowmill.records.outline import Outline, class_count, dice, steady_classes
from rowmill.records.shares import FEW, LOOK_BACK, MOST, NEARLY_ALL, SEVERAL, USUAL


def kinds_of(children: list[Node], outline: Outline) -> list[list[Node]]:
    """Sibling elements that hold text, in groups that are built alike."""
    kinds: list[list[Node]] = []
    known: dict[tuple[str, int, int], list[Node]] = {}
    by_tag: dict[str, list[list[Node]]] = {}
    masks = outline.masks
    for child in children:
        key = child.tag, masks[child.index], len(child.children) if child.tag == "tr" else 0
        if (kind := known.get(key)) is None:
            others = by_tag.setdefault(child.tag, [])
            best = 0.0
            for other in others[-LOOK_BACK:]:
                if (margin := _margin(child, other, masks)) >= best:
                    best, kind = margin, other
            if kind is None:
                kinds.append(kind := [])
                others.append(kind)
            known[key] = kind
        kind.append(child)
    return kinds


def _margin(child: Node, kind: list[Node], masks: list[int]) -> float:
    """How much more like the kind the child is than it must be. The same classes ask for less, and others for more."""
    mask, model = masks[child.index], kind[0]
    likeness = dice(mask, masks[model.index])
    if len(kind) > 1:
        likeness = max(likeness, dice(mask, masks[kind[-1].index]))
    if child.tag == "tr" and len(child.children) != len(model.children):
        return likeness - NEARLY_ALL if min(len(child.children), len(model.children)) >= SEVERAL else -1
    own, theirs = steady_classes(child.attrs.get("class") or ""), steady_classes(model.attrs.get("class") or "")
    if own == theirs:
        return likeness - (USUAL / 2 if own else MOST)
    return likeness - (USUAL if own and theirs and set(own).isdisjoint(theirs) else MOST)


def with_odd_items(kinds: list[list[Node]], outline: Outline) -> list[list[Node]]:
    """A list's items are one kind however odd some are, but for adverts and strays among built-up records."""
    items = [kind for kind in kinds if kind[0].tag == "li"]
    if len(items) < 2:
        return kinds
    main = max(items, key=len)
    mask = outline.masks[main[0].index]
    built_up = class_count(mask) >= 2 * SEVERAL

    def is_apart(kind: list[Node]) -> bool:
        is_stray = built_up and dice(outline.masks[kind[0].index], mask) <= FEW
        return kind is not main and (is_stray or has(senses_of(kind[0]), Sense.ADVERT))

    joined = sorted((item for kind in items if not is_apart(kind) for item in kind), key=lambda item: item.index)
    return [joined, *filter(is_apart, items), *(kind for kind in kinds if kind[0].tag != "li")]
