"""A labelled list, and the brace format that the model-labelled lists are written in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rowmill.text.tokens import Span

GAP = -1
FINER = "\x01"  # Inside a cell: where a user with finer habits would cut it.

# A line is its texts in order, each with its column or GAP.
Line = list[tuple[str, int]]

_CELL = re.compile(r"\{([^{}]*)\}")


@dataclass
class Draft:
    lines: list[Line]
    roles: list[str] = field(default_factory=list)
    language: str = "en"
    fold: int = 0
    marks: list[list[Span]] | None = None

    def column(self, number: int) -> list[str]:
        return [text for line in self.lines for text, column in line if column == number and text]


def parse_line(braced: str) -> Line:
    return [(text, at // 2 if at % 2 else GAP) for at, text in enumerate(_CELL.split(braced))]


def draft_line(text: str, fields: Sequence[Span | None]) -> Line:
    """A line whose cells are known by their spans."""
    line: Line = []
    at = 0
    for column, span in enumerate(fields):
        if span:
            line += [(text[at : span[0]], GAP), (text[slice(*span)], column)]
            at = span[1]
    return [*line, (text[at:], GAP)]


def written_lists() -> list[Draft]:
    """The lists in `training/lists`."""
    drafts = []
    for path in sorted((Path(__file__).parent.parent / "lists").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            heading, *lines = block.strip().split("\n")
            language, roles = heading.removeprefix("# ").split(": ")
            drafts.append(Draft(list(map(parse_line, lines)), roles.split(", "), language))
    return drafts
