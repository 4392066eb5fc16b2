"""Moved to `rowmill.documents.tables.saved_lists`."""

from rowmill.documents.tables.saved_lists import split_document

__all__ = ["split_document"]
