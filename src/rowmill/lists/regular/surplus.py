"""Names made of parts, such as `Red.Sky.2012.720p.mkv`, cut into as many columns as were asked for."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from rowmill.lists.layout import Job, Layout, Row, cells_of, trimmed
from rowmill.lists.regular.sampling import LIKELY, sample_of

_JOINTS = "._-/"
_PLAIN_SHARE = 0.7
_DIGIT, _LETTERS = re.compile(r"\d+"), re.compile(r"[^\W\d_]+")


def split_to_width(job: Job) -> Layout | None:
    """One column takes all the parts that are left over: the one that leaves the others most alike."""
    sample, width = sample_of(job.lines), job.width or 0
    if width < 2 or len(sample) < 3 or any(len(line.split()) > 1 for line in sample):
        return None
    options = [
        (_likeness(sample, joint, width, free), joint, -free)
        for joint in _JOINTS
        if all(line.count(joint) >= width - 1 for line in job.lines)
        for free in {0, 1, width - 2, width - 1}
    ]
    if not options or max(options)[0] < _PLAIN_SHARE:
        return None
    _, joint, free = max(options)
    return Layout([_row(line, joint, width, -free) for line in job.lines], [LIKELY] * len(job.lines))


def _row(line: str, joint: str, width: int, free: int) -> Row:
    joints = [at for at, mark in enumerate(line) if mark == joint]
    cuts = joints[:free] + joints[len(joints) - (width - 1 - free) :]
    return [trimmed(line, start + 1, end) for start, end in zip([-1, *cuts], [*cuts, len(line)], strict=True)]


def _likeness(sample: Sequence[str], joint: str, width: int, free: int) -> float:
    columns = zip(*(cells_of(line, _row(line, joint, width, free)) for line in sample), strict=True)
    shapes = [Counter(_DIGIT.sub("9", _LETTERS.sub("a", cell or "")) for cell in cells) for cells in columns]
    return fmean(max(counts.values()) / len(sample) for at, counts in enumerate(shapes) if at != free)
