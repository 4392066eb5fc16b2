"""The result type and its export formats."""

from rowmill.table.origins import NodeOrigin, Origin, TextOrigin
from rowmill.table.result import Cell, Table

__all__ = ["Cell", "NodeOrigin", "Origin", "Table", "TextOrigin"]
