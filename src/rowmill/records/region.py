"""Records and the regions that they make up."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowmill.page import Node

Record = Sequence[Node]  # One element, or a run of siblings.


@dataclass
class Region:
    """Records of one kind, in page order."""

    records: list[Record]
    likeness: float = 1.0  # How alike they are built, from 0 to 1.
    score: float = 0.0


def shown(record: Record) -> str:
    """A record's text with its line breaks."""
    return record[0].tree.text[record[0].start : record[-1].end].strip()


def text_of(record: Record) -> str:
    return " ".join(shown(record).split())


def walk(record: Record) -> list[Node]:
    return record[0].tree.nodes[record[0].index : record[-1].stop]
