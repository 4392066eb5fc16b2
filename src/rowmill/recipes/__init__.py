"""`tabulate`, its saved form, and the walk of a site."""

from rowmill.recipes.tabulating import tabulate

__all__ = ["tabulate"]
