"""What a text holds that its table does not. It is found by subtraction, so nothing can be lost."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from rowmill.finish.draft import Draft, DraftField
from rowmill.table.display import counted
from rowmill.table.origins import PieceOrigin
from rowmill.text.tokens import WORD, Span

NO_RECORD = "not a record"
BETWEEN_CELLS = "caption or mark"
NOT_WANTED = "column left out"


class SetAside(NamedTuple):
    """Text that is in no cell, and why."""

    text: str
    reason: str
    origin: PieceOrigin


def set_aside(draft: Draft, kept: list[DraftField]) -> list[SetAside]:
    """Every run of the draft's source that holds a letter or digit, and is in none of the kept fields."""
    if not draft.source:
        return []
    used = _spans(kept)
    unused = _spans([field for field in draft.fields if not any(field is other for other in kept)])
    found = []
    for number, line in enumerate(draft.source):
        for start, end in _gaps(line, used.get(number, [])):
            if any(first < end and last > start for first, last in unused.get(number, ())):
                reason = NOT_WANTED
            else:
                reason = BETWEEN_CELLS if number in used else draft.reasons.get(number, NO_RECORD)
            found.append(SetAside(line[start:end], reason, draft.locate(number, start, end)))
    return found


def account(leftovers: list[SetAside]) -> list[str]:
    """A note that counts what was set aside."""
    counts = Counter(item.reason for item in leftovers)
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in counts.most_common())
    return [f"set aside {counted(len(leftovers), 'piece')} of text: {reasons}"] if leftovers else []


def _spans(fields: list[DraftField]) -> dict[int, list[Span]]:
    spans = defaultdict(list)
    for field in fields:
        last = None
        for cell in field.cells:
            if cell and cell is not last:
                for _, length, place, start in cell.pieces:
                    spans[place].append((start, start + length))
            last = cell
    return spans


def _gaps(line: str, used: list[Span]) -> Iterator[Span]:
    at = 0
    for start, end in chain(sorted(used), [(len(line), len(line))]):
        if start > at and WORD.search(line, at, start):
            text = line[at:start]
            yield start - len(text.lstrip()), at + len(text.rstrip())
        at = max(at, end)
