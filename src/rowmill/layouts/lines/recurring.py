"""Lines that come again among the records: the headers and footers of pages, or else records like any other."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import SourceLine
from rowmill.text.tokens import WORD

PAGE_NUMBER = lazy_regex(r"\W*(?:(?i:page|seite|p\.) )?\d{1,4}(?: ?(?:of|von|/) ?\d{1,4})?\W*")

_DIGITS = lazy_regex(r"\d+")
_SHORTEST_PAGE = 20  # Lines.
_PAGE_SLACK = 2
_BUTTON_SHARE = 0.4  # Of the records. What follows so many is a part of them.
_FEW_FIELDS = 0.25  # Lines for each record.


def page_lines(lines: Sequence[SourceLine], unused: Collection[int]) -> set[int]:
    """Those of the lines in no record that recur, but for their numbers, in a way that shows pages."""
    used = [at for at in range(len(lines)) if at not in unused]
    alike = defaultdict(list)
    for at in sorted(unused):
        alike[_DIGITS.sub("0", lines[at].text.strip())].append(at)
    is_numbered = any(PAGE_NUMBER.fullmatch(shape) and _counts_up(lines, own) for shape, own in alike.items())

    def shows_pages(own: list[int]) -> bool:
        steps = [after - before for before, after in pairwise(own)]
        is_even = len(steps) > 1 and min(steps) >= max(_SHORTEST_PAGE, max(steps) - _PAGE_SLACK)
        is_outside = own[0] < used[0] or own[-1] > used[-1]  # As on the first page, or the last.
        return is_numbered or is_even or is_outside or _counts_up(lines, own)

    return {at for own in alike.values() if len(own) > 1 and used and shows_pages(own) for at in own}


def _counts_up(lines: Sequence[SourceLine], places: Sequence[int]) -> bool:
    """Whether one of the lines' numbers is one more in each than in the last."""
    numbers = ([int(digits[-6:]) for digits in _DIGITS.findall(lines[at].text)] for at in places)
    return any(all(b == a + 1 for a, b in pairwise(own)) for own in zip(*numbers, strict=True))


def recurring_records(lines: Sequence[SourceLine], roles: Sequence[int]) -> list[int]:
    """The network takes a line that recurs for a page's. Between records of one line, and with no pages, it is one."""
    records = roles.count(LineRole.START)
    asides = {at for at, role in enumerate(roles) if role == LineRole.ASIDE}
    if not asides or roles.count(LineRole.FIELD) > _FEW_FIELDS * records:
        return []
    copies = defaultdict(list)
    for at, line in enumerate(lines):
        copies[line.text.strip()].append(at)
    of_pages = page_lines(lines, asides)

    def is_between_records(at: int) -> bool:
        return 0 < at < len(roles) - 1 and roles[at - 1] >= LineRole.START and roles[at + 1] == LineRole.START

    return [
        at
        for text, own in copies.items()
        if 1 < len(own) <= max(2, _BUTTON_SHARE * records) and WORD.search(text) and of_pages.isdisjoint(own)
        if not asides.isdisjoint(own) and any(map(is_between_records, own))
        for at in own
        if roles[at] != LineRole.HEADING
    ]
