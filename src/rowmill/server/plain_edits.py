"""Edits that only rename, hide and reorder, as their net effect. Flags and wrappers can hold no more than that."""

from collections.abc import Sequence

from rowmill.recipes.edits import Edit, HideEdit, OrderEdit, RenameEdit


def net_names(columns: Sequence[str], edits: Sequence[Edit]) -> dict[str, str] | None:
    """The columns that are left, in order, each with its last name. None if the edits do more, or cannot be made."""
    first_name = {name: name for name in columns}
    for edit in edits:
        match edit:
            case RenameEdit(column, to) if column in first_name and to.strip() and to.strip() not in first_name:
                first_name = {to.strip() if name == column else name: first for name, first in first_name.items()}
            case HideEdit(column) if column in first_name and len(first_name) > 1:
                del first_name[column]
            case OrderEdit(order) if first_name.keys() >= set(order):
                first_name = {name: first_name[name] for name in [*order, *first_name]}
            case _:
                return None
    return {first: name for name, first in first_name.items()}
