"""Drafts whose fields' names are known: public tables, and model-labelled lists and documents."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from rowmill.finish.draft import Cells, Draft, DraftField, Role
from rowmill.finish.finishing import tidied
from rowmill.finish.naming.vocabulary import listed, spelled
from rowmill.text.excerpts import Excerpt
from training.held_out import DEV_ARTICLES
from training.meaning.sources import stored
from training.real_lists import RealList

ROWS_KEPT = 30
_WIDEST_LABELLED = 14
_TABLES_OF_A_GROUP, _TABLES_OF_A_HEADER, _WIDEST = 3, 12, 9


class LabelledDraft(NamedTuple):
    draft: Draft
    names: list[str]  # For each field; "" where it is not known.


def cells_of(texts: Iterable[str | None]) -> Cells:
    return [Excerpt.of(text, at) if text else None for at, text in enumerate(texts)]


def detached(draft: Draft) -> Draft:
    """The draft's first rows, without the file or page that they came from, so that it can be stored."""
    places: dict[object, int] = {}
    done: dict[int, DraftField] = {}

    def plain(cell: Excerpt) -> Excerpt:
        keys = (piece.place if piece.place.__hash__ else id(piece.place) for piece in cell.pieces)
        own = (key if draft.source else places.setdefault(key, len(places)) for key in keys)
        return Excerpt(cell.text, tuple(piece._replace(place=at) for piece, at in zip(cell.pieces, own, strict=True)))

    def copied(field: DraftField) -> DraftField:
        if id(field) not in done:
            cells, whole = [cell and plain(cell) for cell in field.cells], field.whole and copied(field.whole)
            done[id(field)] = replace(field, cells=cells, hints=list(field.hints), machine=(), whole=whole)
        return done[id(field)]

    first = draft.of_rows(range(min(len(draft), ROWS_KEPT)))
    fields = [copied(field) for field in first.fields if any(field.cells)]
    return Draft(fields, draft.score, title=draft.title, context=list(draft.context), source=list(draft.source))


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
    """The labelled table of a document or a whole file, as if it had no header."""
    fields = []
    for at, column in enumerate(zip(*case["rows"][:ROWS_KEPT], strict=True)):
        is_link = case["suffix"] == ".md" and all(text.startswith("http") for text in column if text)
        role = Role.HEADING if at in case.get("heading_columns", ()) else Role.LINK if is_link else Role.TEXT
        fields.append(DraftField(cells_of(column), role, name=listed_name(case["header"][at], case["names"][at])))
    return _unnamed(Draft(fields[:_WIDEST_LABELLED], 1))


def listed_name(name: str, other_names: Sequence[str]) -> str:
    """The first of a column's good names that the vocabulary has, or else its own."""
    return next((own for own in (name, *other_names) if listed(own) is not None), name)


def some_of(labelled: LabelledDraft, rng: Random) -> LabelledDraft:
    """With about half of its rows."""
    rows = sorted(rng.sample(range(len(labelled.draft)), min(len(labelled.draft), rng.randint(2, 5))))
    fields = [replace(field, cells=[field.cells[at] for at in rows]) for field in labelled.draft.fields]
    kept = [at for at, field in enumerate(fields) if any(field.cells)]
    return LabelledDraft(
        replace(labelled.draft, fields=[fields[at] for at in kept]), [labelled.names[at] for at in kept]
    )


def without_markup(labelled: LabelledDraft) -> LabelledDraft:
    pairs = zip(labelled.draft.fields, labelled.names, strict=True)
    kept = [(replace(field, hints=()), name) for field, name in pairs if field.role in (Role.TEXT, Role.HEADING)]
    return LabelledDraft(Draft([field for field, _ in kept], 1), [name for _, name in kept])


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
