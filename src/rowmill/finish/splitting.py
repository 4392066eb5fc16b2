"""A field whose cells hold several roles, as one field for each."""

from collections.abc import Sequence
from dataclasses import replace

from rowmill.finish.draft import Cells, DraftField
from rowmill.lists.api import split_list
from rowmill.lists.layout import Marks
from rowmill.table import TextOrigin


def split_field(
    field: DraftField,
    *,
    marks: Marks | None = None,
    width: int | None = None,
    examples: Sequence[Sequence[str | None]] | None = None,
) -> list[DraftField]:
    """The field's cells split as the lines of a list. `marks` are each cell's spans of markup."""
    table = split_list(
        [cell.text if cell else "" for cell in field.cells], columns=width, examples=examples, marks=marks
    )
    if len(table.columns) < 2:
        return [replace(field, score=field.score * table.score)]
    parts = []
    for origins in zip(*table.origins, strict=True):
        cells: Cells = [
            cell.part(origin.start, origin.end) if cell and isinstance(origin, TextOrigin) else None
            for cell, origin in zip(field.cells, origins, strict=True)
        ]
        parts.append(DraftField(cells, field.role, hints=field.hints, score=field.score * table.score, whole=field))
    parts[0].header, parts[0].caption = field.header, field.caption
    return parts
