"""The entries of a log or a compiler: lines that have a time, or a place in a file, near their start."""

import re
from collections.abc import Sequence
from functools import cache

from rowmill.lazy import lazy_regex
from rowmill.lists.templates.parts import LEVEL, LEVEL_MARK, PATH, STAMPS, STATED_LEVEL, Kind, Part
from rowmill.lists.templates.writing import pattern_of

_HEAD = 160  # The characters of a line in which its stamp or file is looked for.
_MOST_WORDS_BEFORE, _MOST_VALUES_BEFORE = 4, 2
_BEFORE_A_STAMP = lazy_regex(rf"\W*{LEVEL.pattern}\W*|\S*[\d.]\S*|\W+|\W*[A-Z]\W*")
_FIRST_LEVEL = lazy_regex(rf"[\[< ]?{STATED_LEVEL}|[VDIWEF]/(?=\S+ *[(:])")
_LATER_LEVEL = lazy_regex(rf"((?:(?:\[[^]]*\]|\S*\d\S*|[-|]) +){{1,{_MOST_WORDS_BEFORE}}})[\[<]?{STATED_LEVEL}")
_INDENT = lazy_regex(r" {3}| *\t")  # Less only pads a level or an hour.
_BRACKETED = lazy_regex(r"\[[^]]*\]")
_FULL_STAMP = lazy_regex(r"\d{4}-.{5}.\d\d:\d\d:")
_TIME_OF_DAY = lazy_regex(r"\d\d?:\d\d?(?: ?[APap][Mm])?")


def entry_pattern(parts: Sequence[Part], taken: set[str]) -> str | None:
    """The pattern of a template, such that a line is an entry once it has the stamp, the file or else the level."""
    kinds = [part.kind in (Kind.STAMP, Kind.PATH) for part in parts]
    anchor = next(
        (at for at, part in enumerate(parts) if kinds[at] or (not any(kinds) and part.share(LEVEL_MARK) == 1)), None
    )
    if anchor is None:
        return None
    return pattern_of(parts, taken, anchored=anchor + 1 + (parts[anchor + 1].body in (r"\]", r"\)")))


def words_before_stamp(text: str) -> int | None:
    """None if the line has no stamp.

    A bare time of day is a person's, as in a timetable, unless it is in brackets or before a nickname.
    """
    if _INDENT.match(text) or not (stamp := _stamp().search(text, 0, _HEAD)):
        return None
    before, after = text[: stamp.start()], text[stamp.end() :]
    if _TIME_OF_DAY.fullmatch(stamp[0]) and not after.startswith(("]", " <")):
        return None
    words = _BRACKETED.sub(lambda own: own[0].replace(" ", ""), before).rstrip("[( ").split()
    is_set_off = before.endswith("[") and (after.startswith('] "') or after == "]")  # As a request's, or a sender's.
    if len(words) <= _MOST_WORDS_BEFORE and (is_set_off or _FIRST_LEVEL.search(before)):
        return len(words)
    is_program = len(words) == 1 and words[0].islower() and words[0][-1].isalpha() and _FULL_STAMP.match(stamp[0])
    are_values = len(words) <= _MOST_VALUES_BEFORE and all(map(_BEFORE_A_STAMP.fullmatch, words))
    return len(words) if are_values or (is_program and len(after.split()) > 2) else None


def words_before_level(text: str) -> int | None:
    """None unless a level is set off at the line's start or after a few values, as in a log with no usual stamp."""
    if _FIRST_LEVEL.match(text):
        return 0
    return 1 if _LATER_LEVEL.match(text.lstrip(" "), 0, _HEAD) else None


def words_before_file(text: str) -> int | None:
    """None if the line names no file with a line number."""
    found = _file().match(text[: 2 * _HEAD])
    return len(found[1].split()) if found else None


@cache
def _stamp() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.:/-])(?:{'|'.join(STAMPS)})")


@cache
def _file() -> re.Pattern[str]:
    return re.compile(rf"((?:\S+ +){{0,{_MOST_WORDS_BEFORE}}}?)\[?{PATH}")
