"""A draft once it is finished. `tabulate` adds its recipe and the other tables."""

from collections.abc import Sequence
from typing import Any

from rowmill.finish.leftovers import SetAside
from rowmill.table import Table
from rowmill.table.sheet import Sheet


class FinishedTable(Table):
    """A `Table` that also has `set_aside`, and converts more kinds of value."""

    set_aside: Sequence[SetAside] = ()
    machine: Sequence[Sequence[str | None]] = ()  # For each column, its cells' forms for programs, if any.
    index: Any = None  # The labels of the pandas Series whose items the rows answer.

    def to_sheet(self, *, types: bool = False) -> Sheet:
        """With `types`, money, measures, counts, dates, times and durations become real values too."""
        if not types:
            return super().to_sheet()
        from rowmill.table.typed import typed_sheet

        return typed_sheet(self.columns, self.rows, self.machine)

    def to_pandas(self, *, types: bool = False) -> Any:
        """A `pandas.DataFrame`, with the index of the Series that was tabulated."""
        frame = self._sheet(types).to_pandas()
        return frame if self.index is None else frame.set_axis(self.index)
