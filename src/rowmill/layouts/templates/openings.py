"""The kinds of line that may start the records of a text that a program wrote."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from rowmill.lists.templates.parts import DATES, literal
from rowmill.lists.templates.stamps import words_before_file, words_before_stamp

_BLOCK_KEYS_TRIED = 8
_KEY = re.compile(
    r"\s*(?:[^\w\s]+\s*)?(?:[A-Fa-f][.)](?= )|[^\W\d][^\W\d-]*(?:[-_][^\W\d]+)*(?![\w'’])|(?<=\S)(?=\w)|$)"
)
_CODE = re.compile(r"[A-Z]+\d[A-Z\d]*(?=\s)")


class Opener(Enum):
    STAMP = auto()
    FILE = auto()
    DATE = auto()
    KEY = auto()


class Opening(NamedTuple):
    """Lines that start alike, by their places. `pattern` is what they start with, where their template does not say."""

    opener: Opener
    lines: list[int]
    pattern: str = ""


def openings_of(texts: Sequence[str]) -> Iterator[Opening]:
    """The likeliest first. A log's entries go before whatever their messages hold."""
    for opener, words_before in ((Opener.STAMP, words_before_stamp), (Opener.FILE, words_before_file)):
        if lines := max(_grouped(list(map(words_before, texts))), key=len, default=[]):
            yield Opening(opener, lines)
    dated = re.compile("|".join(DATES))
    yield Opening(Opener.DATE, [at for at, text in enumerate(texts) if dated.match(text)])
    keys = [None if text[0].isspace() else key_of(text) for text in texts]
    for lines in sorted(_grouped(keys), key=len, reverse=True)[:_BLOCK_KEYS_TRIED]:
        yield Opening(Opener.KEY, lines, keys[lines[0]] or "")


def key_of(text: str) -> str | None:
    """A pattern for the marks and the word that a line starts with, or for the shape of its code."""
    if code := _CODE.match(text):
        return re.sub(r"[A-Z]+|\d+", lambda run: r"\d+" if run[0].isdigit() else "[A-Z]+", code[0]) + r"\s"
    if not (key := _KEY.match(text)):
        return None
    words = re.sub(r"([^\w\s])\1{2,}", r"\1\1\1\0", key[0].strip())
    return literal(words).replace("\0", "+") + r"\b" * words[-1:].isalpha()


def _grouped(keys: Sequence[object]) -> list[list[int]]:
    groups = defaultdict(list)
    for at, key in enumerate(keys):
        if key is not None:
            groups[key].append(at)
    return list(groups.values())
