"""Goes from a listing's first page through its next ones and its other letters, and says why they end."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass

from rowmill.discover.intake import Intake, Miss
from rowmill.discover.tally import Run
from rowmill.errors import RowmillError
from rowmill.page import Page

_BY_RANGE = "give the address with a range, as in ?page={1..20}"
_LEADS_BACK = Miss("its next link leads back")


@dataclass
class Turner:
    """Turns up to `left` pages of one listing. `goes_on` is told how many are left, and may call a stop.

    Where the listing `is_one_of_many`, an ordinary end is not worth a note.
    """

    intake: Intake
    left: int
    goes_on: Callable[[int], bool]
    notes: list[str]
    failures: list[str]
    is_one_of_many: bool = False

    def started(self, address: str, run: Run | None = None) -> Generator[Page, None, tuple[Run, list[Page]] | Miss]:
        """Yield the page at an address, as the first of a run. Gives that run and the page's views, or why not."""
        fetched = self.intake.fetched(address, self.left)
        if isinstance(fetched, Miss):
            return fetched
        run = run or self.intake.new_run(fetched[0].name)
        if miss := self.intake.judged(fetched[0], address, run, 1):
            return miss
        yield fetched[0]
        return run, fetched[1:]

    def onward(self, run: Run, views: Sequence[Page]) -> Iterator[Page]:
        """Yield the pages after the one that was just taken, and then those of its index's other letters."""
        page, letters = self.intake.pager.page, self.intake.pager.letters
        self.is_one_of_many = self.is_one_of_many or bool(letters)
        yield from self._to_the_end(run, views)
        for link in letters:
            try:
                address = self.intake.walk.address(page, link)
            except RowmillError as error:
                self.failures.append(str(error))
                continue
            if address in self.intake.visited:
                continue
            if self.left <= 0 or self.intake.is_shut_out or not self.goes_on(self.left):
                self.intake.new_run(address, is_cut=True)
                self.notes.append(f"stopped before {address}; there are more")
                return
            self.left -= 1
            start = yield from self.started(address)
            if not isinstance(start, Miss):
                yield from self._to_the_end(*start)
            elif start.is_fault:
                self.intake.new_run(address, is_cut=True)
                self.failures.append(start.reason)

    def _to_the_end(self, run: Run, views: Sequence[Page]) -> Iterator[Page]:
        before, ending = len(self.intake.taken) - 1, self.intake.walk.endings.get(self.intake.pager.page.name)
        run.shows_rows_again, steps = bool(views), ending.steps if ending else 0
        self.left -= steps
        miss = yield from self._viewed(run, views)
        if ending and not miss:
            run.is_cut, miss = ending.is_cut, Miss(ending.fault, is_fault=True) if ending.fault else None
        if not (miss or run.is_cut):
            miss = yield from self._linked(run)
        count = len(self.intake.taken) - before
        stopped = f"stopped after page {count}" + f" of {run.name}" * self.is_one_of_many
        if run.is_cut and not miss:
            self.notes.append(f"{stopped}, as asked; there {'may be' if steps else 'are'} more")
        elif miss and miss.is_fault:
            run.is_cut = True
            # A last page may link to one that is not there, which the site's own count can show.
            run.doubt = f"{stopped}: {miss.reason}" if miss.is_empty else None
            self.failures += [f"{stopped}: {miss.reason}"] * (not miss.is_empty)
        elif sign := self._sign_of_more(miss, count == 1 and not steps, bool(steps and not views)):
            run.doubt = f"{stopped}, but there seem to be more: {sign}"
        elif not self.is_one_of_many and (miss or count > 1 + len(views) or not self.intake.walk.render):
            advice = '; if it has a "load more" button or scrolls, render it' * (count == 1)
            self.notes.append(f"{stopped}: {miss.reason if miss else 'it has no next link' + advice}")

    def _sign_of_more(self, miss: Miss | None, is_alone: bool, has_grown: bool) -> str | None:
        """A list that has grown still shows its first number, and a last page may have a dead "next" button."""
        pager = self.intake.pager
        if has_grown or (miss is _LEADS_BACK and len(self.intake.runs) > 1):  # It has met another run.
            return None
        sign = pager.promise or (pager.out_of_reach if is_alone else None)
        return (
            f"{sign}; {'try --render, or ' * (not self.intake.walk.render)}{_BY_RANGE}" if sign and is_alone else sign
        )

    def _viewed(self, run: Run, views: Sequence[Page]) -> Generator[Page, None, Miss | None]:
        for view in views:
            if (miss := self.intake.judged(view, None, run, self.intake.pager.number + 1)) is None:
                yield view
            elif miss.is_fault:
                return miss
        return None

    def _linked(self, run: Run) -> Generator[Page, None, Miss | None]:
        """Yield the pages that next links lead to. Gives why the last of those was not taken, if not."""
        intake = self.intake
        while True:
            goes_on = self.goes_on(self.left) and self.left > 0
            if (link := intake.pager.next_address) is None:
                return None
            try:
                address = intake.walk.address(intake.pager.page, link)
            except RowmillError as error:
                run.is_cut = True
                return Miss(str(error), is_fault=True) if goes_on else None
            if address in intake.visited:
                return _LEADS_BACK
            if not goes_on:
                run.is_cut = True
                return None
            self.left -= 1
            fetched = intake.fetched(address)
            if isinstance(fetched, Miss):
                return fetched
            if miss := intake.judged(fetched[0], address, run, intake.pager.number + 1):
                return miss
            yield fetched[0]
