"""Builders that find a value by the caption before it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice

from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.page.visibility import HEADINGS
from rowmill.text.captions import MARK, NAME, caption_of
from rowmill.text.tokens import WORD
from rowmill.wrappers.builders.paths import shared_names, tag_of
from rowmill.wrappers.builders.protocol import Builder, Target
from rowmill.wrappers.builders.strings import CutBuilder, right_strings
from rowmill.wrappers.predicates import (
    Above,
    Beside,
    Between,
    Containing,
    Css,
    Itself,
    Nth,
    Predicate,
    Separated,
    Shaped,
    Texts,
    Then,
    Words,
    then,
)
from rowmill.wrappers.predicates.structure import bare_caption
from rowmill.wrappers.rules import RuleKind, code_shape

_LONGEST_CAPTION = 45
_REACH = 40
_CAPTION_NAME = lazy_regex(r"label|caption|key|term|head|title|name", re.I)
_LEADING_CAPTION = lazy_regex(rf"(?:{NAME})(?:{MARK}| ?#)(?=\s*$)")
_LEADING_WORDS = lazy_regex(r"^[^\W\d][^\d\n]{1,30}(?=\s$)")

# How surely a text is a caption: it is marked as one, styled like one, or only stands before the value.
_MARKED, _STYLED, _DOUBTFUL = 1.0, 0.9, 0.5
_KINDS: dict[float, RuleKind] = {_MARKED: "caption", _STYLED: "name"}


def texts_before(target: Target) -> Iterator[Node]:
    """The runs of text before a value that could be its caption, the nearest first."""
    nodes = target.node.tree.nodes
    within = bisect_left(nodes, target.span[0], target.node.index, target.node.stop, key=lambda node: node.start)
    inner = [node for node in nodes[max(target.node.index, within - _REACH) : within] if node.end <= target.span[0]]
    for node in [*reversed(inner), *reversed(nodes[max(0, target.node.index - _REACH) : target.node.index])]:
        if node.is_text and node.end - node.start <= _LONGEST_CAPTION and any(map(str.isalpha, node.shown)):
            yield node


def caption_trust(node: Node, target: Target) -> float:
    """How surely a text is the caption of a value: by its colon or its tag, else by its look and nearness."""
    around = [above for above in islice(node.ancestors(), 4) if above.end - above.start <= node.end - node.start + 2]
    holder = (around[-1] if around else node).parent
    if holder is None or not holder.contains(target.node):
        return _DOUBTFUL * 0.8
    marked = ":" in node.tree.text[node.end - 1 : node.end + 2] or node.shown.endswith("：")
    first_cell = any(above.tag == "td" and above.start == holder.start for above in around)
    if marked or first_cell or any(above.tag in ("dt", "th", "label") for above in around):
        return _MARKED
    if any(above.tag in ("a", "h1", "button") for above in around) or node.shown.count(" ") > 2:
        return _DOUBTFUL
    named = any(_CAPTION_NAME.search(n.attrs.get("class") or "") or n.tag in ("b", "strong", *HEADINGS) for n in around)
    return _STYLED if named or (around and node.start == holder.start) else _DOUBTFUL


def _firsts(targets: Sequence[Target]) -> list[Target]:
    """The first value in each scope."""
    firsts: dict[int, Target] = {}
    for target in sorted(targets, key=lambda target: target.span):
        firsts.setdefault(id(target.scope), target)
    return list(firsts.values())


class CaptionBuilder(Builder):
    """Finds the element that follows a caption, or the elements of one tag in what follows it."""

    weight = 1.0

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        captions = [[bare_caption(node.text) for node in islice(texts_before(t), 2)] for t in _firsts(targets)]
        nodes = [target.node for target in targets]
        for caption in sorted(captions[0], key=lambda caption: -self.weight_of(Beside(caption), targets)):
            if all(caption in others for others in captions):
                yield from self._after(Beside(caption), nodes, len(targets) > len(captions))
                # The same word may stand in a menu or a header too, but there it has no colon.
                yield from self._after(Beside(caption, marked=True), nodes, len(targets) > len(captions))

    @staticmethod
    def _after(beside: Beside, nodes: Sequence[Node], several: bool) -> Iterator[Predicate]:
        tag = tag_of(nodes)
        inner = [Css(tag + name) for name in shared_names(nodes)[:1]]
        if tag == "a" or several:
            yield from (Then(beside, css) for css in [Css(tag), *inner, Texts(deep=True)])
        yield from (beside, Then(beside, Nth(Texts(deep=True), 0)))
        yield from (Then(beside, css) for css in [Css(tag), *inner])

    def kind_of(self, predicate: Predicate, targets: Sequence[Target]) -> RuleKind:
        return _KINDS.get(self.weight_of(predicate, targets), "context")

    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        while isinstance(predicate, Then):
            predicate = predicate.outer
        predicate = Beside(predicate.caption) if isinstance(predicate, Beside) else predicate
        firsts = _firsts(targets)
        trusts = [
            (Beside(bare_caption(node.text)), caption_trust(node, firsts[0]))
            for node in islice(texts_before(firsts[0]), 2)
        ]
        trust = next((trust for beside, trust in trusts if beside == predicate), 0.0)
        if trusts and trusts[0][0] != predicate and (trust < 1 or trusts[0][1] == 1):
            trust = _DOUBTFUL * 0.6
        # A text that stood before the value in several examples is the template's.
        return min(1.0, trust + 0.15 * (len(firsts) > 1))


class CaptionBelowBuilder(Builder):
    """Finds the element before a caption, where the two make up a block of their own."""

    weight = 0.6

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        captions = {self._caption(target) for target in targets}
        if len(captions) == 1 and (caption := captions.pop()):
            yield from (Above(caption, listed=True), Above(caption))

    def kind_of(self, predicate: Predicate, targets: Sequence[Target]) -> RuleKind:
        return "caption" if len(_firsts(targets)) > 1 else "name"

    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        return _STYLED if len(_firsts(targets)) > 1 else self.weight

    @staticmethod
    def _caption(target: Target) -> str | None:
        block = next((node for node in target.node.ancestors() if node.end > target.node.end), None)
        if block is None or block.start < target.node.start or block.end - target.node.end > _LONGEST_CAPTION:
            return None
        after = [node.text for node in block.walk() if node.is_text and node.start >= target.node.end]
        return bare_caption(after[0]) if len(after) == 1 and after[0].replace(" ", "").isalpha() else None


class LineCaptionBuilder(Builder):
    """Finds part of the line that a caption starts, such as the name in "Seen by: Dr Ann Lee"."""

    weight = 0.75
    kind = "context"

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        first = targets[0]
        holder = next((n for n in first.node.walk() if n.is_text and n.start < first.span[0] < n.end), None)
        caption = caption_of(holder.shown) if holder and not first.attribute else None
        if holder and caption and holder.start + caption.end < first.span[0] and first.span[1] <= holder.end:
            line = Containing(holder.shown[: caption.end].strip())
            cuts = CutBuilder().generalize([Target(first.scope, holder, first.span)])
            yield from (Then(line, cut) for cut in cuts if not isinstance(cut, Itself | Words))


class InlineCaptionBuilder(Builder):
    """Finds the text after a caption in the same run of text, as in "Price: $5"."""

    weight = 1.0

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        firsts = _firsts(targets)
        captions = {self._caption(target) for target in firsts}
        if len(captions) == 1 and (caption := captions.pop()):
            for right in dict.fromkeys(("", *right_strings(firsts[0]))):
                found = Then(Containing(caption), Between(caption, right))
                yield then(found, Separated(",")) if len(targets) > len(firsts) else found
                if not right and (shape := code_shape(firsts[0].node.tree.text[slice(*firsts[0].span)])):
                    yield Then(found, Shaped(shape))

    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        plain = (self._caption(targets[0]) or ":")[-1] in ":：#="
        return _MARKED if plain else 0.7 if len(_firsts(targets)) > 1 else _DOUBTFUL * 0.6

    def kind_of(self, predicate: Predicate, targets: Sequence[Target]) -> RuleKind:
        return _KINDS.get(self.weight_of(predicate, targets), "context")

    @staticmethod
    def _caption(target: Target) -> str | None:
        start = target.span[0]
        holder = next((n for n in target.node.walk() if n.is_text and n.start < start < n.end), None)
        before = target.node.tree.text[holder.start : start] if holder and not target.attribute else ""
        found = _LEADING_CAPTION.search(before[-60:]) or _LEADING_WORDS.search(before)
        return found[0].strip() if found and WORD.search(found[0]) else None
