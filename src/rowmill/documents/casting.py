"""Each line's role: the model's, unless a rule of keys or the user says otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass

from rowmill.documents.clues import Clues
from rowmill.documents.keys import keyed_roles
from rowmill.documents.roles.kinds import Clue, LineRole
from rowmill.documents.roles.network import Judgement, judge
from rowmill.sources.lines import SourceLine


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
    chances = judgement.roles
    certain = keyed_roles([line.text for line in written.lines], written.gaps)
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
