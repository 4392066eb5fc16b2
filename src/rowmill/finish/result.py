"""The table that `tabulate` returns."""

from collections.abc import Sequence
from typing import Any

from rowmill.finish.leftovers import SetAside
from rowmill.table import Table


class FinishedTable(Table):
    """A `Table` that also has `set_aside`, `others` and `recipe`."""

    set_aside: Sequence[SetAside] = ()
    others: Sequence["FinishedTable"] = ()
    recipe: Any = None
    machine: Sequence[Sequence[str | None]] = ()  # For each column, its cells' forms for programs, if any.
