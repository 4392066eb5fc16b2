"""One line alone: its measures, its telling words, and the keys under which it is like other lines."""

import re
import unicodedata
from functools import lru_cache
from operator import add
from typing import NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.sources.lines import SourceLine

KEYS = ("text", "masked", "first word", "last word", "head", "tail", "marks", "layout", "coarse")
TEXT, MASKED, FIRST_WORD, LAST_WORD, HEAD, TAIL, MARKS, LAYOUT, COARSE = range(len(KEYS))
MEASURES = (
    "length", "indent", "gap", "first word", "text indent", "opened", "quotes", "heading", "item", "marked", "linked",
    "opens marked", "upper", "lower", "digits", "uncased", "capitalised", "words", "padded", "tabs", "commas", "stops",
    "colons", "dashes",
)  # fmt: skip
TERM_SIGNS = "=<2>h[t]m"  # Each starts one kind of term.
# Numbered, since the network knows them by their places.
FEATURES = [f"{at} {name}" for at, name in enumerate((*KEYS, *MEASURES, *TERM_SIGNS))]

_REPEATS = lazy_regex(r"(.)(?=\1)")
_DIGITS = lazy_regex(r"\d+")
_FIRST_WORD = lazy_regex(r"[^\w\s]{0,3}(?:[\u2e80-\ud7af]{1,2}|\w{1,20})?[^\w\s]?")
_LAST_WORD = lazy_regex(r"(?:[\u2e80-\ud7af]{1,2}|[^\W\u2e80-\ud7af]{1,20})?[^\w\s]{0,3}$")
_MARKER = lazy_regex(r"(?:[^\w\s]{1,2}|\W?\w{1,3}[.)\]])\s+")
_NOT_MARKS = str.maketrans("", "", "Aax0 '’")
_LONGEST_LABEL = 48  # A longer text is never a button or a fixed phrase.


class _Shapes(dict[int, str]):
    """For `str.translate`: each letter as A, a or x, each digit as 0, and marks as themselves."""

    def __missing__(self, code: int) -> str:
        mark = chr(code)
        kind = unicodedata.category(mark)
        known = {"Lu": "A", "Ll": "a", "Nd": "0", "Zs": " ", "Pd": "-", "Sc": "$", "So": "§"}
        self[code] = known.get(kind) or ("x" if kind[0] in "LM" else mark)
        return self[code]


_SHAPES = _Shapes()


class Description(NamedTuple):
    keys: tuple[object, ...]
    terms: tuple[str, ...]  # What the model may have learned a vector for.
    measures: tuple[float, ...]
    words: frozenset[str]


def describe(line: SourceLine, gap: int) -> Description:
    """`gap` is how many empty lines stand above it."""
    raw = line.text
    text = raw.strip()
    indent = len(raw[: len(raw) - len(raw.lstrip())].expandtabs())
    shape = text.translate(_SHAPES)
    head, tail = _squeezed(shape[:24])[:4], _squeezed(shape[-16:])[-3:]
    marks = _squeezed(shape[:300].translate(_NOT_MARKS))[:6]
    masked = _DIGITS.sub("0", text[:_LONGEST_LABEL].lower())
    ending = masked if len(text) <= _LONGEST_LABEL else _DIGITS.sub("0", text[-24:].lower())
    first = _matched(_FIRST_WORD.match(masked))
    second = _matched(_FIRST_WORD.match(masked[len(first) :].lstrip()))
    last = _matched(_LAST_WORD.search(ending[ending.rfind(" ") + 1 :]))
    count, size = shape.count, len(text)
    upper, lower, digits, words = count("A"), count("a"), count("0"), text.split()
    marker = _MARKER.match(text)
    return Description(
        (
            text,
            masked if size <= _LONGEST_LABEL else masked + ending,
            first,
            last,
            head,
            tail,
            marks,
            (indent, line.heading, line.item, gap > 0, bool(line.links)),
            (size.bit_length(), min(2, 6 * digits // size + bool(digits)), upper > lower),
        ),
        tuple(map(add, TERM_SIGNS, (masked, first, second, last, head, head[:1], tail, tail[-1:], marks))),
        (
            size,
            indent,
            gap,
            len(words[0]),
            indent + (marker.end() if marker else 0),
            count("(") + count("[") - count(")") - count("]"),
            count('"') % 2 + count("“") - count("”"),
            line.heading,
            line.item,
            sum(end - start for start, end in line.marks) / len(raw) if line.marks else 0,
            len(line.links),
            bool(line.marks) and line.marks[0][0] <= len(raw) - size + 4,
            upper / size,
            lower / size,
            digits / size,
            count("x") / size,
            (count(" A") + (shape[0] == "A")) / len(words),
            len(words),
            count("   ") > 0,
            count("\t"),
            count(",") + count("，"),
            count(". A") + count("。"),
            count(": ") + count("：") + count("="),
            count(" - ") + count("|") + count("·") + count(" / "),
        ),
        frozenset(words[:12]),
    )  # fmt: skip


@lru_cache(maxsize=1 << 12)
def _squeezed(shape: str) -> str:
    return _REPEATS.sub("", shape)


def _matched(match: re.Match[str] | None) -> str:
    return match[0] if match else ""
