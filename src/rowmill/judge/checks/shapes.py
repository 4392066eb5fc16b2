"""Rows that are not like the others, and lines that are like the rows and are not among them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from rowmill.finish.draft import DraftField, Role
from rowmill.judge.checks.figures import Figures, rows_named
from rowmill.judge.grid import sampled
from rowmill.judge.habits import look_of
from rowmill.judge.rows.totals import SUMMARY_WORD, says_total
from rowmill.lazy import lazy_regex
from rowmill.table.checks import Check
from rowmill.table.display import counted
from rowmill.text.kinds import NUMERIC_KINDS, kind_of
from rowmill.text.tokens import collapse

_FEWEST_ROWS = 5
_ROWS_SAMPLED = 40
_NEARLY_ALL = 0.8
_FEW = 0.35  # Of the rows. More that differ are another kind of record, and no fault.
_FEWEST_VALUES = 2  # In a line, for its pattern to tell a record from a remark.
_WORDS = lazy_regex(r"[^\W\d]\S*(?:\s+[^\W\d]\S*)*")
_NUMBER = lazy_regex(r"[^\w\s]*\d\S*")
_NOT_LOST = ("total", "set aside by hand", "outside the area", "page header", "dropped by hand")


def shape_checks(figures: Figures) -> Iterator[Check]:
    """A row is odd if it has too few or too many cells, a value that moved sideways, or several of other kinds."""
    draft = figures.draft
    fields = [field for field in draft.fields if field.role is Role.TEXT and not field.spare]
    if len(draft) < _FEWEST_ROWS or len(fields) < 2:
        return
    kinds = [_usual_kind(field) for field in fields]
    full = [field for field in fields[-1:] if field.values.count(None) <= max(1, len(draft) / 20)]
    oddities: Counter[int] = Counter()
    few = max(3, _FEW * len(draft))
    for at, (field, kind) in enumerate(zip(fields, kinds, strict=True)):
        for row in field.rows_where(partial(_differs, kind=kind)) if kind else ():
            is_short = full and not full[-1].cells[row]
            oddities[row] += (
                1 + bool(is_short) + any(_has_moved(fields, kinds, row, at, near) for near in (at - 1, at + 1))
            )
    if all(field.is_stated for field in fields) and 0 < sum(draft.misfits) <= few:
        oddities.update({row: 2 for row, is_misfit in enumerate(draft.misfits) if is_misfit})
    rows = sorted({row for row, count in oddities.items() if count > 1}.difference(figures.total_rows))
    if 0 < len(rows) <= few:
        verb = "is" if len(rows) == 1 else "are"
        yield Check("shape", False, f"{rows_named(rows)} {verb} shifted, cut off or of another kind", rows)
    elif not rows and any(kinds):
        yield Check("shape", True, "every row has values of its columns' kinds", [])


def _has_moved(fields: Sequence[DraftField], kinds: Sequence[str | None], row: int, at: int, near: int) -> bool:
    """Whether an odd cell's neighbour has the value that it lacks, or lacks the one that it has."""
    if not 0 <= near < len(fields) or kinds[near] == kinds[at]:
        return False
    own, other = fields[at].cells[row], fields[near].cells[row]
    if other is None:
        return fields[near].values.count(None) <= max(1, len(fields[near].cells) / 20)
    return _kind(other.text) == kinds[at] or bool(own and kinds[near] and _kind(own.text) == kinds[near])


def _kind(text: str) -> str | None:
    kind = kind_of(text) if len(text) < 60 else None
    return "number" if kind in (*NUMERIC_KINDS, "money", "percent") else "date" if kind == "datetime" else kind


def _usual_kind(field: DraftField) -> str | None:
    texts = [text for text in sampled(field.values, _ROWS_SAMPLED) if text and not look_of(text).is_nothing]
    kind, count = Counter(map(_kind, texts)).most_common(1)[0] if texts else (None, 0)
    return kind if count >= _NEARLY_ALL * len(texts) and kind in ("number", "date", "time", "email", "url") else None


def _differs(text: str, kind: str) -> bool:
    """A value with a mark or a unit, or a word for none, is still of its column."""
    own = _kind(text)
    if own == kind or look_of(text).is_nothing:
        return False
    return own in ("number", "date", "email") or not (any(map(str.isdigit, text)) or kind in ("email", "url"))


def coverage_checks(figures: Figures) -> Iterator[Check]:
    """A line that was set aside is missed if it has the pattern of words and numbers that many records' lines have."""
    draft = figures.draft
    asides = [aside for aside in figures.asides if aside.reason not in _NOT_LOST and aside.text]
    if not asides or len(draft) < _FEWEST_ROWS or not figures.starts:
        return
    own = Counter(_pattern(draft.source[line]) for line in sampled(figures.starts))
    usual = {form for form, count in own.items() if count > own.total() / 10 and form.count("9") >= _FEWEST_VALUES}
    if not usual:
        return
    like = [aside for aside in asides if _pattern(aside.text) in usual]
    like = [
        aside
        for aside in like
        if not (says_total(text := collapse(aside.text)) or SUMMARY_WORD.search(text) or kind_of(text))
    ]
    if like:
        first, verb = collapse(like[0].text)[:60], "looks" if len(like) == 1 else "look"
        message = f"{counted(len(like), 'line')} that {verb} like the records went unused, such as {first!r}"
        yield Check("coverage", False, message, sorted({min(aside.row, len(draft) - 1) for aside in like}))
    else:
        yield Check("coverage", True, "nothing that was set aside looks like the records", [])


def _pattern(line: str) -> str:
    return "".join(_WORDS.sub("a", _NUMBER.sub("9", line.replace(",", " ") if line.count(",") > 3 else line)).split())
