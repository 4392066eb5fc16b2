"""Cells that a layout gave in bulk: their texts are at hand, and an excerpt is made only when it is asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast, overload

import numpy as np

from rowmill.lazy import OnDemand
from rowmill.table.values import Stored
from rowmill.text.excerpts import Excerpt
from rowmill.text.forms import Forms

Item = TypeVar("Item")
FEW_ROWS = 1_000  # So many are quick to take one by one.


@dataclass(eq=False)
class BulkRecords:
    """The records of a long table. The lines of all but the `examined` ones hold nothing besides their cells."""

    columns: Sequence[list[str | None]]
    cell_at: Callable[[int, int], Excerpt | None]  # From a record's number and a column's.
    starts: Sequence[int]  # The line of the source that each record starts on, or -1,
    stops: Sequence[int]  # and the one after its last.
    examined: Sequence[int] = ()
    stored: Sequence[Sequence[Stored | None]] = ()  # A workbook's own values, by columns.
    forms: Sequence[Forms] = ()  # Of the columns, if they are known.
    nodes: Sequence[object] = ()  # On a page, which has no lines, the element that holds each record.
    headings: int = 0  # So many first columns stand on lines above the records.
    share_lines: bool = False  # As in long form, where it takes all of a line's records to account for it.

    @cached_property
    def of_several_lines(self) -> list[int]:
        return list(np.flatnonzero(np.subtract(self.stops, self.starts) > 1).tolist())

    @cached_property
    def lines(self) -> set[int]:
        """All that the records stand on."""
        lines = set(self.starts)
        lines.update(*(range(self.starts[row], self.stops[row]) for row in self.of_several_lines))
        lines.discard(-1)
        return lines

    def of_rows(self, rows: Sequence[int | None]) -> "BulkRecords":
        """Just these records, in this order. None gives an empty one."""

        def picked(values: Sequence[Item], nothing: Item) -> list[Item]:
            return [nothing if row is None else values[row] for row in rows]

        examined, places = set(self.examined), range(len(self.starts))
        return BulkRecords(
            OnDemand(len(self.columns), lambda column: picked(self.columns[column], None)),
            lambda row, column: self.cell_at(rows[row] or 0, column),
            picked(self.starts, -1),
            picked(self.stops, -1),
            [at for at, row in enumerate(rows) if row in examined or self.share_lines],
            OnDemand(len(self.stored), lambda column: picked(self.stored[column], None)),
            OnDemand(len(self.forms), lambda column: self.forms[column].of_rows(np.array(picked(places, -1), int))),
            picked(self.nodes, None) if self.nodes else (),
            self.headings,
        )


class BulkCells(Sequence[Excerpt | None]):
    """One column of some records, with the cells that were `changed` since."""

    def __init__(self, records: BulkRecords, column: int, changed: Mapping[int, Excerpt | None] = {}) -> None:
        self.records, self.column, self.changed = records, column, changed
        self.values = list(records.columns[column]) if changed else records.columns[column]
        for row, cell in changed.items():
            self.values[row] = cell.text if cell else None

    @cached_property
    def texts(self) -> list[str]:
        return cast(list[str], self.values) if all(self.values) else list(filter(None, self.values))

    @cached_property
    def forms(self) -> Forms:
        if not self.records.forms:
            return Forms.of(self.values)
        return self.records.forms[self.column].with_values({row: self.values[row] for row in self.changed})

    def __len__(self) -> int:
        return len(self.values)

    @overload
    def __getitem__(self, at: int) -> Excerpt | None: ...
    @overload
    def __getitem__(self, at: slice) -> list[Excerpt | None]: ...
    def __getitem__(self, at: int | slice) -> Excerpt | list[Excerpt | None] | None:
        if isinstance(at, slice):
            return list(map(self.__getitem__, range(len(self))[at]))
        if not self.values[at]:
            return None
        return self.changed.get(at % len(self)) or self.records.cell_at(at % len(self), self.column)

    def __iter__(self) -> Iterator[Excerpt | None]:
        return map(self.__getitem__, range(len(self)))
