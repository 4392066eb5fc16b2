"""The one tokenizer, and the forms under which two texts count as the same."""

import unicodedata

from rowmill.lazy import lazy_regex

Span = tuple[int, int]

# `\w` leaves out combining marks, so alone it would cut decomposed accents and Indic or Thai words apart.
_MARKS = "".join(mark for mark in map(chr, range(0x300, 0x3100)) if unicodedata.category(mark).startswith("M"))
_WORD = rf"[^\W_]+(?:[{_MARKS}\u200c\u200d]+[^\W_]*)*"

WORD = lazy_regex(_WORD)
UNICODE_LINE_ENDS = "\u2028\u2029\x85"
LINE_END = lazy_regex(rf"\r\n|[\r\n{UNICODE_LINE_ENDS}]")
TOKEN = lazy_regex(rf"{_WORD}|\S")

_NOT_ALPHANUMERIC = lazy_regex(r"[\W_]+")
_PLAIN_PUNCTUATION = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛′`´", "'"),
        **dict.fromkeys("“”„‟″«»", '"'),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", ""),
    }
)
CODE_FENCE = lazy_regex(r"\s*+```\w*+\s*+")  # The line above or below text that was copied from Markdown.


def words(text: str) -> list[str]:
    """The runs of letters and digits."""
    return WORD.findall(text)


def word_spans(text: str) -> list[Span]:
    """Where each word starts and ends."""
    return [match.span() for match in WORD.finditer(text)]


def collapse(text: str) -> str:
    """The text with each run of white space as one space, and none at its ends."""
    return " ".join(text.split())


def fold(text: str) -> str:
    """The text without the differences that people ignore: case, spacing, and kinds of quote and dash."""
    if not text.isascii() or "`" in text:
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN_PUNCTUATION))
    return collapse(text.casefold())


def letters(text: str) -> str:
    """Only the letters and digits, without case or accents: what two spellings of a value share."""
    plain = text if text.isascii() else unicodedata.normalize("NFKD", text)
    return _NOT_ALPHANUMERIC.sub("", plain.casefold())
