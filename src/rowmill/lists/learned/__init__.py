"""The learned splitter: a small network, and the alignment of what it finds."""

from rowmill.lists.learned.splitter import split_jobs

__all__ = ["split_jobs"]
