"""A labelled document before it is laid out, and as the lines that the model reads."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.sources.lines import SourceLine
from rowmill.text.tokens import Span

UNKNOWN = -1
HEADING_SLOTS = 1_000  # A heading's slot is this and its level.


@dataclass(slots=True)
class Block:
    """A heading, a paragraph or a line of a record. Blocks that hold the same field have the same slot."""

    text: str
    role: int = LineRole.ASIDE
    slot: int = UNKNOWN
    several: int = UNKNOWN  # Whether it holds more than one cell.
    level: int = 0  # Of a heading.
    item: int = 0  # The depth of its bullet.
    indent: int = 0  # In steps.
    gap: int = 0
    marks: Sequence[Span] = ()
    linked: bool = False
    wraps: bool = True


@dataclass(slots=True)
class LabelledLine:
    line: SourceLine
    gap: int
    role: int
    slot: int = UNKNOWN
    several: int = UNKNOWN
    columns: dict[int, int] | None = None  # By offset, where that is known.
