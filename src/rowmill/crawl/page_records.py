"""What `read` finds on a page, beside its plain lists."""

from collections.abc import Iterator

from rowmill.crawl.found import TOO_FEW_LINES, Found
from rowmill.crawl.options import Options
from rowmill.crawl.page_lists import page_lists
from rowmill.discover.reading import assemblies
from rowmill.discover.verbatim import verbatim_table
from rowmill.layouts.pages.tables.finding import chance_of
from rowmill.page import Page


def page_records(page: Page, options: Options) -> Iterator[Found]:
    taken: set[int] = set()
    for found, region in assemblies(page):
        if not found.is_plain:
            taken |= {parent.dom.mem_id for record in found.records if (parent := record[0].parent)}
            table = (
                verbatim_table(found, chance_of(region)) if len(found.records) >= options.min_lines else TOO_FEW_LINES
            )
            holder = found.records[0][0].parent
            yield Found("records", table, holder.dom if holder else None)
    yield from page_lists(page, options, taken)
