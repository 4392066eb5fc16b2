"""The places where a text could be cut, and the kinds of separator that stand there."""

from functools import lru_cache
from itertools import compress, pairwise
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.lists.signs import CREDIT_OR_DEBIT
from rowmill.text.tokens import WORD, Span

SEPARATORS = {
    "wide": r"\t|\s\s",
    "leader": r"\.\s?\.\s?\.\s?\.|…{2}|_{3}",
    "dash": r"\s[-–]+\s|--(?!>)|[—―]|^-\s|\s-$",
    "bar": r"[|¦│｜·•»›]\s|[|│｜]",
    "arrow": r"[-=]>|[→⇒]|\s[=@>]\s|^=$",
    "colon": r":\W*\s|：|\s:",
    "semicolon": r"[;；]",
    "comma": r",\W*\s|[，、]",
    "stop": r"[.?!]\W*\s|。",
    "slash": r"\s/|/\s",
    "bracket": r"[(（]",
    "after bracket": r"[)）]",
    "square": r"[\[【<]",
    "after square": r"[\]】]|^>",
    "quote": r'\s"|[“«„「《]',
    "after quote": r'"\W*\s|[”」》]|»\W*\s',
    "tight comma": r"^,$",
    "tight stop": r"^\.$",
    "tight mark": r"^[-–/:_]$",
}
_CHANGES = ("space", "after number", "before number", "after capitals", "other script")
KINDS = (*SEPARATORS, *_CHANGES)
_PATTERNS = [(name, lazy_regex(pattern)) for name, pattern in SEPARATORS.items()]

_OPENERS, _CLOSERS = "([（【「《“«", ")]）】」》”»"
_CONTENT = lazy_regex(
    rf"{WORD.pattern}|[\U0001f000-\U0001faff\u2600-\u27bf][\U0001f000-\U0001faff\u2600-\u27bf\ufe0f\u200d]*"
)
_MOST_WORDS = 400


class Gap(NamedTuple):
    """What stands between two words. `depth` is how many brackets and quotes stay open all through it."""

    start: int
    end: int
    depth: int
    before: int  # How many are open at the word before, and at the word after.
    after: int
    kinds: tuple[str, ...]


def content_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The words, and the runs of emoji."""
    return [match.span() for match in _CONTENT.finditer(text, start, len(text) if end is None else end)]


def gaps_of(text: str) -> list[Gap]:
    spans = content_spans(text)
    if len(spans) > _MOST_WORDS:
        del spans[_MOST_WORDS // 2 : -_MOST_WORDS // 2]
    gaps, signs = [], {match.end() for match in CREDIT_OR_DEBIT.finditer(text)}
    depth = _depths(text[: spans[0][0]], 0, " ")[1] if spans else 0
    for (first, start), (end, last) in pairwise(spans):
        if last in signs and last - end == 2:
            continue
        between = text[start:end][:40]
        least, after = (depth, depth) if between == " " else _depths(between, depth, "x")
        kinds = _kinds(between)
        if " " in between:
            kinds += _changes(text[first:start], text[end:last])
        gaps.append(Gap(start, end, least, depth, after, kinds))
        depth = after
    return gaps


@lru_cache(maxsize=1 << 12)
def _kinds(between: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in _PATTERNS if pattern.search(between))


def _changes(left: str, right: str) -> tuple[str, ...]:
    ends_in_digit, starts_with_digit = left[-1].isdigit(), right[0].isdigit()
    found = (
        True,
        ends_in_digit and not starts_with_digit,
        starts_with_digit and not ends_in_digit,
        left.isupper() and len(left) > 1 and not right.isupper(),
        (left[-1] > "\u036f") != (right[0] > "\u036f"),
    )
    return tuple(compress(_CHANGES, found))


def _depths(between: str, depth: int, previous: str) -> tuple[int, int]:
    """The least depth in the marks, and the depth after them. A straight quote opens after a space."""
    least = depth
    for mark in between:
        if mark in _OPENERS or (mark == '"' and previous in " (["):
            depth += 1
        elif mark in _CLOSERS or mark == '"':
            depth = max(0, depth - 1)
            least = min(least, depth)
        previous = mark
    return least, depth
