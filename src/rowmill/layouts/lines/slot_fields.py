"""A slot's texts as fields: cut at tabs and at the edge of markup, and then by the splitter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from rowmill.finish.draft import Cells, DraftField, Role
from rowmill.finish.edges import trimmed_field
from rowmill.finish.splitting import lettered_fields, split_field
from rowmill.layouts.lines.parts import Part
from rowmill.layouts.lines.roles.network import Judgement
from rowmill.layouts.lines.slots import Slot
from rowmill.lazy import lazy_regex
from rowmill.lists.punctuation import bullet_end
from rowmill.sources.lines import SourceLine
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.tokens import WORD, Span

_USUAL_SHARE = 0.6
_HARDLY_SEVERAL = 0.01  # Below this chance of several cells, no cut is tried.
_LEAN = 0.3  # How far that chance moves the first cut's.
_FEWEST_CUT = 3  # A rarer line of a record shows no pattern to cut by.
_LINES_WITH_MARKUP = 100  # Of a cell. Each mark is looked for in all of it, and a later one is only text.
_BETWEEN_TABS = lazy_regex(r"[^\t\s][^\t]*")
_BETWEEN_GAPS = lazy_regex(r"\S(?:\S| (?=\S)|(?<=[.!?:])  )*")
_PADDING = lazy_regex(r"\s{2,}|\t")
_NUMBER = lazy_regex(
    r"(?:\W*(?=\d{1,4}[.)]\s))?(\d{1,4}(?=[.)]\s)|(?::[a-z_]+: ?)+)[.)]?\s*"
)  # Or emoji, by their names.
_NUMBERING = lazy_regex(rf"(?:{_NUMBER.pattern})?\W*")
_ONE = "1. "
_SEPARATORS = " \t-–—:：,，;|·"


def slot_fields(slot: Slot, count: int, role: Role, judgement: Judgement, alone: bool = False) -> list[DraftField]:
    """`count` is the number of records. A heading is cut once, however many records it stands above."""
    distinct = list({id(parts[0]): parts for parts in slot.parts.values()}.values())
    whole = DraftField(_without_one_number([_text_of(parts) for parts in distinct]), role, caption=slot.key)
    marks = [_marks(parts, cell) for parts, cell in zip(distinct, whole.cells, strict=True)]
    several = float(judgement.several[[parts[0].at for parts in distinct]].mean())
    is_rare = len(slot.parts) < min(_FEWEST_CUT, count / 2)
    fields = _with_links(_cut(whole, marks, 0.0 if slot.key or is_rare else several, alone), distinct)
    place = {id(parts[0]): at for at, parts in enumerate(distinct)}
    rows = [place[id(slot.parts[row][0])] if row in slot.parts else None for row in range(count)]
    spread: dict[int, DraftField] = {}
    return [_with_single_spaces(field).of_rows(rows, spread) for field in fields]


def _with_single_spaces(field: DraftField) -> DraftField:
    cells = [cell and cell.without(_PADDING, " ") for cell in field.cells]
    return field if cells == field.cells else replace(field, cells=cells, whole=field)


def _text_of(parts: Sequence[Part]) -> Excerpt | None:
    texts = [
        part.excerpt.part(start) if (start := not part.key and bullet_end(part.text)) else part.excerpt
        for part in parts
    ]
    text = joined(texts) if len(texts) > 1 else texts[0]
    return text if text.text else None


def _without_one_number(cells: Cells) -> Cells:
    """Markdown lets every item of a list have the number 1, which is then a bullet."""
    is_bullet = len(cells) > _FEWEST_CUT and all(cell and cell.text.startswith(_ONE) for cell in cells)
    return [cell and cell.part(len(_ONE)) for cell in cells] if is_bullet else cells


def _first_lines(parts: Sequence[Part]) -> Iterator[SourceLine]:
    return islice((line for part in parts for line in part.lines), _LINES_WITH_MARKUP)


def _marks(parts: Sequence[Part], cell: Excerpt | None) -> list[Span]:
    marked = [line.excerpt.part(*span) for line in _first_lines(parts) for span in line.marks]
    return [span for text in marked if cell and (span := cell.span_of(text))]


def _cut(field: DraftField, marks: list[list[Span]], several: float, alone: bool) -> list[DraftField]:
    if by_tabs := _cut_evenly(field, _BETWEEN_TABS):
        return by_tabs
    if by_markup := _cut_after_markup(field, marks):
        return by_markup
    if several < _HARDLY_SEVERAL and not alone:
        return lettered_fields(field) or _cut_evenly(field, _BETWEEN_GAPS) or [trimmed_field(field)]
    return split_field(field, marks=marks, alone=alone, lean=_LEAN * (several - 0.5))


def _cut_evenly(field: DraftField, cell_pattern: re.Pattern[str]) -> list[DraftField]:
    """At tabs or wide gaps, but only if every cell has as many."""
    spans = [[match.span() for match in cell_pattern.finditer(cell.text)] if cell else [] for cell in field.cells]
    widths = set(map(len, spans)) - {0}
    if len(widths) != 1 or widths == {1}:
        return []
    return [trimmed_field(_sliced(field, [own[at] if own else None for own in spans])) for at in range(widths.pop())]


def _cut_after_markup(field: DraftField, marks: list[list[Span]]) -> list[DraftField]:
    """Where most cells start with a link or bold text, that is cut off before anything else."""
    leads = [_lead(cell, own) for cell, own in zip(field.cells, marks, strict=True)]
    if sum(map(bool, leads)) <= _USUAL_SHARE * len(leads):
        return []
    numbers = [_NUMBER.match(cell.text) if cell else None for cell in field.cells]
    first = _sliced(
        field, [(number.end() if number else 0, end or None) for number, end in zip(numbers, leads, strict=True)]
    )
    numbering = [_sliced(field, [number and number.span(1) for number in numbers])] * any(numbers)
    rest = _sliced(field, [(end, None) if end else None for end in leads], _SEPARATORS)
    if not any(map(WORD.search, rest.texts)):
        return []
    rest_marks = [
        [span for mark in own if cell and whole and (span := cell.span_of(whole.part(*mark)))]
        for cell, whole, own in zip(rest.cells, field.cells, marks, strict=True)
    ]
    first.cells = [cell and cell.part(int(cell.text.startswith("[") and "]" not in cell.text)) for cell in first.cells]
    has_subtitles = 3 * sum(": " in text for text in first.texts) > len(first.texts)
    titles = [trimmed_field(first)] if has_subtitles else split_field(first, lean=-_LEAN / 2)
    return [*numbering, *titles, *split_field(rest, marks=rest_marks)]


def _lead(cell: Excerpt | None, marks: list[Span]) -> int:
    """Where the link or bold text that a cell starts with ends, or 0."""
    opening = _NUMBERING.match(cell.text) if cell and marks else None
    return max((end for start, end in marks if opening and start <= opening.end()), default=0)


def _sliced(field: DraftField, spans: Sequence[tuple[int, int | None] | None], marks: str | None = None) -> DraftField:
    cells = [
        cell.part(*span).stripped(marks) if cell and span else None
        for cell, span in zip(field.cells, spans, strict=True)
    ]
    return DraftField([cell if cell and cell.text else None for cell in cells], field.role, whole=field)


def _with_links(fields: list[DraftField], records: Sequence[Sequence[Part]]) -> list[DraftField]:
    """After each field whose cells are links, their addresses. A link inside a longer text is only that text."""
    addresses: list[Cells] = [[None] * len(records) for _ in fields]
    for row, parts in enumerate(records):
        for line in _first_lines(parts):
            for span, address in line.links:
                text = line.excerpt.part(*span)
                length, at = max((_linked_length(field.cells[row], text), -at) for at, field in enumerate(fields))
                if length and not addresses[-at][row] and address.text != text.text:
                    addresses[-at][row] = address
    found = []
    for field, cells in zip(fields, addresses, strict=True):
        found.append(field)
        if any(cells):
            found.append(DraftField(cells, Role.LINK, spare=field.role == Role.HEADING))
    return found


def _linked_length(cell: Excerpt | None, link: Excerpt) -> int:
    """How much of a cell a link covers, if that is most of it."""
    start, end = (cell and cell.span_of(link)) or (0, 0)
    return end - start if cell and end - start > _USUAL_SHARE * len(cell.text) else 0
