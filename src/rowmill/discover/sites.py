"""One list over several pages of a site."""

from collections.abc import Sequence
from dataclasses import replace

from rowmill.discover.assembly import Assembly, rows_of
from rowmill.discover.finding import like_region
from rowmill.discover.rows import Rows
from rowmill.page import Page
from rowmill.page.embedded import EmbeddedList, item_lists
from rowmill.records import Region


def rows_of_site(region: Region, others: Sequence[Page], finished: bool) -> Rows:
    """A region's rows, and then the like rows of other pages. Each page gives just the rows that it would alone."""

    def settled(found: Region) -> Rows:
        return Assembly(rows_of(found), finished, splitting=False).rows

    rows = settled(region)
    for page in others:
        if (like := like_region(region.records, page)) and bool((more := settled(like)).cells) >= bool(rows.cells):
            rows.extend(more)
    rows.is_settled = True
    return rows


def embedded_of_site(first: EmbeddedList, others: Sequence[Page]) -> EmbeddedList:
    items = list(first.items)
    for page in others:
        items += next((one.items for one in item_lists(page, [first.syntax]) if one.key == first.key), ())
    return replace(first, items=items)
