"""The result type and its export formats."""

from rowmill.table.origins import NodeOrigin, Origin, TextOrigin
from rowmill.table.result import Table
from rowmill.table.values import Cell

__all__ = ["Cell", "NodeOrigin", "Origin", "Table", "TextOrigin"]
