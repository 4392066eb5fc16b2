"""Builders of CSS selectors, from tag paths and attributes."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from rowmill.layouts.pages.outline import steady_classes
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.page.visibility import HEADINGS
from rowmill.wrappers.builders.protocol import Builder, Target
from rowmill.wrappers.predicates import Css, Itself, Nth, Preceding, Predicate

_IDENTIFIER = lazy_regex(r"-?[^\W\d][\w-]*")
_SERIAL = lazy_regex(r"\d{3}|[-_]\d+$")
_PLAIN_VALUE = lazy_regex(r"[\w :./-]{1,60}")
_NAMING = ("itemprop", "property", "data-testid", "data-test", "data-field", "data-label", "data-stat", "name")
_STYLE_ONLY = lazy_regex(
    r"(?:[mp][tblrxy]?|d|w|h|col|text|font|bg|align|justify|flex|gap|float|pull|fs|fw|is|u)-|"
    r"(?:row|col|left|right|center|bold|small|flex|block|clearfix|clear|container|grid|relative)$"
)
_TELLING_TAGS = HEADINGS | {"address", "blockquote", "cite", "figcaption", "time"}
_MOST_NAMES = 3
_MOST_ANCHORS = 3
_MOST_ANCESTORS = 8
_LONGEST_PATH = 100
_MOST_ORDINAL = 12


def tag_of(nodes: Sequence[Node]) -> str:
    tag = nodes[0].tag
    return tag if all(node.tag == tag for node in nodes) and _IDENTIFIER.fullmatch(tag) else "*"


def _names(node: Node) -> list[str]:
    """Selectors for what the markup calls an element, the most telling first."""
    attrs = node.attrs
    names = [f'[{key}="{value}"]' for key in _NAMING if (value := attrs.get(key)) and _PLAIN_VALUE.fullmatch(value)]
    if (name := attrs.get("id")) and _IDENTIFIER.fullmatch(name):
        stem = re.split(r"\d", name)[0]
        names += [f"#{name}"] if not _SERIAL.search(name) else [f'[id^="{stem}"]'] * (len(stem) > 2)
    classes = [
        c for c in node.classes if _IDENTIFIER.fullmatch(c) and steady_classes(c) and not re.search(r"[-_]\d{3,}$", c)
    ]
    return names + [f".{name}" for name in sorted(classes, key=lambda name: bool(_STYLE_ONLY.match(name)))]


def stating_class(node: Node, value: str) -> str | None:
    """The class that states a value, as "stars-4" does "4", or as "Four" does beside "stars"."""
    for name in node.classes:
        prefix = name[: -len(value)]
        is_part = prefix[-1:] in ("-", "_") or (prefix[-1:].isalpha() and value[0].isdigit())
        stands_out = is_part if prefix else len(node.classes) > 1
        if name.lower().endswith(value.lower()) and stands_out and not _STYLE_ONLY.match(name):
            return name
    return None


def shared_names(nodes: Sequence[Node]) -> list[str]:
    others = [set(_names(node)) for node in nodes[1:]]
    return [name for name in _names(nodes[0]) if all(name in names for names in others)]


def _position(nodes: Sequence[Node]) -> str:
    """Return `:nth-of-type` or `:nth-last-of-type` for the nodes' place among their siblings, if they agree on it."""
    places = set()
    for node in nodes:
        alike = [child.mem_id for child in node.dom.parent.iter() if child.tag == node.tag] if node.dom.parent else []
        places.add((alike.index(node.dom.mem_id) + 1, len(alike) - alike.index(node.dom.mem_id)))
    forwards, backwards = (set(side) for side in zip(*places, strict=True))
    if len(forwards) == 1:
        return f":nth-of-type({forwards.pop()})"
    return f":nth-last-of-type({backwards.pop()})" if len(backwards) == 1 else ""


def _step(nodes: Sequence[Node], named: bool, positions: bool) -> str:
    names = shared_names(nodes)[:1] if named else []
    return tag_of(nodes) + "".join(names) + (_position(nodes) if positions and tag_of(nodes) != "*" else "")


def levels(targets: Sequence[Target]) -> list[tuple[Node, ...]]:
    """The targets' nodes, then their parents, and so on for as long as all are within their scopes."""
    return list(zip(*(target.path for target in targets), strict=False))


def _from_scope(targets: Sequence[Target]) -> str | None:
    """Return the start of a selector from the scope down, or None if the targets lie at different depths."""
    if len({len(target.path) for target in targets}) > 1:
        return None
    tags = {target.scope.nodes[0].tag for target in targets}
    return "" if targets[0].scope.run else f"{tags.pop() if len(tags) == 1 else '*'} > "


class NameBuilder(Builder):
    """Finds an element by its own id, microdata or class."""

    weight = 0.85

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        if all(target.node.dom.mem_id == target.scope.nodes[0].mem_id and not target.scope.run for target in targets):
            yield Itself()
            return
        nodes = [target.node for target in targets]
        tag, names = tag_of(nodes), shared_names(nodes)
        if targets[0].attribute == "class":
            # The class that states the value will be another in the next record.
            stating = stating_class(nodes[0], targets[0].value) or ""
            prefix = stating.removesuffix(targets[0].value)
            names = [name for name in names if name != f".{stating}"]
            names += [f'[class*="{prefix}"]'] if _IDENTIFIER.fullmatch(prefix) else []
        yield from (Css(tag + name) for name in names[:_MOST_NAMES])
        if len(names) > 1:
            yield Css(tag + "".join(names))
        if tag in ("h1", "time", "address") or (
            tag in ("h2", "h3", "h4", "dt", "img") and targets[0].scope.nodes[0].tag != "html"
        ):
            yield Css(tag)


class AnchorBuilder(Builder):
    """Finds an element by a named ancestor or neighbour, and the way from there."""

    def __init__(self, positions: bool) -> None:
        self.positions = self.by_place = positions
        self.kind = "context"
        self.weight = 0.4 if positions else 0.65

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        chain = levels(targets)[:_LONGEST_PATH]
        named = (shared_names(nodes) or [""] * (tag_of(nodes) in _TELLING_TAGS) for nodes in chain)
        anchors = [(height, names) for height, names in enumerate(named) if names]
        anchors = [anchor for anchor in anchors if anchor[0] or self.positions]
        identified = [anchor for anchor in anchors[_MOST_ANCHORS:] if anchor[1][0].startswith("#")][:1]
        for height, names in [*anchors[:_MOST_ANCHORS], *identified]:
            steps = [_step(nodes, True, self.positions) for nodes in reversed(chain[:height])]
            for name in names[:2]:
                anchor = tag_of(chain[height]) + name
                if self.positions:
                    yield Css(" > ".join([anchor, *steps])) if steps else Css(anchor + _position(chain[0]))
                    yield Css(" > ".join([anchor + _position(chain[height]), *steps]))
                    continue
                if shared_names(chain[0]) or height == 1:
                    yield Css(f"{anchor} {steps[-1]}")
                yield Css(" > ".join([anchor, *steps]))
        if not self.positions and chain:
            before = [_previous_element(node) for node in chain[0]]
            if all(before) and (names := shared_names([node for node in before if node])):
                yield Css(f"{names[0]} + {_step(chain[0], True, False)}")


def _previous_element(node: Node) -> Node | None:
    siblings = node.parent.children if node.parent else []
    return next((other for other in reversed(siblings) if other.index < node.index and not other.is_text), None)


class PathBuilder(Builder):
    """Finds an element by the tags all the way down from the scope, with no names, so that it outlasts a renaming."""

    weight = 0.25
    by_place = True

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        chain, start = levels(targets), _from_scope(targets)
        if 0 < len(chain) <= _LONGEST_PATH and start is not None:
            yield Css(start + " > ".join(_step(nodes, False, True) for nodes in reversed(chain)))
            yield Css(start + " > ".join(_step(nodes, False, False) for nodes in reversed(chain)))


class OrdinalBuilder(Builder):
    """Finds the nth element of its tag in the scope, however deep, so that added wrappers cannot break it."""

    weight = 0.15
    by_place = True

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        target = targets[0]
        among = Css(tag_of([target.node for target in targets]))
        found = [spot.nodes[0].mem_id for spot in islice(among.scan(target.scope), 2 * _MOST_ORDINAL) if spot.shown]
        if target.node.dom.mem_id in found[:_MOST_ORDINAL]:
            yield Nth(among, found.index(target.node.dom.mem_id))


class AncestorBuilder(Builder):
    """Finds any element inside a named one. Too wide to be a rule, it narrows others in a conjunction."""

    weight = 0.65
    kind = "context"

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        around = [
            dict.fromkeys(name for node in target.path[1:_MOST_ANCESTORS] for name in _names(node)[:2] or [node.tag])
            for target in targets
        ]
        tag = tag_of([target.node for target in targets])
        shared = (name for name in around[0] if ":" not in name and all(name in names for names in around))
        yield from (Css(f"{name} {tag}") for name in shared)


class PrecedingBuilder(Builder):
    """Finds an element outside the record, as the last of its name or tag before it."""

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        nodes = [target.node for target in targets]
        own = [tag_of(nodes) + name for name in [*shared_names(nodes)[:_MOST_NAMES], ""]]
        if all(node.attrs.get("colspan") for node in nodes):
            own.insert(-1, f"{tag_of(nodes)}[colspan]")
        parents = [node.parent or node for node in nodes]
        above = [f"{tag_of(parents)}{name} > {own[-1]}" for name in [*shared_names(parents)[:1], ""]]
        yield from map(Preceding, dict.fromkeys([*own[:-1], above[0], own[-1], above[-1]]))


class ContentBuilder(Builder):
    """Finds an element by a named element that it holds."""

    weight = 0.6
    kind = "context"

    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        """Halve the weight of a bare tag: that some paragraphs all hold a link is more often chance than a rule."""
        return (
            self.weight / 2
            if isinstance(predicate, Css) and re.search(r"\(\w+\)$", predicate.selector)
            else self.weight
        )

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        inside = [
            dict.fromkeys(n for node in t.node.walk()[1:] for n in _names(node)[:1] or [node.tag]) for t in targets
        ]
        shared = (name for name in inside[0] if name != "#text" and all(name in names for names in inside))
        yield from (Css(f"{tag_of([t.node for t in targets])}:has({name})") for name in shared if ":" not in name)
