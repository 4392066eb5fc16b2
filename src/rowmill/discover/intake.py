"""Takes in a walk's pages one by one: those that have new records of the listing's kind, and no others."""

from collections.abc import Callable
from typing import NamedTuple

from rowmill import limits
from rowmill.discover.blocks import LOGIN, block_of, has_own_words, is_emptied, reached
from rowmill.discover.like_rows import are_frame, fitting_share
from rowmill.discover.pagers import Pager, has_no_next_link
from rowmill.discover.repeats import Rows
from rowmill.discover.tally import Run, Taken, count_on
from rowmill.errors import RowmillError
from rowmill.page import Page
from rowmill.sources.statuses import MissingPageError, RefusedError
from rowmill.sources.walk import Walk

RowsOn = Callable[[Page], tuple[Rows, Rows]]  # The first page's rows and this page's, in the same columns.

_LEAST_FIT, _SURE_FIT = 0.5, 0.75


class Miss(NamedTuple):
    """Why a page was not taken. Unless it is a fault, the listing has only come to its end."""

    reason: str
    is_fault: bool = False
    is_empty: bool = False  # With `is_fault`, the server has no such page.


class Intake:
    """Fetches and judges the pages after the `first`. Those that are `taken` count as the present `start`'s."""

    def __init__(self, first: Page, rows_on: RowsOn, walk: Walk, start: int) -> None:
        self.first, self.rows_on, self.walk, self.start = first, rows_on, walk, start
        self.taken: list[Taken] = []
        self.runs: list[Run] = []
        self.visited: set[str] = set()
        self.pager = Pager(first)  # Of the last page that was taken.
        self._listing = 0
        self._seen: set[int] = set()  # The rows of each page of the listing.
        self._blocks = 0  # In a row.

    @property
    def is_shut_out(self) -> bool:
        """Whether the site has blocked so many pages in a row that it is to be left alone."""
        return self._blocks >= limits.BLOCKS_IN_A_ROW

    def new_listing(self) -> None:
        """From now on, pages are of another listing, which may have the same records."""
        self._listing, self.visited, self._seen = self.start, set(), set()

    def new_run(self, name: str, *, is_cut: bool = False) -> Run:
        self.runs.append(Run(self._listing, name, is_cut=is_cut))
        return self.runs[-1]

    def fetched(self, address: str, more: int = 0) -> list[Page] | Miss:
        """The page at an address and, in a browser, its views after being asked for `more` so many times."""
        self.visited.add(address)
        try:
            return self.walk.linked_views(address, more, has_no_next_link)
        except RowmillError as error:
            self._blocks += isinstance(error, RefusedError)
            return Miss(str(error), is_fault=True, is_empty=isinstance(error, MissingPageError))

    def judged(self, page: Page, address: str | None, run: Run, number: int) -> Miss | None:
        """Take the `number`th page of a run, or say why not. A view has no address."""
        name = reached(address, page) if address else f"the next view of {page.name}"
        try:
            own, rows = self.rows_on(page)
            block = block_of(page, self.first)
        except RowmillError as error:
            return Miss(str(error), is_fault=True)
        if block != LOGIN and self._are_records(page, own, rows, bool(block)):
            self._blocks = 0
            if hash(repr(rows)) in self._seen or (rows == own and run.listing == self.runs[0].listing):
                return Miss(f"{name} holds no new rows")
            self.take(page, rows, run, number)
            return None
        if not block and is_emptied(page, self.first):
            return Miss(f"{name} holds no rows", is_empty=True)
        self._blocks += bool(block)
        self.walk.forget(address or run.name)
        return Miss(f"{name} is {block + ', and ' if block else ''}not a page of the listing", is_fault=True)

    def take(self, page: Page, rows: Rows, run: Run, number: int) -> None:
        self.pager = Pager(page, number)
        if not self.taken or self.taken[-1].run is not run:
            run.is_from_first = self.pager.is_first
        self.taken.append(Taken(run, self.start, page.name, len(rows)))
        self.visited |= {page.url or page.name, page.name}
        self._seen.add(hash(repr(rows)))
        if claim := count_on(page, rows):
            run.claims.append(claim)

    def _are_records(self, page: Page, own: Rows, rows: Rows, is_suspect: bool) -> bool:
        """A record may well be called "Access denied", so rows that fit in every way overrule what a page says."""
        if not any(map(any, rows)) or are_frame(rows, own, self.first):
            return False
        fit = fitting_share(own, rows)
        if fit >= _SURE_FIT or is_suspect:
            return fit == 1 or not is_suspect
        # Its goods may be sold out, or in another variant of the template. It is then the listing's in other ways.
        pager, is_full = Pager(page), 2 * len(rows) > len(own)
        is_paged = pager.has_more or not pager.is_alone
        if fit < _LEAST_FIT:
            return is_full and is_paged
        return is_full or is_paged or not has_own_words(page, self.first, rows)
