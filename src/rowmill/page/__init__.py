"""Bytes to a tree of visible text, with links and optional geometry."""

from rowmill.page.document import Page
from rowmill.page.grid import Grid, table_grid
from rowmill.page.nodes import TEXT, Box, Font, Node

__all__ = ["TEXT", "Box", "Font", "Grid", "Node", "Page", "table_grid"]
