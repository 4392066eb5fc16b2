"""The recipe, which holds all that decides a table, and its run on a source or a site."""

from rowmill.recipes.inputs import NamedBytes
from rowmill.recipes.recipe import Recipe
from rowmill.recipes.result import Tabulation

__all__ = ["NamedBytes", "Recipe", "Tabulation"]
