"""Which pretrained vectors stand for a piece."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_SHORTEST_STEM = 3
_LONGEST_STEM = 16


class Vocabulary:
    """English words in lower case, and words of many languages as they are written. Row 0 means unknown."""

    def __init__(self, english: Sequence[str], multilingual: Sequence[str]) -> None:
        self._english = dict(zip(english, range(1, len(english) + 1), strict=True))
        self._multilingual = dict(zip(multilingual, range(1, len(multilingual) + 1), strict=True))
        self.rows = lru_cache(maxsize=1 << 17)(self._rows)

    def _rows(self, piece: str) -> tuple[int, int, int]:
        """The piece's row in each table, and whether only its stem was found in the second."""
        if piece.isdecimal():
            return 0, 0, 0
        piece = unicodedata.normalize("NFC", piece[: _LONGEST_STEM + 1])
        letters = unicodedata.normalize("NFD", piece.lower())
        english = self._english.get("".join(c for c in letters if not unicodedata.combining(c)), 0)
        for spelling in (piece, piece.capitalize(), piece.lower()):
            if spelling in self._multilingual:
                return english, self._multilingual[spelling], 0
        written = piece.capitalize() if piece.isupper() else piece
        # One East Asian character is a word of its own.
        shortest = 1 if piece[0] >= "\u3041" else _SHORTEST_STEM
        for length in range(len(written) - 1, shortest - 1, -1):
            if written[:length] in self._multilingual:
                return english, self._multilingual[written[:length]], 1
        return english, 0, 1
