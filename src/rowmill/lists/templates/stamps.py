"""The entries of a log or a compiler: lines that have a time, or a place in a file, near their start."""

import re
from collections.abc import Sequence
from functools import cache

from rowmill.lists.templates.parts import LEVEL, PATH, STAMPS, Kind, Part
from rowmill.lists.templates.writing import pattern_of

_HEAD = 160  # The characters of a line in which its stamp or file is looked for.
_MOST_WORDS_BEFORE_A_FILE = 4
_BEFORE_A_STAMP = re.compile(rf"\W*{LEVEL.pattern}\W*|\S*[\d.]\S*|\W+|\W*[A-Z]\W*")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d?(?: ?[APap][Mm])?")


def entry_pattern(parts: Sequence[Part], taken: set[str]) -> str | None:
    """The pattern of a template, such that a line is an entry once it has the stamp or the file."""
    anchor = next((at for at, part in enumerate(parts) if part.kind in (Kind.STAMP, Kind.PATH)), None)
    if anchor is None:
        return None
    return pattern_of(parts, taken, anchored=anchor + 1 + (parts[anchor + 1].body in (r"\]", r"\)")))


def words_before_stamp(text: str) -> int | None:
    """None if the line has no stamp.

    A bare time of day is a person's, as in a timetable, unless it is in brackets or before a nickname.
    """
    if ":" not in text[:_HEAD] and "[" not in text[:1]:
        return None
    if text[0].isspace() or not (stamp := _stamp().search(text, 0, _HEAD)):
        return None
    before, after = text[: stamp.start()], text[stamp.end() :]
    if _TIME_OF_DAY.fullmatch(stamp[0]) and not after.startswith(("]", " <")):
        return None
    words = before.rstrip("[( ").split()
    is_request = len(words) == 3 and after.startswith('] "')
    return len(words) if is_request or (len(words) <= 2 and all(map(_BEFORE_A_STAMP.fullmatch, words))) else None


def words_before_file(text: str) -> int | None:
    """None if the line names no file with a line number."""
    found = _file().match(text[: 2 * _HEAD])
    return len(found[1].split()) if found else None


@cache
def _stamp() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.:/-])(?:{'|'.join(STAMPS)})")


@cache
def _file() -> re.Pattern[str]:
    return re.compile(rf"((?:\S+ +){{0,{_MOST_WORDS_BEFORE_A_FILE}}}?){PATH}")
