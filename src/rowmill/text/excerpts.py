"""Text that remembers where each of its characters came from, however it is cut and joined."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any, NamedTuple

from rowmill.table.values import Stored


class Piece(NamedTuple):
    """`length` characters, from `at` in an excerpt, that stand from `start` in a place of the source.

    A place is whatever the source's reader can turn into an origin: a line's number, a node, a sheet's cell.
    """

    at: int
    length: int
    place: Any
    start: int


class CellFacts(NamedTuple):
    """What a format says of a whole cell, beside its text."""

    stored: Stored | None = None
    is_bold: bool = False
    is_shaded: bool = False
    is_header: bool = False
    indent: float = 0  # In characters' widths.
    link: "Excerpt | None" = None


NO_FACTS = CellFacts()


class Excerpt(NamedTuple):
    """Some of a source's own text. What no piece covers is only the joint between two pieces."""

    text: str
    pieces: tuple[Piece, ...]
    facts: CellFacts = NO_FACTS  # They hold for the whole, so whatever is cut out of it or joined to it has none.

    @classmethod
    def of(cls, text: str, place: Any, start: int = 0) -> "Excerpt":
        """Text that stands in one place, from `start`."""
        return cls(text, (Piece(0, len(text), place, start),))

    def part(self, start: int, end: int | None = None) -> "Excerpt":
        """The excerpt of `text[start:end]`, for places that are not negative."""
        end = len(self.text) if end is None else min(end, len(self.text))
        pieces, near = [], self.pieces
        if len(near) > 2:  # A long cell is cut many times.
            near = near[max(0, bisect_left(near, (start,)) - 1) : bisect_left(near, (end,))]
        for at, length, place, origin in near:
            first, last = max(at, start), min(at + length, end)
            if first < last:
                pieces.append(Piece(first - start, last - first, place, origin + first - at))
        return Excerpt(self.text[start:end], tuple(pieces))

    def stripped(self, marks: str | None = None) -> "Excerpt":
        """Without white space, or the given characters, at its ends."""
        body = self.text.lstrip(marks)
        start, length = len(self.text) - len(body), len(body.rstrip(marks))
        return self if length == len(self.text) else self.part(start, start + length)

    def span_of(self, part: "Excerpt") -> tuple[int, int] | None:
        """Where something that was cut out of this excerpt stands in its text."""
        edges = [
            (at + max(start, other.start) - start, at + min(start + length, other.start + other.length) - start)
            for at, length, place, start in self.pieces
            for other in part.pieces[:1] + part.pieces[1:][-1:]
            if place == other.place and start < other.start + other.length and other.start < start + length
        ]
        return (edges[0][0], edges[-1][1]) if edges else None

    def between(self, spans: Iterable[tuple[int, int]]) -> list["Excerpt"]:
        """The parts before, between and after some spans, which are in order."""
        edges = [0, *(edge for span in spans for edge in span), len(self.text)]
        return list(map(self.part, edges[::2], edges[1::2]))

    def without(self, pattern: re.Pattern[str], joint: str = "") -> "Excerpt":
        """With `joint` in place of each match."""
        if not pattern.search(self.text):
            return self
        return joined(self.between(match.span() for match in pattern.finditer(self.text)), joint)


def joined(excerpts: Iterable[Excerpt], joint: str = " ") -> Excerpt:
    """The excerpts that are not empty, as one."""
    texts: list[str] = []
    pieces: list[Piece] = []
    shift = 0
    for text, own, _ in excerpts:
        if text:
            texts.append(text)
            pieces += [Piece(at + shift, length, place, start) for at, length, place, start in own] if shift else own
            shift += len(text) + len(joint)
    return Excerpt(joint.join(texts), tuple(pieces))


def trimmed_part(line: Excerpt, start: int, end: int) -> Excerpt | None:
    """A span of a line without white space at its ends, or None if that is all it holds."""
    text = line.text[start:end]
    body = text.strip()
    if not body:
        return None
    start += 0 if text[0] == body[0] else text.index(body[0])
    if len(line.pieces) == 1 and (piece := line.pieces[0]).length == len(line.text):
        return Excerpt(body, (Piece(0, len(body), piece.place, piece.start + start),))
    return line.part(start, start + len(body))
