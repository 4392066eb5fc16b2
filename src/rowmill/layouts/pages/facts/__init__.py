"""Reads one record from a page that is about one thing."""

from rowmill.layouts.pages.facts.detail_draft import detail_draft, site_draft
from rowmill.layouts.pages.facts.listing_or_detail import is_detail

__all__ = ["detail_draft", "is_detail", "site_draft"]
