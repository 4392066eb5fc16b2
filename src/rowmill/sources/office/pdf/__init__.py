"""A PDF's text layer as a document: lines in reading order, and rows of cells where lines are ruled."""

from rowmill.sources.office.pdf.reading import pdf_document

__all__ = ["pdf_document"]
