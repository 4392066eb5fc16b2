"""Lines between the records that head the records below them, as columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rowmill.documents.tables.grid import GridRow, own_cells
from rowmill.finish.draft import Cells, DraftField, Role
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.tokens import WORD

_MOST_LEVELS = 3
_LONGEST_HEADING = 110
_SENTENCE_WORDS = 8
_CENTRED = 9  # An indent from here on depends on the length of the text.
_ORNAMENT = " \t-–—=*#.:_~▪•■●◆►▸·|/"
_PAGE_NUMBER = re.compile(r"(?:page|seite|p\.)?\s*(?:\d{1,3}|[ivxl]{1,6})(?:\s*(?:of|/|von|de|sur)\s*\d+)?(?: ?\|.*)?")
_FIRST_WORD = re.compile(r"[^\W\d_]+")


class _Style(NamedTuple):
    level: int
    is_bold: bool
    is_upper: bool
    opening: str
    indent: int


def heading_text(row: GridRow) -> Excerpt | None:
    """What a row says, without its ornaments, if it is short enough to be a heading."""
    text = (joined(own_cells(row)) if row.cells else row.line.excerpt).stripped(_ORNAMENT)
    if text.text[:1] + text.text[-1:] in ("[]", "()"):
        text = text.part(1, len(text.text) - 1).stripped()
    is_sentence = row.line.text.rstrip().endswith(".") and len(text.text.split()) > _SENTENCE_WORDS
    count = len(text.text.split())
    is_sentence = is_sentence or count > 2 * _SENTENCE_WORDS or (count > _SENTENCE_WORDS / 2 and text.text[0].islower())
    if not WORD.search(text.text) or len(text.text) > _LONGEST_HEADING or is_sentence:
        return None
    return None if _PAGE_NUMBER.fullmatch(text.text.replace("Page", "page")) else text


def heading_fields(above: Sequence[Sequence[GridRow]]) -> list[DraftField]:
    """A field for each level of heading that varies. `above` has, for each record, the other lines before it.

    A kind of line is a heading only if one stands before the first record too: the rest are remarks.
    """
    runs = {at: kept for at, rows in enumerate(above) if rows and (kept := [r for r in rows if heading_text(r)])}
    opening = runs.pop(0, [])
    styles = {_style(row) for row in opening}
    runs = {at: kept for at, rows in runs.items() if (kept := [row for row in rows if _style(row) in styles])}
    if not runs:
        return []
    deepest = max(runs.values(), key=len)[-_MOST_LEVELS:]
    keys = [_key(row) for row in deepest]
    wanted = {_style(row) for rows in runs.values() for row in rows}
    runs[0] = [row for row in opening if _style(row) in wanted]
    current: Cells = [None] * len(deepest)
    levels: list[Cells] = [[] for _ in deepest]
    for at in range(len(above)):
        for level, row in _levelled(runs[at], keys) if at in runs else ():
            current[level:] = [heading_text(row), *[None] * (len(current) - level - 1)]
        for cells, cell in zip(levels, current, strict=True):
            cells.append(cell)
    varied = [cells for cells in levels if len({cell and cell.text for cell in cells}) > 1]
    return [DraftField(cells, Role.HEADING) for cells in varied]


def _levelled(rows: Sequence[GridRow], keys: Sequence[tuple[_Style, str]]) -> list[tuple[int, GridRow]]:
    """The last line has the lowest level that looks like it, and each line before it a higher one."""
    found: list[tuple[int, GridRow]] = []
    below = len(keys)
    for row in reversed(rows):
        key = _key(row)
        alike = [at for at in range(below) if keys[at] == key] or [at for at in range(below) if keys[at][0] == key[0]]
        if alike:
            below = alike[-1]
            found.insert(0, (below, row))
    return found


def _key(row: GridRow) -> tuple[_Style, str]:
    word = _FIRST_WORD.search(row.line.text)
    return _style(row), word[0] if word else ""


def _style(row: GridRow) -> _Style:
    if len(row.filled) == 1 and row.filled[0]:  # Its column marks it, whatever its letters are.
        return _Style(0, row.is_bold, False, "", -row.filled[0])
    text = row.line.text
    body = text.strip().strip('"')
    indent = len(text) - len(text.lstrip(" "))
    opening = "" if body[:1].isalnum() else body[:1]
    is_upper = not any(map(str.islower, body.partition("(")[0]))
    return _Style(
        0 if row.is_placed and row.is_bold else row.line.heading,
        row.is_bold,
        is_upper and not opening and not any(map(str.isdigit, body)),
        opening,
        min(indent, _CENTRED) // 3,
    )
