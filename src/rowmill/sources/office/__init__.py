"""PDF, Word and spreadsheet files as documents. Their libraries come with the extra `documents`."""
