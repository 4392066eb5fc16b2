"""Lines to a table."""

from rowmill.lists.api import split

__all__ = ["split"]
