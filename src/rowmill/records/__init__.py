"""Repeated regions of a tree: their boundaries and the alignment of their fields."""

from rowmill.records.columns import Column, columns_of
from rowmill.records.ranking import ranked_regions
from rowmill.records.region import Record, Region

__all__ = ["Column", "Record", "Region", "columns_of", "ranked_regions"]
