"""The table that every job returns."""

from collections.abc import Callable, Sequence
from typing import Any

from rowmill.table.origins import Origin

Cell = str | list[str] | None
Origins = list[list[Origin]]


class Table:
    """Rows of equal length under named columns, with how far to trust them and where they came from."""

    def __init__(
        self,
        rows: Sequence[Sequence[Cell]],
        columns: Sequence[str],
        *,
        score: float = 1.0,
        row_scores: Sequence[float] | None = None,
        origins: Origins | Callable[[], Origins] | None = None,
        title: str | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        self.rows: list[list[Cell]] = [list(row) for row in rows]
        self.columns = list(columns)
        self.score = score
        self.row_scores = [score] * len(self.rows) if row_scores is None else list(row_scores)
        self.title = title
        self.notes = list(notes)
        self._origins = origins

    @property
    def origins(self) -> Origins:
        """Where each cell came from, shaped like `rows`. Worked out on first use."""
        if self._origins is None:
            self._origins = [[None] * len(row) for row in self.rows]
        elif callable(self._origins):
            self._origins = self._origins()
        return self._origins

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_origins": self.origins}

    def __len__(self) -> int:
        return len(self.rows)

    def to_dicts(self) -> list[dict[str, Cell]]:
        """One dict per row, keyed by column name."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]
