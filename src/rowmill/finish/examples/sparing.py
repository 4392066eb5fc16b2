"""A correction reaches only the rows in which it makes the same kind of change as in an example's own."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from rowmill.finish.draft import DraftField
from rowmill.finish.examples.records import key_at, key_of
from rowmill.finish.examples.sources import Shown
from rowmill.lazy import lazy_regex
from rowmill.text.shapes import shape_of
from rowmill.text.tokens import fold, words

_MARKS = lazy_regex(r"[^\w\s]")
_OF_WORDS = ("words", "prose")


def spared(
    new: Mapping[int, DraftField], old: Sequence[DraftField], columns: Mapping[int, Shown]
) -> dict[int, DraftField]:
    """The `new` fields of some columns, with the `old` cells in the other rows. A new column is in every row."""
    before = {at: _nearest(old, shown) for at, shown in columns.items()}
    pairs = {at: own for at, own in before.items() if own and at in new}
    if len({id(own) for own in pairs.values()}) < len(columns):
        return dict(new)

    def change(row: int, texts: Sequence[str | None], by_words: bool) -> Hashable:
        olds = (cell.text if (cell := own.cells[row]) else "" for own in pairs.values())
        return tuple(_kind_of_change(old, text or "", by_words) for old, text in zip(olds, texts, strict=True))

    examples = [(own[0][0], [value for _, value in own]) for own in zip(*(columns[at] for at in pairs), strict=True)]
    general, exact = ({change(*example, by_words) for example in examples} for by_words in (False, True))
    by_words = len(exact) == len(general)  # Examples that lose different words speak of any words.
    shown = exact if by_words else general
    rows = zip(*(new[at].cells for at in pairs), strict=True)
    changes = [change(row, [cell and cell.text for cell in cells], by_words) in shown for row, cells in enumerate(rows)]
    return {
        at: replace(
            new[at], cells=[a if is_new else b for a, b, is_new in zip(new[at].cells, own.cells, changes, strict=True)]
        )
        for at, own in pairs.items()
    }


def _nearest(fields: Sequence[DraftField], shown: Shown) -> DraftField | None:
    """The field that has most of the words of a column's examples."""

    def shared(field: DraftField) -> int:
        pairs = [(cell.text, value) for row, value in shown if value and (cell := field.cells[row])]
        within = sum(key_of(value) in key_at(field, row) for row, value in shown if value)
        return within + sum(len({*words(fold(text))} & {*words(fold(value))}) for text, value in pairs)

    return max(filter(shared, fields), key=shared, default=None)


def _kind_of_change(old: str, new: str, by_words: bool) -> Hashable:
    """What is cut off is known by its mark and its shape; among mere words, if `by_words`, by those very words."""
    if key_of(old) == key_of(new):
        return "same"
    before, found, after = old.partition(new) if new else ("", "", "")
    if not found:
        return "longer" if old in new else "other" if new else "emptied"
    marks = tuple((_MARKS.findall(side.strip()[:1]) or [""])[0] for side in (before[::-1], after))
    lost = (before + after).strip()
    if any(marks):
        return bool(before), bool(after), marks
    is_words = shape_of(lost) in _OF_WORDS
    return bool(before), bool(after), fold(lost) if by_words and is_words and shape_of(new) in _OF_WORDS else is_words
