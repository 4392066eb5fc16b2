"""Lines with their roles, gathered into records under headings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rowmill.layouts.lines.parts import Part, part_of
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import SourceLine
from rowmill.text.tokens import words

RULE = lazy_regex(r"\s*+(?:([-=_*~#%+.:/|{}^─━═·•—–])(?:\1|\s)*+|[-=+|─━═┼]++;?)\s*+")

_MOST_TRAILING_ASIDES = 12  # More are a menu or a preamble, and not the buttons of the record above.


@dataclass
class Entry:
    """A record's parts, among them those that seem to be no data, and how many headings came before it."""

    headings: int
    follows_a_remark: bool = False
    parts: list[Part] = field(default_factory=list)


@dataclass
class Contents:
    entries: list[Entry]
    headings: list[Part]
    # Where the run of headings that ends at a place began. Those before it may head another table.
    run_starts: dict[int, int] = field(default_factory=dict)


class _Words:
    """The words that a text has whole, counted only if a broken one is met."""

    def __init__(self, lines: Sequence[SourceLine]) -> None:
        self._lines = lines

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(word for line in self._lines for word in words(line.text.lower())[1:-1])

    def __contains__(self, word: object) -> bool:
        return word in self._counts


def contents_of(lines: Sequence[SourceLine], roles: Sequence[int]) -> Contents:
    """A line that cannot play its role where it stands, such as a field before any record, starts a record."""
    runs: list[tuple[int, int, list[SourceLine]]] = []
    open_run: list[SourceLine] | None = None
    for at, (line, role) in enumerate(zip(lines, roles, strict=True)):
        if role == LineRole.WRAP and open_run is not None:
            open_run.append(line)
        elif not RULE.fullmatch(line.text):
            runs.append((at, role, [line]))
            open_run = open_run if role == LineRole.ASIDE else runs[-1][2]
    known, contents = _Words(lines), Contents([], [])
    entry, waiting = None, []
    for at, role, run in runs:
        part = part_of(run, at, known)
        if not part.text:
            continue
        if role == LineRole.ASIDE:
            waiting.append(part)
            continue
        if entry and (role >= LineRole.FIELD or len(waiting) <= _MOST_TRAILING_ASIDES):
            entry.parts += waiting
        remarked, waiting = bool(waiting), []
        if role == LineRole.HEADING:
            count = len(contents.headings)
            contents.run_starts[count + 1] = count if entry else contents.run_starts.get(count, count)
            contents.headings.append(part)
            entry = None
            continue
        if role == LineRole.START or entry is None:
            contents.entries.append(entry := Entry(len(contents.headings), remarked))
        entry.parts.append(part)
    return contents
