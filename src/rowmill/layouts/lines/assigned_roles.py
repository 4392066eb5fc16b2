"""Each line's role: the model's, unless the text's outline or the user says otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from rowmill.fitted import Numbers
from rowmill.layouts.lines.alike_lines import uniform_roles
from rowmill.layouts.lines.anchoring import kept_to_anchors
from rowmill.layouts.lines.clues import Clues
from rowmill.layouts.lines.keys import keyed_roles
from rowmill.layouts.lines.openings import keep_to_openings
from rowmill.layouts.lines.recurring import recurring_records
from rowmill.layouts.lines.releases import outline_releases
from rowmill.layouts.lines.roles.kinds import Clue, LineRole
from rowmill.layouts.lines.roles.network import Judgement, judge
from rowmill.layouts.lines.sections import section_roles
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import SourceLine

_PAGE_NUMBER = lazy_regex(r" {16,}\d{1,3}\s*")  # Centred, or at the right.
_UNDERLINE, _UNDERLINE_SLACK = lazy_regex(r"([-=~^*+#])\1{2,}"), 3
_LONGEST_SKIP = 3  # Lines. A value farther from the last may have been found in the wrong record.
_MAY_BE_A_FIELD = 0.04
_NEVER_CERTAIN = 0.999  # A chance of 1 is kept for what a rule or the user says.
_ASIDE_DISCOUNT = 0.5  # To lose a line of a record is worse than to keep one of junk.


@dataclass
class Written:
    """The lines that hold text, without white space at their ends, and how many blank ones stand above each."""

    lines: list[SourceLine]
    gaps: list[int]

    @classmethod
    def of(cls, lines: Sequence[SourceLine]) -> "Written":
        written, gap = cls([], []), 0
        for line in lines:
            if line.aside:
                gap = 0
            elif end := len(line.text.rstrip()):
                written.lines.append(
                    line if end == len(line.text) else replace(line, excerpt=line.excerpt.part(0, end))
                )
                written.gaps.append(gap)
                gap = 0
            else:
                gap += 1
        return written._with_underlines()

    def _with_underlines(self) -> "Written":
        """Lines that are underlined in several ways are headings, ranked as those ways first appear."""
        lines = self.lines
        marks = {
            at: rule[1]
            for at, (line, below) in enumerate(pairwise(lines))
            if (rule := _UNDERLINE.fullmatch(below.text)) and not self.gaps[at + 1] and (self.gaps[at] or not at)
            if abs(len(below.text) - len(line.text)) <= _UNDERLINE_SLACK
        }
        ranks = list(dict.fromkeys(marks.values()))
        for at, mark in marks.items() if len(ranks) > 1 else ():
            lines[at] = replace(lines[at], heading=ranks.index(mark) + 1)
        return self

    def only(self, places: Sequence[int]) -> "Written":
        return Written([self.lines[at] for at in places], [self.gaps[at] for at in places])


def cast(written: Written, clues: Clues) -> Judgement:
    certain = outline_releases(written.lines, written.gaps) or section_roles(written.lines)
    judgement = replace(judge(written.lines, written.gaps, clues), by_outline=bool(certain))
    certain = certain or keyed_roles([line.text for line in written.lines], written.gaps)
    certain = certain or uniform_roles(written.lines, judgement)
    if not certain:
        judgement = kept_to_anchors(judgement, written.lines, written.gaps, clues)
    chances = judgement.roles
    if not judgement.by_template:
        chances[:, LineRole.ASIDE] *= _ASIDE_DISCOUNT
        chances /= chances.sum(axis=1, keepdims=True)
    chances *= _NEVER_CERTAIN
    for at in np.flatnonzero(chances.argmax(axis=1) == LineRole.HEADING).tolist():
        if _PAGE_NUMBER.fullmatch(written.lines[at].text):
            certain[at] = LineRole.ASIDE
    if not judgement.by_template:
        recurring = recurring_records(written.lines, chances.argmax(axis=1).tolist())
        if not certain:
            keep_to_openings(written.lines, written.gaps, chances)
        chances[recurring] = [_NEVER_CERTAIN * (role == LineRole.START) for role in LineRole]
    for at in _overlooked_headings(written.lines, chances.argmax(axis=1).tolist()):
        chances[at] = [_NEVER_CERTAIN * (role == LineRole.HEADING) for role in LineRole]
    for at, own in clues.items():
        if min(own) < len(LineRole):
            certain[at] = LineRole(min(own))
        elif Clue.RUNS_ON in own:
            certain[at] = LineRole.WRAP
        else:
            chances[at, LineRole.ASIDE] = 0
            chances[at] /= max(chances[at].sum(), 1e-9)
    _keep_examples_whole(chances, clues)
    chances[list(certain)] = 0
    chances[list(certain), list(certain.values())] = 1
    return judgement


def _overlooked_headings(lines: Sequence[SourceLine], roles: Sequence[int]) -> list[int]:
    """A stated heading over prose or a subheading looks like a title, but is none if others of its rank head groups."""
    ranks = {line.heading for line, role in zip(lines, roles, strict=True) if role == LineRole.HEADING} - {0}
    return [at for at, line in enumerate(lines) if line.heading in ranks and roles[at] == LineRole.ASIDE]


def _keep_examples_whole(chances: Numbers, clues: Clues) -> None:
    """No record starts between the lines of one example, unless the earlier of them is a heading."""
    for above, at in pairwise(sorted(at for at, own in clues.items() if Clue.SHOWN in own)):
        is_one_record = Clue.LAST not in clues[above] and Clue.FIRST not in clues[at] and at - above <= _LONGEST_SKIP
        if is_one_record and chances[above].argmax() != LineRole.HEADING:
            chances[above + 1 : at + 1, LineRole.FIELD] += chances[above + 1 : at + 1, LineRole.START]
            chances[above + 1 : at + 1, LineRole.START] = 0


def roles_of(judgement: Judgement) -> list[int]:
    """The likeliest roles. In records of several lines, a doubtful wrap is left to the alignment to settle."""
    chances = judgement.roles
    roles = chances.argmax(axis=1)
    if (roles == LineRole.FIELD).sum() > (roles == LineRole.START).sum() / 2:
        roles[(roles == LineRole.WRAP) & (chances[:, LineRole.FIELD] > _MAY_BE_A_FIELD)] = LineRole.FIELD
    return list(map(int, roles))
