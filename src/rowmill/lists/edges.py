"""Which punctuation belongs to a value, and which only separates values.

A splitter decides where words part. This module then moves each cell's edges out over its signs,
units, abbreviation dots and inner brackets.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rowmill.lazy import lazy_regex
from rowmill.lists.layout import Row
from rowmill.lists.punctuation import BULLETS, CLOSERS, OPENERS, bullet_end, ends_in_abbreviation, unbalanced
from rowmill.lists.signs import MINUS, have_signs, signed
from rowmill.text.tokens import Span

_HABIT_ROWS = 400
_DASHES = "-‐‑‒–—―"
_SEPARATORS = f",;:|/\\=@~>·、，；：｜،؛→⇒{_DASHES}"
_STOPS = ".。"
_SUFFIXES = "%‰°+#!?*†‡…′″'’_！？؟"
_PREFIXES = "+−±#~≈<>≤≥¡¿§№*†…'’_@"
_OPEN_RANGE = lazy_regex(r"(?<!\d)\d{4}$")
_SIGN = lazy_regex(r"[-–]\W?\d")
_SIGNED_DIGIT = lazy_regex(rf"[{MINUS}(]\d")
_PLAIN_GAPS = frozenset(("", " ", ", ", " - ", " – ", ": ", "; ", " | "))
_OPENING = lazy_regex(rf"(?:[{re.escape(OPENERS)}]|\( )[-<#$€£~+−]{{0,2}}$")  # Perhaps with a sign after it.
_LAST_OPENER = lazy_regex(f".*[{re.escape(OPENERS)}]", re.S)

Place = tuple[int, int, int, int]  # A cell's column, start and end, and the start of the next cell.


@dataclass(frozen=True)
class _Habits:
    """What a list does with punctuation."""

    one_column: bool = False
    spaces_only: bool = False  # Nothing but spaces parts its cells, so a mark that touches a word is the word's.
    separating: frozenset[tuple[int, str]] = frozenset()  # (column, mark that follows most of its cells)
    enclosed: frozenset[int] = frozenset()  # Columns that mostly stand in brackets or quotes.
    signed: frozenset[int] = frozenset()  # Columns of numbers whose brackets and dashes are signs.


def widen(lines: Sequence[str], rows: Sequence[Row]) -> list[Row]:
    """Widen every cell of a list, using what its column does in the other rows."""
    step = max(1, len(rows) // _HABIT_ROWS)
    places = list(map(_places, lines, rows))
    habits = _habits(lines[::step], places[::step])
    return [_widen_row(line, own, len(row), habits) for line, own, row in zip(lines, places, rows, strict=True)]


def _places(line: str, row: Row) -> list[Place]:
    places = []
    ceiling = len(line)
    for column in range(len(row) - 1, -1, -1):
        if span := row[column]:
            places.append((column, *span, ceiling))
            ceiling = span[0]
    return places[::-1]


def _habits(lines: Sequence[str], places: Sequence[list[Place]]) -> _Habits:
    filled = Counter(place[0] for own in places for place in own)
    followed, enclosed = [], []
    texts = defaultdict(list)
    gaps = marked = 0
    for line, own in zip(lines, places, strict=True):
        floor = 0
        for column, start, end, ceiling in own:
            if line[floor:start] not in _PLAIN_GAPS and _OPENING.search(line, floor, start):
                enclosed += [] if unbalanced(line[start:end])[0] else [column]
            texts[column].append(line[slice(*signed(line, (start, end), (floor, ceiling)))])
            gap, floor = line[end:ceiling], end
            mark = gap.lstrip(CLOSERS)[:1]
            if mark.strip() and not (mark == "." and ends_in_abbreviation(line[start:end])):
                followed.append((column, mark))
            if ceiling < len(line):
                gaps += 1
                marked += _holds_separator(gap)
    return _Habits(
        one_column=len(filled) == 1,
        spaces_only=marked < 0.12 * gaps,
        separating=frozenset(key for key, count in Counter(followed).items() if 2 * count > filled[key[0]]),
        enclosed=frozenset(column for column, count in Counter(enclosed).items() if 2 * count > filled[column]),
        signed=frozenset(column for column, own in texts.items() if have_signs(own, are_first=not column)),
    )


@lru_cache(maxsize=1024)
def _holds_separator(gap: str) -> bool:
    return any(mark in _SEPARATORS for mark in gap.rstrip(_DASHES))


def _widen_row(line: str, places: list[Place], width: int, habits: _Habits) -> Row:
    wide: Row = [None] * width
    floor = 0
    for column, start, end, ceiling in places:
        if habits.one_column:
            start, end = _whole_line(line, start, end, column in habits.enclosed)
        elif line[floor:start] not in _PLAIN_GAPS or line[end:ceiling] not in _PLAIN_GAPS:
            unopened, unclosed = unbalanced(line[start:end])
            if unopened or unclosed:
                start, end = _balance(line, (start, end), (floor, ceiling), unopened, unclosed)
            left = start if line[floor:start] in _PLAIN_GAPS else _left_edge(line, floor, start, habits)
            right = end if end == ceiling else _right_edge(line, (start, end), ceiling, column, habits)
            start, end = _in_angle_brackets(line, left, right, ceiling) if "<" in line else (left, right)
            if habits.spaces_only and column not in habits.enclosed:
                while start > floor and end < ceiling and line[start - 1] in OPENERS and line[end] in CLOSERS:
                    start, end = start - 1, end + 1
        if column in habits.signed and (line[floor:start] not in _PLAIN_GAPS or line[end:ceiling] not in _PLAIN_GAPS):
            start, end = signed(line, (start, end), (floor, ceiling))
        wide[column] = start, end
        floor = end
    return wide


def _whole_line(line: str, start: int, end: int, enclosed: bool) -> Span:
    """The only cell of a line is all of it, but for a bullet and the quotes that every line has."""
    left, right = min(start, bullet_end(line)), max(end, len(line.rstrip()))
    last = max(end, len(line.rstrip().rstrip(",;")))
    if enclosed and left < start and last > end and line[left] in OPENERS and line[last - 1] in CLOSERS:
        inner = line[left + 1 : last - 1]
        if unbalanced(inner) == (0, 0):
            return last - 1 - len(inner.lstrip()), left + 1 + len(inner.rstrip())
    return left, right


def _balance(line: str, cell: Span, room: Span, unopened: int, unclosed: int) -> Span:
    """Take in the partners of the brackets and quotes that stand among a cell's words."""
    start, end = cell
    for at in range(start - 1, room[0] - 1, -1):
        if unopened and line[at] in OPENERS:
            start, unopened = at, unopened - 1
    for at in range(end, room[1]):
        if unclosed and line[at] in CLOSERS:
            end, unclosed = at + 1, unclosed - 1
    return start, end


def _in_angle_brackets(line: str, start: int, end: int, ceiling: int) -> Span:
    """`<` is a sign, as in "<5", unless a `>` closes it. Then the two are brackets, as around an address."""
    text = line[start:end]
    if line.startswith(">", end, ceiling) and text.rfind("<") > text.rfind(">"):
        end += 1
    inner = line[start + 1 : end - 1]
    enclosed = line[start] + line[end - 1] == "<>" and "<" not in inner and inner == inner.strip()
    return (start + 1, end - 1) if enclosed else (start, end)


@lru_cache(maxsize=4096)
def _is_symbol(mark: str) -> bool:
    """Currency signs, emoji and their modifiers: never separators."""
    return unicodedata.category(mark) in ("Sc", "So", "Sk", "Mn", "Cf") and mark not in BULLETS + "│¦`"


def _left_edge(line: str, floor: int, start: int, habits: _Habits) -> int:
    gap = line[floor:start]
    opener = match.end() - 1 if (match := _LAST_OPENER.match(gap)) else -1
    if opener >= 0 and _opens(gap, opener, floor == 0):
        return start - len(gap[opener + 1 :].lstrip())
    at = start
    while at > floor and _is_prefix(line, at - 1, floor, habits):
        at -= 1
    # A currency sign may stand apart from its amount.
    if at == start and gap[-1:].isspace() and line[start].isdigit() and len(sign := gap.rstrip()) > 0:
        apart = (len(sign) == 1 and floor == 0) or sign[-2:-1].isspace()
        if apart and unicodedata.category(sign[-1]) == "Sc":
            return floor + len(sign) - 1
    return at


def _opens(gap: str, at: int, first: bool) -> bool:
    """Whether a mark opens the next cell, where a quote could as well close the one before."""
    if gap[at] not in CLOSERS:
        return not any(mark in CLOSERS for mark in gap[at + 1 :])
    return first or (at > 0 and (gap[at - 1].isspace() or gap[at - 1] in ",;|:=("))


def _is_prefix(line: str, at: int, floor: int, habits: _Habits) -> bool:
    mark = line[at]
    if mark.isspace():
        return False
    if _is_symbol(mark):
        return True
    # A mark that also touches the cell before is a separator, unless another one does that job.
    apart = at == 0 or line[at - 1].isspace() or (at > floor and line[at - 1] in ",;|:=")
    if mark in "-–":
        return (apart and _SIGN.match(line, at) is not None) or (at > 0 and apart and habits.spaces_only)
    if mark in "./\\":
        return apart or (at > floor and line[at - 1] in "./\\~+-−")
    return mark in _PREFIXES and (apart or at > floor) and (at > 0 or mark not in "*>")


def _right_edge(line: str, cell: Span, ceiling: int, column: int, habits: _Habits) -> int:
    start, end = cell
    gap = line[end:ceiling]
    for at, mark in enumerate(gap):
        if mark in CLOSERS and (mark not in OPENERS or not gap[:at].endswith((" ", "(", ":", "="))):
            return end + len(gap[:at].rstrip().rstrip(",;:").rstrip())
        if mark in OPENERS:
            break
    glued = ceiling < len(line) and not any(mark.isspace() or mark in ",;|" for mark in gap)
    at = end
    while at < ceiling and not line[at].isspace():
        if line.startswith("..", at, ceiling):
            dots = len(line[at:ceiling]) - len(line[at:ceiling].lstrip("."))
            if dots > 3 or (column, ".") in habits.separating:
                break
            at += dots
        elif glued and at == ceiling - 1 and (line[at] in "+#" or unicodedata.category(line[at]) == "Sc"):
            break
        elif _is_suffix(line, start, at, ceiling, column, habits):
            at += 1
        else:
            break
    return _past_loose_marks(line, at, ceiling)


def _is_suffix(line: str, start: int, at: int, ceiling: int, column: int, habits: _Habits) -> bool:
    mark = line[at]
    separating = (column, mark) in habits.separating
    if mark in _STOPS:
        text = line[start:at]
        if column == 0 and text.isdigit():
            return False
        if ends_in_abbreviation(text) or _holds_separator(line[at + 1 : ceiling]):
            return True
        return not separating or (habits.spaces_only and ceiling == len(line))
    if mark in _SUFFIXES or _is_symbol(mark):
        return True
    touches_next = at + 1 == ceiling < len(line)
    if mark in _DASHES and _OPEN_RANGE.search(line, start, at):
        return not touches_next and (not separating or ceiling == len(line) or line[at + 1] != " ")
    if mark == "/":
        return not touches_next and "/" in line[start:at]
    return habits.spaces_only and not separating and not touches_next and mark not in OPENERS


def _past_loose_marks(line: str, end: int, ceiling: int) -> int:
    """Take in a unit, an emoji or a French `?` that stands apart from the value before it."""
    at = end
    while at < ceiling:
        mark = line[at]
        at += 1
        if mark.isspace():
            continue
        if not (mark in "%‰°?!" or _is_symbol(mark)):
            break
        if unicodedata.category(mark) == "Sc" and (not line[end - 1].isdigit() or _SIGNED_DIGIT.match(line, at)):
            break
        if at == len(line) or (at < ceiling and not line[at].isalnum() and line[at] not in ".-"):
            end = at
    return end
