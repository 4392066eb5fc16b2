"""`tabulate`, the front door: its arguments become a recipe, which is run on the source."""

from rowmill.tabulation.api import tabulate

__all__ = ["tabulate"]
