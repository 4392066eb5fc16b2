"""What a grid's columns are usually like, by which a row that is no record stands out."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from rowmill.documents.tables.grid import GridRow, sampled
from rowmill.text.kinds import kind_of
from rowmill.text.shapes import shape_of

USUALLY = 0.8

_DIGIT = re.compile(r"\d")
_SHORT = 12


class ColumnHabits:
    """Learned from the rows that start in the first column and have several cells, where there are such."""

    def __init__(self, body: Sequence[GridRow], width: int) -> None:
        rows = [row for row in sampled(body) if row.cells]
        several = [row for row in rows if len(row.filled) > 1] or rows
        keyed = [row for row in several if row.cells[0] and not row.hanging] or several
        sizes = sorted(len(row.filled) for row in keyed)
        whole = [row for row in keyed if 3 * len(row.filled) > 2 * sizes[len(sizes) * 3 // 4]]
        self.columns = [[cell.text for row in whole if (cell := row.cells[at])] for at in range(width)]
        self.usual = {at for at, texts in enumerate(self.columns) if len(texts) >= USUALLY * len(whole)}
        self.numeric = {at for at, texts in enumerate(self.columns) if _mostly(texts, is_numeric)}
        self.solid = self.numeric | {at for at, texts in enumerate(self.columns) if _mostly(texts, _is_one_word)}
        self.capitalised = {at for at, texts in enumerate(self.columns) if _mostly(texts, _starts_high)}
        self.longest = [
            max((len(cell.text) for row in rows if (cell := row.cells[at])), default=0) for at in range(width)
        ]
        self.shapes = [Counter(map(shape_of, texts)) for texts in self.columns]

    def is_like(self, column: int, text: str) -> bool:
        """Whether a text could be one more of a column's values."""
        lengths = max(map(len, self.columns[column]), default=0)
        return shape_of(text) in self.shapes[column] and len(text) <= 2 * lengths


def is_numeric(text: str) -> bool:
    """Whether a text is a number, a date or a short code, none of which is ever wrapped."""
    return bool(_DIGIT.search(text)) and ((len(text) <= _SHORT and " " not in text) or kind_of(text) is not None)


def _is_one_word(text: str) -> bool:
    return " " not in text


def _starts_high(text: str) -> bool:
    return not text[0].islower()


def _mostly(texts: Sequence[str], test: Callable[[str], bool]) -> bool:
    texts = [text for text in texts if text not in ("-", "–", "—", "--", "..", "n/a", "N/A")]
    return bool(texts) and sum(map(test, texts)) >= USUALLY * len(texts)
