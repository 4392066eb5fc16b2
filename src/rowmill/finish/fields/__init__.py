"""The fields that a user asks for by name."""

from rowmill.finish.fields.picking import pick_fields

__all__ = ["pick_fields"]
