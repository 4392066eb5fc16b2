"""A list of plain values, such as dates, amounts or addresses on the web, is one column."""

from collections.abc import Sequence

from rowmill.lists.layout import Layout, trimmed
from rowmill.lists.punctuation import bullet_end
from rowmill.lists.regular.sampling import SURE, sample_of
from rowmill.text.kinds import kind_of

# These may as well be two values, such as a day and a time.
_COMPOSITE = (None, "datetime", "range", "fraction", "measure")


def keep_values_whole(lines: Sequence[str]) -> Layout | None:
    if any(len(line) > 300 or kind_of(line[bullet_end(line) :]) in _COMPOSITE for line in sample_of(lines)):
        return None
    return Layout([[trimmed(line, bullet_end(line), len(line))] for line in lines], [SURE] * len(lines))
