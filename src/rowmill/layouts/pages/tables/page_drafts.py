"""Gives a page's tables as drafts, for `tabulate`."""

from collections.abc import Sequence
from dataclasses import replace

from rowmill.errors import InputError, NoTableError
from rowmill.finish.draft import Draft
from rowmill.judge.choosing import PLAIN_SCORE
from rowmill.judge.drafting import grid_draft
from rowmill.layouts.documents import document_drafts
from rowmill.layouts.pages import Region, analysis_of
from rowmill.layouts.pages.tables.assembly import Assembly, rows_of
from rowmill.layouts.pages.tables.embedded import embedded_draft
from rowmill.layouts.pages.tables.finding import LEAST_CHANCE, Find, Preformatted, chance_of, finds, has_prose
from rowmill.layouts.pages.tables.long_tables import long_table_draft
from rowmill.layouts.pages.tables.origins import locate
from rowmill.layouts.pages.tables.region_draft import region_draft
from rowmill.layouts.pages.tables.sites import rows_of_site, with_other_pages
from rowmill.lazy import OnDemand
from rowmill.page import Page
from rowmill.page.embedded import EmbeddedList
from rowmill.sources.lines import plain_document
from rowmill.table import NodeOrigin

_FAINT_CHANCE = 0.04
_SHORT_PAGE = 1_200  # Characters.


def page_drafts(page: Page, *, doubtful: bool = False) -> Sequence[Draft]:
    """The page's tables, the main one first.

    A page that has only prose and menus is refused, unless `doubtful` asks for whatever repeats on it.
    """
    found = finds(page)
    if not found and page.is_shell:
        raise NoTableError(page.shell_advice)
    if not found or not (doubtful or _is_worth_offering(found[0], page)):
        kind = "reads as an article, and " if has_prose(page) else ""
        raise NoTableError(f"{page.name} {kind}holds no list, records or table{' but its menus' if found else ''}")
    return OnDemand(len(found), lambda at: _draft(page, found[at]))


def page_grids(page: Page) -> list[Draft]:
    """The page's `<table>`s, each with every row under its header as it stands."""
    judged = (rows_of(find).judged for find in finds(page) if isinstance(find, Region))
    drafts = [draft for own in judged if own and (draft := grid_draft(own.as_is()))]
    if not drafts:
        raise InputError(f"as_is needs a table that is laid out in columns, and {page.name} has none")
    return [replace(draft, score=PLAIN_SCORE, row_scores=(), locate=locate) for draft in drafts]


def _is_worth_offering(find: Find, page: Page) -> bool:
    """Whether a find may be the page's content, and not just a menu or a box beside it."""
    if isinstance(find, EmbeddedList):
        return find.declared or not has_prose(page)
    chance = chance_of(find)
    if isinstance(find, Preformatted):
        return chance >= LEAST_CHANCE or not has_prose(page)
    is_aside = analysis_of(page).is_aside(find.records[0][0])
    return chance > LEAST_CHANCE or (not is_aside and (chance > _FAINT_CHANCE or len(page.text) < _SHORT_PAGE))


def site_drafts(pages: Sequence[Page], table: int = 0) -> Draft:
    """Draft one table of the first page, with the like records of the others under it, all aligned together."""
    find = finds(pages[0])[table]
    if isinstance(find, Region):
        return region_draft(Assembly(rows_of_site(find, pages[1:], True), finished=True), find, pages[0])
    return _draft(pages[0], with_other_pages(find, pages[1:]))


def _draft(page: Page, find: Find) -> Draft:
    if isinstance(find, Region):
        return long_table_draft(find, page) or region_draft(Assembly(rows_of(find), finished=True), find, page)
    if isinstance(find, Preformatted):
        return _of_text(find)
    return replace(embedded_draft(find), context=[page.title] if page.title else [])


def _of_text(find: Preformatted) -> Draft:
    try:
        draft = document_drafts(plain_document(find.text))[0]
    except NoTableError:
        return Draft([], 0)
    return replace(draft, locate=lambda *_: NodeOrigin(find.block.path))
