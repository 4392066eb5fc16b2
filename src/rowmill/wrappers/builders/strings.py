"""Builders that cut a value out of an element's text, by bracketing strings or by position."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rowmill.lazy import lazy_regex
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import WORD
from rowmill.wrappers.builders.paths import stating_class
from rowmill.wrappers.builders.protocol import Builder, Target
from rowmill.wrappers.predicates import (
    Attribute,
    Between,
    ClassName,
    Itself,
    Nth,
    Numeral,
    Predicate,
    Recognized,
    Separated,
    Shaped,
    Texts,
    Then,
    Words,
    then,
)
from rowmill.wrappers.rules import code_shape

_LEFT = (lazy_regex(r"\n$|[^\w\s]+\s*$"), lazy_regex(r"[^\W\d_]+[^\w\n]*$"))
_RIGHT = (lazy_regex(r"\n|[.,]00(?!\d)|\s*[^\w\s]"), lazy_regex(r"[^\w\n]*[^\W\d_]+"))
_UNIT = lazy_regex(r"^ ?([^\W\d_]{1,3}|[%€£$])")
_MOST_CUTS = 10


def _sides(target: Target) -> tuple[str, str]:
    text = target.node.tree.text
    return text[target.node.start : target.span[0]], text[target.span[1] : target.node.end]


def _left_strings(before: str) -> list[str]:
    found = (match[0] for pattern in _LEFT if (match := pattern.search(before[-40:])))
    return [text.rstrip(" ") for text in found] if before else [""]


def right_strings(target: Target) -> list[str]:
    after = _sides(target)[1]
    return [match[0] for pattern in _RIGHT if (match := pattern.match(after))] if after else [""]


class LooseTextBuilder(Builder):
    """Finds a run of text that lies loose in a record with no element around it."""

    weight = 0.6
    kind = "context"

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        target, texts = targets[0], Texts(deep=False)
        if target.path or not target.scope.run:
            return
        nodes = [target.scope.page.node_of(spot.nodes[0]) for spot in texts.find(target.scope)]
        for at, node in enumerate(nodes):
            if node and node.start <= target.span[0] and target.span[1] <= node.end:
                for cut in CutBuilder().generalize([Target(target.scope, node, target.span)]):
                    yield from (then(Nth(texts, index), cut) for index in (at, at - len(nodes)))


def _class_cuts(targets: Sequence[Target]) -> Iterator[Predicate]:
    """Yield a predicate that reads the value from the end of a class, passing over the element's other classes."""
    first = targets[0]
    stating = stating_class(first.node, first.value) or ""
    known = {name for t in targets for name in t.node.classes if name != stating_class(t.node, t.value)}
    prefix = stating.removesuffix(first.value)
    yield ClassName(prefix, tuple(sorted(name for name in known if name.startswith(prefix))))


class CutBuilder(Builder):
    """Finds the part of an element that is the value. Cuts at marks come first, since words may be another field's."""

    weight = 1.0

    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        while isinstance(predicate, Then):
            predicate = predicate.inner
        by_words = isinstance(predicate, Between) and WORD.search(
            predicate.left * (predicate.left[-1:] != ":") + predicate.right
        )
        return 0.6 if (by_words or isinstance(predicate, Words)) and len(targets) == 1 else 1.0

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        if targets[0].attribute == "class":
            yield from _class_cuts(targets)
        elif targets[0].attribute:
            yield Attribute(targets[0].attribute)
        elif all(target.is_whole for target in targets):
            yield Itself()
        else:
            partial = next(target for target in targets if not target.is_whole)
            yield from islice(dict.fromkeys(self._cuts(partial, targets)), _MOST_CUTS)
            yield Itself()  # An outer predicate may have found just the value.

    def _cuts(self, target: Target, targets: Sequence[Target]) -> Iterator[Predicate]:
        before, after = _sides(target)
        value = target.node.tree.text[slice(*target.span)]
        own = [node for node in target.node.children if node.is_text and WORD.search(node.shown)]
        holder = next((node for node in own if node.start <= target.span[0] and target.span[1] <= node.end), None)
        several = sum(other.node is target.node for other in targets) > 1
        if holder and (holder.start, holder.end) == target.span:
            yield Texts(deep=False) if several else Nth(Texts(deep=False), own.index(holder))
        if several:
            separator = next((match[0].strip(" ") for match in [_RIGHT[0].match(after)] if match), ",")
            yield from (Then(Between(left, ""), Separated(separator)) for left in _left_strings(before))
            if kind := kind_of(value):
                yield from (Recognized(kind, alone=True), Recognized(kind))
            return
        kind = kind_of(value)
        brackets = [
            Between(left, right, last)
            for left in _left_strings(before)
            for right in right_strings(target)
            for last in ([False, True] if left and before.count(left) > 1 else [False])
        ]
        # Words beside a value may be another field's, and differ on every page; marks are the template's.
        yield from (cut for cut in brackets if not WORD.search(cut.left + cut.right))
        if kind in ("integer", "decimal"):
            # "850" and "2.500" are one kind of value, though not to the recognizers.
            yield from (Numeral(unit) for unit in ["", *_UNIT.findall(after)[:1]])
        elif kind:
            yield from (Recognized(kind), Recognized(kind, alone=True))
        if shape := code_shape(value):
            yield Shaped(shape)
        if holder and len(target.node.children) > 1:
            inside = Target(target.scope, holder, target.span)
            inner = (
                Between(left, right) for left in _left_strings(_sides(inside)[0]) for right in right_strings(inside)
            )
            yield from (Then(Nth(Texts(deep=False), own.index(holder)), cut) for cut in islice(inner, 1))
        yield from brackets
        lead, length, trail = len(before.split()), len(value.split()), len(after.split())
        yield from (Words(lead, -trail), Words(lead, lead + length), Words(-trail - length, -trail))
