"""Exports a wrapper's rules as CSS or XPath for Scrapy, where those can express them."""

from rowmill.wrappers.selectors.export import portable, selectors

__all__ = ["portable", "selectors"]
