"""The one analysis of a page: its repeated regions, their rank, and the alignment of their fields."""

from rowmill.records.analysis import Analysis, analysis_of
from rowmill.records.column import Column
from rowmill.records.columns import aligned_columns
from rowmill.records.region import Record, Region

__all__ = ["Analysis", "Column", "Record", "Region", "aligned_columns", "analysis_of"]
