"""`tabulate`, its saved form, and the walk of a site."""

from rowmill.recipes.opening import NamedBytes
from rowmill.recipes.recipe import Recipe
from rowmill.recipes.result import Tabulation
from rowmill.recipes.tabulating import tabulate

__all__ = ["NamedBytes", "Recipe", "Tabulation", "tabulate"]
