"""Names for a draft's fields."""

from rowmill.finish.draft import Draft
from rowmill.lists.naming import name_of

__all__ = ["name_fields"]


def name_fields(draft: Draft) -> list[str]:
    """One name for each field."""
    return [
        field.name or field.header or field.caption or name_of(field.texts[:60]) or f"column_{at}"
        for at, field in enumerate(draft.fields, 1)
    ]
