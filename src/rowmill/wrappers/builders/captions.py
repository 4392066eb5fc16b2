"""Builders that find a value by the caption before it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from rowmill.page import Node
from rowmill.page.visibility import HEADINGS
from rowmill.text.tokens import WORD
from rowmill.wrappers.builders.paths import shared_names, tag_of
from rowmill.wrappers.builders.protocol import Builder, Target
from rowmill.wrappers.builders.strings import right_strings
from rowmill.wrappers.predicates import Beside, Between, Containing, Css, Nth, Pieces, Predicate, Texts, Then, then
from rowmill.wrappers.predicates.structure import bare_caption

_LONGEST_CAPTION = 45
_REACH = 40
_CAPTION_NAME = re.compile(r"label|caption|key|term|head|title|name", re.I)
_LEADING_CAPTION = re.compile(r"[^\W\d][^:\n|,;()]{1,40}[:：#](?=\s*$)")
_LEADING_WORDS = re.compile(r"^[^\W\d][^\d\n]{1,30}(?=\s$)")
_DOUBTFUL = 0.5


def texts_before(target: Target) -> Iterator[Node]:
    """The runs of text before a value that could be its caption, the nearest first."""
    nodes = target.node.tree.nodes
    inner = (node for node in target.node.walk() if node.is_text and node.end <= target.span[0])
    for node in [*reversed(list(inner)), *reversed(nodes[max(0, target.node.index - _REACH) : target.node.index])]:
        if node.is_text and node.end - node.start <= _LONGEST_CAPTION and any(map(str.isalpha, node.shown)):
            yield node


def _looks_like_caption(node: Node) -> bool:
    if ":" in node.tree.text[node.end - 1 : node.end + 2] or node.shown.endswith("："):
        return True
    around = [above for above in islice(node.ancestors(), 3) if above.end - above.start <= node.end - node.start + 1]
    for above in around:
        first_cell = above.tag == "td" and above.parent is not None and above.parent.children[0] is above
        if above.tag in ("dt", "th", "label") or first_cell:
            return True
    named = any(_CAPTION_NAME.search(above.attrs.get("class") or "") or above.tag in ("b", "strong", *HEADINGS) for above in around)
    return named and not any(above.tag in ("a", "h1") for above in around) and node.shown.count(" ") < 3


def _firsts(targets: Sequence[Target]) -> list[Target]:
    """The first value in each scope."""
    firsts: dict[int, Target] = {}
    for target in sorted(targets, key=lambda target: target.span):
        firsts.setdefault(id(target.scope), target)
    return list(firsts.values())


class CaptionBuilder(Builder):
    """The element that follows a caption, or the elements of one tag in what follows it."""

    weight = 1.0

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        captions = [[bare_caption(node.text) for node in islice(texts_before(t), 2)] for t in _firsts(targets)]
        nodes = [target.node for target in targets]
        for caption in captions[0]:
            if all(caption in others for others in captions):
                beside, tag = Beside(caption), tag_of(nodes)
                inner = [Css(tag + name) for name in shared_names(nodes)[:1]]
                if tag == "a" or len(targets) > len(captions):
                    yield from (Then(beside, Css(tag)), *(Then(beside, css) for css in inner))
                    yield Then(beside, Texts(deep=True))
                yield from (beside, Then(beside, Nth(Texts(deep=True), 0)), Then(beside, Css(tag)))
                yield from (Then(beside, css) for css in inner)

    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        while isinstance(predicate, Then):
            predicate = predicate.outer
        firsts = _firsts(targets)
        nearest = next(texts_before(firsts[0]), None)
        is_nearest = nearest is not None and predicate == Beside(bare_caption(nearest.text))
        if nearest and is_nearest and _looks_like_caption(nearest):
            return self.weight
        return (0.7 if len(firsts) > 1 else _DOUBTFUL) * (1 if is_nearest else 0.6)


class InlineCaptionBuilder(Builder):
    """The text after a caption in the same run of text, as in "Price: $5"."""

    weight = 1.0

    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        firsts = _firsts(targets)
        captions = {self._caption(target) for target in firsts}
        if len(captions) == 1 and (caption := captions.pop()):
            for right in ("", *right_strings(firsts[0])):
                found = Then(Containing(caption), Between(caption, right))
                yield then(found, Pieces(",")) if len(targets) > len(firsts) else found

    def weight_of(self, predicate: Predicate, targets: Sequence[Target]) -> float:
        plain = (self._caption(targets[0]) or ":")[-1] in ":：#"
        return self.weight if plain else 0.7 if len(_firsts(targets)) > 1 else _DOUBTFUL * 0.6

    @staticmethod
    def _caption(target: Target) -> str | None:
        start = target.span[0]
        holder = next((n for n in target.node.walk() if n.is_text and n.start < start < n.end), None)
        before = target.node.tree.text[holder.start : start] if holder and not target.attribute else ""
        found = _LEADING_CAPTION.search(before[-60:]) or _LEADING_WORDS.search(before)
        return found[0].strip() if found and WORD.search(found[0]) else None
