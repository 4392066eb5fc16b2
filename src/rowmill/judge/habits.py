"""What a grid's columns are usually like, by which a row that is no record stands out."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rowmill.judge.grid import GridRow, sampled
from rowmill.lazy import lazy_regex
from rowmill.table.typed.flags import without_flag
from rowmill.text.kinds import kind_of
from rowmill.text.shapes import shape_of

USUALLY = 0.8
_FIGURES = lazy_regex(r"[^\w]{0,4}\d[\d.,:/'’ \u00a0–-]*(?:[eE][-+]\d+)?[^\w]{0,4}")
_SHORT_CODE = lazy_regex(r"(?=.*\d)\S{1,12}")
_LONGEST_VALUE = 40


class Look(NamedTuple):
    """What a cell's text is like."""

    is_value: bool  # A number, a date or a short code, none of which is ever wrapped.
    is_year: bool
    is_nothing: bool  # A dash, or the like.
    shape: str

    @property
    def is_words(self) -> bool:
        return not (self.is_value or self.is_nothing)


@lru_cache(maxsize=1 << 15)
def look_of(text: str) -> Look:
    kind = kind_of(text) if len(text) <= _LONGEST_VALUE else None
    is_value = kind not in (None, "url", "email") or bool(
        len(text) <= _LONGEST_VALUE and (_FIGURES.fullmatch(text) or _SHORT_CODE.fullmatch(text))
    )
    return Look(is_value, kind in ("year", "period"), without_flag(text)[0] is None, shape_of(text))


class ColumnHabit:
    """One column's values among the rows that look like records."""

    def __init__(self, texts: Sequence[str], rows: int) -> None:
        looks = [look for text in texts if not (look := look_of(text)).is_nothing]
        count = len(looks) or 1
        self.count = len(texts)
        self.filled = len(texts) / (rows or 1)
        self.values = sum(look.is_value for look in looks) / count
        self.single_words = sum(" " not in text for text in texts) / (len(texts) or 1)
        self.capitalised = sum(not text[0].islower() for text in texts) / (len(texts) or 1)
        self.upper = sum(map(str.isupper, texts)) / (len(texts) or 1)
        self.lettered = sum(any(map(str.isalpha, text)) for text in texts) / (len(texts) or 1)
        self.length = sum(map(len, texts)) / (len(texts) or 1)
        self.longest = max((max(map(len, text.split("\n"))) for text in texts), default=1)
        self.shapes = Counter(look.shape for look in looks)
        self.texts, self._shaped = Counter(texts), count

    @property
    def is_numeric(self) -> bool:
        return self.values >= USUALLY

    def likeness(self, text: str) -> float:
        """The share of the column's values that have the text's shape."""
        look = look_of(text)
        return 1.0 if look.is_nothing else self.shapes[look.shape] / self._shaped


def habits_of(records: Sequence[GridRow], width: int) -> list[ColumnHabit]:
    rows = [row for row in sampled(records) if row.cells]
    columns: list[list[str]] = [[] for _ in range(width)]
    for row in rows:
        for at, cell in zip(row.filled, row.own_cells, strict=False):
            columns[at].append(cell.text)
    return [ColumnHabit(texts, len(rows)) for texts in columns]


def likely_records(rows: Sequence[GridRow]) -> list[GridRow]:
    """Some rows that are about as full as rows get, and hold about as many values."""
    some = [row for row in sampled(rows) if len(row.filled) > 1] or [row for row in sampled(rows) if row.filled]
    sizes = sorted(len(row.filled) for row in some)
    full = [row for row in some if 5 * len(row.filled) > 3 * sizes[len(sizes) * 3 // 4]]
    values = [sum(not look_of(cell.text).is_words for cell in row.own_cells) for row in full]
    usual = sorted(values)[len(values) // 2] if values else 0
    return [row for row, count in zip(full, values, strict=True) if 2 * count >= usual]
