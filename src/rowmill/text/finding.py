"""Finding a value that someone typed in a text, whatever its case, accents, spacing and punctuation."""

from collections.abc import Iterator
from functools import cached_property

from rowmill.text.tokens import WORD, Span, fold, letters

_FIRST_UNSPACED = "\u2e80"  # From here on, scripts do not part their words.


class Haystack:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def letters(self) -> str:
        return letters(self.text)

    @cached_property
    def _places(self) -> list[int]:
        """For each of `letters`, its place in the text."""
        if self.text.isascii():
            return [at for match in WORD.finditer(self.text) for at in range(*match.span())]
        return [at for at, character in enumerate(self.text) for _ in letters(character)]

    def find(self, value: str) -> list[Span]:
        """Where the value stands as whole words, else where it stands at all. A span takes in the marks that
        the value starts and ends with, as far as the text has them."""
        wanted = letters(value)
        if not wanted:
            return [(at, at + len(value)) for at in _occurrences(self.text, value)] if value.strip() else []
        if wanted not in self.letters or len(self._places) != len(self.letters):
            return []
        spans = [
            (self._places[at], self._places[at + len(wanted) - 1] + 1) for at in _occurrences(self.letters, wanted)
        ]
        whole = [span for span in spans if self._is_edge(span[0]) and self._is_edge(span[1])]
        return [self._with_marks(span, value) for span in whole or spans]

    def has_whole(self, value: str) -> bool:
        """Whether the value stands in the text as whole words."""
        return any(self._is_edge(start) and self._is_edge(end) for start, end in self.find(value))

    def _is_edge(self, at: int) -> bool:
        before, after = self.text[at - 1 : at], self.text[at : at + 1]
        if not (before.isalnum() and after.isalnum()) or max(before, after) >= _FIRST_UNSPACED:
            return True
        return before.isdigit() != after.isdigit() or (before.islower() and after.isupper())

    def _with_marks(self, span: Span, value: str) -> Span:
        edges = [at for match in WORD.finditer(value) for at in match.span()] or [0, len(value)]
        before = self.text[max(0, span[0] - 2 * edges[0]) : span[0]]
        start = span[0] - shared_marks(before[::-1], value[: edges[0]][::-1])
        return start, span[1] + shared_marks(self.text[span[1] : span[1] + 2 * len(value)], value[edges[-1] :])


def _occurrences(text: str, wanted: str) -> Iterator[int]:
    at = text.find(wanted)
    while at >= 0:
        yield at
        at = text.find(wanted, at + 1)


def shared_marks(text: str, marks: str) -> int:
    """How much of the text's beginning spells the marks, whatever its spacing and kinds of quote."""
    wanted = fold(marks).replace(" ", "")
    length = 0
    for at, character in enumerate(text):
        if folded := fold(character):
            if not wanted.startswith(folded):
                break
            wanted, length = wanted[len(folded) :], at + 1
    return length
