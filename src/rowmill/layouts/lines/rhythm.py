"""Holding the network to a text's beat, where it loses its place."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from rowmill.fitted import Numbers
from rowmill.layouts.lines.clues import Clues
from rowmill.layouts.lines.roles.kinds import Clue, LineRole
from rowmill.layouts.lines.roles.network import Judgement, judge
from rowmill.layouts.lines.template import records_on_the_beat
from rowmill.sources.lines import SourceLine

_FEWEST_BEATS = 5
_DOUBTFUL_STARTS = 0.12  # Expected wrong starts for each record.
_MARGIN = 2  # Lines around the records, which may be a heading or the rest of the last one.
_IN_TIME = 0.99  # Of the bars, with one start each.
_SHORT_TEXT = 40
_FEWEST_RECORDS = 3
_SURE_START, _UNSURE_START = 0.9, 0.6
_CLEARLY_LIKELIER = 0.4
_STRICT_BARS = 50  # So many of one length in a row are no accident.


def kept_to_the_beat(judgement: Judgement, lines: Sequence[SourceLine], gaps: Sequence[int], clues: Clues) -> Judgement:
    if len(judgement.beats) < _FEWEST_BEATS and len(lines) <= _SHORT_TEXT:
        _pool_short_text(judgement.roles)
    _pool_strict_bars(judgement)
    return _on_the_beat(lines, gaps, judgement, clues) if _is_off_the_beat(judgement) else judgement


def _pool_strict_bars(judgement: Judgement) -> None:
    """In a long run of records of one length, a line's role is what its place has in all of them."""
    first = int(judgement.beats[0]) if len(judgement.beats) else 0
    for length, run in groupby(np.diff(judgement.beats).tolist()):
        count = len(list(run))
        bars = judgement.roles[first : first + count * length].reshape(count, length, -1)
        if count >= _STRICT_BARS and (bars.mean(axis=0).argmax(axis=1) == LineRole.START).sum() == 1:
            bars[:] = bars.mean(axis=0)
        first += count * length


def _pool_short_text(chances: Numbers) -> None:
    """A few records have no beat. If every third line is surely a start, the doubtful ones between are not."""
    for length in range(2, len(chances) // _FEWEST_RECORDS + 1):
        if len(chances) % length == 0:
            bars = chances.reshape(-1, length, len(LineRole))
            starts = bars[:, :, LineRole.START]
            is_doubtful = (starts[:, 1:] > 0.5).any() and starts[:, 1:].mean(axis=0).max() < _UNSURE_START
            if starts[:, 0].min() > _SURE_START and is_doubtful:
                _start_each(bars)
                return


def _start_each(bars: Numbers) -> None:
    usual = bars.mean(axis=0)
    usual[:, LineRole.FIELD] += usual[:, LineRole.START]
    usual[:, LineRole.START] = 0
    usual[0, [LineRole.START, LineRole.FIELD]] = usual[0, LineRole.FIELD], 0
    bars[:] = usual


def _is_off_the_beat(judgement: Judgement) -> bool:
    """Whether the text has a beat, and the network neither starts one record in each bar nor is sure of itself."""
    beats, chances = judgement.beats, judgement.roles
    if len(beats) < _FEWEST_BEATS:
        return False
    roles = chances.argmax(axis=1)
    starts = np.diff(np.cumsum(roles == LineRole.START)[beats])
    if (starts == 1).mean() > _IN_TIME and _IN_TIME * (roles == LineRole.START).sum() <= len(beats):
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


def _on_the_beat(lines: Sequence[SourceLine], gaps: Sequence[int], first: Judgement, clues: Clues) -> Judgement:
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
    low, high = max(0, records[0].start - _MARGIN), min(len(lines), records[-1].stop + _MARGIN)
    gaps = [min(gap, 1) for gap in gaps]
    for record in records:
        gaps[record.start] = 2
    given = {at - low: own for at, own in clues.items() if low <= at < high}
    again = judge(lines[low:high], gaps[low:high], given)
    chances = np.zeros_like(first.roles)
    chances[:, LineRole.ASIDE] = 1
    chances[low:high], first.places[low:high], first.several[low:high] = again.roles, again.places, again.several
    _one_start_each(chances, _with_late_starts_mended(records, chances[:, LineRole.START]))
    return replace(first, roles=chances, by_template=True)


def _with_late_starts_mended(records: Sequence[range], starts: Numbers) -> list[range]:
    """An odd first line fits no slot, and stays with the record before. The second reading knows it for a start."""
    edges = [records[0].start]
    for before, record in pairwise(records):
        is_late = len(before) > 1 and starts[before[-1]] > starts[record[0]] + _CLEARLY_LIKELIER
        edges.append(before[-1] if is_late else record[0])
    return list(map(range, edges, [*edges[1:], records[-1].stop]))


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
