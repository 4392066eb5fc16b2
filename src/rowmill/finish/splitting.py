"""A field whose cells hold several roles, as one field for each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, median

from rowmill.finish.cutting.choosing import FieldSetting, Settled, columns_of, whole_stretch
from rowmill.finish.cutting.gaps import content_spans
from rowmill.finish.draft import DraftField, Role
from rowmill.finish.edges import trimmed_field
from rowmill.lazy import lazy_regex
from rowmill.lists.api import split_list
from rowmill.lists.edges import widen
from rowmill.lists.layout import Marks, Row, trimmed
from rowmill.lists.punctuation import CLOSERS
from rowmill.lists.regular.delimited import split_at_hard_delimiter
from rowmill.table import TextOrigin
from rowmill.text.captions import USUAL_SHARE
from rowmill.text.tokens import Span

_SENTENCE_WORDS = 4
_TRIAL_ROWS, _FEWEST_DELIMITED = 60, 15
_LETTERS, _FEWEST_CHOICES = "ABCDEF", 3
_LETTER = lazy_regex(r"(?:^|[\s;,|]|(?<=[?:？]))[(（]?([A-Fa-f])(?:[)）、．]|\.(?!\w\.))")
_LONG_FIELD = 300  # A longer one is first tried on a few rows, since most are not cut at all.


def split_field(
    field: DraftField,
    *,
    marks: Marks | None = None,
    alone: bool = False,
    lean: float = 0.0,
    width: int | None = None,
    examples: Sequence[Sequence[str | None]] | None = None,
) -> list[DraftField]:
    """The field cut wherever that is likely to be right. `marks` are each cell's spans of markup.

    `alone` says that it is all of its record, and `lean` is added to the chance of a first cut. With a `width`
    or `examples` there is nothing to choose, and the splitter follows them.
    """
    texts = [cell.text if cell else "" for cell in field.cells]
    if width or examples:
        table = split_list(texts, columns=width, examples=examples, marks=marks)
        rows = [[cell[1:] if isinstance(cell, TextOrigin) else None for cell in cells] for cells in table.origins]
        return _fields_at(field, rows, [(table.score, table.row_scores)] * len(table.columns))
    if alone and (by_delimiter := _delimited_fields(field, texts)):
        return by_delimiter
    if by_letters := lettered_fields(field, alone):
        return by_letters
    setting = FieldSetting(alone, field.role == Role.HEADING, lean)
    filled = [row for row, text in enumerate(texts) if text]
    trial = filled[:: len(filled) // _TRIAL_ROWS] if len(filled) > _LONG_FIELD else []
    columns = _columns([texts[row] for row in trial], marks and [marks[row] for row in trial], setting) if trial else []
    if len(columns) != 1:
        columns = _columns(texts, marks, setting)
    if len(columns) < 2:
        return [replace(trimmed_field(field), score=field.score * columns[0].score)]
    parts = _fields_at(field, _edges(texts, columns), [(score, own.opinion.row_scores) for own, score in columns])
    return [trimmed_field(part) for part in parts if "".join(part.texts).strip(CLOSERS)]


def _delimited_fields(field: DraftField, texts: Sequence[str]) -> list[DraftField]:
    """A program's delimiter parts all the fields that there are. People write commas and semicolons too."""
    layout = split_at_hard_delimiter(texts) if all(texts) and len(texts) > _FEWEST_DELIMITED else None
    first, second = layout.rows[0][:2] if layout and layout.width > 1 else (None, None)
    if not (layout and first and second) or texts[0][first[1] : second[0]].strip(' \t"') in (",", ";", "；", "|", ""):
        return []
    return _fields_at(field, layout.rows, [(fmean(layout.row_scores), layout.row_scores)] * layout.width)


def lettered_fields(field: DraftField, alone: bool = False) -> list[DraftField]:
    """Choices that are lettered in turn are a field each, and what stands before them is cut on its own."""
    rows = [_lettered_cells(cell.text if cell else "") for cell in field.cells]
    if sum(bool(row[_FEWEST_CHOICES]) for row in rows) < max(2, USUAL_SHARE * len(field.texts)):
        return []
    before, *choices = _fields_at(field, rows, [(1.0, [1.0] * len(rows))] * len(rows[0]))
    named = [replace(own, caption=letter) for own, letter in zip(choices, _LETTERS, strict=True) if own.texts]
    return [*(split_field(trimmed_field(before), alone=alone) if before.texts else ()), *map(trimmed_field, named)]


def _lettered_cells(text: str) -> Row:
    """The text before the choices, and that of each letter."""
    marks: list[re.Match[str]] = []
    for mark in _LETTER.finditer(text):
        marks += [mark] * (mark[1].upper() == _LETTERS[len(marks) : len(marks) + 1])
    edges = [0, *(at for mark in marks for at in mark.span() if len(marks) > 1), len(text)]
    cells = [trimmed(text, *span) for span in zip(edges[::2], edges[1::2], strict=True)]
    return cells + [None] * (1 + len(_LETTERS) - len(cells))


def _fields_at(
    field: DraftField, rows: Sequence[Row], scores: Sequence[tuple[float, Sequence[float]]]
) -> list[DraftField]:
    """The field's cells cut at the given spans. The first part keeps the field's header and caption."""
    parts = []
    for spans, (score, cell_scores) in zip(zip(*rows, strict=True), scores, strict=True):
        cells = [cell.part(*span) if cell and span else None for cell, span in zip(field.cells, spans, strict=True)]
        parts.append(
            DraftField(
                cells, field.role, hints=field.hints, score=field.score * score, cell_scores=cell_scores, whole=field
            )
        )
    parts[0].header, parts[0].caption = field.header, field.caption
    return parts


def _columns(texts: Sequence[str], marks: Marks | None, setting: FieldSetting) -> list[Settled]:
    return list(columns_of(whole_stretch(texts, marks), setting))


def _edges(texts: Sequence[str], columns: Sequence[Settled]) -> list[Row]:
    """A cell that the splitter made too has the splitter's edges. Any other is widened from its words."""
    own: list[Row] = [list(spans) for spans in zip(*(column.stretch.spans for column in columns), strict=True)]
    bare = [[span and _bare(text, span) for span in row] for text, row in zip(texts, own, strict=True)]
    rows = widen(texts, bare)
    for at, (stretch, _) in enumerate(columns):
        for row, span in enumerate(stretch.spans):
            cells: list[Span] = [cell for _, cell in stretch.cells(row, span)] if span else []
            if len(cells) == 1 and _bare(texts[row], cells[0]) == bare[row][at]:
                rows[row][at] = cells[0]
    return _with_last_stops(texts, rows)


def _bare(text: str, span: Span) -> Span:
    words = content_spans(text, *span) or [span]
    return words[0][0], words[-1][1]


def _with_last_stops(texts: Sequence[str], rows: list[Row]) -> list[Row]:
    """A stop that ends every line is the list's, unless the last column is of sentences."""
    lasts = [(text, row, span) for text, row in zip(texts, rows, strict=True) if (span := row[-1])]
    if lasts and median(len(text[slice(*span)].split()) for text, _, span in lasts) >= _SENTENCE_WORDS:
        for text, row, (start, end) in lasts:
            row[-1] = (start, end + 1) if text[end:] in (".", "。") else (start, end)
    return rows
