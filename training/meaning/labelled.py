"""Drafts whose fields' names are known: public tables, and model-labelled lists and documents."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from rowmill.finish.draft import Cells, Draft, DraftField, Role
from rowmill.finish.finishing import tidied
from rowmill.finish.naming.vocabulary import spelled
from rowmill.text.excerpts import Excerpt
from training.held_out import DEV_ARTICLES
from training.meaning.sources import stored
from training.real_lists import RealList

_TABLES_OF_A_GROUP, _TABLES_OF_A_HEADER, _WIDEST = 3, 12, 9


class LabelledDraft(NamedTuple):
    draft: Draft
    names: list[str]  # For each field; "" where it is not known.


def cells_of(texts: Iterable[str | None]) -> Cells:
    return [Excerpt.of(text, at) if text else None for at, text in enumerate(texts)]


def from_tables(data: Path) -> Iterator[LabelledDraft]:
    """A few tables of each group and header, so that the seasons of one league do not outweigh the rest."""
    seen: Counter[object] = Counter()
    for table in stored(data, "train/tables/*"):
        names = [_header_name(str(name or "")) for name in table["header"] or ()][:_WIDEST]
        keys = table["group"], tuple(names[:4])
        title = table["title"] or ""
        if not any(names) or len(table["rows"]) < 3 or title.split(" - ")[0] in DEV_ARTICLES:
            continue
        if seen[keys[0]] < _TABLES_OF_A_GROUP and seen[keys[1]] < _TABLES_OF_A_HEADER:
            seen.update(keys)
            columns = list(zip(*table["rows"][:30], strict=False))[:_WIDEST]
            fields = [DraftField(cells_of(str(text or "").strip('" ') for text in column)) for column in columns]
            kept = [(field, name) for field, name in zip(fields, names, strict=False) if any(field.cells)]
            if kept:
                yield LabelledDraft(Draft([field for field, _ in kept], 1, title=title), [name for _, name in kept])


def _header_name(header: str) -> str:
    bare = re.sub(r"\(.*?\)|\[.*?\]", "", header).strip()
    return {"#": "number", "%": "percent"}.get(bare) or spelled(bare)


def from_list(real: RealList) -> LabelledDraft:
    fields = [
        DraftField(cells_of(column), name=name)
        for column, name in zip(zip(*real.rows(), strict=True), real.names, strict=True)
    ]
    return _unnamed(Draft(fields, 1, title=real.heading, context=[real.title]))


def from_document(case: dict[str, Any]) -> LabelledDraft:
    fields = []
    for at, column in enumerate(zip(*case["rows"], strict=True)):
        is_link = case["suffix"] == ".md" and all(text.startswith("http") for text in column if text)
        role = Role.HEADING if at in case["heading_columns"] else Role.LINK if is_link else Role.TEXT
        fields.append(DraftField(cells_of(column), role, name=case["header"][at]))
    return _unnamed(Draft(fields, 1))


def some_of(labelled: LabelledDraft, rng: Random) -> LabelledDraft:
    """With about half of its rows."""
    rows = sorted(rng.sample(range(len(labelled.draft)), min(len(labelled.draft), rng.randint(2, 5))))
    fields = [replace(field, cells=[field.cells[at] for at in rows]) for field in labelled.draft.fields]
    kept = [at for at, field in enumerate(fields) if any(field.cells)]
    return LabelledDraft(
        replace(labelled.draft, fields=[fields[at] for at in kept]), [labelled.names[at] for at in kept]
    )


def single_values(labelled: LabelledDraft, rng: Random) -> Iterator[LabelledDraft]:
    """One value of each field with nothing around it, as a detail page has it. At times it is a few, joined."""
    for field, name in zip(labelled.draft.fields, labelled.names, strict=True):
        if texts := field.texts:
            values = rng.sample(texts, min(len(texts), rng.choice((1, 1, 1, 1, 3)) if texts[0][:1].isalpha() else 1))
            yield LabelledDraft(Draft([DraftField(cells_of([", ".join(dict.fromkeys(values))]))], 1), [name])


def _unnamed(draft: Draft) -> LabelledDraft:
    draft = tidied(draft)
    names = [field.name or "" for field in draft.fields]
    for field in draft.fields:
        field.name = None
    return LabelledDraft(draft, names)
