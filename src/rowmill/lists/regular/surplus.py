"""Lines with fewer words than the columns that were asked for, such as `£8.99` or `Red.Sky.2012.720p.mkv`."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from rowmill.lazy import lazy_regex
from rowmill.lists.layout import Job, Layout, Row, cells_of, trimmed
from rowmill.lists.regular.sampling import LIKELY, sample_of
from rowmill.lists.signs import QUANTITY, marked_numbers
from rowmill.text.tokens import WORD

_JOINTS = "._-/"
_PLAIN_SHARE = 0.7
_NUMBER_PART = 3  # Of `QUANTITY`.
_DIGIT, _LETTERS = lazy_regex(r"\d+"), lazy_regex(r"[^\W\d_]+")


def split_quantities(job: Job) -> Layout | None:
    """A number's currency and unit get the columns that words cannot fill. A line with no number stays whole."""
    sample, width = sample_of(job.lines), job.width or 0
    short = [line for line in sample if sum(bool(WORD.search(word)) for word in line.split()) < width]
    found = list(filter(None, map(QUANTITY.fullmatch, sample)))
    parts = [part for part in range(1, QUANTITY.groups + 1) if any(match[part] for match in found)]
    if 2 * len(short) <= len(sample) or len(found) < _PLAIN_SHARE * len(sample) or not 1 < len(parts) == width:
        return None
    rows, scores = [], []
    for line in job.lines:
        row: Row = [None] * width
        match = QUANTITY.fullmatch(line)
        fits = match and sum(bool(match[part]) for part in parts) == sum(map(bool, match.groups()))
        if match and fits:
            row = [match.span(part) if match[part] else None for part in parts]
        else:
            row[parts.index(_NUMBER_PART)] = trimmed(line, 0, len(line))
        rows.append(row)
        scores.append(LIKELY if fits else 0.0)
    return Layout(rows, scores)


def split_to_width(job: Job) -> Layout | None:
    """One column takes all the parts that are left over: the one that leaves the others most alike."""
    sample, width = sample_of(job.lines), job.width or 0
    if width < 2 or len(sample) < 3 or any(len(line.split()) > 1 for line in sample):
        return None
    options = [
        (_likeness(sample, joint, width, free), joint, -free)
        for joint in _JOINTS
        if all(len(_places(line, joint)) >= width - 1 for line in job.lines)
        for free in {0, 1, width - 2, width - 1}
    ]
    if not options or max(options)[0] < _PLAIN_SHARE:
        return None
    _, joint, free = max(options)
    return Layout([_row(line, joint, width, -free) for line in job.lines], [LIKELY] * len(job.lines))


def _places(line: str, joint: str) -> list[int]:
    in_numbers = {at for span in marked_numbers(line) for at in range(*span)}
    return [at for at, mark in enumerate(line) if mark == joint and at not in in_numbers]


def _row(line: str, joint: str, width: int, free: int) -> Row:
    joints = _places(line, joint)
    cuts = joints[:free] + joints[len(joints) - (width - 1 - free) :]
    return [trimmed(line, start + 1, end) for start, end in zip([-1, *cuts], [*cuts, len(line)], strict=True)]


def _likeness(sample: Sequence[str], joint: str, width: int, free: int) -> float:
    columns = zip(*(cells_of(line, _row(line, joint, width, free)) for line in sample), strict=True)
    shapes = [Counter(_DIGIT.sub("9", _LETTERS.sub("a", cell or "")) for cell in cells) for cells in columns]
    return fmean(max(counts.values()) / len(sample) for at, counts in enumerate(shapes) if at != free)
