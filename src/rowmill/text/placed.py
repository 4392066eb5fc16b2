"""Words with the places where they are seen, counted in characters' widths from the left."""

from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from rowmill.lazy import lazy_regex

WIDE = 1.5  # A gap from here on is more than the space between two words.
NEAR = 0.35  # Edges this close are in line. Those of a PDF are never exactly so.

_TAB_STOP = 8
_WORD = lazy_regex(r"[^ \t\u00a0\u3000]+")
_LEADER = lazy_regex(r"[.·…]{4,}+|…{2,}+|[.·](?: {1,3}[.·](?![.\w])){2,}+|(?<=\S)_{5,}+(?=\s?\w)")
_RULE = lazy_regex(r"[\s|+:#*]*+(?=.*?[-=_~─-╿–—]{2})[-=_~*─-╿–—|+:#\s]++")


class Word(NamedTuple):
    """`text` stands from `start` in its line, and is seen from `left` to `right`."""

    left: float
    right: float
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


Words = Sequence[Word]


def without_leaders(line: str) -> str:
    """The line with spaces in place of the dots that lead the eye from one column to the next."""
    if (
        ".." not in line
        and ". ." not in line
        and ".  ." not in line
        and "…" not in line
        and "__" not in line
        and "·" not in line
    ):
        return line
    return _LEADER.sub(lambda match: " " * len(match[0]), line)


def placed_words(line: str) -> list[Word]:
    """As a terminal shows them: with tab stops, and two places for a wide character."""
    line = without_leaders(line)
    if line.isascii() and "\t" not in line:
        return [Word(at := match.start(), match.end(), at, match[0]) for match in _WORD.finditer(line)]
    places = [0]
    for character in line:
        if character == "\t":
            places.append(places[-1] + _TAB_STOP - places[-1] % _TAB_STOP)
        else:
            places.append(places[-1] + (not combining(character)) + (east_asian_width(character) in "WF"))
    return [Word(places[at := match.start()], places[match.end()], at, match[0]) for match in _WORD.finditer(line)]


def phrases(words: Words) -> list[list[Word]]:
    """The runs of words that no wide gap parts."""
    runs: list[list[Word]] = []
    right = -WIDE - 1e6
    for word in words:
        if word.left - right >= WIDE:
            runs.append([word])
        else:
            runs[-1].append(word)
        right = word.right
    return runs


def is_rule(line: str) -> bool:
    """Whether the line is drawn and not written, as one under a header is."""
    return _RULE.fullmatch(line) is not None and sum(map(line.count, "-=_~─━═–—")) > 2


def ruler_segments(line: str) -> list[Word]:
    """The strokes of a rule, if it has one for each column."""
    words = placed_words(line)
    return words if len(words) > 1 and any(len(word.text) > 2 for word in words) else []
