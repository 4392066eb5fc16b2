"""Reads a page as a sequence of tags and words, for the systems that know nothing of trees."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rowmill.layouts.pages.outline import steady_classes
from rowmill.page import TEXT, Node, Page
from rowmill.text.tokens import TOKEN, Span
from rowmill.wrappers.spots import Spot

Pattern = tuple[str, ...]  # Each element is a token, or a class of tokens such as "<td>" or "*number".
Places = NDArray[np.int64]

_EMPTY = frozenset({"br", "hr", "img", "input"})


def _class_of(word: str) -> str:
    return "*number" if word.isdecimal() else "*Word" if word[0].isupper() else "*word" if word.isalnum() else "*mark"


class Stream:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.tokens: list[str] = []
        self.classes: list[str] = []
        self.spans: list[Span] = []
        self.nodes: list[Node] = []
        self.extents: dict[int, Span] = {}
        opened: list[tuple[Node, int]] = []
        for node in [*page.nodes, None]:
            while opened and (node is None or opened[-1][0].stop <= node.index):
                element, first = opened.pop()
                if element.tag not in _EMPTY:
                    self._add(f"</{element.tag}>", "*end", (element.end, element.end), element)
                self.extents[element.dom.mem_id] = first, len(self.tokens)
            if node is not None and node.tag == TEXT:
                first = len(self.tokens)
                for word in TOKEN.finditer(page.text, node.start, node.end):
                    self._add(word[0], _class_of(word[0]), word.span(), node)
                self.extents[node.dom.mem_id] = first, len(self.tokens)
            elif node is not None:
                opened.append((node, len(self.tokens)))
                names = steady_classes(node.attrs.get("class") or node.attrs.get("id") or "")
                self._add(f"<{' '.join([node.tag, *names[:1]])} >", f"<{node.tag}>", (node.start, node.start), node)
        self._numbers: dict[str, int] = {}
        self._both = [
            np.array([self._numbers.setdefault(name, len(self._numbers)) for name in names])
            for names in (self.tokens, self.classes)
        ]
        self._word_places = [at for at, (start, end) in enumerate(self.spans) if end > start]
        self._found: dict[Pattern, Places] = {}

    def _add(self, token: str, token_class: str, span: Span, node: Node) -> None:
        self.tokens.append(token)
        self.classes.append(token_class)
        self.spans.append(span)
        self.nodes.append(node)

    @classmethod
    def of(cls, page: Page) -> "Stream":
        return page.derived(cls, lambda: cls(page))

    def extent(self, spot: Spot) -> Span:
        if spot.extent:
            return spot.extent
        extents = [self.extents[node.mem_id] for node in spot.nodes if node.mem_id in self.extents] or [(0, 0)]
        return extents[0][0], extents[-1][1]

    def extent_of_text(self, start: int, end: int) -> Span:
        """The tokens that cover a range of the page's text."""
        first = bisect_left(self._word_places, start + 1, key=lambda at: self.spans[at][1])
        stop = bisect_left(self._word_places, end, key=lambda at: self.spans[at][0])
        return self._word_places[first], self._word_places[max(first, stop - 1)] + 1

    def spot(self, start: int, stop: int) -> Spot:
        text = self.page.text[self.spans[start][0] : self.spans[stop - 1][1]]
        return Spot(self.page, (self.nodes[start].dom,), text.strip(), extent=(start, stop))

    def places(self, pattern: Pattern) -> Places:
        """Where each occurrence of the pattern starts."""
        if pattern not in self._found:
            if not pattern:
                return np.arange(len(self.tokens) + 1)
            places = self.places(pattern[:-1])
            last = places[places + len(pattern) <= len(self.tokens)] + len(pattern) - 1
            number = self._numbers.get(pattern[-1], -1)
            self._found[pattern] = (
                last[(self._both[0][last] == number) | (self._both[1][last] == number)] - len(pattern) + 1
            )
        return self._found[pattern]

    def next(self, pattern: Pattern, start: int, stop: int) -> int | None:
        """Where the pattern first occurs between two places."""
        places = self.places(pattern)
        at = int(places.searchsorted(start))
        return int(places[at]) if at < len(places) and places[at] + len(pattern) <= stop else None

    def skip(self, landmarks: Sequence[Pattern], start: int, stop: int) -> int | None:
        """The place after skipping to each landmark in turn."""
        for landmark in landmarks:
            if (found := self.next(landmark, start, stop)) is None:
                return None
            start = found + len(landmark)
        return start
