"""Where one table ends and the next starts: a new header parts a grid, and a repeated one joins two."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rowmill.judge.grid import Grid, GridRow, RowRole
from rowmill.judge.habits import USUALLY, ColumnHabit, habits_of
from rowmill.judge.headers import are_one_header, header_names
from rowmill.judge.rows.roles import JudgedGrid, judge_rows
from rowmill.lazy import lazy_regex
from rowmill.text.tokens import letters

_MOST_LINES_BETWEEN = 40  # Of a page's foot and the next one's head.
_MOST_LINES_WITHOUT_HEADER = 12
_TABLES_BETWEEN = 3  # Smaller ones, such as a box at the top of each page.
_MOST_NEW_COLUMNS = 4
_SENTENCE_WORDS = 10
_CAPTION = lazy_regex(
    r"\s*(?:tab(?:le|elle|leau|ela|ella|la|el|\.)|cuadro|таблица|表) ?(\w?[.-]?\d+(?:[.-]\d+)*[a-z]?)", re.I
)


def parted_at_headers(judged: JudgedGrid) -> list[JudgedGrid]:
    """A table for each new header, or much narrower block. It starts after the last record or total above."""
    rows, starts, end = judged.grid.rows, [0], None
    names: list[str | None] = []
    record = rows[0]
    for role, group in groupby(range(len(rows)), judged.roles.__getitem__):
        places = list(group)
        if role is RowRole.HEADER:
            own = header_names([rows[at] for at in places], judged.grid.width)
            top = {row.line.text for row in rows[starts[-1] : min(end or 0, starts[-1] + _MOST_LINES_BETWEEN)]}
            is_said = all(rows[at].line.text in top for at in places)
            is_repeat = names and (is_said or are_one_header(names, own) or _are_among(own, names))
            is_repeat = is_repeat and not _has_new_caption(rows[: end or 0], rows[end or 0 : places[0]])
            later = next((rows[at] for at in range(places[-1], len(rows)) if judged.roles[at] is RowRole.RECORD), None)
            goes_on = bool(names) and own[0] == names[0] and judged.roles[(end or 1) - 1] is not RowRole.TOTAL
            is_repeat = is_repeat and (goes_on or not later or _start_alike(later, record))
            if end is not None and end > starts[-1] and not is_repeat:
                starts.append(end)
            if end is None or end <= starts[-1]:
                names = header_names(judged.part(starts[-1], places[-1] + 1).header, judged.grid.width)
        elif role in (RowRole.RECORD, RowRole.WRAP) or (role is RowRole.TOTAL and end):
            if end and end > starts[-1] and _is_narrower(rows[end : places[0]], record, [rows[at] for at in places]):
                starts.append(end)
            end, record = places[-1] + 1, rows[places[-1]] if role is RowRole.RECORD else record
    return [judged.part(first, stop) for first, stop in zip(starts, [*starts[1:], len(rows)], strict=True)]


def _is_narrower(between: Sequence[GridRow], record: GridRow, later: Sequence[GridRow]) -> bool:
    """Whether running text is followed by rows that only happen to keep to a few of the table's columns."""
    return _has_prose(between) and len(later) > 2 and all(2 * len(row.filled) <= len(record.filled) for row in later)


def _has_prose(rows: Sequence[GridRow]) -> bool:
    return sum(len(row.line.text.split()) > _SENTENCE_WORDS for row in rows) > 1


def _start_alike(one: GridRow, other: GridRow) -> bool:
    """Whether two records both start with words, or both with figures."""
    return len({any(map(str.isalpha, row.own_cells[0].text)) for row in (one, other)}) == 1


def _has_new_caption(earlier: Sequence[GridRow], between: Sequence[GridRow]) -> bool:
    """Whether a line such as "Table 1b" gives another number than the earlier table had."""
    new = {match[1] for row in between if (match := _CAPTION.match(row.line.text))}
    return bool(new) and new.isdisjoint(
        match[1] for row in earlier[:_MOST_LINES_BETWEEN] if (match := _CAPTION.match(row.line.text))
    )


def _are_among(parts: Sequence[str | None], names: Sequence[str | None]) -> bool:
    """Whether a row says again just one line of a header."""
    pairs = [(letters(part), letters(name or "")) for part, name in zip(parts, names, strict=True) if part]
    return sum(part in name for part, name in pairs) >= USUALLY * len(pairs)


@dataclass
class _Sections:
    """The sections of one table so far, and for each the places of its columns among the table's."""

    parts: list[tuple[JudgedGrid, list[int]]]
    names: list[str | None]
    habits: list[ColumnHabit]

    @classmethod
    def of(cls, table: JudgedGrid) -> "_Sections":
        width = table.grid.width
        names = header_names(table.header, width)
        return cls([(table, list(range(width)))], names, habits_of(table.rows_of(RowRole.RECORD), width))

    def places_for(self, other: "_Sections", between: Sequence[GridRow]) -> list[int] | None:
        """Where the columns of a later section go, or None if it is another table."""
        if any(other.names):
            firsts = [side.parts[-1][0].rows_of(RowRole.RECORD)[0] for side in (self, other)]
            last = self.parts[-1][0]
            goes_on = self.names[0] == other.names[0] and _inner(last)[-1] not in last.rows_of(RowRole.TOTAL)[-1:]
            if not are_one_header(self.names, other.names) or not (goes_on or _start_alike(*firsts)):
                return None
            if len(other.names) > len(self.names) + _MOST_NEW_COLUMNS:
                return None
            return list(range(len(self.names))) if self._is_as_wide(other) else self._by_names(other.names)
        is_near = len(between) <= _MOST_LINES_WITHOUT_HEADER and not _has_prose(between)
        return list(range(len(self.names))) if is_near and self._is_as_wide(other) and self._is_alike(other) else None

    def _is_as_wide(self, other: "_Sections") -> bool:
        ours, theirs = ([letters(name or "") for name in side.names] for side in (self, other))
        return len(ours) == len(theirs) and not any(
            a != b and b and b in ours for a, b in zip(ours, theirs, strict=True)
        )

    def _is_alike(self, other: "_Sections") -> bool:
        pairs = [(own, new) for own, new in zip(self.habits, other.habits, strict=True) if new.count and own.count]
        alike = sum(sum(own.likeness(text) > 0 for text in new.texts) >= len(new.texts) / 2 for own, new in pairs)
        return alike >= USUALLY * len(pairs) > 0

    def _by_names(self, names: Sequence[str | None]) -> list[int]:
        """A column with a new name is added. One with none follows its neighbour."""
        known, places = [letters(name or "") for name in self.names], list[int]()
        for at, name in enumerate(names):
            own, following = letters(name or ""), places[-1] + 1 if places else 0
            free = [n for n in range(len(known)) if n not in places]
            same = [n for n in free if own and known[n] == own] or [
                n for n in free if own and known[n] and (own.endswith(known[n]) or known[n].endswith(own))
            ]
            is_unnamed = following in free and (not at or not own or not known[following])
            places.append(same[0] if same else following if is_unnamed else len(known))
            if places[-1] == len(known):
                known.append(own)
                self.names.append(name)
                self.habits.append(ColumnHabit([], 0))
        return places


def joined_sections(tables: Sequence[JudgedGrid], rows: Sequence[GridRow], header: bool | None) -> list[JudgedGrid]:
    """The tables, which are in order, with the sections of each as one. `rows` are all of the document's."""
    places = {row.at: place for place, row in enumerate(rows)}
    found: list[_Sections] = []
    for table in tables:
        new = _Sections.of(table)
        for earlier in reversed(found[-1 - _TABLES_BETWEEN :]):
            last = earlier.parts[-1][0]
            between = rows[places[_inner(last)[-1].at] + 1 : places[_inner(table)[0].at]]
            is_like = last.grid.is_exact == table.grid.is_exact and len(between) <= _MOST_LINES_BETWEEN
            if (
                is_like
                and not _has_new_caption(earlier.parts[0][0].grid.rows, between)
                and (columns := earlier.places_for(new, between))
            ):
                earlier.parts.append((table, columns))
                break
        else:
            found.append(new)
    return [own.parts[0][0] if len(own.parts) == 1 else _as_one(own, rows, places, header) for own in found]


def _inner(table: JudgedGrid) -> list[GridRow]:
    return table.rows_of(*set(RowRole) - {RowRole.ASIDE, RowRole.HEADING})


def _as_one(sections: _Sections, rows: Sequence[GridRow], places: dict[int, int], header: bool | None) -> JudgedGrid:
    """The lines between the sections are judged with them, since the headings are there."""
    width, joined, floor = len(sections.names), list[GridRow](), None
    for number, (table, columns) in enumerate(sections.parts):
        own, inner = table.grid.rows, _inner(table)
        ceiling = inner[-1].at if number + 1 < len(sections.parts) else own[-1].at
        is_beside = floor is not None and inner[0].at <= floor
        own = [row for row in own if (floor is None or is_beside or row.at > floor) and row.at <= ceiling]
        joined += (
            [row.with_cells([]) for row in rows[places[floor] + 1 : places[own[0].at]]] if floor is not None else []
        )
        named = {id(row) for row in table.rows_of(RowRole.HEADER)}
        for row in own:
            moved = dict(zip(columns, row.cells, strict=False))
            cells = [moved.get(at) for at in range(width)] if row.cells else []
            joined.append(replace(row, cells=cells, told=RowRole.HEADER if id(row) in named else row.told))
        floor = ceiling
    first = sections.parts[0][0].grid
    return replace(judge_rows(Grid(joined, first.form, first.title), header), names=sections.names)
