"""The steps from a draft to a table, in their order."""

from dataclasses import replace
from itertools import zip_longest

from rowmill.finish.captions import is_connective, without_caption
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.finish.leftovers import account, set_aside
from rowmill.finish.naming import name_fields
from rowmill.finish.result import FinishedTable
from rowmill.lazy import OnDemand
from rowmill.table import Origin
from rowmill.table.values import MachineForm
from rowmill.text.excerpts import Excerpt

DOUBTFUL_SCORE = 0.7
_FAILURES_NOTED = 5


def tidied(draft: Draft) -> Draft:
    """The draft with captions out of its cells. Fields are asked for, and named, after this."""
    fields = [without_caption(field) if field.role in (Role.TEXT, Role.HEADING) else field for field in draft.fields]
    for at, field in enumerate(fields[:-1]):
        if is_connective(field) and not field.header:
            fields[at + 1] = replace(fields[at + 1], caption=fields[at + 1].caption or field.texts[0])
            fields[at] = replace(field, spare=True)
    return replace(draft, fields=[field for field in fields if field.name or any(field.values)])


def finished(draft: Draft) -> FinishedTable:
    """A tidied draft as a table, without its spare fields."""
    kept = [field for field in draft.fields if not field.spare]
    columns = [field.cells for field in kept]
    leftovers = set_aside(draft, kept)
    failures = [check.message for check in draft.checks or () if not check.passed]
    notes = [*failures[:_FAILURES_NOTED], *draft.notes, *account(leftovers)]
    if draft.score < DOUBTFUL_SCORE:
        notes.append(f"the score is only {draft.score:.2f}; give one or two rows as examples, as you want them")
    table = FinishedTable(
        zip(*(field.values for field in kept), strict=True),
        name_fields(replace(draft, fields=kept)),
        score=draft.score,
        row_scores=draft.row_scores or None,
        origins=lambda: [[_origin(draft, cell) for cell in row] for row in zip(*columns, strict=True)],
        title=draft.title,
        notes=notes,
    )
    table.set_aside, table.separator = leftovers, draft.separator
    table.checks = list(draft.checks or ())
    table.machine = OnDemand(len(kept), lambda at: _machine_forms(kept[at]))
    return table


def _machine_forms(field: DraftField) -> list[tuple[str, MachineForm] | None]:
    stored = field.stored
    forms = zip_longest(field.values, field.machine, stored) if field.machine or any(stored) else ()
    pairs = [(text, given or own) if text and (given or own) else None for text, given, own in forms]
    return pairs if any(pairs) else []


def _origin(draft: Draft, cell: Excerpt | None) -> Origin:
    pieces = cell.pieces if cell else ()
    origins = list(dict.fromkeys(draft.locate(place, start, start + length) for _, length, place, start in pieces))
    return origins if len(origins) > 1 else origins[0] if origins else None
