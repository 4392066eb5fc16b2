"""What the user has said of a document's lines: roles that overrule the model, and examples that guide it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate

from rowmill.layouts.lines.roles.kinds import Clue, LineRole
from rowmill.sources.lines import SourceLine
from rowmill.text.finding import Haystack
from rowmill.text.tokens import Span

Clues = dict[int, set[int]]

NO_START = "no start"  # The role of a line that a layout's pattern for records does not match.
ROLE_NAMED = {
    "record": LineRole.START,
    "continuation": LineRole.WRAP,
    "heading": LineRole.HEADING,
    "header": LineRole.ASIDE,
    "aside": LineRole.ASIDE,
    NO_START: LineRole.FIELD,
}
_ANCHORS_TRIED = 40
_FAR = 40  # In lines. A value that is farther from its record is a heading, however far.


def clues_of(lines: Sequence[SourceLine], roles: Mapping[int, str], examples: Sequence[Sequence[str | None]]) -> Clues:
    """`roles` are by line of the source, and the clues by place in `lines`."""
    clues: Clues = defaultdict(set)
    for at, line in enumerate(lines if roles else ()):
        clues[at] |= {ROLE_NAMED[roles[piece.place]] for piece in line.excerpt.pieces[:1] if piece.place in roles}
    haystack = Haystack("\n".join(line.text for line in lines) if examples else "")
    starts = list(accumulate((len(line.text) + 1 for line in lines if examples), initial=0))
    for example in examples:
        found = [spans for value in example if value and (spans := haystack.find(value))]
        runs = [(_line(start, starts), _line(end - 1, starts)) for start, end in _together(found, starts)]
        for first, last in runs:
            clues[first].add(Clue.SHOWN)
            for at in range(first + 1, last + 1):
                clues[at] |= {Clue.SHOWN, Clue.RUNS_ON}
        if runs:
            clues[min(runs)[0]].add(Clue.FIRST)
            clues[max(last for _, last in runs)].add(Clue.LAST)
    return {at: own for at, own in clues.items() if own}


def _line(offset: int, starts: Sequence[int]) -> int:
    return bisect_right(starts, offset) - 1


def _together(found: list[list[Span]], starts: Sequence[int]) -> list[Span]:
    """One span for each value, such that they stand close together and do not overlap."""
    if not found:
        return []
    anchors, *others = sorted(found, key=lambda spans: (len(spans), spans[0][0] - spans[0][1]))
    placings = []
    for anchor in anchors[:_ANCHORS_TRIED]:
        chosen, cost = [anchor], 0.0
        for spans in others:
            first, last = _line(min(chosen)[0], starts), _line(max(chosen)[1] - 1, starts)
            middle = bisect_right(spans, anchor)
            free = [
                span
                for span in spans[max(0, middle - 30) : middle + 30]
                if all(span[1] <= a or b <= span[0] for a, b in chosen)
            ]
            costs = [
                (
                    max(0, min(_FAR, first - _line(span[1] - 1, starts)) * 0.9, 1.5 * (_line(span[0], starts) - last)),
                    abs(span[0] - anchor[0]),
                    span,
                )
                for span in free
            ]
            if costs:
                cost += min(costs)[0] + min(_FAR, abs(_line(min(costs)[2][0], starts) - _line(anchor[0], starts))) / 10
                chosen.append(min(costs)[2])
        placings.append((cost, chosen))
    return min(placings, key=lambda placing: placing[0])[1]
