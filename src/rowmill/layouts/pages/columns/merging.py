"""Merges columns that are one field: the pieces of a value, or the same value marked up in two ways."""

from rowmill.layouts.pages.columns.column import Column, excerpt_of
from rowmill.layouts.pages.columns.running_text import LONGEST_VALUE, spells_a_value
from rowmill.layouts.pages.node_labels import first_text, names_of
from rowmill.layouts.pages.sample_statistics import share
from rowmill.lazy import lazy_regex

_NUMBER = lazy_regex(r"\d[\d.,]*[kKmM]?")
_NOUN = lazy_regex(r"[^\W\dA-ZА-Я][^\W\d]*(?: [^\W\d]+)?\.?|%")
_PLURALS = (("", "s"), ("", "es"), ("", "(s)"), ("y", "ies"), ("", "e"), ("", "n"), ("", "en"))

_LONGEST_PIECE = 20
_NOUN_STEM = 3
_SHORTEST_NOUN = 3
_COLUMNS_COMPARED = 20
_LEVELS_COMPARED = 3
_COMPLETE_SHARE = 0.9  # Of the records, that two columns fill between them.
_NEAR_COLUMNS = 3


def glued(columns: list[Column]) -> list[Column]:
    """Join neighbouring columns that are the pieces of a price, a date or a count."""
    found: list[Column] = []
    for column in columns:
        if found and _completes(column, found[-1]):
            first = found.pop()
            fills, cells = dict(first.fills), dict(first.cells)
            for row, rest in column.fills.items():
                own = fills.get(row, ())
                fills[row] = [*own, *rest]
                cells[row] = excerpt_of(fills[row]) if own else column.cells[row]
            column = first.with_cells(cells, fills)
        found.append(column)
    return found


def _completes(rest: Column, first: Column) -> bool:
    if len(rest.texts[0]) > _LONGEST_PIECE or len(first.texts[0]) > _LONGEST_PIECE or rest.repeated or first.repeated:
        return False
    if first_text(rest.fills[rest.rows[0]][0]).element.tag == "dfn":
        return False
    is_unit = any(name.endswith(("-unit", "_unit")) for name in rest.fills[rest.rows[0]][0].classes)
    is_noun = _NOUN.fullmatch(rest.texts[0]) and len({text[:_NOUN_STEM] for text in rest.texts}) == 1 < len(rest.texts)

    def completes(row: int) -> bool:
        if row not in first.fills:
            return False
        one, other = first.fills[row], rest.fills[row]
        text = one[0].tree.text[one[0].start : other[-1].end]
        if len(text) > LONGEST_VALUE or "\n" in text or "\t" in text:
            return False
        if is_unit and first.cells[row].text[:1].isnumeric():
            return True
        if is_noun and _NUMBER.fullmatch(first.cells[row].text):
            return text == f"{first.cells[row].text} {rest.cells[row].text}" and not _leads_on(rest, row)
        return spells_a_value(text)

    return share(map(completes, rest.rows)) > 0.5


def _leads_on(words: Column, row: int) -> bool:
    """Whether the words are as likely to belong to what follows them, as "by" does."""
    last = words.fills[row][-1]
    after = last.tree.text[last.end : last.end + 2]
    is_short = len(words.cells[row].text) < _SHORTEST_NOUN
    is_opening = (
        last.is_text and last.parent is not None and last.parent.start == last.start and last.parent.end > last.end
    )
    return is_opening or (is_short and after[:1] == " " and after[1:].isalnum())


def merged(columns: list[Column]) -> list[Column]:
    """Merge the columns that look alike and that no record fills both of."""
    found: list[Column] = []
    for column in columns:
        for distance, earlier in enumerate(reversed(found[-_COLUMNS_COMPARED:])):
            if earlier.cells.keys().isdisjoint(column.cells) and _are_one(earlier, column, distance):
                fuller = max(earlier, column, key=lambda one: len(one.cells))
                both = fuller.with_cells(earlier.cells | column.cells, earlier.fills | column.fills)
                both.repeated = earlier.repeated or column.repeated
                found[-1 - distance] = both
                break
        else:
            found.append(column)
    return found


def _are_one_word(one: str, other: str) -> bool:
    """Whether two captions are the same but for number, as a site writes "Director" or "Directors" to suit."""
    return one == other or any(
        plural == singular.removesuffix(dropped) + ending
        for singular, plural in ((one, other), (other, one))
        for dropped, ending in _PLURALS
    )


def _are_one(one: Column, other: Column, distance: int) -> bool:
    if one.is_furniture or other.is_furniture or one.inferred != other.inferred:
        return False
    if one.caption and other.caption:
        return _are_one_word(one.caption, other.caption)
    if not set(one.texts).isdisjoint(other.texts) and one.shape == other.shape == "words":
        return True
    is_fixed = any(column.is_constant and len(column.cells) > 1 and column.shape == "words" for column in (one, other))
    is_worded = {one.shape, other.shape} <= {"words", "prose", None}
    if not is_worded and one.shape != other.shape:
        return False
    ours, theirs = (column.own_elements(column.rows[0])[:_LEVELS_COMPARED] for column in (one, other))
    if (names := [names_of(node) for node in ours]) == [names_of(node) for node in theirs] and any(names):
        return one.caption == other.caption or not is_worded
    complete = len(one.cells) + len(other.cells) >= _COMPLETE_SHARE * len(one.records)
    if is_worded:
        is_near = distance == 0 or (ours[:1] and theirs[:1] and ours[0].tag == theirs[0].tag and ours[0].tag != "span")
        return complete and bool(is_near) and not is_fixed and one.caption == other.caption
    return complete or (distance < _NEAR_COLUMNS and one.caption == other.caption)
