"""Predicates that take a part of a spot: an attribute, a run of text, or what lies between two strings."""

import re
from dataclasses import dataclass

from rowmill.page import TEXT
from rowmill.page.urls import image_source
from rowmill.text.kinds import KINDS, find
from rowmill.text.tokens import WORD
from rowmill.wrappers.predicates.base import Predicate
from rowmill.wrappers.spots import DOM_TEXT, Spot, is_visible


@dataclass(frozen=True)
class Attribute(Predicate):
    """An attribute's value. Addresses are made absolute, and "src" is a lazily loaded image's real one."""

    name: str

    def find(self, scope: Spot) -> list[Spot]:
        attrs = scope.element.attributes
        name, value = (self.name == "src" and image_source(attrs)) or (self.name, attrs.get(self.name))
        value = scope.page.resolve(value) if self.name in ("href", "src") else value
        return [Spot(scope.page, scope.nodes, value.strip(), name)] if value else []


@dataclass(frozen=True)
class Texts(Predicate):
    """The runs of text that hold a word: the spot's own, or with `deep` all that are in it."""

    deep: bool

    def find(self, scope: Spot) -> list[Spot]:
        found = []
        for node in scope.nodes if scope.run else scope.nodes[0].iter(include_text=True):
            if node.tag == DOM_TEXT:
                found.append(node)
            elif self.deep and is_visible(node):
                found += [
                    inner.dom
                    for inner in ((scope.page.is_built and scope.page.node_of(node)) or scope.page.subtree(node)).walk()
                    if inner.tag == TEXT
                ]
        return [Spot(scope.page, (node,)) for node in found if WORD.search(node.text_content or "")]


@dataclass(frozen=True)
class Between(Predicate):
    """The text after the first `left` (or the last), up to the next `right` or else the end."""

    left: str
    right: str
    last: bool = False

    def find(self, scope: Spot) -> list[Spot]:
        text = scope.shown
        start = text.rfind(self.left) if self.last else text.find(self.left)
        if start < 0:
            return []
        rest = text[start + len(self.left) :].lstrip()
        end = rest.find(self.right, 1) if self.right else -1
        return [scope.part(rest if end < 0 else rest[:end].rstrip())]


@dataclass(frozen=True)
class Pieces(Predicate):
    """The values in a text that a separator parts."""

    separator: str

    def check(self) -> None:
        "".split(self.separator)

    def find(self, scope: Spot) -> list[Spot]:
        return [scope.part(piece.strip()) for piece in scope.shown.split(self.separator)]


@dataclass(frozen=True)
class Recognized(Predicate):
    """The values of one of the recognizers' kinds."""

    kind: str

    def check(self) -> None:
        KINDS.index(self.kind)

    def find(self, scope: Spot) -> list[Spot]:
        return [scope.part(scope.shown[start:end]) for start, end in find(self.kind, scope.shown)]


@dataclass(frozen=True)
class Shaped(Predicate):
    """The texts of a shape, in which "9" is a run of digits, "a" one of letters, and any other mark itself."""

    shape: str

    def find(self, scope: Spot) -> list[Spot]:
        pattern = "".join({"9": r"\d++", "a": r"[^\W\d_]++"}.get(mark, re.escape(mark)) for mark in self.shape)
        return [scope.part(match[0]) for match in re.finditer(rf"(?<!\w){pattern}", scope.shown)]


@dataclass(frozen=True)
class Words(Predicate):
    """A slice of the text's words, as in Python, but that a `stop` of 0 is the end."""

    start: int
    stop: int

    def find(self, scope: Spot) -> list[Spot]:
        return [scope.part(" ".join(scope.shown.split()[self.start : self.stop or None]))]
