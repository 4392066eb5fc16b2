"""A table's columns as real values: money, measures, counts, dates, times and durations."""

from rowmill.table.typed.columns import typed_sheet

__all__ = ["typed_sheet"]
