"""A cross-tab in long form: a row for each filled value, with a column for each level of its header."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.table.display import counted
from rowmill.table.typed.flags import without_flag
from rowmill.text.excerpts import Excerpt
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import WORD

VALUE, FLAG = "value", "flag"
_LONGEST_FLAG = 3
_CELLS_LOOKED_AT = 200
_MOSTLY, _NEARLY_ALL = 0.6, 0.8


def long_form(draft: Draft) -> Draft:
    """The other columns, then the header's levels, then `value`, row by row. Any other table is as it was."""
    wide = draft
    flags = {id(own): field for own, field in pairwise(draft.fields) if _marks_values_of(field, own)}
    draft = replace(draft, fields=[field for field in draft.fields if not any(field is own for own in flags.values())])
    spread = _value_fields(draft)
    if not spread or not flags.keys() <= set(map(id, spread)):
        flags, draft = {}, wide
        spread = _value_fields(draft)
    if not spread:
        return replace(draft, notes=[*draft.notes, "the table has no header over columns of values, so it stays wide"])
    rows = enumerate(zip(*(field.values for field in spread), strict=True))
    filled = [(row, field, text) for row, texts in rows for field, text in zip(spread, texts, strict=True) if text]
    figures = any(any(map(str.isdigit, text)) for _, _, text in filled)
    cells = [(row, field) for row, field, text in filled if not (figures and _is_no_value(text))]
    others = replace(draft, fields=[field for field in draft.fields if not any(field is own for own in spread)])
    long = others.of_rows([row for row, _ in cells])
    stacks = _factored([field.levels or [field.header or ""] for field in spread])
    names = {id(field): [Excerpt(name, ()) for name in own] for field, own in zip(spread, stacks, strict=True)}
    levels = [
        DraftField([own[at] if at < len(own := names[id(field)]) else None for _, field in cells], is_stated=True)
        for at in range(max(map(len, names.values())))
    ]
    values = DraftField([field.cells[row] for row, field in cells], header=VALUE, is_stated=True)
    marks = [flags[id(field)].cells[row] if id(field) in flags else None for row, field in cells]
    last = [values, DraftField(marks, header=FLAG, is_stated=True)] if flags else [values]
    blanks = len(filled) - len(cells)
    notes = [f"gave no row to {counted(blanks, 'cell')} with only a mark for no value"] * bool(blanks)
    return replace(long, fields=[*long.fields, *levels, *last], notes=[*draft.notes, *notes])


def _marks_values_of(field: DraftField, values: DraftField) -> bool:
    """Whether a column has only marks such as "p" for provisional, under the name of the figures before it."""
    is_beside = bool(values.header) and field.header in (None, values.header) and field.role is Role.TEXT
    are_marks = is_beside and all(len(text) <= _LONGEST_FLAG and not text[-1].isdigit() for text in field.texts)
    return are_marks and _holds_figures(values) and any(text[-1].isdigit() for text in values.texts)


def _is_no_value(text: str) -> bool:
    return not WORD.search(text) and without_flag(text)[0] is None


def _factored(names: list[Sequence[str]]) -> list[Sequence[str]]:
    """Names of one level in two, where they are a few beginnings with each of a few ends, as "2024 Men" is."""
    words = [own[0].split(" ") for own in names if len(own) == 1]
    fewest = min(map(len, words)) if len(words) == len(names) and not all(kind_of(own[0]) for own in names) else 0
    for cut in (cut for count in range(1, fewest) for cut in (count, -count)):
        pairs = [(" ".join(own[:cut]), " ".join(own[cut:])) for own in words]
        starts, ends = map(Counter, zip(*pairs, strict=True))
        is_crossed = len(set(pairs)) >= _NEARLY_ALL * len(starts) * len(ends)
        if is_crossed and len(starts) > 1 < len(ends):
            return list(pairs)
    return names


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
    texts = [text for text in field.first_texts(_CELLS_LOOKED_AT) if without_flag(text)[0]]
    return sum(2 * sum(map(str.isalpha, text)) < len(text) for text in texts) >= _MOSTLY * len(texts)


def _is_key(field: DraftField, later: Sequence[DraftField]) -> bool:
    """Whether a column of figures is the rows' year or date, where the next holds something else."""
    kinds = [{kind_of(text) for text in own.first_texts(_CELLS_LOOKED_AT)} for own in (field, later[0])]
    return bool(kinds[0]) and kinds[0] <= {"year", "period", "date", "datetime"} and kinds[0] != kinds[1]
