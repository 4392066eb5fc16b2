"""A cross-tab in long form: a row for each filled value, with a column for each level of its header."""

from collections.abc import Sequence
from dataclasses import replace

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.table.typed.flags import without_flag
from rowmill.text.excerpts import Excerpt
from rowmill.text.kinds import kind_of

VALUE = "value"
_CELLS_LOOKED_AT = 200
_MOSTLY = 0.6


def long_form(draft: Draft) -> Draft:
    """The other columns, then the header's levels, then `value`, row by row. Any other table is as it was."""
    spread = _value_fields(draft)
    if not spread:
        return replace(draft, notes=[*draft.notes, "the table has no header over columns of values, so it stays wide"])
    cells = [(row, field) for row in range(len(draft)) for field in spread if field.cells[row]]
    others = replace(draft, fields=[field for field in draft.fields if not any(field is own for own in spread)])
    long = others.of_rows([row for row, _ in cells])
    names = {id(field): [Excerpt(name, ()) for name in field.levels or [field.header or ""]] for field in spread}
    levels = [
        DraftField([own[at] if at < len(own := names[id(field)]) else None for _, field in cells], is_stated=True)
        for at in range(max(map(len, names.values())))
    ]
    values = DraftField([field.cells[row] for row, field in cells], header=VALUE, is_stated=True)
    return replace(long, fields=[*long.fields, *levels, values])


def _value_fields(draft: Draft) -> list[DraftField]:
    """The named columns of figures after those that say what a row is. With none, all but the first column."""
    fields = [field for field in draft.fields if field.role is Role.TEXT and not field.spare]
    are_figures = [_holds_figures(field) for field in fields]
    if not any(are_figures[1:]):
        return [field for field in fields[1:] if field.header]
    last = max(at for at, is_figures in enumerate(are_figures) if is_figures)
    first = 1 + max((at for at in range(last) if not are_figures[at] and len(fields[at].levels) < 2), default=0)
    while first < last and _is_key(fields[first], fields[first + 1 :]):
        first += 1
    return [field for field in fields[first : last + 1] if field.header]


def _holds_figures(field: DraftField) -> bool:
    texts = [text for text in field.texts[:_CELLS_LOOKED_AT] if without_flag(text)[0]]
    return sum(2 * sum(map(str.isalpha, text)) < len(text) for text in texts) >= _MOSTLY * len(texts)


def _is_key(field: DraftField, later: Sequence[DraftField]) -> bool:
    """Whether a column of figures is the rows' year or date, where the next holds something else."""
    kinds = [{kind_of(text) for text in own.texts[:_CELLS_LOOKED_AT]} for own in (field, later[0])]
    return bool(kinds[0]) and kinds[0] <= {"year", "period", "date", "datetime"} and kinds[0] != kinds[1]
