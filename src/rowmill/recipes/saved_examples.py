"""Examples on a like source. They are never looked for there: a price that has changed may match another record's.

For a text, the recipe keeps the examples' own lines. They are read together with the new text, as records of it, and
their rows are then taken out. For a page it keeps the columns that they chose, or else a wrapper.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rowmill.errors import RowmillError
from rowmill.finish.draft import Draft, Role
from rowmill.finish.finishing import finished
from rowmill.page import Page
from rowmill.recipes.draft_columns import shown
from rowmill.recipes.inputs import Items
from rowmill.recipes.next_pages import link_field
from rowmill.recipes.recipe import SampleLine
from rowmill.recipes.stored_wrappers import stored, table_draft
from rowmill.sources.lines import Document, SourceLine
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import letters

_OWN_LINK = "link to the details"


def digest_of(content: Document | Page | Items) -> str:
    """What tells one source from another."""
    lines = (
        [content.html] if isinstance(content, Page) else content.texts if isinstance(content, Items) else content.source
    )
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]


def wrapper_of(page: Page, draft: Draft, with_links: bool) -> dict[str, Any] | None:
    """A wrapper that gives the named draft's table back, if one can be learned. It may add the records' own links."""
    from rowmill.discover.saving import wrapper_of_table

    if with_links and (links := link_field(draft)) and links.spare:
        draft = replace(draft, fields=[*draft.fields, replace(links, name=_OWN_LINK, spare=False)])
    table = finished(draft)
    try:
        wrapper = wrapper_of_table(page, table, exceptions=False)
    except RowmillError:
        return None
    return stored(wrapper) if finished(table_draft(wrapper.extract(page))).rows == table.rows else None


def sample_of(content: Document | Items, draft: Draft, examples: Sequence[Sequence[str | None]]) -> list[SampleLine]:
    """The lines of the records that the examples were found in, each with its headings."""
    columns = list(shown(draft).values())
    wanted = {tuple(letters(value or "") for value in example) for example in examples}
    rows = []
    for row in range(len(draft)):
        values = tuple(letters(cell.text) if (cell := field.cells[row]) else "" for field in columns)
        if values in wanted:
            wanted.remove(values)
            rows.append(row)
    if isinstance(content, Items):
        return [SampleLine(content.texts[row]) for row in rows]
    line_at = {piece.place: at for at, line in enumerate(content.lines) for piece in line.excerpt.pieces}
    taken: set[int] = set()
    for row in rows:
        own, above = (
            {line_at[place] for place in _places(draft, row, is_heading) if place in line_at}
            for is_heading in (False, True)
        )
        for at in above | set(range(min(own), max(own) + 1) if own else ()):
            taken.add(at)
            # What parts a record from the one before it: a blank line, or a rule.
            if at and not letters(content.lines[at - 1].text):
                taken.add(at - 1)
    return [_stored(content.lines[at]) for at in sorted(taken)]


def _places(draft: Draft, row: int, is_heading: bool) -> set[int]:
    cells = [field.cells[row] for field in draft.fields if (field.role is Role.HEADING) == is_heading]
    return {piece.place for cell in cells if cell for piece in cell.pieces}


def _stored(line: SourceLine) -> SampleLine:
    return SampleLine(line.text, line.heading, line.item, tuple(cell.text if cell else None for cell in line.cells))


def with_sample(content: Document | Items, sample: Sequence[SampleLine], plain: Draft) -> Document | Items:
    """The content with the sample just after the last record of its `plain` table. Its places follow the source's."""
    if isinstance(content, Items):
        return replace(content, texts=[*content.texts, *(line.text for line in sample)])
    last = _places(plain, len(plain) - 1, False)
    ends = [at for at, line in enumerate(content.lines, 1) if any(piece.place in last for piece in line.excerpt.pieces)]
    end = max(ends, default=len(content.lines))
    added = [_restored(line, place) for place, line in enumerate(sample, len(content.source))]
    return replace(
        content,
        lines=[*content.lines[:end], *added, *content.lines[end:]],
        source=[*content.source, *(line.text for line in sample)],
    )


def _restored(line: SampleLine, place: int) -> SourceLine:
    cells = [Excerpt.of(cell, place, max(0, line.text.find(cell))) if cell else None for cell in line.cells]
    return SourceLine(Excerpt.of(line.text, place), line.heading, line.item, cells=cells)


def without_sample(draft: Draft, content: Document | Items, plain: Draft) -> Draft:
    """The draft with only the content's own records. The header of its `plain` table is none of them."""
    source = content.texts if isinstance(content, Items) else content.source
    header = {line: reason for line, reason in plain.reasons.items() if reason == "header"}
    starts = (min(_places(draft, row, False), default=-1) for row in range(len(draft)))
    draft = draft.of_rows([row for row, line in enumerate(starts) if line < len(source) and line not in header])
    for field in draft.fields:
        field.cells = [
            None if cell and any(piece.place >= len(source) for piece in cell.pieces) else cell for cell in field.cells
        ]
    return replace(draft, source=source, reasons={**draft.reasons, **header})
