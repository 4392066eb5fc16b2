"""Lines as words, and the field candidates in them (section 2.1)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.lists.punctuation import ends_in_abbreviation
from rowmill.text.kinds import NUMERIC_KINDS, kind_of
from rowmill.text.tokens import Span, word_spans

# A line has candidates in the square of its words, so words past these are taken as one.
MOST_WORDS = 60

# Marks that are not among the paper's delimiters (section 4.4), and the marks inside a number.
_INSIDE_WORD = lazy_regex(r"[-–'’_@+]|(?<=\d)[.,:/](?=\d)")
_SIGNS = "$€£¥%"
_LONGEST_TYPED_WORDS = 8


class Field(NamedTuple):
    """Words `start` to `stop` of a line."""

    line: int
    start: int
    stop: int


Record = list[Field | None]


@dataclass
class Line:
    text: str
    marks: Sequence[Span] = ()
    words: list[Span] = field(init=False)

    def __post_init__(self) -> None:
        self.words = []
        for start, end in word_spans(self.text):
            glued = self.words and start - self.words[-1][1] == 1 and _INSIDE_WORD.match(self.text, start - 1)
            self.words.append((self.words.pop()[0] if glued or len(self.words) == MOST_WORDS else start, end))

    def span(self, start: int, stop: int) -> Span:
        return self.words[start][0], self.words[stop - 1][1]

    def kind(self, start: int, stop: int) -> str | None:
        """The recognized type of a run of words, with its currency or percent sign."""
        left, right = self.span(start, stop)
        if stop - start > _LONGEST_TYPED_WORDS:
            return None
        left -= left > 0 and self.text[left - 1] in _SIGNS
        right += right < len(self.text) and self.text[right] in _SIGNS
        kind = kind_of(self.text[left:right])
        return "number" if kind in NUMERIC_KINDS and kind != "year" else kind

    def is_spaced(self, before: int) -> bool:
        """Whether a word follows the last as within a phrase: after a space, an initial or an ampersand."""
        (start, end), (following, _) = self.words[before - 1 : before + 1]
        gap = self.text[end:following].strip()
        return gap in ("", "&") or (gap == "." and ends_in_abbreviation(self.text[start:end]))

    def delimiter(self, before: int) -> str:
        """What stands before a word, or after the last. The start or end of an element counts."""
        start = self.words[before - 1][1] if before else 0
        end = self.words[before][0] if before < len(self.words) else len(self.text)
        tags = "".join("<>"[side] for mark in self.marks for side in (0, 1) if start <= mark[side] <= end)
        return "^" * (before == 0) + self.text[start:end].strip() + tags + "$" * (before == len(self.words))
