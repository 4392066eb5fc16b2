"""Reads one record from a page that is about one thing."""

from rowmill.discover.detail.deciding import is_detail
from rowmill.discover.detail.drafting import detail_draft, site_draft

__all__ = ["detail_draft", "is_detail", "site_draft"]
