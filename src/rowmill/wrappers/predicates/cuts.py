"""Predicates that take a part of a spot: an attribute, a run of text, or what lies between two strings."""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from rowmill.lazy import lazy_regex
from rowmill.page.urls import image_source
from rowmill.text.kinds import KINDS, find
from rowmill.wrappers.predicates.base import Integer, Predicate, StoredPredicate
from rowmill.wrappers.spots import DOM_TEXT, Spot, worded_runs

_NUMERAL = lazy_regex(r"(?:(?<!\w)[-+−])?\d++(?:[ '’\u00a0\u202f]\d{3}(?!\d)|[.,]\d++)*+")


class Attribute(StoredPredicate, frozen=True, tag="attribute"):
    """An attribute's value. Addresses are made absolute, and "src" is a lazily loaded image's real one."""

    name: str

    def find(self, scope: Spot) -> list[Spot]:
        attrs = scope.element.attributes
        name, value = (self.name == "src" and _real_source(scope)) or (self.name, attrs.get(self.name))
        value = scope.page.resolve(value) if self.name in ("href", "src") else value
        return [Spot(scope.page, scope.nodes, value.strip(), name)] if value else []


def _real_source(scope: Spot) -> tuple[str, str] | None:
    picture = scope.element.parent
    if picture is None or picture.tag != "picture":
        return image_source(scope.element.attributes)
    image = next((n for n in scope.page.subtree(picture).walk() if n.dom.mem_id == scope.element.mem_id), None)
    source = image.image_source if image else None
    return source[1:] if source else None


class Texts(StoredPredicate, frozen=True, tag="texts"):
    """The runs of text that hold a word: the spot's own, or with `deep` all that are in it."""

    deep: bool

    def scan(self, scope: Spot) -> Iterator[Spot]:
        nodes = scope.nodes if scope.run else scope.nodes[0].iter(include_text=True)
        own = (node for node in nodes if self.deep or node.tag == DOM_TEXT)
        return (Spot(scope.page, (run,)) for node in own for run in worded_runs(node))


class Between(StoredPredicate, frozen=True, tag="between"):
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


class Separated(StoredPredicate, frozen=True, tag="pieces"):
    """The values in a text that a separator parts."""

    separator: Annotated[str, Meta(min_length=1)]

    def find(self, scope: Spot) -> list[Spot]:
        return [scope.part(piece.strip()) for piece in scope.shown.split(self.separator)]


class Joined(StoredPredicate, frozen=True, tag="joined"):
    """All that `among` finds as one text, with a separator between."""

    among: Predicate
    separator: str

    def find(self, scope: Spot) -> list[Spot]:
        spots = [spot for spot in self.among.find(scope) if spot.shown]
        return [first.part(self.separator.join(spot.text for spot in spots)) for first in spots[:1]]


class Recognized(StoredPredicate, frozen=True, tag="recognized"):
    """The values of one of the recognizers' kinds. With `alone`, only those that have a line to themselves."""

    kind: str
    alone: bool = False

    def check(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"{self.kind!r} is not a kind of value")

    def find(self, scope: Spot) -> list[Spot]:
        found = [scope.shown[start:end] for start, end in find(self.kind, scope.shown)]
        lines = set(map(str.strip, scope.shown.splitlines())) if self.alone else None
        return [scope.part(text) for text in found if lines is None or text in lines]


class Numeral(StoredPredicate, frozen=True, tag="numeral"):
    """The numbers, however many digits and separators they have, that `unit` follows."""

    unit: str = ""

    def find(self, scope: Spot) -> list[Spot]:
        text = scope.shown
        found = (m for m in _NUMERAL.finditer(text) if text[m.end() : m.end() + 40].lstrip().startswith(self.unit))
        return [scope.part(match[0]) for match in found]


class ClassName(StoredPredicate, frozen=True, tag="class_name"):
    """What a class states, as "4" in "stars-4": the rest of the first class with this prefix that is not `known`."""

    prefix: str
    known: tuple[str, ...] = ()

    def find(self, scope: Spot) -> list[Spot]:
        names = (scope.element.attributes.get("class") or "").split()
        found = (name for name in names if name.startswith(self.prefix) and name not in self.known)
        return [Spot(scope.page, scope.nodes, name.removeprefix(self.prefix), "class") for name in found][:1]


class Shaped(StoredPredicate, frozen=True, tag="shaped"):
    """The texts of a shape, in which "9" is a run of digits, "a" one of letters, and any other mark itself."""

    shape: str

    def find(self, scope: Spot) -> list[Spot]:
        pattern = "".join({"9": r"\d++", "a": r"[^\W\d_]++"}.get(mark, re.escape(mark)) for mark in self.shape)
        return [scope.part(match[0]) for match in re.finditer(rf"(?<!\w){pattern}", scope.shown)]


class Words(StoredPredicate, frozen=True, tag="words"):
    """A slice of the text's words, as in Python, but that a `stop` of 0 is the end."""

    start: Integer
    stop: Integer

    def find(self, scope: Spot) -> list[Spot]:
        return [scope.part(" ".join(scope.shown.split()[self.start : self.stop or None]))]
