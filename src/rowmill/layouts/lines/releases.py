"""Lists of changes under versions or dates. Their outline is plain to see, so it is read by rule."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from rowmill.layouts.lines.entries import RULE
from rowmill.layouts.lines.openings import has_bullet
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.lazy import lazy_regex
from rowmill.lists.punctuation import bullet_end
from rowmill.lists.templates.parts import DATES
from rowmill.sources.lines import SourceLine

SIGNATURE = lazy_regex(r" ?-- \S")  # Under the changes that it signs.

_VERSION = lazy_regex(r"(?:\S+ +){0,5}?\W*(?:[vV]|\d:)?(\d{1,3})\.(\d+)(?:\.(\d+))?")
_DATED = lazy_regex(rf"\W*(?:{'|'.join(DATES)})")
_STARS = lazy_regex(r"\*{2,3} \w")  # A lower level of an outline whose first has one star.
_YEAR = lazy_regex(r"\b(?:19|20)\d\d\b")
_UNRELEASED = lazy_regex(r"(?i)\W*(?:unreleased|upcoming|next|master|head|dev)")
_FEWEST_RELEASES, _LONGEST_HEADING, _MOST_GROUP_WORDS = 3, 100, 4
_USUAL = 0.7


def outline_releases(lines: list[SourceLine], gaps: Sequence[int]) -> dict[int, LineRole]:
    """Each line's role, if the text is such a list. Its releases then get one rank, and its items their depth."""
    releases, are_evident = _releases(lines, gaps)
    if len(releases) < _FEWEST_RELEASES:
        return {}
    ends = set(releases)
    items = _items(lines, gaps, ends)
    listed = {at for own in items.values() for at in own}
    others = (lines[at].text for at in range(releases[0], len(lines)) if at not in listed and at not in ends)
    prose = sum(len(text.split()) > 2 * _MOST_GROUP_WORDS and not SIGNATURE.match(text) for text in others)
    is_prose = 2 * prose > len(listed)
    if not (are_evident if is_prose else _are_changes(lines, items, len(releases))):
        return {}
    rank = min(lines[at].heading or 1 for at in releases)
    above = [at for at in range(releases[0]) if _UNRELEASED.match(lines[at].text) and _stands_out(lines, gaps, at)]
    releases[:0] = above[:1]
    roles = dict.fromkeys(range(len(lines)), LineRole.ASIDE)
    for first, stop in pairwise([*releases, len(lines)]):
        lines[first], roles[first] = replace(lines[first], heading=rank), LineRole.HEADING
        has_items, is_under_item = not listed.isdisjoint(range(first, stop)), False
        for at in range(first + 1, stop):
            text = lines[at].text
            if at in listed or RULE.fullmatch(text):
                is_under_item = at in listed
            elif lines[at].heading or SIGNATURE.match(text) or _STARS.match(text) or _heads_items(lines, at):
                roles[at], is_under_item = LineRole.HEADING, False
            elif is_prose or (not has_items and stop < len(lines)):
                goes_on = is_under_item or (roles[at - 1] >= LineRole.START and not gaps[at])
                roles[at] = LineRole.WRAP if goes_on else LineRole.START
    nested = sum(any(has_bullet(lines[at]) for at in own[1:]) for own in items.values())
    for first, own in items.items():
        roles |= _roles_in_item(lines, own, 2 * nested > len(items)) if first > releases[0] else {}
    return roles


def _releases(lines: Sequence[SourceLine], gaps: Sequence[int]) -> tuple[list[int], bool]:
    """Versions have dates or count down, which sections and prices do not. Also whether they do both."""
    titles = [at for at in range(len(lines)) if _stands_out(lines, gaps, at)]
    versions = {at: match for at in titles if (match := _VERSION.match(lines[at].text))}
    numbers = [[int(part[:9]) for part in match.groups("0")] for match in versions.values()]
    falling = sum(one >= other for one, other in pairwise(numbers))
    dated = sum(bool(_YEAR.search(lines[at].text)) for at in versions)
    days = [at for at in titles if _DATED.match(lines[at].text)]
    if max(falling + 1, dated) > _USUAL * len(versions) > len(days) / 2:
        return list(versions), min(falling + 1, dated) > _USUAL * len(versions)
    return days, False


def _stands_out(lines: Sequence[SourceLine], gaps: Sequence[int], at: int) -> bool:
    text, below = lines[at].text, lines[min(at + 1, len(lines) - 1)]
    if lines[at].heading or (text.startswith("* ") and _STARS.match(below.text)):
        return True
    is_flush = not (text[0].isspace() or has_bullet(lines[at]) or lines[at].cells or text.endswith(","))
    is_alone = any(gaps[at + 1 : at + 2]) or RULE.fullmatch(below.text) or below.text[0].isspace()
    is_parted = gaps[at] or not at or RULE.fullmatch(lines[at - 1].text)
    return is_flush and len(text) <= _LONGEST_HEADING and bool(has_bullet(below) or (is_parted and is_alone))


def _items(lines: Sequence[SourceLine], gaps: Sequence[int], releases: set[int]) -> dict[int, list[int]]:
    """The lines of each item that is in no other, by its first."""
    items: dict[int, list[int]] = {}
    own: list[int] = []
    for at, line in enumerate(lines):
        is_inner = bool(own) and _indent(line) > _indent(lines[own[0]]) + has_bullet(line)
        if at in releases or line.heading or line.cells or RULE.fullmatch(line.text) or SIGNATURE.match(line.text):
            own = []
        elif is_inner or (own and not (gaps[at] or has_bullet(line) or line.text.endswith(":"))):
            own.append(at)
        elif own := [at] * has_bullet(line):
            items[at] = own
    return items


def _are_changes(lines: Sequence[SourceLine], items: Collection[int], releases: int) -> bool:
    """Items that start with the same few captions under each heading are the fields of a record."""
    starts = {lines[at].text[bullet_end(lines[at].text) :].partition(":")[0] for at in items}
    return len(starts) > min(releases, len(items) / 2)


def _heads_items(lines: Sequence[SourceLine], at: int) -> bool:
    below = next((line for line in lines[at + 1 : at + 3] if not RULE.fullmatch(line.text)), None)
    is_short = len(lines[at].text.split()) <= 2 * _MOST_GROUP_WORDS and not lines[at].text.endswith(".")
    return is_short and below is not None and has_bullet(below) and not RULE.fullmatch(lines[at].text)


def _roles_in_item(lines: list[SourceLine], own: Sequence[int], are_groups: bool) -> dict[int, LineRole]:
    """A few words over a list name a group of changes. Any other item is one change, with the list under it."""
    text, inner = lines[own[0]].text, [at for at in own[1:] if has_bullet(lines[at])]
    lines[own[0]] = replace(lines[own[0]], item=1)
    roles = dict.fromkeys(own, LineRole.WRAP) | {own[0]: LineRole.START}
    if inner and len(text[bullet_end(text) :].split()) <= _MOST_GROUP_WORDS and (are_groups or text.endswith(":")):
        roles[own[0]] = LineRole.HEADING
        for at in (at for at in inner if _indent(lines[at]) <= _indent(lines[inner[0]])):
            lines[at], roles[at] = replace(lines[at], item=2), LineRole.START
    return roles


def _indent(line: SourceLine) -> int:
    text = line.text.expandtabs()
    return len(text) - len(text.lstrip())
