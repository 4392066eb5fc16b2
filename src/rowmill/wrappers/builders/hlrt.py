"""WIEN's HLRT wrappers (Kushmerick, Weld and Doorenbos, 1997)."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from rowmill.wrappers.builders.labelled import Labelled, labelled
from rowmill.wrappers.builders.protocol import Builder, Target
from rowmill.wrappers.predicates import Hlrt, Predicate
from rowmill.wrappers.stream import Pattern

_LONGEST = 12
_REACH = 300
_MOST_HEADS = 6


def _common(sequences: Sequence[Sequence[str]]) -> Pattern:
    return tuple(tokens[0] for tokens in takewhile(lambda tokens: len(set(tokens)) == 1, zip(*sequences, strict=False)))


class HlrtBuilder(Builder):
    def generalize(self, targets: Sequence[Target]) -> Iterator[Predicate]:
        pages = labelled(targets)
        values = [(page, start, end) for page in pages for start, end in page.values]
        if not values:
            return
        left = _common([p.stream.tokens[max(p.scope[0], start - _LONGEST) : start][::-1] for p, start, _ in values])[
            ::-1
        ]
        right = _common([p.stream.tokens[end : min(p.scope[1], end + _LONGEST)] for p, _, end in values])
        # The right string must not occur inside a value.
        rights = (right[:n] for n in range(1, len(right) + 1))
        right = next((r for r in rights if all(p.stream.next(r, a + 1, p.scope[1]) == b for p, a, b in values)), ())
        lefts = [left[-length:] for length in range(1, len(left) + 1)] if right else []
        for left in lefts:
            if self._starts_right(pages, (), left):
                yield Hlrt((), left, right, self._tail(pages, left))
        for left in lefts[2:3] or lefts[-1:]:
            heads = (head for head in self._heads(pages[0]) if self._starts_right(pages, head, left))
            for head, _ in zip(heads, range(_MOST_HEADS), strict=False):
                yield Hlrt(head, left, right, self._tail(pages, left))

    @staticmethod
    def _starts_right(pages: Sequence[Labelled], head: Pattern, left: Pattern) -> bool:
        return all(page.stream.skip([head, left], *page.scope) == page.values[0][0] for page in pages)

    @staticmethod
    def _heads(page: Labelled) -> Iterator[Pattern]:
        first = page.values[0][0]
        for end in range(first - 1, max(page.scope[0], first - _REACH), -1):
            yield from (tuple(page.stream.tokens[max(0, end - length) : end]) for length in (1, 2, 4))

    @staticmethod
    def _tail(pages: Sequence[Labelled], left: Pattern) -> Pattern:
        """A token that follows the last value before any further left string, and stands between no values."""
        tokens, last = pages[0].stream.tokens, pages[0].values[-1][1]
        for token in dict.fromkeys(tokens[last : last + _REACH]):
            places = [(page, page.stream.next((token,), page.values[0][1], page.scope[1])) for page in pages]
            if all(
                at is not None
                and page.values[-1][1] <= at < (page.stream.next(left, page.values[-1][1], page.scope[1]) or at + 1)
                for page, at in places
            ):
                return (token,) if any(len(page.values) > 1 for page in pages) else ()
        return ()
