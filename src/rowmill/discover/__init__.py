"""Finds and ranks a page's lists and tables."""

from rowmill.discover.reading import read, read_pages
from rowmill.discover.simple_lists import FoundList, find_lists
from rowmill.discover.tabling import page_drafts, site_drafts

__all__ = ["FoundList", "find_lists", "page_drafts", "read", "read_pages", "site_drafts"]
