"""Why each line that is in no record was set aside."""

from collections.abc import Collection, Sequence

from rowmill.layouts.lines.recurring import PAGE_NUMBER, page_lines
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import Document, Reasons, SourceLine

TITLE = "title"

_LONGEST_TITLE = 100
_FEWEST_MENU_LINES = 8
_LONGEST_MENU_LINE = 40
_TOTAL = lazy_regex(r"\W*(?i:(?:grand |sub-?)?total|summe|gesamt|итого)\b|\W*\d+ (?:rows?|results?|items?)\b")


def reasons_for(lines: Sequence[SourceLine], used: Collection[int], document: Document) -> Reasons:
    """By line of the source. `used` are the places in `lines` of the records and their headings."""
    reasons = dict(document.reasons)
    first, last = min(used), max(used)
    of_pages = page_lines(lines, set(range(len(lines))).difference(used))
    short = [len(line.text) <= _LONGEST_MENU_LINE for line in lines]
    around = short[:first] + short[last + 1 :]
    is_copied = sum(around) >= max(_FEWEST_MENU_LINES, len(around) / 2)
    for at, line in enumerate(lines):
        if at in used:
            continue
        text = line.text.strip()
        if PAGE_NUMBER.fullmatch(text) or (first < at < last and at in of_pages and not is_copied):
            reason = "page header"
        elif _TOTAL.match(text):
            reason = "total"
        elif first < at < last:
            reason = "note"
        elif is_copied and short[at]:
            reason = "menu"
        elif at > last:
            reason = "footer"
        else:
            reason = TITLE if (at == 0 or line.heading) and len(text) <= _LONGEST_TITLE else "preamble"
        reasons |= dict.fromkeys(places_of(line), reason)
    reasons.update((place, line.aside) for line in document.lines if line.aside for place in places_of(line))
    return reasons


def places_of(line: SourceLine) -> list[int]:
    return [piece.place for piece in line.excerpt.pieces]
