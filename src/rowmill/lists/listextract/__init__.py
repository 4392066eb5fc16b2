"""ListExtract (Elmeleegy, Madhavan and Halevy, 2009): one module per phase and per score."""

from rowmill.lists.listextract.extraction import split_lines
from rowmill.lists.listextract.settings import Settings

__all__ = ["Settings", "split_lines"]
