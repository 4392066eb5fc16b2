"""Following a listing's pages, a range of addresses or several listings into one table."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field

from rowmill.discover.intake import Intake, Miss, RowsOn
from rowmill.discover.pagers import Pager
from rowmill.discover.repeats import RecordKey, Rows
from rowmill.discover.tally import Run, Taken, Tally
from rowmill.discover.turning import Turner
from rowmill.page import Page
from rowmill.sources.ranges import Starts
from rowmill.sources.walk import Walk
from rowmill.table.display import counted

_PAGES_AT_ONCE = 25  # Pages are aligned together, and a parsed one takes some megabytes.
_MOST_MISSES_IN_A_ROW = 10  # A range has then run past the site's last page.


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
    _done: int = 0  # Of the starts.

    @property
    def taken(self) -> list[Taken]:
        """The pages that are in the table so far, with the first."""
        return self._intake.taken

    def pages(self, own: Rows, rows_on: RowsOn) -> Iterator[Page]:
        """Yield the later pages that have new rows of the listing's kind. The first has its `own`."""
        intake = self._intake = Intake(self.first, rows_on, self.walk, self.starts.own)
        if self.starts.are_listings:
            intake.new_listing()
        run = intake.new_run(self.first.name, is_cut=not self.most)
        if not (self.most or self.starts.addresses):
            intake.taken.append(Taken(run, 0, self.first.name, len(own)))
            return
        intake.take(self.first, own, run, 1)
        if self.most:
            yield from self._turner().onward(run, self.views)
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
        tally = Tally(self.taken, keys, self._intake.runs)
        self.notes += tally.notes
        self.failures += tally.problems
        return tally.rows

    def _listings(self) -> Iterator[Page]:
        longer = int(self._intake.pager.has_more)
        for address in self._other_starts():
            self._intake.new_listing()
            if miss := (yield from self._read(address)):
                (self.failures if miss.is_fault else self.notes).append(miss.reason)
            else:
                longer += self._intake.pager.has_more
        if longer and not self.most:
            verb = "has" if longer == 1 else "have"
            self.notes.append(f"{counted(longer, 'listing')} {verb} more pages, which were not followed")

    def _range(self, run: Run) -> Iterator[Page]:
        """With no following, a range's pages are one run. It may go past both ends, but may have no holes."""
        intake, misses = self._intake, dict[int, Miss]()
        (low, first), (high, last) = [(self.starts.own, Pager(self.first))] * 2
        for address in self._other_starts():
            if address in intake.visited:
                continue
            if (miss := (yield from self._read(address, None if self.most else run))) is None:
                low, first = (intake.start, intake.pager) if intake.start < low else (low, first)
                high, last = (intake.start, intake.pager) if intake.start > high else (high, last)
            elif miss.is_fault and not miss.is_empty:
                self.failures.append(miss.reason)
                run.claims.append(0)  # What is lacking has been told, so no count is to be met.
            else:
                misses[intake.start] = miss
                if sum(at > high for at in misses) == _MOST_MISSES_IN_A_ROW:
                    break
        for at, miss in misses.items():
            if at < high:
                is_hole = miss.is_fault and (at > low or not first.is_first)
                (self.failures if is_hole else self.notes).append(miss.reason)
        if past := [miss.reason for at, miss in misses.items() if at > high]:
            self.notes.append(f"the range goes past the last page: {past[0]}")
        if not self.most:
            self._end_range(run, first, last, bool(past))

    def _end_range(self, run: Run, first: Pager, last: Pager, is_past_the_end: bool) -> None:
        has_ended = is_past_the_end or (first.next_address and not last.has_more)
        run.name, run.is_from_first, run.is_cut = (
            first.page.name,
            first.is_first,
            self.walk.is_cut_short or not has_ended,
        )
        if is_past_the_end and last.promise:
            run.doubt = f"there seem to be more pages after {last.page.name}: {last.promise}"
        elif not (has_ended or self.walk.is_cut_short) and (
            last.has_more or (run.claim or 0) > sum(page.length for page in self.taken)
        ):
            self.notes.append("stopped at the end of the range, as asked; there are more")

    def _other_starts(self) -> Iterator[str]:
        addresses = self.starts.addresses
        others = [at for at in range(len(addresses)) if at != self.starts.own]
        for self._done, self._intake.start in enumerate(others, 1):
            stopped = f"stopped after {self._done:,} of {len(addresses):,} addresses"
            if self._intake.is_shut_out:
                self.failures.append(f"{stopped}, as the site blocks each")
                return
            if not self._goes_on(0):
                self.notes.append(f"{stopped}; run it again to go on")
                return
            yield addresses[self._intake.start]
        self._done = len(addresses)
        self._goes_on(0)

    def _read(self, address: str, run: Run | None = None) -> Generator[Page, None, Miss | None]:
        """Yield the pages of one start. Gives why its first was not taken, if not."""
        turner = self._turner()
        start = yield from turner.started(address, run)
        if isinstance(start, Miss):
            return start
        start[0].is_cut = not self.most
        if self.most:
            yield from turner.onward(*start)
        return None

    def _turner(self) -> Turner:
        return Turner(self._intake, self.most, self._goes_on, self.notes, self.failures, bool(self.starts.addresses))

    def _goes_on(self, left: int) -> bool:
        if not self.starts.addresses:
            return self.walk.goes_on("pages", self.most + 1 - left, self.most + 1)
        stage = "listings" if self.starts.are_listings else "pages"
        return self.walk.goes_on(stage, self._done, len(self.starts.addresses))
