"""What is already laid out in columns: delimited, boxed and aligned text, and the tables of sheets, Word and PDF."""

from rowmill.documents.tables.drafting import grid_draft
from rowmill.documents.tables.plain import plain_table
from rowmill.documents.tables.reading import table_drafts

__all__ = ["grid_draft", "plain_table", "table_drafts"]
