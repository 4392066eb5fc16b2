"""Names for columns that came without any."""

from collections import Counter
from collections.abc import Sequence

from rowmill.lazy import lazy_regex
from rowmill.table import Cell
from rowmill.text.captions import USUAL_SHARE
from rowmill.text.kinds import kind_of

_CAPTION = lazy_regex(r"([^\W\d_][\w .'/-]{0,30}?) ?(?:[=：]|(?<!\d):(?!//))")
_NAME_OF_KIND = {"money": "price", "integer": "number", "decimal": "number", "period": "years"}
_SAMPLE_ROWS = 60


def name_columns(rows: Sequence[Sequence[Cell]], given: Sequence[str | None] = ()) -> list[str]:
    """For each column the given name, else its repeated caption, else its type, else `column_1`."""
    names = []
    for at in range(len(rows[0]) if rows else len(given)):
        name = given[at] if at < len(given) else None
        names.append(name or name_of(_sample(rows, at)) or f"column_{at + 1}")
    return names


def _sample(rows: Sequence[Sequence[Cell]], column: int) -> list[str]:
    """Some cells from all over a column. Only a sparse one is read in full."""
    cells = [cell for row in rows[:: max(1, len(rows) // _SAMPLE_ROWS)] if isinstance(cell := row[column], str)]
    if len(rows) >= 2 * _SAMPLE_ROWS and len(cells) < _SAMPLE_ROWS / 2:
        cells = [cell for row in rows if isinstance(cell := row[column], str)]
    return cells[:: max(1, len(cells) // _SAMPLE_ROWS)]


def name_of(cells: Sequence[str]) -> str | None:
    if sum(":" in cell or "=" in cell or "：" in cell for cell in cells) >= USUAL_SHARE * len(cells) and (
        caption := _usual([match[1] if (match := _CAPTION.match(cell)) else None for cell in cells])
    ):
        return caption
    kinds, plain = [], 0
    for cell in cells:
        kinds.append(kind := kind_of(cell) if len(cell) < 200 else None)
        if len(cells) - (plain := plain + (kind is None)) < USUAL_SHARE * len(cells):
            return None
    if "year" in kinds and {"integer", "decimal"} & set(kinds):
        kinds = ["integer" if kind == "year" else kind for kind in kinds]
    return _usual([kind and _NAME_OF_KIND.get(kind, kind) for kind in kinds])


def _usual(names: Sequence[str | None]) -> str | None:
    name, count = Counter(names).most_common(1)[0] if names else (None, 0)
    return name if count >= USUAL_SHARE * len(names) else None
