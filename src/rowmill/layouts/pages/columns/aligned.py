"""Turns the aligned parts of records into columns with one meaning each."""

from collections.abc import Mapping, Sequence

from rowmill.layouts.pages.columns.alignment import TemplatePart, align
from rowmill.layouts.pages.columns.captions import with_captions
from rowmill.layouts.pages.columns.column import Column, excerpt_of, listed
from rowmill.layouts.pages.columns.copies import mark_copies
from rowmill.layouts.pages.columns.merging import glued, merged
from rowmill.layouts.pages.columns.prices import with_prices_apart
from rowmill.layouts.pages.regions.region import Record
from rowmill.lazy import lazy_regex
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import WORD

_SIGN = lazy_regex(r"[$€£¥₹₽%+]|[✓✔✗✘★☆✭⭐]+")
_LEADING_MARKS = lazy_regex(r"(?:[,;:：|·•)]\s*|[/–—»›~]\s+|--?\s+)*")
_TRAILING_MARKS = lazy_regex(r"(?:\s[/–—»›-]|\s?[,;|·•(\[])+$")

_TRAILING_MARKS_REACH = 120
_TEMPLATE_TEXT_SHARE = 0.7  # Of the records. A constant that so many have is the template's.


def aligned_columns(records: Sequence[Record], parts: Mapping[int, Record] | None = None) -> list[Column]:
    """Align the records, or one part of each, into columns in reading order. All their words are in some column."""
    slots = align(dict(enumerate(records)) if parts is None else parts)
    columns = [column for slot in slots if (column := _column(records, slot)).cells]
    columns = merged(with_prices_apart(with_captions(glued(columns))))
    mark_copies(columns)
    return columns


def _column(records: Sequence[Record], slot: TemplatePart) -> Column:
    cells = {}
    for row in sorted(slot.fills):
        fill = slot.fills[row]
        cell = trimmed(listed(fill) if slot.repeated and len(fill) > 1 else excerpt_of(fill))
        if WORD.search(cell.text) or _SIGN.fullmatch(cell.text):
            cells[row] = cell
    return Column(records, {row: slot.fills[row] for row in cells}, cells, slot.repeated)


def trimmed(cell: Excerpt) -> Excerpt:
    """Strip from a value the separators that part it from its neighbours."""
    text = cell.text
    if not text[-1:].isalnum() and (marks := _TRAILING_MARKS.search(text, max(0, len(text) - _TRAILING_MARKS_REACH))):
        cell = cell.part(0, marks.start())
    if not text[:1].isalnum() and (marks := _LEADING_MARKS.match(text)) and marks.end():
        cell = cell.part(marks.end())
    return cell


def varying_columns(records: Sequence[Record], most: int) -> list[Column]:
    """Return up to `most` of the columns that differ between records, or that only some records have."""
    columns = [column for column in aligned_columns(records) if not column.is_furniture]
    usual = _TEMPLATE_TEXT_SHARE * len(records)
    varying = [column for column in columns if not column.is_constant or len(column.cells) < usual]
    fullest = set(sorted(varying, key=lambda one: -len(one.cells) - 2 * len(set(one.texts)))[:most])
    return [column for column in varying if column in fullest]
