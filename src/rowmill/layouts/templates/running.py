"""A layout of patterns, run on every line of a document."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from rowmill.errors import NoTableError
from rowmill.finish.draft import Cells, Draft, DraftField, Role
from rowmill.judge.choosing import PLAIN_SCORE
from rowmill.layouts.layout import Layout
from rowmill.layouts.lines.clues import NO_START
from rowmill.lists.layout import check_size
from rowmill.sources.lines import Document, PlacedLine, Reasons, SourceLine
from rowmill.table.display import counted
from rowmill.text.excerpts import Excerpt, joined, trimmed_part
from rowmill.text.patterns import UserPattern
from rowmill.text.placed import is_rule


@dataclass
class _LinePattern:
    """A pattern, and a field for each of its named groups."""

    pattern: UserPattern
    fields: list[DraftField]

    @classmethod
    def of(cls, pattern: str, key: str, role: Role = Role.TEXT) -> "_LinePattern":
        compiled = UserPattern(pattern, f"layout {key}")
        headers = [None if name.startswith("_") else name for name in compiled.groups]
        return cls(compiled, [DraftField([], role, header=header, is_stated=True) for header in headers])

    def cells_of(self, line: SourceLine) -> Cells | None:
        """A PDF's line is matched from its first word, since its margin is not the user's to count."""
        text = line.text.rstrip()
        match = self.pattern.match(text, len(text) - len(text.lstrip()) if isinstance(line, PlacedLine) else 0)
        return match and self._cut(line.excerpt, match)

    def _cut(self, line: Excerpt, match: "re.Match[str]") -> Cells:
        return [trimmed_part(line, *match.span(group)) for group in self.pattern.groups.values()]


@dataclass
class _Run:
    """The records so far. `wrapped` are the further lines of the last cell that was filled."""

    first: _LinePattern
    more: list[_LinePattern]
    headings: list[_LinePattern]
    above: dict[int, Cells] = field(default_factory=dict)
    waiting: list[_LinePattern] = field(default_factory=list)
    last: DraftField | None = None
    wrapped: list[Excerpt] = field(default_factory=list)
    joined: int = 0

    def start(self, cells: Cells) -> None:
        self.close()
        for own, cell in zip(self.first.fields, cells, strict=True):
            own.cells.append(cell)
        for level, heading in enumerate(self.headings):
            for own, cell in zip(heading.fields, self.above.get(level) or [None] * len(heading.fields), strict=True):
                own.cells.append(cell)
        for pattern in self.more:
            for own in pattern.fields:
                own.cells.append(None)
        self.waiting, self.last = list(self.more), self.first.fields[-1] if self.first.fields else None

    def takes_heading(self, line: SourceLine) -> bool:
        for level, heading in enumerate(self.headings):
            if (cells := heading.cells_of(line)) is not None:
                self.close()
                self.above = {higher: own for higher, own in self.above.items() if higher < level} | {level: cells}
                return True
        return False

    def takes_field(self, line: SourceLine) -> bool:
        """Each pattern takes one line of a record at most."""
        for at, pattern in enumerate(self.waiting):
            if (cells := pattern.cells_of(line)) is not None:
                self._join_wrapped()
                for own, cell in zip(self.waiting.pop(at).fields, cells, strict=True):
                    own.cells[-1] = cell
                    self.last = own if cell else self.last
                return True
        return False

    def close(self) -> None:
        self._join_wrapped()
        self.waiting, self.last = [], None

    def _join_wrapped(self) -> None:
        if self.wrapped and self.last:
            self.last.cells[-1] = joined(filter(None, [self.last.cells[-1], *self.wrapped]))
        self.joined, self.wrapped = self.joined + len(self.wrapped), []


def has_columns(layout: Layout) -> bool:
    """Whether the layout's patterns name the columns, and so leave nothing to guess."""
    first = layout.records and UserPattern(layout.records, "layout records")
    return bool(first and (first.groups or layout.more_lines))


def record_starts(document: Document, pattern: str) -> dict[int, str]:
    """The role of each line of the source: "record" where the pattern matches, and else "no start"."""
    first = _LinePattern.of(pattern, "records")
    roles = {
        line.excerpt.pieces[0].place: NO_START if first.cells_of(line) is None else "record"
        for line in document.lines
        if line.text.strip() and not line.aside
    }
    if "record" not in roles.values():
        raise _no_match(pattern)
    return roles


def _no_match(pattern: str | None) -> NoTableError:
    return NoTableError(f"layout records: no line starts with a match of {pattern!r}")


def template_draft(document: Document, layout: Layout, roles: Mapping[int, str] = {}) -> Draft:
    """A record for each line that `layout.records` matches. `roles` overrule the patterns, by line of the source."""
    run = _Run(
        _LinePattern.of(layout.records or "", "records"),
        [_LinePattern.of(pattern, "more_lines") for pattern in layout.more_lines],
        [_LinePattern.of(pattern, "headings", Role.HEADING) for pattern in layout.headings],
    )
    fields = [own for pattern in (*run.headings, run.first, *run.more) for own in pattern.fields]
    check_size(1, len(fields))
    reasons: Reasons = dict(document.reasons)
    wraps, count, follows_gap = layout.wraps or "all", 0, False
    for line in document.lines:
        if not line.aside and not line.text.strip():
            follows_gap = True
            continue
        places = [piece.place for piece in line.excerpt.pieces]
        told = next(filter(None, map(roles.get, places)), None) if roles else None
        if line.aside or told in ("header", "heading"):
            reasons.update(dict.fromkeys(places, line.aside or told or ""))
            continue
        cells = None if told == "continuation" else run.first.cells_of(line)
        if cells is not None or told == "record":
            run.start(cells or [*[None] * len(run.first.fields), line.excerpt.stripped()][1:])
            check_size(count := count + 1, len(fields))
        elif told or not (run.takes_heading(line) or run.takes_field(line)):
            is_wrap = wraps == "all" or (wraps != "none" and not follows_gap and not is_rule(line.text))
            if run.last and (told or (is_wrap and (wraps != "indented" or line.text[0].isspace()))):
                run.wrapped.append(line.excerpt.stripped())
            else:
                if wraps != "none":
                    run.close()
                reasons.update(dict.fromkeys(places, "fits no pattern" if count else "preamble"))
        follows_gap = False
    run.close()
    if not count:
        raise _no_match(layout.records)
    notes = [f"joined {counted(run.joined, 'further line')} to the records above them"] * bool(run.joined)
    return Draft(
        fields, PLAIN_SCORE, notes=[*document.notes, *notes], locate=document.locate, source=document.source,
        reasons=reasons, misfits=_misfits(run.first.fields), layout=layout.to_dict,
    )  # fmt: skip


def _misfits(fields: list[DraftField]) -> list[bool]:
    """The records that lack most of the fields that the others have."""
    usual = [own.cells for own in fields if 2 * own.cells.count(None) < len(own.cells)]
    return [2 * cells.count(None) >= len(cells) > 2 for cells in zip(*usual, strict=True)]
