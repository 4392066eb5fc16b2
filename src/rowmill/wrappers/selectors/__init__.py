"""A wrapper's rules as CSS or XPath for Scrapy, where they can be said so."""

from rowmill.wrappers.selectors.export import portable, selectors

__all__ = ["portable", "selectors"]
