"""A page's lists and tables, ranked."""

from rowmill.discover.reading import read
from rowmill.discover.simple_lists import FoundList, find_lists

__all__ = ["FoundList", "find_lists", "read"]
