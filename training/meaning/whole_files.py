"""Whole files as the product reads them, beside their labelled columns."""

import base64
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from rowmill.errors import RowmillError
from rowmill.finish.draft import Draft
from rowmill.finish.finishing import tidied
from rowmill.finish.naming import own_name
from rowmill.layouts.documents import document_drafts
from rowmill.layouts.pages.tables.page_drafts import page_drafts
from rowmill.page import Page
from rowmill.sources.formats import open_content
from training.meaning.labelled import ROWS_KEPT, LabelledDraft, detached, listed_name
from training.meaning.questions import Case, KnownColumn, agreement

_DRAFTS_TRIED = 4
_WIDEST = 20
_SAME_COLUMN = 0.6


def read_case(case: dict[str, Any]) -> Iterator[Case]:
    """The draft that is most like the labelled table, and that table's columns, both by their first rows."""
    values = zip(*case["rows"][:ROWS_KEPT], strict=True)
    columns = [
        KnownColumn(name, list(filter(None, texts)), others)
        for name, texts, others in zip(case["header"], values, case["names"], strict=True)
        if any(texts)
    ]
    content = base64.b64decode(case["base64"]) if "base64" in case else case["text"].encode()
    try:
        source = open_content(content, f"document{case['suffix']}", **case.get("options", {}))
        found = page_drafts(source) if isinstance(source, Page) else document_drafts(source)
        drafts = [detached(tidied(draft)) for draft in islice(found, _DRAFTS_TRIED)]
    except RowmillError:
        return
    right = [text for column in columns for text in column.texts]

    def likeness(draft: Draft) -> float:
        return agreement([text for field in draft.fields for text in field.texts], right)

    if drafts and len((draft := max(drafts, key=likeness)).fields) <= _WIDEST and draft.fields:
        yield Case(draft, columns)


def labelled(case: Case) -> LabelledDraft:
    """The draft's shown fields, with the labels' names for those that the source does not name."""
    fields, names = [field for field in case.draft.fields if not field.spare], []
    for field in fields:
        column = max(case.columns, key=lambda column: agreement(field.texts, column.texts))
        is_known = agreement(field.texts, column.texts) >= _SAME_COLUMN and not own_name(field)
        names.append(listed_name(column.name, column.other_names) if is_known else "")
    return LabelledDraft(replace(case.draft, fields=fields), names)
