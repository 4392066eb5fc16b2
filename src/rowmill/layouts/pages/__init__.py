"""Analyses a page once: finds its repeated regions, ranks them, and aligns their fields."""

from rowmill.layouts.pages.columns.aligned import aligned_columns
from rowmill.layouts.pages.columns.column import Column
from rowmill.layouts.pages.regions.analysis import Analysis, analysis_of
from rowmill.layouts.pages.regions.region import Record, Region

__all__ = ["Analysis", "Column", "Record", "Region", "aligned_columns", "analysis_of"]
