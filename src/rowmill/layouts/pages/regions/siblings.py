"""Sorts the children of one element into kinds."""

from rowmill.layouts.pages.markup import Sense, has, senses_of
from rowmill.layouts.pages.outline import Outline, class_count, dice, steady_classes
from rowmill.page import Node

_KINDS_COMPARED = 10  # This keeps the work linear.
_UNEVEN_ROW_LIKENESS = 0.9  # For rows with different numbers of cells.
_FEWEST_UNEVEN_CELLS = 3
_SAME_CLASS_LIKENESS = 0.35
_LEAST_LIKENESS = 0.5
_OTHER_CLASS_LIKENESS = 0.7
_BUILT_UP_CLASSES = 6
_STRAY_LIKENESS = 0.2


def kinds_of(children: list[Node], outline: Outline) -> list[list[Node]]:
    """Group sibling elements that hold text by how alike they are built."""
    kinds: list[list[Node]] = []
    known: dict[tuple[str, int, int], list[Node]] = {}
    by_tag: dict[str, list[list[Node]]] = {}
    masks = outline.masks
    for child in children:
        key = child.tag, masks[child.index], len(child.children) if child.tag == "tr" else 0
        if (kind := known.get(key)) is None:
            others = by_tag.setdefault(child.tag, [])
            best = 0.0
            for other in others[-_KINDS_COMPARED:]:
                if (margin := _margin(child, other, masks)) >= best:
                    best, kind = margin, other
            if kind is None:
                kinds.append(kind := [])
                others.append(kind)
            known[key] = kind
        kind.append(child)
    return kinds


def _margin(child: Node, kind: list[Node], masks: list[int]) -> float:
    """Measure by how much a child passes the likeness that a kind asks for, which is less for the same classes."""
    mask, model = masks[child.index], kind[0]
    likeness = dice(mask, masks[model.index])
    if len(kind) > 1:
        likeness = max(likeness, dice(mask, masks[kind[-1].index]))
    if child.tag == "tr" and len(child.children) != len(model.children):
        cells = min(len(child.children), len(model.children))
        return likeness - _UNEVEN_ROW_LIKENESS if cells >= _FEWEST_UNEVEN_CELLS else -1
    own, theirs = steady_classes(child.attrs.get("class") or ""), steady_classes(model.attrs.get("class") or "")
    if own == theirs:
        return likeness - (_SAME_CLASS_LIKENESS if own else _LEAST_LIKENESS)
    return likeness - (_OTHER_CLASS_LIKENESS if own and theirs and set(own).isdisjoint(theirs) else _LEAST_LIKENESS)


def with_odd_items(kinds: list[list[Node]], outline: Outline) -> list[list[Node]]:
    """Merge a list's items into one kind however odd some are, but for adverts and strays among built-up records."""
    items = [kind for kind in kinds if kind[0].tag == "li"]
    if len(items) < 2:
        return kinds
    main = max(items, key=len)
    mask = outline.masks[main[0].index]
    built_up = class_count(mask) >= _BUILT_UP_CLASSES

    def is_apart(kind: list[Node]) -> bool:
        is_stray = built_up and dice(outline.masks[kind[0].index], mask) <= _STRAY_LIKENESS
        return kind is not main and (is_stray or has(senses_of(kind[0]), Sense.ADVERT))

    joined = sorted((item for kind in items if not is_apart(kind) for item in kind), key=lambda item: item.index)
    return [joined, *filter(is_apart, items), *(kind for kind in kinds if kind[0].tag != "li")]
