"""A rule looks at a sample before it works through a long list."""

from collections.abc import Sequence

SURE = 0.99
LIKELY = 0.93  # For a rule that people keep less strictly than programs: its F on real lists.
UNSURE = 0.4  # For a line that breaks the rule that the others keep.

_SAMPLE_LINES = 200


def sample_of(lines: Sequence[str]) -> Sequence[str]:
    return lines[:: max(1, len(lines) // _SAMPLE_LINES)]
