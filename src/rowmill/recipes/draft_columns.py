"""Small operations on a draft's columns and records."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count

from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.naming import name_fields
from rowmill.table.result import distinct_names


def named(draft: Draft) -> Draft:
    """The draft with a final and distinct name on each field that will be a column."""
    kept = [field for field in draft.fields if not field.spare]
    names = iter(distinct_names(name_fields(replace(draft, fields=kept))))
    return replace(draft, fields=[field if field.spare else replace(field, name=next(names)) for field in draft.fields])


def shown(draft: Draft) -> dict[str, DraftField]:
    """The columns of a `named` draft."""
    return {field.name or "": field for field in draft.fields if not field.spare}


def texts_of(draft: Draft) -> Iterator[tuple[str | None, ...]]:
    """Each record's cells, as a table will have them."""
    columns = [[cell.text if cell else None for cell in field.cells] for field in draft.fields if not field.spare]
    return zip(*columns, strict=True)


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, numbered if it is taken."""
    return name if name not in taken else next(new for n in count(2) if (new := f"{name}_{n}") not in taken)
