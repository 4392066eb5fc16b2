"""Records and the regions that they make up."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from rowmill.page import Node

Record = Sequence[Node]  # One element, or several that follow each other.


class Finding(StrEnum):
    """How a region was found."""

    SIBLINGS = "siblings"
    JOINED = "joined"  # Runs of siblings, with little between them.
    GATHERED = "gathered"  # Runs of siblings under the same tags, whatever is between them.
    PARTED = "parted"  # Records with no element around them.
    NAMESAKES = "namesakes"  # Elements of one class, wherever they are.
    NESTED = "nested"  # The same, where some lie inside others.
    TABLES = "tables"  # All the rows of a table, or of several with the same columns.
    CELLS = "cells"  # All their cells.


@dataclass(eq=False)
class Region:
    """Records of one kind, in page order."""

    records: list[Record]
    finding: Finding = Finding.SIBLINGS
    size: float = 0.0  # A rough measure, which chooses the regions that are judged.
    main: float = 0.0  # The chance that it is the table that the page is for.
    content: float = 0.0  # The chance that it is that or another list of the page's content.
    is_judged: bool = False


def shown(record: Record) -> str:
    """A record's text with its line breaks."""
    return record[0].tree.text[record[0].start : record[-1].end].strip()


def text_of(record: Record) -> str:
    return " ".join(shown(record).split())


def walk(record: Record) -> list[Node]:
    return record[0].tree.nodes[record[0].index : record[-1].stop]


def worded(nodes: Sequence[Node]) -> list[Node]:
    """The nodes that hold text."""
    return [node for node in nodes if node.end > node.start]
