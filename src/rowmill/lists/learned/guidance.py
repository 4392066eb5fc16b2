"""What examples show that the network could miss: a cut inside a word, and a word that is a cell by itself."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from rowmill.lists.layout import Example, cells_of
from rowmill.lists.learned.pieces import cut_line

_LINES_LOOKED_AT = 50
_LONGEST_CONNECTIVE = 20


class Pin(NamedTuple):
    """A cell must start at `start`. If `column` is given, the text up to `end` is all of that column's cell."""

    start: int
    end: int = 0
    column: int | None = None


class _Seams(NamedTuple):
    """Where the examples cut a piece, counted from its start, and how to know such a piece in another line."""

    offsets: tuple[int, ...]
    length: int
    digits: bool
    earlier: int  # How many like pieces come before it.


class Guide:
    def __init__(self, examples: Sequence[Example], lines: Sequence[str]) -> None:
        examples = [example for example in examples[:_LINES_LOOKED_AT] if not example.guessed]
        self._seams = sorted({seams for example in examples for seams in _seams_of(example)})
        self._connectives = _connectives(examples, lines[:_LINES_LOOKED_AT])

    def cut(self, text: str) -> list[str]:
        """The line as gaps and pieces, with the pieces cut where the examples cut theirs."""
        cut = cut_line(text)
        for at, offsets in sorted(self._parted(cut).items(), reverse=True):
            edges = zip((0, *offsets), (*offsets, None), strict=True)
            cut[at : at + 1] = [part for start, end in edges for part in ("", cut[at][start:end])][1:]
        return cut

    def pins(self, text: str) -> list[Pin]:
        pins: list[Pin] = []
        if self._seams:
            starts = [0, *accumulate(map(len, cut := cut_line(text)))]
            pins += [Pin(starts[at] + offset) for at, offsets in self._parted(cut).items() for offset in offsets]
        for column, word in self._connectives.items():
            # Where the word comes twice, only the network can tell which one joins the cells.
            if len(found := [match.span() for match in word.finditer(text)]) == 1:
                pins.append(Pin(*found[0], column))
        return pins

    def _parted(self, cut: list[str]) -> dict[int, tuple[int, ...]]:
        parted = {}
        for seams in self._seams:
            like = _like(cut, seams.length, seams.digits)
            if seams.earlier < len(like):
                parted[like[seams.earlier]] = seams.offsets
        return parted


def _like(cut: list[str], length: int, digits: bool) -> list[int]:
    return [at for at in range(1, len(cut), 2) if len(cut[at]) == length and cut[at].isdecimal() == digits]


def _seams_of(example: Example) -> list[_Seams]:
    cut = cut_line(example.text)
    starts = [0, *accumulate(map(len, cut))]
    found = []
    for at in range(1, len(cut), 2):
        piece = cut[at]
        if offsets := tuple(
            span[0] - starts[at] for span in example.row if span and starts[at] < span[0] < starts[at + 1]
        ):
            digits = piece.isdecimal()
            found.append(_Seams(offsets, len(piece), digits, _like(cut, len(piece), digits).index(at)))
    return found


def _connectives(examples: Sequence[Example], lines: Sequence[str]) -> dict[int, re.Pattern[str]]:
    """By column, the words that are its cell in every example and that most lines hold."""
    found = {}
    for column, cells in enumerate(zip(*(cells_of(example.text, example.row) for example in examples), strict=True)):
        words = {cell.strip(" .:") for cell in cells if cell}
        if len(words) == 1 and (word := words.pop()).replace(" ", "").isalpha() and len(word) <= _LONGEST_CONNECTIVE:
            pattern = re.compile(rf"(?<![\w'’-]){re.escape(word)}(?![\w'’-])")
            if 2 * sum(bool(pattern.search(line)) for line in lines) > len(lines):
                found[column] = pattern
    return found
