"""A draft once it is finished. `tabulate` adds its recipe and the other tables."""

from collections.abc import Sequence

from rowmill.finish.leftovers import SetAside
from rowmill.table import Table
from rowmill.table.sheet import Sheet
from rowmill.table.values import MachineForm


class FinishedTable(Table):
    """A `Table` that also has `set_aside`, and converts more kinds of value."""

    set_aside: Sequence[SetAside] = ()
    separator: str | None = None  # Of the CSV file that it is from.
    machine: Sequence[Sequence[tuple[str, MachineForm] | None]] = ()  # By column: each text with its form for programs.

    def to_sheet(self, *, types: bool = False) -> Sheet:
        """With `types`, money, measures, counts, dates, times and durations become real values too."""
        sheet = Sheet(self.columns, self.rows, forms=self._forms_of_cells(), separator=self.separator)
        if not types:
            return sheet
        from rowmill.table.typed import typed_sheet

        return typed_sheet(sheet, adds_columns=True)

    def _forms_of_cells(self) -> list[list[MachineForm]]:
        """A caller may have edited, sorted or dropped rows, so a form counts only where its text still stands."""
        return [
            [pair[1] if pair and pair[0] == row[at] else None for pair, row in zip(pairs, self.rows, strict=True)]
            if len(pairs) == len(self.rows)
            else []
            for at, pairs in enumerate(self.machine if len(self.machine) == len(self.columns) else ())
        ]
