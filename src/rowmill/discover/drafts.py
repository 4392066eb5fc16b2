from rowmill.discover.addresses import link_on
from rowmill.discover.headings import heading_above

__all__ = ["heading_above", "link_on"]
