"""The roles of a text's lines: those that the user overrules, and all of them for display."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from rowmill.finish.draft import Draft, Role
from rowmill.finish.leftovers import NO_RECORD
from rowmill.recipes.recipe import RoleOverrule
from rowmill.table.display import counted


class MarkedLine(NamedTuple):
    """A line of the source. `role` is "record", "continuation", "heading", "header", "aside" or "blank"."""

    text: str
    role: str
    row: int | None = None  # The row that it is part of or, for a heading, the first under it.
    reason: str | None = None  # Why it is aside.


def overruled_lines(overrules: Sequence[RoleOverrule], source: Sequence[str], notes: list[str]) -> dict[int, str]:
    """Roles by line. One whose line has moved goes to the nearest line with its text, or else is counted in a note."""
    roles: dict[int, str] = {}
    lost = 0
    for overrule in overrules:
        if overrule.line < len(source) and overrule.text in (None, source[overrule.line]):
            roles[overrule.line] = overrule.role
        elif same := [at for at, text in enumerate(source) if text == overrule.text]:
            roles[min(same, key=lambda at: abs(at - overrule.line))] = overrule.role
        else:
            lost += 1
    if lost:
        notes.append(f"the source lacks {counted(lost, 'line')} whose role was set by hand")
    return roles


def with_texts(overrules: Sequence[RoleOverrule], source: Sequence[str]) -> tuple[RoleOverrule, ...]:
    """The overrules with their lines' texts, so that they never apply to another line of another source."""
    return tuple(
        RoleOverrule(one.line, one.role, source[one.line]) if one.text is None and one.line < len(source) else one
        for one in overrules
    )


def marked_lines(draft: Draft, overruled: Mapping[int, str]) -> list[MarkedLine]:
    """Each line of the draft's source, with the part that it plays in the table."""
    played: dict[int, tuple[str, int]] = {}
    headings = [field for field in draft.fields if field.role is Role.HEADING]
    others = [field for field in draft.fields if field.role is not Role.HEADING]
    for fields in (others, headings):
        for row, cells in enumerate(zip(*(field.cells for field in fields), strict=True)):
            lines = {piece.place for cell in cells if cell for piece in cell.pieces if isinstance(piece.place, int)}
            for order, line in enumerate(sorted(line for line in lines if line not in played)):
                played[line] = "heading" if fields is headings else "continuation" if order else "record", row
    marked = []
    for line, text in enumerate(draft.source):
        reason = draft.reasons.get(line, NO_RECORD)
        if line in played:
            marked.append(MarkedLine(text, *played[line]))
        elif not text.strip():
            marked.append(MarkedLine(text, "blank"))
        elif (role := overruled.get(line, reason)) in ("header", "heading"):
            marked.append(MarkedLine(text, role))
        else:
            marked.append(MarkedLine(text, "aside", reason=reason))
    return marked


def without_lines(draft: Draft, lines: set[int]) -> Draft:
    """The draft without the records that stand in these lines alone."""
    fields = [field for field in draft.fields if field.role is Role.TEXT]
    places = (
        {piece.place for cell in cells if cell for piece in cell.pieces}
        for cells in zip(*(own.cells for own in fields), strict=True)
    )
    kept = draft.of_rows([row for row, own in enumerate(places) if not own <= lines])
    return replace(kept, reasons={**draft.reasons, **dict.fromkeys(sorted(lines), "set aside by hand")})
