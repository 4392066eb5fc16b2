"""A workbook's sheets as a document. Calamine reads the values, and a module for each format reads how they look."""

from rowmill.sources.office.sheets.reading import SHEET_NAME, sheets_document

__all__ = ["SHEET_NAME", "sheets_document"]
