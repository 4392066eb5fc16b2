"""A layout of patterns, run on every line of a document."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, takewhile
from operator import not_

import numpy as np

from rowmill.errors import NoTableError
from rowmill.finish.bulk import FEW_ROWS
from rowmill.finish.draft import Cells, Draft, DraftField, Role
from rowmill.judge.choosing import PLAIN_SCORE
from rowmill.layouts.layout import Layout
from rowmill.layouts.lines.asides import places_of
from rowmill.layouts.lines.clues import NO_START
from rowmill.layouts.templates.plain_lines import PlainLines
from rowmill.layouts.templates.sample import is_drawn
from rowmill.lazy import lazy_regex
from rowmill.lists.layout import check_size
from rowmill.lists.punctuation import unbalanced
from rowmill.sources.lines import Document, PlacedLine, Reasons, SourceLine, TextLines
from rowmill.table.display import counted
from rowmill.text.excerpts import Excerpt, joined, trimmed_part
from rowmill.text.patterns import UserPattern
from rowmill.text.tokens import collapse

_BREAK, _QUOTES_AT_A_BREAK = lazy_regex("\n"), lazy_regex('"\n"')
_SPACED_BREAK = lazy_regex(r"[ \t]*\n\s*")
_ESCAPE_OR_CLASS = lazy_regex(r"\\.|\[(?:\\.|[^\]\\])*\]|\n")
_MOST_LINES_SPANNED = 20


class _OpenField(DraftField):
    """One that is still being filled."""

    cells: Cells


@dataclass(eq=False)
class _LinePattern:
    """A pattern, and a field for each of its named groups."""

    pattern: UserPattern
    fields: list[_OpenField]
    takes_any: bool  # It asks for no key.
    spans: bool  # It asks for a line break.
    is_named: bool = False

    @classmethod
    def of(cls, pattern: str, key: str, role: Role = Role.TEXT) -> "_LinePattern":
        compiled = UserPattern(pattern, f"layout {key}")
        if spans := not {"\n", r"\n"}.isdisjoint(_ESCAPE_OR_CLASS.findall(pattern)):
            compiled = UserPattern(f"(?m){pattern}", f"layout {key}")
        headers = [None if name.startswith("_") else name for name in compiled.groups]
        fields = [_OpenField([], role, header=header, is_stated=True) for header in headers]
        return cls(compiled, fields, bool(compiled.match("")), spans)

    def cells_of(self, line: SourceLine) -> Cells | None:
        """A PDF's line is matched from its first word, since its margin is not the user's to count."""
        text = line.text.rstrip() + "\n" * self.spans
        match = self.pattern.match(text, len(text) - len(text.lstrip()) if isinstance(line, PlacedLine) else 0)
        if match and not self.is_named:
            self._name_as_in(text)
        cells = match and [trimmed_part(line.excerpt, *match.span(group)) for group in self.pattern.groups.values()]
        return [cell and cell.without(_SPACED_BREAK, " ") for cell in cells] if cells and self.spans else cells

    def _name_as_in(self, text: str) -> None:
        """The group `_Unit_price` is called as the line spells those words."""
        for name, own in zip(self.pattern.groups, self.fields, strict=True):
            if name[0] == "_" and name[1:2].isalpha() and (words := re.search(name[1:].replace("_", r"[\W_]+"), text)):
                own.header = collapse(text[words.start() : words.end() + unbalanced(words[0])[1]])
        self.is_named = True


class _Run:
    """The records so far. A key's earlier values wait in `_pieces`, and wraps in `_wrapped`, to be joined once."""

    def __init__(self, layout: Layout) -> None:
        self.first = _LinePattern.of(layout.records or "", "records")
        more = [_LinePattern.of(pattern, "more_lines") for pattern in layout.more_lines]
        self._keyed = [pattern for pattern in more if not pattern.takes_any]
        self._free = [pattern for pattern in more if pattern.takes_any]
        self._headings = [_LinePattern.of(pattern, "headings", Role.HEADING) for pattern in layout.headings]
        self.patterns = [self.first, *self._headings, *more]
        self._body = [_OpenField([], header=layout.body, is_stated=True)] if layout.body else []
        self._later = [*(own for pattern in more for own in pattern.fields), *self._body]
        self.fields = [*(own for pattern in (*self._headings, self.first) for own in pattern.fields), *self._later]
        self._wraps = layout.wraps or "all"
        self.count = self.joined = 0
        self._above: dict[int, Cells] = {}  # By level of heading.
        self._waiting: list[_LinePattern] = []  # Those that the record has not had, the ones with a key first.
        self._had: list[_LinePattern] = []  # Those with a key that it has had, the latest first.
        self._pieces: dict[int, tuple[_OpenField, list[Excerpt]]] = {}
        self._last: _OpenField | None = None
        self._taken: tuple[_LinePattern, SourceLine] | None = None  # What filled `_last`, if it has no other field.
        self._wrapped: list[Excerpt] = []
        self._is_open = self._is_opening = self._is_in_body = False

    def takes(self, line: SourceLine, follows_gap: bool, told: str | None) -> bool:
        """Whether the line is part of a record or a heading."""
        cells = None if told == "continuation" else self.first.cells_of(line)
        if cells is not None or told == "record":
            is_keyed = not self.first.fields and any(own.cells_of(line) is not None for own in self._keyed)
            if told or follows_gap or not (is_keyed and self._is_opening):
                self._start(cells or [*[None] * len(self.first.fields), line.excerpt.stripped()][1:], line)
            self._is_opening = is_keyed and self._takes_field(line)
            return True
        self._is_opening = False
        if self._body and self._is_open and follows_gap and not self._is_in_body:
            self._turn_to(self._body[0])
            self._is_in_body = True
        if not (told or self._is_in_body) and (self._takes_heading(line) or self._takes_field(line)):
            return True
        if self._last and (told or self._is_in_body or self._is_wrap(line.text, follows_gap)):
            if self._is_in_body and is_drawn(line.text):
                return False
            self._wrapped.append(line.excerpt.stripped())
            return True
        self._turn_to(None)
        if self._wraps != "none":
            self._waiting = [pattern for pattern in self._waiting if not pattern.takes_any]
        return False

    def close(self) -> None:
        self._turn_to(None)
        for field, pieces in self._pieces.values():
            field.cells[-1] = joined(filter(None, (*pieces, field.cells[-1])), ", ")
        self._pieces, self._waiting, self._had = {}, [], []
        self._is_open = self._is_opening = self._is_in_body = False

    def _is_wrap(self, text: str, follows_gap: bool) -> bool:
        if self._wraps in ("all", "none"):
            return self._wraps == "all"
        return not follows_gap and not is_drawn(text) and (self._wraps == "adjacent" or text[0].isspace())

    def _start(self, cells: Cells, line: SourceLine) -> None:
        self.close()
        self.count += 1
        check_size(self.count, len(self.fields))
        for own, cell in zip(self.first.fields, cells, strict=True):
            own.cells.append(cell)
        for level, heading in enumerate(self._headings):
            for own, cell in zip(heading.fields, self._above.get(level) or [None] * len(heading.fields), strict=True):
                own.cells.append(cell)
        for own in self._later:
            own.cells.append(None)
        self._waiting, self._is_open = [*self._keyed, *self._free], True
        self._last, self._taken = self.first.fields[-1] if self.first.fields else None, (self.first, line)

    def _takes_heading(self, line: SourceLine) -> bool:
        for level, heading in enumerate(self._headings):
            if (cells := heading.cells_of(line)) is not None:
                self.close()
                self._above = {higher: own for higher, own in self._above.items() if higher < level} | {level: cells}
                return True
        return False

    def _takes_field(self, line: SourceLine) -> bool:
        """Each pattern takes one line of a record. A key that comes again lists its values."""
        keyed = len(self._waiting) - sum(pattern.takes_any for pattern in self._waiting[-len(self._free) :])
        for pattern in chain(self._waiting[:keyed], self._had, self._waiting[keyed:]):
            if pattern.takes_any and is_drawn(line.text):
                break
            if (cells := pattern.cells_of(line)) is None or (not pattern.fields and self._has_key(line)):
                continue
            filled = [own for own, cell in zip(pattern.fields, cells, strict=True) if cell]
            self._turn_to(next(reversed(filled or pattern.fields), None))
            self._taken = pattern, line
            for own, cell in zip(pattern.fields, cells, strict=True):
                if cell and own.cells[-1]:
                    self._pieces.setdefault(id(own), (own, []))[1].append(own.cells[-1])
                own.cells[-1] = cell or own.cells[-1]
            if pattern in self._waiting:
                self._waiting.remove(pattern)
                self._had[:0] = [pattern] * (not pattern.takes_any)
            return True
        return False

    def _has_key(self, line: SourceLine) -> bool:
        return any(pattern.fields and pattern.cells_of(line) is not None for pattern in self._had)

    def _turn_to(self, field: _OpenField | None) -> None:
        """End the cell that is being filled, and go on with the record's cell of another field."""
        if self._wrapped and self._last:
            self._last.cells[-1] = self._whole() or joined(filter(None, (self._last.cells[-1], *self._wrapped)))
            self.joined += 0 if self._is_in_body else len(self._wrapped)
        self._last, self._taken, self._wrapped = field, None, []

    def _whole(self) -> Excerpt | None:
        """A value that runs on is matched again, so that it loses the quotes or braces that its pattern takes off."""
        if not self._taken or len((pattern := self._taken[0]).fields) > 1 or pattern.takes_any:
            return None
        lines = joined([self._taken[1].excerpt.part(0, len(self._taken[1].text.rstrip())), *self._wrapped], "\n")
        cells = pattern.cells_of(SourceLine(lines.without(_QUOTES_AT_A_BREAK).without(_BREAK, " ")))
        is_whole = cells and cells[0] and cells[0].pieces[-1].place == lines.pieces[-1].place
        return cells[0] if cells and is_whole else None


def _spanned(lines: Sequence[SourceLine], patterns: Sequence[_LinePattern], told: Container[int]) -> list[SourceLine]:
    """The lines, with those that one match spans as one. A blank line, or one that has a role, ends any span."""

    def is_free(line: SourceLine) -> bool:
        return bool(line.text.strip()) and not any(place in told for place in places_of(line))

    made = [line for line in lines if line.aside]  # A span goes on past a page's footer.
    kept = [line for line in lines if not line.aside]
    free, at = list(map(is_free, kept)), 0
    bare = [
        line.excerpt.stripped() if isinstance(line, PlacedLine) else line.excerpt.part(0, len(line.text.rstrip()))
        for line in kept
    ]
    while at < len(kept):
        near = list(takewhile(free.__getitem__, range(at, min(at + _MOST_LINES_SPANNED, len(kept)))))
        texts = [bare[one].text for one in near]
        matches = (own.pattern.match("\n".join([*texts, ""] if own.spans else texts[:1])) for own in patterns)
        end = next((match.end() for match in matches if match), 0)
        count = 1 + sum(stop < end for stop in accumulate(len(text) + 1 for text in texts))
        made.append(SourceLine(joined(bare[at : at + count], "\n")) if count > 1 else kept[at])
        at += count
    return made


def has_columns(layout: Layout) -> bool:
    """Whether the layout's patterns name the columns, and so leave nothing to guess."""
    first = layout.records and UserPattern(layout.records, "layout records")
    return bool(first and (first.groups or layout.more_lines or layout.body))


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
    run = _Run(layout)
    reasons: Reasons = dict(document.reasons)
    follows_gap = False
    lines, starts = document.lines, list[int]()
    if any(pattern.spans for pattern in run.patterns):
        lines = _spanned(lines, run.patterns, roles)
    is_long = isinstance(lines, TextLines) and len(lines) > FEW_ROWS and len(run.first.fields) > 1 and not roles
    plain = PlainLines(lines, run.first.pattern) if is_long and isinstance(lines, TextLines) else None
    for at in plain.others if plain else range(len(lines)):
        line = lines[at]
        if not line.aside and not line.text.strip():
            follows_gap = True
            continue
        told = next(filter(None, (roles.get(piece.place) for piece in line.excerpt.pieces)), None) if roles else None
        if line.aside or told in ("header", "heading"):
            reasons.update(dict.fromkeys(places_of(line), line.aside or told or ""))
            continue
        if not run.takes(line, follows_gap, told):
            reasons.update(dict.fromkeys(places_of(line), "fits no pattern" if run.count else "preamble"))
        starts += [at] * (run.count - len(starts))
        follows_gap = False
    run.close()
    if not run.count:
        raise _no_match(layout.records)
    fields = plain.among(run.fields, starts) if plain else list[DraftField](run.fields)
    check_size(len(fields[0].cells) if fields else 0, len(fields))
    first = [own for own, ran in zip(fields, run.fields, strict=True) if any(ran is one for one in run.first.fields)]
    notes = [f"joined {counted(run.joined, 'further line')} to the records above them"] * bool(run.joined)
    return Draft(
        fields, PLAIN_SCORE, notes=[*document.notes, *notes], locate=document.locate, source=document.source,
        confidence=document.confidence,
        reasons=reasons, misfits=_misfits(first), layout=layout.to_dict,
    )  # fmt: skip


def _misfits(fields: list[DraftField]) -> list[bool]:
    """The records that lack most of the fields that the others have."""
    columns = [own.values for own in fields]
    usual = [column for column in columns if 2 * column.count(None) < len(column)]
    lacking = sum(np.fromiter(map(not_, column), np.int16) for column in usual)
    return list(np.asarray((2 * lacking >= len(usual)) & (len(usual) > 2)).tolist()) if usual else []
