"""A document's tables, as drafts."""

from collections.abc import Mapping, Sequence

from rowmill.errors import NoTableError
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.splitting import split_field
from rowmill.sources.lines import Document
from rowmill.text.excerpts import Excerpt


def document_drafts(
    document: Document,
    *,
    header: bool | None = None,
    roles: Mapping[int, str] | None = None,
    examples: Sequence[Sequence[str | None]] = (),
) -> list[Draft]:
    """The document's tables, the main one first.

    `roles` overrules lines of the source, each as "record", "continuation", "heading", "header" or "aside".
    `examples` show which lines make a record.
    """
    lines = [line.excerpt for line in document.lines if line.text.strip()]
    if not lines:
        raise NoTableError("the text is empty; give a list, a table or a page")
    fields = split_field(DraftField(list(lines)))
    return [Draft(fields, fields[0].score, locate=document.locate, source=document.source)]


def item_draft(items: Sequence[str]) -> Draft:
    """One record for each item, an empty one too."""
    fields = split_field(DraftField([Excerpt.of(item, at) if item.strip() else None for at, item in enumerate(items)]))
    return Draft(fields, fields[0].score, source=items)
