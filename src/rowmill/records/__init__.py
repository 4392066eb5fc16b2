"""The one analysis of a page: its repeated regions, their rank, and the alignment of their fields."""

from rowmill.records.analysis import Analysis, analysis_of
from rowmill.records.column import Column
from rowmill.records.columns import aligned_columns
from rowmill.records.region import Record, Region

__all__ = ["Analysis", "Column", "Record", "Region", "aligned_columns", "analysis_of"]


def ranked_regions(outline, *, overlapping=False):  # type: ignore[no-untyped-def]
    analysis = analysis_of(outline.tree.page)
    return analysis.regions if overlapping else analysis.tables


def columns_of(records, outline, most):  # type: ignore[no-untyped-def]
    from rowmill.records.columns import varying_columns

    return varying_columns(records, most)
