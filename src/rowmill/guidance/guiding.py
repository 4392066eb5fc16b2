"""Asking a guide about a table, and keeping its answer unless that makes the table worse."""

from collections.abc import Callable

from rowmill.errors import InputError, RowmillError
from rowmill.guidance.answer import Run, answer_of, json_in, steered
from rowmill.guidance.question import question_about
from rowmill.recipes.recipe import Recipe
from rowmill.recipes.result import Tabulation
from rowmill.table.values import as_text

Guide = Callable[[str], str]
_TRIES = 2
_LEAST_TEXT_KEPT = 0.3
_LONGEST_REASON = 300
_LONGEST_ECHO = 1_000


def guided(table: Tabulation, recipe: Recipe, guide: Guide, run: Run) -> Tabulation:
    """The table as the guide steers it. Failing that it is the same table, with a note or a problem that says why."""
    question = asked = question_about(table)
    for _ in range(_TRIES):
        try:
            reply = guide(asked)
        except Exception as error:  # A guide is anyone's code, and its errors may quote a key.
            said = error if isinstance(error, RowmillError) else type(error).__name__
            table.problems.append(f"the guide failed ({said}), so the table is unguided")
            table.notes.insert(0, table.problems[-1])
            return table
        try:
            answer = answer_of(json_in(reply))
            better = steered(table, recipe, answer, run)[0]
            if answer.rows or answer.layout:
                _refuse_if_worse(better, table)
            return better
        except InputError as error:
            reason = str(error)[:_LONGEST_REASON]
            echo = str(reply)[:_LONGEST_ECHO]
            asked = f"{question}\n\nYou answered: {echo}\nThat cannot be used: {reason}. Answer again."
    table.notes.insert(0, f"the guide's answer could not be used, so the table is unguided: {reason}")
    return table


def _refuse_if_worse(new: Tabulation, old: Tabulation) -> None:
    failed, failed_before = ([check for check in one.checks if not check.passed] for one in (new, old))
    if fresh := [check for check in failed if check.kind not in {other.kind for other in failed_before}]:
        raise InputError(f"with it a check fails: {fresh[0].message}")
    if problems := [problem for problem in new.problems if problem not in old.problems]:
        raise InputError(problems[0])
    if _size(new) < _LEAST_TEXT_KEPT * _size(old):
        raise InputError(f"it leaves {len(new):,} rows, which hold much less of the source than the draft")


def _size(table: Tabulation) -> int:
    """Addresses are long, and say little of how much is kept."""
    return sum(
        len(text)
        for row in table.rows
        for cell in row
        if cell and not (text := as_text(cell)).startswith(("http", "/"))
    )
