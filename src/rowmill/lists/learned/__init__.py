"""The learned splitter. docs/model.md describes it."""

from rowmill.lists.learned.splitter import split_lines

__all__ = ["split_lines"]
