"""The fields that a user asks for by name."""

from collections.abc import Sequence
from dataclasses import replace

from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.naming import name_fields
from rowmill.text.tokens import letters

__all__ = ["pick_fields"]


def pick_fields(drafts: Sequence[Draft], names: Sequence[str]) -> Draft:
    """The tidied draft that answers the names best: first a field for each name, then its other fields as spare."""
    draft = drafts[0]
    free = dict(zip(map(letters, name_fields(draft)), draft.fields, strict=True))
    asked = [
        replace(free.pop(letters(name), DraftField([None] * len(draft))), name=name, spare=False) for name in names
    ]
    return replace(draft, fields=[*asked, *(replace(field, spare=True) for field in free.values())])
