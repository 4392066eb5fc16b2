"""A Word file as a document (ECMA-376, part 1, section 17)."""

from rowmill.sources.office.word.reading import word_document

__all__ = ["word_document"]
