"""A part: a line with the lines that go on from it, as one text."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from rowmill.lazy import lazy_regex
from rowmill.sources.lines import SourceLine
from rowmill.text.excerpts import Excerpt, joined

_FOOTNOTE = (
    r"(?<=\S)(?:\[(?:\d{1,3}|[a-z]|(?:note|nb|n) \d{1,2})\])++(?=[\s,.;)]|$)"
    r"|\s?\[ ?(?i:edit|citation needed|edit source|bearbeiten|modifier|editar|modifica|править|編集|编辑) ?\]"
)
_MARKS = lazy_regex(
    rf"{_FOOTNOTE}|(?<![\w*])\*\*(?=[^\s*][^*]{{0,300}}\*\*)|(?<=[^\s*])\*\*(?![\w*])|(?<!`)``(?!`)|\u00ad"
)
_BROKEN = lazy_regex(r"([^\W\d_]{2,40})[-\u00ad¬]$")
_REST_OF_WORD = lazy_regex(r"[^\W\d_]{1,40}")
_UNSPACED = lazy_regex(r"[\u2e80-\u9fff\uff00-\uffef\u3000-\u30ff]{2}")
_CUT_ADDRESS = lazy_regex(r"(?:https?://|doi:)\S{0,300}[-/_=]$|\w[-–]$")


@dataclass(slots=True)
class Part:
    excerpt: Excerpt
    lines: Sequence[SourceLine]
    at: int  # Its first line's place among those that the model judged.
    key: str | None = None  # The recurring caption that was taken off its front.

    @property
    def text(self) -> str:
        return self.excerpt.text


def part_of(lines: Sequence[SourceLine], at: int, known_words: Container[str]) -> Part:
    """The lines joined, with their broken words mended, and without footnote marks and marks of emphasis."""
    pieces = [lines[0].excerpt.stripped()]
    for line in lines[1:]:
        above, below = pieces[-1], line.excerpt.stripped()
        if _is_broken_word(above.text, below.text, known_words):
            pieces[-1] = above.part(0, len(above.text) - 1)
        elif not (_UNSPACED.match(above.text[-1] + below.text[0]) or _CUT_ADDRESS.search(above.text[-320:])):
            pieces.append(Excerpt(" ", ()))
        pieces.append(below)
    excerpt = joined(pieces, "") if len(pieces) > 1 else pieces[0]
    return Part(excerpt.without(_MARKS), lines, at)


def _is_broken_word(above: str, below: str, known_words: Container[str]) -> bool:
    """A hyphen at a line's end is the word's own if both halves are words elsewhere, and the whole is not."""
    start, rest = _BROKEN.search(above[-41:]), _REST_OF_WORD.match(below)
    if not start or not rest or rest[0][0].isupper() != start[1].isupper():
        return False
    halves = start[1].lower(), rest[0].lower()
    return "".join(halves) in known_words or not all(half in known_words for half in halves)
