"""The lines of a text that its template is guessed from."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from rowmill.judge.grid import sampled
from rowmill.lazy import lazy_regex
from rowmill.lists.templates.growing import template_of
from rowmill.lists.templates.parts import NEARLY_ALL, Part
from rowmill.text.placed import is_rule

_FIRST_LINES, _WINDOWS, _WINDOW_LINES = 1_500, 5, 200
_LINES_GROWN, _LONGEST_LINE = 200, 1_000
_USUAL = 0.8
_ONE_MARK = lazy_regex(r"\s*([^\w\s^])\1{3,}\s*")


def is_drawn(text: str) -> bool:
    """Whether the line is a rule, of strokes or of any one mark."""
    return is_rule(text) or _ONE_MARK.fullmatch(text) is not None


class Sample(NamedTuple):
    """The written lines at a text's start, and in a few stretches of the rest."""

    texts: list[str]
    gaps: list[bool]  # Whether a blank line or a rule stands above each.
    ends: list[int]  # Of the stretches.

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Sample":
        step = max(_WINDOW_LINES, len(lines) // _WINDOWS)
        windows = (lines[first : first + _WINDOW_LINES] for first in range(_FIRST_LINES, len(lines), step))
        sample, gap = cls([], [], []), True
        for stretch in (lines[:_FIRST_LINES], *windows):
            for line in stretch:
                text = line[:_LONGEST_LINE].rstrip()
                if is_written := bool(text) and not is_drawn(text):
                    sample.texts.append(text)
                    sample.gaps.append(gap)
                gap = not is_written
            sample.ends.append(len(sample.texts))
        return sample

    def records(self, starts: Sequence[int]) -> list[range]:
        """The lines from each start to the next, or to the end of its stretch."""
        edges = pairwise([*starts, len(self.texts)])
        return [range(first, min(stop, self.ends[bisect(self.ends, first)])) for first, stop in edges]

    def below(self, starts: Sequence[int]) -> list[list[str]]:
        """The texts between each start and the next."""
        return [self.texts[record.start + 1 : record.stop] for record in self.records(starts)]

    def is_parted_otherwise(self, starts: Sequence[int]) -> bool:
        """Whether blank lines part as many blocks as there are records, but not these."""
        gaps = sum(sum(self.gaps[record.start : record.stop]) for record in self.records(starts))
        at_starts = fmean(self.gaps[at] for at in starts[1:] or starts)
        return _USUAL * len(starts) <= gaps <= len(starts) / _USUAL + 1 and at_starts < NEARLY_ALL

    def indent(self, at: int) -> int:
        text = self.texts[at].expandtabs()
        return len(text) - len(text.lstrip())

    def template(self, lines: Sequence[int]) -> list[Part]:
        return template_of([self.texts[at] for at in sampled(lines, _LINES_GROWN)])
