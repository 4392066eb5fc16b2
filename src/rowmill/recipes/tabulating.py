"""`tabulate`: any source in, a finished table out."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from rowmill import files, limits
from rowmill.documents import document_drafts
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.finishing import finished, tidied
from rowmill.finish.result import FinishedTable
from rowmill.page import Page
from rowmill.sources.lines import Document, plain_document
from rowmill.text.excerpts import Excerpt


def _part(module: str, name: str) -> Any:
    try:
        return getattr(import_module(f"rowmill.{module}"), name, None)
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith("rowmill"):
            raise
        return None


def tabulate(
    source: Page | files.PathLike = files.STDIN,
    *,
    text: str | None = None,
    fields: Sequence[str] | None = None,
    examples: Sequence[Mapping[str, str | None]] = (),
) -> FinishedTable:
    """The main table of a text, a file or a page."""
    names = list(dict.fromkeys(name for example in examples for name in example))
    rows = [[example.get(name) for name in names] for example in examples]
    opened = plain_document(text) if text is not None else _opened(source)
    found = document_drafts(opened, examples=rows) if isinstance(opened, Document) else _page_drafts(opened)
    drafts = (tidied(draft) for draft in found)
    if rows and (follow := _part("finish.examples", "follow_examples")):
        return finished(follow(list(drafts), names, rows))
    if fields and (pick := _part("finish.fields", "pick_fields")):
        return finished(pick(list(drafts), fields))
    return finished(next(drafts))


def _opened(source: Page | files.PathLike) -> Document | Page:
    if isinstance(source, Page):
        return source
    data, name = files.read_bytes(source, limits.DOCUMENT_BYTES), files.name_of(source)
    opened: Document | Page
    if open_bytes := _part("sources.formats", "open_bytes"):
        opened = open_bytes(data, name)
    elif Path(name).suffix == ".md" and (markdown := _part("sources.markdown", "markdown_document")):
        opened = markdown(files.decode(data, name=name))
    else:
        opened = plain_document(files.decode(data, name=name))
    return opened


def _page_drafts(page: Page) -> list[Draft]:
    from rowmill import discover

    if page_drafts := _part("discover", "page_drafts"):
        return list(page_drafts(page))
    table = discover.read(page)[0]
    columns = [
        [Excerpt.of(str(cell), 0) if cell else None for cell in cells] for cells in zip(*table.rows, strict=True)
    ]
    return [
        Draft([DraftField(cells, header=name) for cells, name in zip(columns, table.columns, strict=True)], table.score)
    ]
