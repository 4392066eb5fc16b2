"""A table's values, ready to leave rowmill: what every export starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import count
from typing import Any

from rowmill.errors import needs_extra
from rowmill.table.values import MachineForm, Value


@dataclass
class Sheet:
    names: Sequence[str]
    rows: Sequence[Sequence[Value]]
    notes: list[str] = field(default_factory=list)
    forms: Sequence[Sequence[MachineForm]] = ()  # For each column, its cells' forms for programs, if any.
    separator: str | None = None  # Of the CSV file that the cells are from.
    stamps_dates: bool = False  # Whether pandas gets dates as datetime64, which it can sort, subtract and plot.

    def to_dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.names, row, strict=True)) for row in self.rows]

    def to_pandas(self) -> Any:
        with needs_extra("pandas"):
            import pandas

        # Plain int64 and bool cannot hold an empty cell.
        nullable: dict[type, str] = {int: "Int64", bool: "boolean"}
        if self.stamps_dates:
            nullable[date] = "datetime64[s]"
        series = {name: pandas.Series(values, dtype=nullable.get(kind)) for name, kind, values in self._columns()}
        return pandas.DataFrame(series, index=range(len(self.rows)))

    def to_arrow(self) -> Any:
        with needs_extra("parquet"):
            import pyarrow

        textual: dict[type, Any] = {str: pyarrow.string(), list: pyarrow.list_(pyarrow.string())}
        arrays = {name: pyarrow.array(values, textual.get(kind)) for name, kind, values in self._columns()}
        return pyarrow.table(arrays)

    def to_polars(self) -> Any:
        with needs_extra("polars"):
            import polars

        textual: dict[type, Any] = {str: polars.String, list: polars.List(polars.String)}
        series = {name: polars.Series(values, dtype=textual.get(kind)) for name, kind, values in self._columns()}
        return polars.DataFrame(series)

    def _columns(self) -> list[tuple[str, type, list[Value]]]:
        """Each column's name, one type and values. One many-valued cell makes lists of them all."""
        columns: list[tuple[str, type, list[Value]]] = []
        for at, name in enumerate(self.names):
            values = [row[at] for row in self.rows]
            if any(isinstance(value, list) for value in values):
                values = [[value] if isinstance(value, str) else value for value in values]
            kind = next((type(value) for value in values if value is not None), str)
            columns.append((name, kind, values))
        return columns


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names with their repeats numbered, since an export keyed by name would lose a repeated column."""
    taken = set(names)
    last_number: dict[str, int] = {}
    distinct = []
    for name in names:
        if name in last_number:
            number = next(n for n in count(last_number[name] + 1) if f"{name}_{n}" not in taken)
            last_number[name] = number
            name = f"{name}_{number}"
            taken.add(name)
        else:
            last_number[name] = 1
        distinct.append(name)
    return distinct
