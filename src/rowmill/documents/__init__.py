"""A text to its records: headings, headers, continuations, and what is no record."""

from rowmill.documents.reading import document_drafts, item_draft

__all__ = ["document_drafts", "item_draft"]
