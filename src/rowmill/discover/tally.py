"""The account of a walk through listings: which rows are one record, and whether the site says that there are more."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from rowmill.discover.blocks import plain_lines
from rowmill.discover.repeats import RecordKey, Rows, first_copies
from rowmill.page import Page
from rowmill.table.display import counted
from rowmill.text.paging import claimed_count

_COUNTS_OF_OTHERS = frozenset({"a", "button", "select", "label"})  # Such as a category's, or a filter's.


@dataclass(eq=False)
class Run:
    """Pages that follow one another. A listing has one run, or one for each letter of its index."""

    listing: int
    name: str
    is_from_first: bool = False  # Whether its first page is the site's own first.
    is_cut: bool = False  # It was stopped, by a limit or by a fault that has been told.
    doubt: str | None = None  # Why there seem to be more pages, although it ended by itself.
    shows_rows_again: bool = False  # As a list that is scrolled in a browser does.
    claims: list[int] = field(default_factory=list)

    @property
    def claim(self) -> int | None:
        """The site's own count. Records may come and go while it is read, so the lowest holds."""
        return min(self.claims, default=None)


class Taken(NamedTuple):
    """A page whose rows are in the table. `start` is the number of the address that led to it."""

    run: Run
    start: int
    name: str
    length: int


def count_on(page: Page, rows: Rows) -> int | None:
    """How many records the page says that its listing has. What a record says of itself does not count."""
    lines = [line for line in plain_lines(page, _COUNTS_OF_OTHERS) if claimed_count(line) is not None]
    cells = [cell for row in rows for cell in row if isinstance(cell, str) and not cell.isdigit()] if lines else []
    own = (line for line in lines if not any(line in cell or (cell in line and claimed_count(cell)) for cell in cells))
    return claimed_count("\n".join(own))


class Tally:
    """Works out `rows`: the places of the records to keep, in the site's order. `keys` go with the pages as `taken`."""

    def __init__(self, taken: Sequence[Taken], keys: Sequence[RecordKey], runs: Sequence[Run]) -> None:
        self.rows: list[int] = []
        self.notes: list[str] = []
        self.problems: list[str] = []
        self._keys = keys
        pages, at = [], 0
        for page in taken:
            pages.append((page, range(at, at := at + page.length)))
        pages.sort(key=lambda pair: pair[0].start)
        shortfalls: list[tuple[str, int, int]] = []
        cut = {run.listing for run in runs if run.is_cut}
        self._left_out = self._alike = 0
        for listing, own in groupby(pages, key=lambda pair: pair[0].run.listing):
            shortfalls += self._settled(list(own), listing in cut)
        if self._left_out:
            self.notes.append(f"left out {counted(self._left_out, 'row')} that an earlier page had too")
        if self._alike:
            self.notes.append(
                f"kept {counted(self._alike, 'row')} that an earlier page has too, as records of their own"
            )
        self.problems += (
            f"{name} says that it has {counted(claim, 'record')}, but only {found:,} could be read"
            for name, claim, found in shortfalls
            if claim != len(self.rows)  # Or it is the count of the whole site.
        )

    def _settled(self, pages: list[tuple[Taken, range]], is_cut: bool) -> Iterator[tuple[str, int, int]]:
        """Keep one listing's rows, and yield each name and count that they fall short of."""
        runs = list(dict.fromkeys(page.run for page, _ in pages))
        kept, read = self._without_repeats(pages), sum(len(rows) for _, rows in pages)
        self.rows += kept
        self._left_out += read - len(kept)
        self._alike += len(kept) - sum(map(len, first_copies([self._keys[r.start : r.stop] for _, r in pages])))
        found = {
            run: len(self._without_repeats(list(own))) for run, own in groupby(pages, key=lambda pair: pair[0].run)
        }
        claims = {run.claim for run in runs if run.claim}
        is_one_count = len(claims) == 1 and not any(found[run] == run.claim for run in runs)
        if is_one_count and not is_cut and runs[0].is_from_first and len(kept) < min(claims):
            yield runs[0].name, min(claims), len(kept)
        for run in runs:
            is_met = run.claim is not None and (len(kept) if is_one_count else found[run]) >= run.claim
            if run.doubt and not is_met:
                self.problems.append(run.doubt)
            if not (is_one_count or is_met or run.is_cut) and run.claim and run.claim != len(kept):
                yield from [(run.name, run.claim, found[run])] * (run.is_from_first or run is not runs[0])

    def _without_repeats(self, pages: list[tuple[Taken, range]]) -> list[int]:
        keys = [self._keys[rows.start : rows.stop] for _, rows in pages]
        once, with_alike = first_copies(keys), first_copies(keys, only_linked=True)
        # Equal rows with no page of their own may be two records. One page may show that, or the site's count.
        claim = pages[0][0].run.claim
        has_twins = any(len(set(own)) < len(own) for own in keys) and claim != sum(map(len, once))
        are_records = (has_twins or claim == sum(map(len, with_alike))) and not pages[0][0].run.shows_rows_again
        places = with_alike if are_records else once
        return [rows[at] for (_, rows), own in zip(pages, places, strict=True) for at in own]
