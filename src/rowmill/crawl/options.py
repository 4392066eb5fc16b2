"""The options that decide which tables a page gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """As in `harvest`, but `wrapper` is the text of a wrapper's file."""

    min_lines: int
    max_lines: int
    max_letters: int
    min_columns: int
    min_score: float
    keep_repeats: bool
    records: bool
    method: str
    wrapper: str | None
    encoding: str | None
    finished: bool = False
