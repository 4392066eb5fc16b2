"""The one notion of a caption: words before a value that say what it is, as in "Author: Ann" or "host=oak"."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.text.tokens import collapse

_WORD = r"[^\W\d][\w.'’/#%&()-]{0,30}"
NAME = rf"{_WORD}(?: {{1,2}}[\w(#%&/][\w.'’/#%&()-]{{0,30}}){{0,4}}?"
# Not the colon of an address, a time or a path, nor the sign of a comparison.
MARK = r"(?:[ \t\u00a0]*+|[ .]*+)(?:：|=(?![=>])|(?:(?<!\d):|:(?!\d))(?![/\\:]))"
_CAPTION = lazy_regex(rf"\s*+({NAME}){MARK}\s*+")

SUBJECT_MARKS = frozenset(("re", "aw", "fw", "fwd", "sv"))  # They look like captions, but belong to a subject.
USUAL_SHARE = 0.7  # Of a column's cells. Fewer that start alike are values that happen to.


class Caption(NamedTuple):
    """A caption's words, and where its value starts."""

    name: str
    end: int


def caption_of(text: str) -> Caption | None:
    """The words before the text's first colon or equals sign, if they are few enough to name what follows.

    One text alone proves nothing: "Alien: Covenant" looks the same. It is a caption where it recurs.
    """
    match = _CAPTION.match(text)
    return Caption(collapse(match[1]), match.end()) if match else None


def is_bare_caption(text: str) -> bool:
    """Whether the text is a caption whose value stands elsewhere, as "Price:" is."""
    caption = caption_of(text)
    return caption is not None and caption.end == len(text)


def usual_caption(texts: Sequence[str]) -> str | None:
    """The caption that most of a column's texts start with."""
    names = Counter(caption.name for text in texts if (caption := caption_of(text)))
    name, count = names.most_common(1)[0] if names else (None, 0)
    return name if count >= USUAL_SHARE * len(texts) else None
