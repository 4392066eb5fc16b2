"""What a line of a block starts with: a caption in one of the ways that programs spell it, or else its first word."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.lists.templates.parts import literal
from rowmill.lists.templates.stamps import words_before_level

NUMBER = r"\d+[.)](?!\d)"
_NUMBERED = lazy_regex(r"(?:([^\W\d]+) ?)?\d+(?(1)[.):]|[.)])(?:\s|$)")
_CODE = lazy_regex(r"[A-Z]+\d[A-Z\d]*(?=\s)")
_FIRST_WORD = lazy_regex(r"\s*(?:[^\w\s]+\s*)?(?:[^\W\d][^\W\d-]*(?:[-_][^\W\d]+)*(?![\w'’])|(?<=\S)(?=\w)|$)")
_FILE_AND_LINE = lazy_regex(r"\S+\.\w{1,4}:\d")
_BULLET = lazy_regex(r"\s*(?:[-*+•–] |[~=][^~=])")
_LEAD = r"(?:[^\w\s\"'(]+ *)?"
_WORD = r"[\w(#%&/][\w.'’/#%&()@-]*"
_CHOICE_NUMBER, _MOST_CHOICES = lazy_regex(r"\s*\(?(\d{1,4})[.)](?!\d)"), 6
_NEARLY_ALL = 0.9


class Spelling(NamedTuple):
    """Patterns for the marks before a caption, for its name, and for what parts it from its value."""

    lead: str
    name: str
    mark: str

    @property
    def pattern(self) -> str:
        return self.lead + self.name + self.mark


TAG = Spelling("", r"[A-Z][A-Z\d]{1,3}", r" *-(?:\s|$)")
OPTION = Spelling(r"\(?", "[A-Fa-f]", r"[.)](?!\w\.)")
_NUMBERED_OPTION = Spelling(r"\(?", r"\d", r"[.)](?!\d)")
_PROPERTY = Spelling("", r"[A-Z][A-Z\d-]+", r"(?:;[\w-][^:]*)?:(?!//)")
_QUOTED = Spelling(r"\[?", r"[^\W\d]\w*(?:\[\d\])?", r' +(?=".*"\]?$)')
COLON = Spelling(
    _LEAD,
    rf"(?=[^\W\d]){_WORD}(?: {{1,2}}{_WORD}){{0,7}}?",
    r"[\]>]?[\s.]*(?:：|(?:(?<!\d):|:(?!\d))(?![/\\]|\w\w:\w|:\d):?)",
)
EQUALS = Spelling(_LEAD, rf"(?=[^\W\d]){_WORD}(?:(?: {_WORD}){{1,5}}?(?=\s))?", r"\s*=(?![=>])")
_REMARK = Spelling("", "#[:,.|]", " ")
# Any line of capitals looks like these, so they count only where nearly all lines have them.
_BARE_TAG = Spelling("", r"(?:[A-Z][A-Z\d]?|[%#][A-Z\d]|\^)", "(?: |$)")
_SPELLINGS = (TAG, OPTION, _REMARK, _PROPERTY, _QUOTED, EQUALS, COLON)


class Key(NamedTuple):
    """A caption's `pattern` reaches up to its value. That of a first word has no `name` or `spelling`."""

    pattern: str
    name: str = ""
    spelling: Spelling | None = None


def keys_of(texts: Sequence[str]) -> list[Key | None]:
    """The key that each line may have. Only those that recur are keys indeed, and no word of a value that runs on."""
    flush = [text for text in texts if not text[0].isspace()]
    is_tagged = sum(bool(re.match(_BARE_TAG.pattern + "(?! *[-:=])", text)) for text in flush) > _NEARLY_ALL * len(
        flush
    )
    numbers = [int(match[1]) for text in texts if (match := _CHOICE_NUMBER.match(text))]
    has_choices = numbers.count(1) > _MOST_CHOICES >= max(numbers, default=0)
    spellings = [
        (own, re.compile(rf"\s*+({own.lead})({own.name})({own.mark})"))
        for own in ((_BARE_TAG,) if is_tagged else (_NUMBERED_OPTION,) * has_choices + _SPELLINGS)
    ]

    keys = [_key_of(text, spellings) for text in texts]
    counts = Counter(keys)
    caption = None  # The indent of the one that the last lines hang under.
    for at, (text, key) in enumerate(zip(texts, keys, strict=True)):
        indent = len(text) - len(text.lstrip())
        if key and key.spelling:
            caption = indent if counts[key] > 1 else None
        elif caption is not None and (indent > caption or text[indent] == '"'):
            keys[at] = None
        else:
            caption = None
    return keys


def _key_of(text: str, spellings: Sequence[tuple[Spelling, re.Pattern[str]]]) -> Key | None:
    """An item of a list has none, nor has a log's message."""
    if _BULLET.match(text) or words_before_level(text) == 0:
        return None
    for spelling, pattern in spellings:
        if spelling is not _NUMBERED_OPTION and _NUMBERED.match(text):
            break
        if (match := pattern.match(text)) and not _FILE_AND_LINE.match(text, match.start(2)):
            return _caption(spelling, match[1].strip(), match[2], match[3])
    return Key(word) if (word := first_word(text)) else None


def _caption(spelling: Spelling, lead: str, name: str, mark: str) -> Key:
    if spelling in (OPTION, _NUMBERED_OPTION):
        return Key(rf"{spelling.lead}[{name.upper()}{name.lower()}]{spelling.mark}", name.upper(), OPTION)
    name = " ".join(name.rstrip(".").split()) if spelling is not _REMARK else name
    mark = literal(re.sub(r"[^\]>]", "", mark)) + r"[\s.]*[:：]+" if spelling is COLON else spelling.mark
    return Key(_marks(lead) + r"\s*" * bool(lead) + literal(name) + mark, name, spelling)


def first_word(text: str) -> str | None:
    """A pattern for the marks and the word that a line starts with, or for the shape of its number or code."""
    if numbered := _NUMBERED.match(text):
        return rf"{numbered[1]} ?\d+[.):]" if numbered[1] else NUMBER
    if code := _CODE.match(text):
        return re.sub(r"[A-Z]+|\d+", lambda run: r"\d+" if run[0].isdigit() else "[A-Z]+", code[0]) + r"\s"
    if not (word := _FIRST_WORD.match(text)):
        return None
    return _marks(word[0].strip()) + r"\b" * word[0][-1:].isalpha()


def _marks(text: str) -> str:
    """A pattern for the text, in which a long run of one mark may have any length."""
    return literal(re.sub(r"([^\w\s])\1{2,}", r"\1\1\1\0", text)).replace("\0", "+")
