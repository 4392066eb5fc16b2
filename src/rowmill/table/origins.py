"""Where a cell came from."""

from typing import NamedTuple


class TextOrigin(NamedTuple):
    """The cell is `lines[line][start:end]`."""

    line: int
    start: int
    end: int


class NodeOrigin(NamedTuple):
    """The cell is text, or the named attribute, of the element that the CSS selector `path` selects."""

    path: str
    attribute: str | None = None


# A many-valued cell has one origin per value.
Origin = TextOrigin | NodeOrigin | list[NodeOrigin] | None
