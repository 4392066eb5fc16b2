"""Columns that the layout does not part, though they plainly hold two roles, as "3. Sevilla" does."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rowmill.finish.draft import Cells, DraftField
from rowmill.finish.splitting import split_field
from rowmill.judge.grid import Form
from rowmill.judge.habits import USUALLY
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import WORD

_MOST_ROWS_CUT = 5_000  # Longer tables are a program's, whose columns are as it means them.
_NUMBERED = re.compile(r"(\d{1,4})[.)] ?(?=[^\W\d]|\d+\. )")
_NUMBER = re.compile(r"(?:\d{1,4}|[IVXLC]{1,7})[.):]")
_CODE = re.compile(r"\S*[-/_.]\S*\w[./]|\S*::")
_CELLS_SAMPLED = 300
_BRANCH = re.compile(r"^[│| ]*(?:[├└]─+|[|`]-)(?=.)")
_ARROW = re.compile(r" +[-=]> +")
_SEPARATORS = (",", ";", ":", "/", ".")
_LEADING_MARKS = (": ", "- ", "– ", "= ", "• ", "* ")
_BRACKETS = (("(", ")"), ("[", "]"), ('"', '"'), ("<", ">"))


def parted(fields: Sequence[DraftField], form: Form, has_header: bool) -> list[DraftField]:
    """The fields without the marks that only part them. A header vouches that each column is one role."""
    fields = list(map(_unnumbered, fields))
    if form in (Form.ALIGNED, Form.LAYERED):
        fields = [_bare(field) for field in fields if not _is_separator(field)]
    if has_header or form not in (Form.ALIGNED, Form.TABBED, Form.BOXED):
        return fields
    fields = [part for field in fields for part in _cut(field, _NUMBERED) or _cut(field, _ARROW) or [field]]
    return [part for field in fields for part in (split_field(field) if _has_phrases(field) else [field])]


def _has_phrases(field: DraftField) -> bool:
    return len(field.cells) <= _MOST_ROWS_CUT and 2 * sum(" " in text for text in field.texts) > len(field.texts) > 2


def _is_separator(field: DraftField) -> bool:
    texts = set(field.texts)
    return not field.header and len(texts) == 1 and not WORD.search(texts.pop()) and len(field.texts[0]) < 3


def _unnumbered(field: DraftField) -> DraftField:
    if not field.texts or not all(map(_NUMBER.fullmatch, field.texts[:1] + field.texts[-1:])):
        return field
    return replace(
        field, cells=[cell.stripped(".):") if cell and _NUMBER.fullmatch(cell.text) else cell for cell in field.cells]
    )


def _bare(field: DraftField) -> DraftField:
    texts, cells = field.texts[:: len(field.cells) // _CELLS_SAMPLED + 1], field.cells
    for mark in _SEPARATORS:
        is_value = mark in "./:" and any(_CODE.fullmatch(text) for text in texts[:5])
        is_value = is_value or (bool(field.header) and mark != "," and not any(t.endswith(" " + mark) for t in texts))
        if not is_value and sum(text.endswith(mark) for text in texts) >= USUALLY * len(texts):
            cells = [cell and _some(cell.part(0, len(cell.text.removesuffix(mark))).stripped()) for cell in cells]
    for mark in _LEADING_MARKS:
        if sum(text.startswith(mark) for text in texts) >= USUALLY * len(texts):
            cells = [cell and cell.part(len(mark) * cell.text.startswith(mark)).stripped() for cell in cells]
    if any(map(_BRANCH.match, texts)):
        cells = [cell and _some(cell.without(_BRANCH)) for cell in cells]
    for opening, closing in () if field.header else _BRACKETS:
        if all(text[0] == opening and text.find(closing, 1) == len(text) - 1 for text in field.texts):
            cells = [cell and _some(cell.part(1, len(cell.text) - 1).stripped()) for cell in cells]
    return replace(field, cells=cells)


def _some(cell: Excerpt) -> Excerpt | None:
    return cell if cell.text else None


def _cut(field: DraftField, mark: re.Pattern[str]) -> list[DraftField]:
    """The field cut at a number that nearly all of its cells start with, or at an arrow in any of them."""
    find = mark.match if mark.groups else mark.search
    matches = [cell and find(cell.text) for cell in field.cells]
    if sum(map(bool, matches)) < (USUALLY * len(field.texts) if mark.groups else 1):
        return []
    firsts: Cells = []
    rests: Cells = []
    for cell, match in zip(field.cells, matches, strict=True):
        if cell and match:
            firsts.append(cell.part(0, match.end(1) if mark.groups else match.start()))
            rests.append(cell.part(match.end()))
        else:
            firsts.append(None if mark.groups else cell)
            rests.append(cell if mark.groups else None)
    return [replace(field, cells=firsts), replace(field, cells=rests)]
