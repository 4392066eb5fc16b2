"""Finds and words the signs that a wrapper no longer fits a page, for `check`."""

from collections.abc import Sequence
from typing import NamedTuple

from rowmill.page import Page
from rowmill.table.display import counted
from rowmill.wrappers.rules import FieldAnswer, FieldRules

_FEW_RECORDS = 0.15  # For a field that most records had when it was learned.
_VALUES_JUDGED = 50


class Problem(NamedTuple):
    """The field that is in doubt, and a sentence that names it."""

    field: str
    message: str


def problems_with(
    page: Page, fields: Sequence[FieldRules], rows: Sequence[Sequence[FieldAnswer]], renamed: bool
) -> list[Problem]:
    """List at most one problem for each field. Where the classes are `renamed`, even an optional field is missed."""
    found = ((field, _fault(page, fields, rows, at, renamed)) for at, field in enumerate(fields))
    return [Problem(field.name, f"field {field.name!r} {fault}") for field, fault in found if fault]


def _fault(
    page: Page, fields: Sequence[FieldRules], rows: Sequence[Sequence[FieldAnswer]], at: int, renamed: bool
) -> str | None:
    field = fields[at]
    answers = [row[at] for row in rows if row[at].spots]
    doubts = [row[at].doubt for row in rows]
    is_expected = field.always or (renamed and bool(field.rules))
    if not answers and (is_expected or not any(answer.spots for row in rows for answer in row)):
        return f"is not found on {page.name}" + (f"; {page.shell_advice}" if not rows and page.is_shell else "")
    if field.always and len(answers) < _FEW_RECORDS * len(rows):
        return f"is found in only {len(answers)} of {len(rows)} records on {page.name}"
    if "weaker rule" in doubts:
        return f"was found only by a weaker rule, as {page.name} has changed; learn it again"
    if missed := doubts.count("missed"):
        return f"is empty in {counted(missed, 'record')} on {page.name} where there seems to be one; add an example"
    if mended := doubts.count("other markup"):
        return f"was taken from other markup in {counted(mended, 'record')} on {page.name}; add an example of that"
    if "unsure" in doubts:
        return f"may be wrong on {page.name}: no rule gave it well when it was saved; learn it from an example"
    if "contested" in doubts:
        return f"may be wrong on {page.name}: its rules disagree; add an example from this page"
    judged = [answer.spots[0] for answer in answers[:_VALUES_JUDGED]]
    odd = [spot.text for spot in judged if not field.fits(spot.text) and not field.is_placeholder(spot)]
    if 2 * len(odd) > len(judged) and "text" not in field.looks:
        return f"looks wrong on {page.name}: {odd[0][:60]!r} is unlike its examples"
    if other := _sharing(fields, rows, at):
        return f"has the value of {other.name!r} on {page.name}, so one of them is missing there"
    return None


def _sharing(fields: Sequence[FieldRules], rows: Sequence[Sequence[FieldAnswer]], at: int) -> FieldRules | None:
    """Another field that was apart from this one in the examples, and now reads the same text of the same element."""
    if not fields[at].apart:
        return None
    for row in rows[:_VALUES_JUDGED]:
        for mine in row[at].spots[:1]:
            for other, answer in zip(fields, row, strict=True):
                for theirs in answer.spots[:1] if other is not fields[at] and other.apart else ():
                    is_script = mine.element.tag == "script"
                    if mine.element.mem_id == theirs.element.mem_id and mine.text == theirs.text and not is_script:
                        return other
    return None
