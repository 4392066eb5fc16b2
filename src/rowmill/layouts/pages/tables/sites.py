"""Joins one list over several pages of a site."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, dropwhile

from rowmill.layouts.pages import Region
from rowmill.layouts.pages.tables.assembly import Assembly, rows_of
from rowmill.layouts.pages.tables.finding import Preformatted, finds, like_region
from rowmill.layouts.pages.tables.rows import RecordRows
from rowmill.page import Page
from rowmill.page.embedded import EmbeddedList, item_lists


def rows_of_site(region: Region, others: Sequence[Page], finished: bool) -> RecordRows:
    """Gather a region's rows, and then the like rows of other pages. Each gives just the rows that it would alone."""

    def settled(found: Region) -> RecordRows:
        return Assembly(rows_of(found), finished, splitting=False).rows

    rows = settled(region)
    for page in others:
        if (like := like_region(region.records, page)) and bool((more := settled(like)).cells) >= bool(rows.cells):
            rows.extend(more)
    rows.is_settled = True
    return rows


def with_other_pages(first: EmbeddedList | Preformatted, others: Sequence[Page]) -> EmbeddedList | Preformatted:
    """Extend an embedded list or a preformatted text with its like on other pages, without a repeated header."""
    if isinstance(first, EmbeddedList):
        items = list(first.items)
        for page in others:
            items += next((one.items for one in item_lists(page, [first.syntax]) if one.key == first.key), ())
        return replace(first, items=items)
    own, more = first.text.splitlines(), []
    for page in others:
        lines = next((one.text for one in finds(page) if isinstance(one, Preformatted)), "").splitlines()
        more += [line for line, _ in dropwhile(lambda pair: pair[0] == pair[1], zip(lines, cycle(own)))]
    return first._replace(more="".join(f"\n{line}" for line in more))
