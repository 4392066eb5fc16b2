"""Following a listing's pages into one table, and saying why they end."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rowmill.discover.blocks import LOGIN, MOST_BLOCKS_IN_A_ROW, block_of, fitting_share, is_emptied, reached
from rowmill.discover.pagers import Pager, has_no_next_link
from rowmill.discover.repeats import RecordKey, Rows
from rowmill.discover.tally import Run, Taken, Tally, count_on
from rowmill.errors import RowmillError
from rowmill.page import Page
from rowmill.sources.fetch import MissingPageError, RefusedError
from rowmill.sources.ranges import Starts
from rowmill.sources.walk import Walk
from rowmill.table.display import counted

RowsOn = Callable[[Page], tuple[Rows, Rows]]  # The first page's rows and this page's, in the same columns.

_PAGES_AT_ONCE = 25  # Pages are aligned together, and a parsed one takes some megabytes.
_MOST_MISSES_IN_A_ROW = 10  # A range has then run past the site's last page.
_LEAST_FIT = 0.5
_ADVICE = "; try --render, or give the address with a range, as in ?page={1..20}"


class _Ending(NamedTuple):
    """Why a page was not taken. Unless it is a fault, the listing has only come to its end."""

    reason: str
    is_fault: bool = False
    is_empty: bool = False


@dataclass
class NextPages:
    """A first page and up to `most` after it, each fetched when it is asked for. Why they end is told.

    `views` are the later states of a first page that was made to show more in a browser, and stand in for pages.
    Each of the other `starts` is read and followed in the same way.
    """

    first: Page
    views: Sequence[Page]
    most: int
    walk: Walk
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    starts: Starts = field(default_factory=Starts)
    taken: list[Taken] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._runs: list[Run] = []
        self._visited: set[str] = set()
        self._seen: set[int] = set()  # The rows of each page.
        self._start, self._left, self._done = self.starts.own, self.most, 0
        self._blocks = 0  # In a row.
        self._pager = Pager(self.first)  # Of the last page that was taken.

    def pages(self, own: Rows, rows_on: RowsOn) -> Iterator[Page]:
        """Yield the later pages that have new rows of the listing's kind, as each is added to `taken`."""
        self._rows_on = rows_on
        run = self._new_run(self.first)
        self._take(self.first, own, run, 1)
        if self.most:
            yield from self._onward(run, self.first, self.views)
        else:
            run.is_cut = True
        if self.starts.addresses:
            yield from self._listings() if self.starts.are_listings else self._range(run)

    def batches(self, rows_of: Callable[[list[Page]], Rows]) -> Iterator[list[Page]]:
        """Yield the pages that have new rows, in at least one batch. `rows_of` aligns the records of some pages.

        Each batch starts with the first page, since the table, its columns and any examples are that page's.
        """
        own, batch = rows_of([self.first]), [self.first]

        def rows_on(page: Page) -> tuple[Rows, Rows]:
            rows = rows_of([self.first, page])
            return rows[: len(own)], rows[len(own) :]

        for page in self.pages(own, rows_on):
            batch.append(page)
            if len(batch) > _PAGES_AT_ONCE:
                yield batch
                batch = [self.first]
        if len(batch) > 1 or len(self.taken) == 1:
            yield batch

    def measure(self, batch: list[Page], length: int, length_of: Callable[[list[Page]], int]) -> None:
        """Count the last batch's pages again if it has not the rows that they had, each beside the first."""
        later = self.taken[len(self.taken) - len(batch) + 1 :]
        if self.taken[0].length + sum(page.length for page in later) != length:
            ends = [self.taken[0].length]
            for count in range(2, len(batch)):
                ends.append(max(ends[-1], min(length, length_of(batch[:count]))))
            ends.append(max(ends[-1], length))
            counted_again = [page._replace(length=ends[at + 1] - ends[at]) for at, page in enumerate(later)]
            self.taken[len(self.taken) - len(later) :] = counted_again

    def kept(self, keys: Sequence[RecordKey]) -> list[int]:
        """Which of all the pages' rows to keep, in order. Repeats, and a count that they fall short of, are told."""
        tally = Tally(self.taken, keys, self._runs)
        self.notes += tally.notes
        self.failures += tally.problems
        return tally.rows

    def _listings(self) -> Iterator[Page]:
        longer = int(self._pager.has_more)
        for address in self._other_starts():
            self._visited, self._seen = set(), set()
            ending = yield from self._from(address, True)
            if ending:
                (self.notes if ending.is_empty and not ending.is_fault else self.failures).append(ending.reason)
            else:
                longer += self._pager.has_more
        if longer and not self.most:
            verb = "has" if longer == 1 else "have"
            self.notes.append(f"{counted(longer, 'listing')} {verb} more pages, which were not followed")

    def _range(self, run: Run) -> Iterator[Page]:
        """With no following, a range's pages are one run. It may go past both ends, but may have no holes."""
        pagers, misses = {self.starts.own: self._pager}, dict[int, _Ending]()
        for address in self._other_starts():
            if address in self._visited:
                continue
            if (ending := (yield from self._from(address, True, None if self.most else run))) is None:
                pagers = {min(pagers): pagers[min(pagers)], max(pagers): pagers[max(pagers)], self._start: self._pager}
            elif ending.is_fault and not ending.is_empty:
                self.failures.append(ending.reason)
                run.claims.append(0)  # What is lacking has been told, so no count is to be met.
            else:
                misses[self._start] = ending
                if sum(at > max(pagers) for at in misses) == _MOST_MISSES_IN_A_ROW:
                    break
        first, last = pagers[min(pagers)], pagers[max(pagers)]
        self.failures += (
            miss.reason
            for at, miss in misses.items()
            if miss.is_fault and at < max(pagers) and (at > min(pagers) or not first.is_first)
        )
        if past := [miss.reason for at, miss in misses.items() if at > max(pagers)]:
            self.notes.append(f"the range goes past the last page: {past[0]}")
        if self.most:
            return
        run.name, run.is_from_first = first.page.name, first.is_first
        run.is_cut = self.walk.is_cut_short or not (past or (first.next_address and not last.has_more))
        if past and last.promise:
            run.doubt = f"there seem to be more pages after {last.page.name}: {last.promise}"
        elif run.is_cut and (last.has_more or (run.claim or 0) > sum(page.length for page in self.taken)):
            self.notes.append("stopped at the end of the range, as asked; there are more")

    def _other_starts(self) -> Iterator[str]:
        addresses = self.starts.addresses
        others = [at for at in range(len(addresses)) if at != self.starts.own]
        for self._done, self._start in enumerate(others, 1):
            if self._is_shut_out:
                self.failures.append(
                    f"left {len(addresses) - self._done:,} of the addresses unread, as the site blocks each"
                )
                return
            if not self._goes_on():
                self.notes.append(f"stopped after {self._done} of {len(addresses):,} addresses; run it again to go on")
                return
            self._left = self.most
            yield addresses[self._start]
        self.walk.goes_on(self._stage, len(addresses), len(addresses))

    def _from(self, address: str, is_start: bool, run: Run | None = None) -> Generator[Page, None, _Ending | None]:
        """Read a listing's first page, or a letter's, and follow it. Gives why that page was not taken, if not."""
        fetched = self._fetched(address, self._left)
        if isinstance(fetched, _Ending):
            return fetched
        page, *views = fetched
        run = run or self._new_run(page)
        if ending := self._judged(page, address, run, 1):
            return ending
        yield page
        if self.most:
            yield from self._onward(run, page, views, is_start)
        elif self.starts.are_listings:
            run.is_cut = True
        return None

    def _onward(self, run: Run, page: Page, views: Sequence[Page], with_letters: bool = True) -> Iterator[Page]:
        letters = self._pager.letters if with_letters else []
        number, ending = yield from self._turned(run, page, views)
        name = f"page {number}" + f" of {run.name}" * bool(self.starts.addresses or letters or not with_letters)
        if run.is_cut and not ending:
            self.notes.append(
                f"stopped after {name}, as asked; there {'may be' if self._is_unfolded(page) else 'are'} more"
            )
        elif ending and ending.is_fault:
            run.is_cut = True
            self.failures.append(f"stopped after {name}: {ending.reason}")
        else:
            self._doubt(run, name, number == 1 and not self._is_unfolded(page))
            if not (run.doubt or self.starts.addresses or letters) and with_letters:
                advice = '; if it has a "load more" button or scrolls, render it' * (number == 1)
                if ending or not self.walk.render or number > 1 + len(views):
                    self.notes.append(
                        f"stopped after {name}: {ending.reason if ending else 'it has no next link' + advice}"
                    )
        if letters and not (run.is_cut and not ending):
            yield from self._by_letters(run, page, letters)

    def _doubt(self, run: Run, name: str, is_alone: bool) -> None:
        """A last page may have a dead "next" button, so buttons count only where no page has led on."""
        is_grown = self._is_unfolded(self._pager.page) and not run.shows_rows_again
        if sign := (not is_grown and self._pager.promise) or (is_alone and self._pager.out_of_reach):
            advice = _ADVICE.replace("try --render, or ", "") if self.walk.render else _ADVICE
            run.doubt = f"stopped after {name}, but there seem to be more: {sign}{advice * is_alone}"

    def _turned(self, run: Run, page: Page, views: Sequence[Page]) -> Generator[Page, None, tuple[int, _Ending | None]]:
        """Yield a run's later pages. Gives the number of the last, and why another was not taken."""
        number, unfolding = 1, self.walk.endings.get(page.name)
        run.shows_rows_again = bool(views)
        for view in views:
            ending = self._judged(view, None, run, number + 1)
            if ending and ending.is_fault:
                return number, ending
            if not ending:
                number += 1
                yield view
        if unfolding:
            self._left -= unfolding.steps
            run.is_cut = unfolding.is_cut
            if unfolding.fault or unfolding.is_cut:
                return number, _Ending(unfolding.fault, True) if unfolding.fault else None
        while True:
            goes_on = self._goes_on()
            if (link := self._pager.next_address) is None:
                return number, None
            try:
                address = self.walk.address(self._pager.page, link)
            except RowmillError as error:
                run.is_cut = not goes_on
                return number, _Ending(str(error), True) if goes_on else None
            if address in self._visited:
                return number, _Ending("its next link leads back")
            if not goes_on or self._left <= 0:
                run.is_cut = True
                return number, None
            self._left -= 1
            fetched = self._fetched(address, 0)
            if (
                ending := fetched
                if isinstance(fetched, _Ending)
                else self._judged(fetched[0], address, run, number + 1)
            ):
                return number, ending
            number += 1
            yield self._pager.page

    def _by_letters(self, first: Run, page: Page, links: list[str]) -> Iterator[Page]:
        for link in links:
            try:
                address = self.walk.address(page, link)
            except RowmillError as error:
                self.failures.append(str(error))
                continue
            if address in self._visited:
                continue
            if self._left <= 0 or self._is_shut_out or not self._goes_on():
                self._runs.append(Run(first.listing, address, is_cut=True))
                self.notes.append(f"stopped before {address}{', as asked' * (not self._is_shut_out)}; there are more")
                return
            self._left -= 1
            ending = yield from self._from(address, False)
            if ending and ending.is_fault:
                self._runs.append(Run(first.listing, address, is_cut=True))
                self.failures.append(ending.reason)

    def _fetched(self, address: str, more: int) -> list[Page] | _Ending:
        self._visited.add(address)
        try:
            return self.walk.linked_views(address, more, has_no_next_link)
        except RowmillError as error:
            self._blocks += isinstance(error, RefusedError)
            return _Ending(str(error), is_fault=True, is_empty=isinstance(error, MissingPageError))

    def _judged(self, page: Page, address: str | None, run: Run, number: int) -> _Ending | None:
        """Take the page, or say why not."""
        name = reached(address, page) if address else f"the next view of {page.name}"
        try:
            own, rows = self._rows_on(page)
            block = block_of(page, self.first)
        except RowmillError as error:
            return _Ending(str(error), is_fault=True)
        # A record may well be called "Access denied", so rows that fit in every way overrule such words.
        if block != LOGIN and any(map(any, rows)) and fitting_share(own, rows) >= (1 if block else _LEAST_FIT):
            self._blocks = 0
            is_first_again = rows == own and run.listing == self._runs[0].listing
            if is_first_again or hash(repr(rows)) in self._seen:
                return _Ending(f"{name} holds no new rows")
            self._take(page, rows, run, number)
            return None
        if not block and is_emptied(page, self.first):
            return _Ending(f"{name} holds no rows", is_empty=True)
        self._blocks += bool(block)
        self.walk.forget(address or run.name)
        return _Ending(f"{name} is {block + ', and ' if block else ''}not a page of the listing", is_fault=True)

    def _take(self, page: Page, rows: Rows, run: Run, number: int) -> None:
        self.taken.append(Taken(run, self._start, page.name, len(rows)))
        self._visited |= {page.url or page.name, page.name}
        self._seen.add(hash(repr(rows)))
        self._pager = Pager(page, number)
        if (self.most or self.starts.addresses) and (claim := count_on(page, rows)):
            run.claims.append(claim)

    def _new_run(self, page: Page) -> Run:
        is_walk = bool(self.most or self.starts.addresses)
        self._runs.append(Run(self._start * self.starts.are_listings, page.name, is_walk and Pager(page).is_first))
        return self._runs[-1]

    def _is_unfolded(self, page: Page) -> bool:
        return page.name in self.walk.endings and self.walk.endings[page.name].steps > 0

    @property
    def _is_shut_out(self) -> bool:
        return self._blocks >= MOST_BLOCKS_IN_A_ROW

    @property
    def _stage(self) -> str:
        return "listings" if self.starts.are_listings else "pages"

    def _goes_on(self) -> bool:
        if self.starts.addresses:
            return self.walk.goes_on(self._stage, self._done, len(self.starts.addresses))
        return self.walk.goes_on("pages", self.most + 1 - self._left, self.most + 1)
