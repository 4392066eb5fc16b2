"""Each line's role: the model's, unless a rule of keys or the user says otherwise."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from rowmill.documents.clues import Clues
from rowmill.documents.keys import keyed_roles
from rowmill.documents.roles import describing
from rowmill.documents.roles.kinds import Clue, LineRole
from rowmill.documents.roles.network import Judgement, judge
from rowmill.documents.template import records_on_the_beat
from rowmill.fitted import Numbers
from rowmill.sources.lines import SourceLine

_PAGE_NUMBER = re.compile(r" {16,}\d{1,3}\s*")  # Centred, or at the right.
_FEWEST_BEATS = 5
_DOUBTFUL_STARTS = 0.12  # Expected wrong starts for each record.
_MAY_BE_A_FIELD = 0.04
_NEVER_CERTAIN = 0.999  # A chance of 1 is kept for what a rule or the user says.
_UNIFORM_SHARE = 0.9
_ASIDE_DISCOUNT = 0.5  # To lose a line of a record is worse than to keep one of junk.
_MARGIN = 2  # Lines around the records, which may be a heading or the rest of the last one.


@dataclass
class Written:
    """The lines that hold text, and how many blank ones stand above each."""

    lines: list[SourceLine]
    gaps: list[int]

    @classmethod
    def of(cls, lines: Sequence[SourceLine]) -> "Written":
        written, gap = cls([], []), 0
        for line in lines:
            if line.aside:
                gap = 0
            elif line.text.strip():
                written.lines.append(line)
                written.gaps.append(gap)
                gap = 0
            else:
                gap += 1
        return written

    def only(self, places: Sequence[int]) -> "Written":
        return Written([self.lines[at] for at in places], [self.gaps[at] for at in places])


def cast(written: Written, clues: Clues) -> Judgement:
    judgement = judge(written.lines, written.gaps, clues)
    certain = keyed_roles([line.text for line in written.lines], written.gaps) or _uniform_roles(judgement)
    if not certain and _is_off_the_beat(judgement):
        judgement = _on_the_beat(written, judgement, clues)
    chances = judgement.roles
    if not judgement.by_template:
        chances[:, LineRole.ASIDE] *= _ASIDE_DISCOUNT
        chances /= chances.sum(axis=1, keepdims=True)
    chances *= _NEVER_CERTAIN
    for at in np.flatnonzero(chances.argmax(axis=1) == LineRole.HEADING).tolist():
        if _PAGE_NUMBER.fullmatch(written.lines[at].text):
            certain[at] = LineRole.ASIDE
    for at, own in clues.items():
        if min(own) < len(LineRole):
            certain[at] = LineRole(min(own))
        elif Clue.RUNS_ON in own:
            certain[at] = LineRole.WRAP
        else:
            chances[at, LineRole.ASIDE] = 0
            chances[at] /= max(chances[at].sum(), 1e-9)
    chances[list(certain)] = 0
    chances[list(certain), list(certain.values())] = 1
    return judgement


def roles_of(judgement: Judgement) -> list[int]:
    """The likeliest roles. In records of several lines, a doubtful wrap is left to the alignment to settle."""
    chances = judgement.roles
    roles = chances.argmax(axis=1)
    if (roles == LineRole.FIELD).sum() > (roles == LineRole.START).sum() / 2:
        roles[(roles == LineRole.WRAP) & (chances[:, LineRole.FIELD] > _MAY_BE_A_FIELD)] = LineRole.FIELD
    return list(map(int, roles))


def _uniform_roles(judgement: Judgement) -> dict[int, LineRole]:
    """Lines that nearly all have the same punctuation are each a record, whatever recurs among them.

    With no punctuation at all they may be the lines of longer records, or headings; but then none is a menu.
    """
    marks, roles = judgement.keys[:, describing.MARKS], judgement.roles.argmax(axis=1)
    values, counts = np.unique(marks, return_counts=True)
    usual = marks == values[counts.argmax()]
    if usual.mean() < _UNIFORM_SHARE or usual.sum() <= _FEWEST_BEATS:
        return {}
    if marks[usual][0] != hash("") and judgement.several[usual].mean() > 0.5:
        return dict.fromkeys(np.flatnonzero(usual)[1:].tolist(), LineRole.START)
    is_plain = len(set(judgement.keys[:, describing.LAYOUT].tolist())) == 1 and not len(judgement.beats)
    if is_plain and 2 * (roles >= LineRole.FIELD).sum() < (roles == LineRole.START).sum():
        return dict.fromkeys(np.flatnonzero(roles != LineRole.HEADING)[1:].tolist(), LineRole.START)
    return {}


def _is_off_the_beat(judgement: Judgement) -> bool:
    """Whether the text has a beat, and the network neither starts one record in each bar nor is sure of itself."""
    beats, chances = judgement.beats, judgement.roles
    if len(beats) < _FEWEST_BEATS:
        return False
    roles = chances.argmax(axis=1)
    starts = np.diff(np.cumsum(roles == LineRole.START)[beats])
    if (starts == 1).all() and (roles == LineRole.START).sum() <= len(beats):
        return False
    bars = roles[beats[0] : beats[-1]]
    own = chances[beats[0] : beats[-1], LineRole.START]
    doubt = np.minimum(own, 1 - own).sum() / max(len(beats), own.sum())
    is_ignored = (
        starts.sum() < len(starts) / 2 and len(own) > (roles != LineRole.ASIDE).sum() - (bars != LineRole.ASIDE).sum()
    )
    # Several records in every bar, always as many and under no heading, are the parts of one.
    is_parted = (starts == np.median(starts)).mean() > 0.7 and np.median(starts) > 1 and (bars == LineRole.FIELD).any()
    return bool(
        doubt > _DOUBTFUL_STARTS or is_ignored or (is_parted and (bars == LineRole.HEADING).sum() < len(beats) / 2)
    )


def _on_the_beat(written: Written, first: Judgement, clues: Clues) -> Judgement:
    """The template finds the records. The network then reads them again, alone and with blank lines between."""
    shown = sorted(at for at, own in clues.items() if Clue.SHOWN in own)
    together = [
        (one, other)
        for one, other in pairwise(shown)
        if Clue.LAST not in clues[one] and other - one < np.median(np.diff(first.beats))
    ]
    records = records_on_the_beat(first, together)
    if len(records) < _FEWEST_BEATS:
        return first
    low, high = max(0, records[0].start - _MARGIN), min(len(written.lines), records[-1].stop + _MARGIN)
    gaps = [min(gap, 1) for gap in written.gaps]
    for record in records:
        gaps[record.start] = 2
    given = {at - low: own for at, own in clues.items() if low <= at < high}
    again = judge(written.lines[low:high], gaps[low:high], given)
    chances = np.zeros_like(first.roles)
    chances[:, LineRole.ASIDE] = 1
    chances[low:high], first.places[low:high], first.several[low:high] = again.roles, again.places, again.several
    _one_start_each(chances, records)
    return replace(first, roles=chances, by_template=True)


def _one_start_each(chances: Numbers, records: Sequence[range]) -> None:
    outside = np.ones(len(chances), bool)
    outside[records[0].start : records[-1].stop] = False
    opening = chances[:, LineRole.START] + chances[:, LineRole.FIELD]
    chances[:, [LineRole.START, LineRole.FIELD]] = 0
    chances[outside, LineRole.ASIDE] += opening[outside]
    chances[~outside, LineRole.FIELD] = opening[~outside]
    for record in records:
        data = [at for at in record if chances[at, LineRole.ASIDE] < 0.5] or list(record)
        last = max((at for at in record if chances[at].argmax() >= LineRole.FIELD), default=record[-1])
        for at in range(record.start, last):  # Only what ends a record can be the heading of the next.
            chances[at, LineRole.FIELD] += chances[at, LineRole.HEADING]
            chances[at, LineRole.HEADING] = 0
        chances[data[0]] = [float(role == LineRole.START) for role in LineRole]
