"""A table with a ruler under its header, as programs print them. The ruler vouches for the columns and their names."""

from collections.abc import Sequence

from rowmill.lists.layout import Layout, Row, cells_of, trimmed
from rowmill.lists.regular.aligned import banded_layout
from rowmill.lists.regular.band_fitting import BandFitter
from rowmill.lists.regular.bands import find_bands
from rowmill.lists.regular.delimited import split_at_hard_delimiter
from rowmill.lists.regular.sampling import UNSURE, sample_of
from rowmill.text.placed import is_rule, placed_words, ruler_segments

_MOST_LINES_ABOVE = 8
_BARS = "|│"


def split_ruled(lines: Sequence[str], numbers: Sequence[int]) -> Layout | None:
    """The layout of the lines at `numbers`. A line that is no row, such as "(5 rows)", moves none of the others."""
    for at in range(1, min(len(lines) - 1, _MOST_LINES_ABOVE)):
        if at - 1 in numbers[:_MOST_LINES_ABOVE] and is_rule(lines[at]) and not is_rule(lines[at - 1]):
            texts, header = [lines[number] for number in numbers], numbers.index(at - 1)
            bar = next((bar for bar in _BARS if bar in texts[header]), None)
            is_barred = bar and len(ruler_segments(lines[at].replace(bar, " "))) <= texts[header].count(bar) + 1
            layout = _barred(texts, header, bar) if bar and is_barred else _under_strokes(texts, header, lines[at])
            if layout:
                layout.names = [name or "" for name in cells_of(texts[header], layout.rows[header])]
                return layout
    return None


def _barred(texts: Sequence[str], header: int, bar: str) -> Layout | None:
    places = [at for at in range(header, len(texts)) if bar in texts[at] and not is_rule(texts[at])]
    found = split_at_hard_delimiter([texts[at] for at in places]) if len(places) > len(texts) / 3 else None
    if not found:
        return None
    rest: Row = [None] * (found.width - 1)
    rows = [[None if is_rule(text) else trimmed(text, 0, len(text)), *rest] for text in texts]
    scores = [1.0 if row[0] is None else UNSURE for row in rows]
    for at, row, score in zip(places, found.rows, found.row_scores, strict=True):
        rows[at], scores[at] = row, score
    return Layout(rows, scores, quoted=found.quoted)


def _under_strokes(texts: Sequence[str], header: int, ruler: str) -> Layout | None:
    strokes = ruler_segments(ruler)
    body = [placed_words(text) for text in sample_of(texts[header + 1 :])] if strokes else []
    bands = find_bands(body, [placed_words(texts[header])], strokes) if body else []
    return banded_layout(texts, BandFitter(bands, body), range(header + 1)) if len(bands) > 1 else None
