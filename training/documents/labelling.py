"""Lines' roles, from where a finished table's cells stand in them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from benchmarks.common import Case
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.sources.lines import plain_document
from rowmill.sources.markdown import markdown_document
from training.documents.blocks import HEADING_SLOTS, UNKNOWN, LabelledLine


class Placed(NamedTuple):
    """A piece of a cell in a line."""

    start: int
    row: int
    column: int


def label(lines: Sequence[LabelledLine], placed: Mapping[int, list[Placed]], headings: Collection[int]) -> None:
    """A line that begins with a new cell is only wrapped, if other records have that cell in the middle of a line."""
    cells = {
        at: list(dict.fromkeys((p.row, p.column) for p in sorted(pieces))) for at, pieces in sorted(placed.items())
    }
    seen: set[tuple[int, int]] = set()
    opening, inside, wrapped = Counter[int](), Counter[int](), 0
    for own in cells.values():
        wrapped += own[0] in seen
        opening[own[0][1]] += own[0] not in seen
        inside.update(column for _, column in own[1:])
        seen.update(own)
    seen, started, first = set(), set(), None
    for at, own in cells.items():
        line, body = lines[at], [cell for cell in own if cell[1] not in headings]
        line.columns = {piece.start: piece.column for piece in placed[at]}
        row, column = (body or own)[0]
        if first and (own[0] in seen or (row in started and wrapped > 1 and inside[column] > opening[column])):
            line.role, line.slot = LineRole.WRAP, first.slot
            first.several |= any(cell not in seen for cell in own)
        else:
            first, line.several = line, int(len({column for _, column in own}) > 1)
            line.role = LineRole.HEADING if not body else LineRole.FIELD if row in started else LineRole.START
            line.slot = column if body else HEADING_SLOTS + column
        seen.update(own)
        started.update(row for row, _ in body)
    _merge_slots(lines, cells)


def _merge_slots(lines: Sequence[LabelledLine], cells: Mapping[int, list[tuple[int, int]]]) -> None:
    """Lines that hold the same columns are of one slot, whichever of those columns comes first."""
    fullest: dict[int, Counter[int]] = defaultdict(Counter)
    for at, own in cells.items():
        if lines[at].role in (LineRole.START, LineRole.FIELD):
            for _, column in own:
                fullest[column][lines[at].slot] += 1
    for at in cells:
        if lines[at].slot in fullest:
            lines[at].slot = fullest[lines[at].slot].most_common(1)[0][0]


def labelled_case(case: Case) -> list[LabelledLine]:
    """A document of `training/real_documents`."""
    document = (markdown_document if case["suffix"] == ".md" else plain_document)(case["text"])
    starts = list(accumulate((len(line) + 1 for line in document.source), initial=0))
    owner = {
        offset: (row, column)
        for row, spans in reversed(list(enumerate(case["spans"])))
        for column, pieces in enumerate(spans)
        for start, end in pieces or ()
        for offset in range(start, end)
    }
    lines, placed, gap = [], defaultdict(list), 0
    for line in document.lines:
        if not line.text.strip():
            gap += 1
            continue
        for at, length, place, start in line.excerpt.pieces:
            for step in range(length):
                if cell := owner.get(starts[place] + start + step):
                    placed[len(lines)].append(Placed(at + step, *cell))
        lines.append(LabelledLine(line, gap, LineRole.ASIDE, UNKNOWN))
        gap = 0
    label(lines, placed, case["heading_columns"])
    return lines
