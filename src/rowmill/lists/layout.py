"""What every way of splitting returns."""

from dataclasses import dataclass

from rowmill.text.tokens import Span

Row = list[Span | None]


@dataclass
class Layout:
    """For each line, the span of each column's cell, and the share of those cells expected to be right."""

    rows: list[Row]
    row_scores: list[float]
    score: float
