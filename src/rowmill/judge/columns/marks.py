"""Columns that were guessed, without the marks that only part them, and cut where they plainly hold several roles."""

from collections.abc import Sequence
from dataclasses import replace

from rowmill.finish.draft import Cells, DraftField
from rowmill.finish.edges import trimmed_field
from rowmill.finish.splitting import split_field
from rowmill.judge.grid import Form
from rowmill.judge.habits import USUALLY
from rowmill.lazy import lazy_regex
from rowmill.text.tokens import WORD

_MOST_ROWS_CUT = 5_000  # Longer tables are a program's, whose columns are as it means them.
_NUMBERED = lazy_regex(r"(\d{1,4})[.)] ?(?=[^\W\d]|\d+\. )")
_NUMBER = lazy_regex(r"(?:\d{1,4}|[IVXLC]{1,7})[.):]")
_DRAWN_LINES = lazy_regex("^[\u2500-\u257f ]+(?=.)")


def parted(fields: Sequence[DraftField], form: Form, is_vouched: bool) -> list[DraftField]:
    """A header, or a layout's cuts, vouch that each column is one role, and that its marks are its own."""
    fields = list(map(_without_ornaments, fields))
    if form in (Form.ALIGNED, Form.LAYERED):
        fields = [field if field.header else trimmed_field(field) for field in fields if not _is_separator(field)]
    if is_vouched or form not in (Form.ALIGNED, Form.TABBED, Form.BOXED):
        return fields
    fields = [part for field in fields for part in _number_and_rest(field)]
    return [part for field in fields for part in (split_field(field) if _has_phrases(field) else [field])]


def _has_phrases(field: DraftField) -> bool:
    return len(field.cells) <= _MOST_ROWS_CUT and 2 * sum(" " in text for text in field.texts) > len(field.texts) > 2


def _is_separator(field: DraftField) -> bool:
    texts = set(field.texts)
    return len(texts) == 1 and field.header in (None, *texts) and not WORD.search(mark := texts.pop()) and len(mark) < 3


def _without_ornaments(field: DraftField) -> DraftField:
    """Without the stop after a running number, and the lines that draw a tree."""
    texts = field.texts
    if texts and _NUMBER.fullmatch(texts[0]) and _NUMBER.fullmatch(texts[-1]):
        cells = [cell.stripped(".):") if cell and _NUMBER.fullmatch(cell.text) else cell for cell in field.cells]
        return replace(field, cells=cells)
    if any(map(_DRAWN_LINES.match, texts)):
        return replace(field, cells=[cell and cell.without(_DRAWN_LINES) for cell in field.cells])
    return field


def _number_and_rest(field: DraftField) -> list[DraftField]:
    """The field cut after a number that nearly all of its cells start with, as in "3. Sevilla"."""
    matches = [cell and _NUMBERED.match(cell.text) for cell in field.cells]
    if not 0 < USUALLY * len(field.texts) <= sum(map(bool, matches)):
        return [field]
    pairs = list(zip(field.cells, matches, strict=True))
    numbers: Cells = [cell.part(*match.span(1)) if cell and match else None for cell, match in pairs]
    rests: Cells = [cell.part(match.end()) if cell and match else cell for cell, match in pairs]
    return [replace(field, cells=numbers), replace(field, cells=rests)]
