"""Analyses a page once: finds its repeated regions, ranks them, and aligns their fields."""

from rowmill.records.analysis import Analysis, analysis_of
from rowmill.records.column import Column
from rowmill.records.columns import aligned_columns
from rowmill.records.region import Record, Region

__all__ = ["Analysis", "Column", "Record", "Region", "aligned_columns", "analysis_of"]
