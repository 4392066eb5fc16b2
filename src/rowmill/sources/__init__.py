"""Where pages and tables come from: files, URLs, a browser, folders, WARC, a finished harvest."""

from rowmill.page import Page
from rowmill.sources.pages import as_page, is_url, iter_pages, load_page

Page.loader = load_page

__all__ = ["Page", "as_page", "is_url", "iter_pages", "load_page"]
