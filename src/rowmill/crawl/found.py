"""What the stages of a harvest pass on."""

from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from rowmill.table import Table
from rowmill.text.tokens import Span

TOO_FEW_LINES, TOO_FEW_COLUMNS, LOW_SCORE = "too few lines", "too few columns", "low score"


class Lines(NamedTuple):
    """A list that is yet to be split: its lines, and each one's spans of markup."""

    lines: tuple[str, ...]
    marks: tuple[tuple[Span, ...], ...]


class Found(NamedTuple):
    """A list on a page. `content` is its table, its lines, or why it is dropped."""

    kind: str
    content: Table | Lines | str
    element: LexborNode | None = None
    heading: Callable[[], str | None] = lambda: None
