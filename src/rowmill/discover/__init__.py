"""`read` and `find_lists`: a page's tables and lists as they stand, and wrappers made of them."""

from rowmill.discover.reading import read, read_pages
from rowmill.discover.simple_lists import FoundList, find_lists

__all__ = ["FoundList", "find_lists", "read", "read_pages"]
