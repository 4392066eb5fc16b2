"""Lines to a table."""

from rowmill.lists.api import split, split_marked

__all__ = ["split", "split_marked"]
