"""Lists that a program wrote, which rules split exactly."""

from collections.abc import Iterator, Sequence

from rowmill.lists.layout import Layout
from rowmill.lists.regular.aligned import split_aligned
from rowmill.lists.regular.delimited import split_at_hard_delimiter, split_at_soft_delimiter
from rowmill.lists.regular.logs import split_log
from rowmill.lists.regular.pairs import split_pairs
from rowmill.lists.regular.values import keep_values_whole

__all__ = ["regular_layouts"]


def regular_layouts(lines: Sequence[str]) -> Iterator[Layout]:
    """Each regular form that the lines have, the most telling first."""
    for rule in (
        split_pairs,
        split_log,
        split_at_hard_delimiter,
        split_aligned,
        keep_values_whole,
        split_at_soft_delimiter,
    ):
        if layout := rule(lines):
            yield layout
