"""Captions and connectives, out of a field's cells and into what is known of it."""

from dataclasses import replace

from rowmill.finish.draft import DraftField
from rowmill.text.captions import caption_of, usual_caption


def without_caption(field: DraftField) -> DraftField:
    """The field without the words that its cells all start with."""
    if field.caption or field.header or len(field.texts) < 2 or not (name := usual_caption(field.texts)):
        return field
    cells = []
    for cell in field.cells:
        caption = cell and caption_of(cell.text)
        rest = cell.part(caption.end) if cell and caption and caption.name == name else cell
        cells.append(rest if rest and rest.text else None)
    return replace(field, cells=cells, caption=name, whole=field)
