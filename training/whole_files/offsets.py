"""Write a table as offsets into a text, and read it back.

Offsets count the text's characters that are not white space. A cell is a flat list of numbers, two for each piece: how
far it starts from the end of the piece before it, in any cell, and its length. Pieces are joined with a space, or with
nothing where the length is negative. White space within a piece is one space.
"""

import re
from collections.abc import Iterator, Sequence

Rows = Sequence[Sequence[str | None]]
Offsets = list[list[list[int]]]
MOST_PIECES_OF_A_WORD = 4


class Solid:
    """A text without its white space, which can still give any stretch with it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.places = [match.start() for match in re.finditer(r"\S", text)]
        self.letters = "".join(text[place] for place in self.places)

    def stretch(self, start: int, length: int) -> str:
        return " ".join(self.text[self.places[start] : self.places[start + length - 1] + 1].split())

    def nearest(self, letters: str, at: int) -> int:
        """Where these letters stand, preferring just after `at`; -1 if nowhere."""
        after, before = self.letters.find(letters, at), self.letters.rfind(letters, 0, at + len(letters))
        return before if after < 0 or (before >= 0 and 4 * (at - before) < after - at) else after


def to_offsets(text: str, rows: Rows) -> Offsets:
    """Raises ValueError for a cell with a word that the text does not hold."""
    solid, at, table = Solid(text), 0, []
    for row in rows:
        table.append([[] for _ in row])
        for numbers, cell in zip(table[-1], row, strict=True):
            for start, length in _pieces(solid, " ".join((cell or "").split()), at):
                numbers += [start - at, length]
                at = start + abs(length)
    return table


def from_offsets(text: str, table: Offsets) -> list[list[str | None]]:
    solid, at, rows = Solid(text), 0, []
    for row in table:
        cells = []
        for numbers in row:
            cell = ""
            for step, length in zip(numbers[::2], numbers[1::2], strict=True):
                cell += " " * (length > 0) + solid.stretch(at + step, abs(length))
                at += step + abs(length)
            cells.append(cell.strip() or None)
        rows.append(cells)
    return rows


def _pieces(solid: Solid, cell: str, at: int) -> Iterator[tuple[int, int]]:
    rest, is_glued, breaks = cell, False, 0
    while rest:
        start, size = _longest_start(solid, rest, at)
        breaks = breaks + 1 if is_glued and " " not in rest[:size] else 0
        if not size or breaks >= MOST_PIECES_OF_A_WORD + len(cell) // 4:
            raise ValueError(f"the text does not hold {rest[:40]!r}, of the cell {cell[:80]!r}")
        length = size - rest[:size].count(" ")
        yield start, -length if is_glued else length
        at, is_glued, rest = start + length, rest[size : size + 1] != " ", rest[size:].lstrip()


def _longest_start(solid: Solid, cell: str, at: int) -> tuple[int, int]:
    """The place and size of the longest beginning of `cell` that the text holds."""
    letters = cell.replace(" ", "")
    low, high = (len(letters),) * 2 if solid.nearest(letters, at) >= 0 else (0, len(letters))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if letters[:middle] in solid.letters else (low, middle - 1)
    if not low:
        return 0, 0
    start = solid.nearest(letters[:low], at)
    found = solid.stretch(start, low)
    size = next((n for n, (a, b) in enumerate(zip(found, cell, strict=False)) if a != b), len(found))
    return start, len(cell[:size].rstrip())
