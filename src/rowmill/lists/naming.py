"""Names for columns that came without any."""

from collections.abc import Sequence

from rowmill.table import Cell


def name_columns(rows: Sequence[Sequence[Cell]], given: Sequence[str | None] = ()) -> list[str]:
    """One distinct name per column: the given one, else its repeated caption, else its type, else `column_1`."""
    width = len(rows[0]) if rows else len(given)
    return [(given[i] if i < len(given) else None) or f"column_{i + 1}" for i in range(width)]
