"""What a source holds that its table does not. It is found by subtraction, so nothing can be lost."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import filterfalse, islice
from operator import not_
from typing import Any, NamedTuple

import numpy as np

from rowmill.finish.bulk import BulkCells, BulkRecords
from rowmill.finish.draft import Draft, DraftField
from rowmill.lazy import OnDemand, lazy_regex
from rowmill.table.display import counted
from rowmill.table.origins import PieceOrigin
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import WORD, Span, letters

NO_RECORD = "not a record"
BETWEEN_CELLS = "caption or mark"
NOT_WANTED = "column left out"
OTHER_TABLE = "another table"
_NAMING, _MARKUP = "header", "markup"
_TAG = lazy_regex(r"</?[A-Za-z][^<>]*+>")
# None of these is lost: it names columns, or is no text that a reader sees.
_NO_LOSS = (_NAMING, _MARKUP, "sheet name", "ruler")


class SetAside(NamedTuple):
    """Text that is in no cell, and why."""

    text: str
    reason: str
    origin: PieceOrigin


class Leftovers(OnDemand[SetAside]):
    """What was set aside, with how many pieces each reason has. A long table's are found when one is first used."""

    def __init__(self, counts: Counter[str], find: Callable[[], list[SetAside]]) -> None:
        found = cache(find)
        super().__init__(counts.total(), lambda at: found()[at])
        self.counts = counts


def set_aside(draft: Draft, kept: Sequence[DraftField]) -> Sequence[SetAside]:
    """Every run of the draft's source that holds a letter or digit, and is in none of the kept fields."""
    columns = [field.cells for field in kept if isinstance(field.cells, BulkCells)]
    bulk = columns[0].records if columns else None
    if not bulk or any(field.bulk is not bulk and any(field.values) for field in kept):
        return _subtracted(draft, kept)
    places = {cells.column for cells in columns}
    if bulk.share_lines and (len(places) < len(bulk.columns) or any(cells.changed for cells in columns)):
        return _subtracted(draft, kept)
    cut_by_lines = bulk.of_several_lines if len(places) < len(bulk.columns) else ()
    rows = sorted({*bulk.examined, *cut_by_lines}.union(*(cells.changed for cells in columns)))
    examined: set[object] = {line for row in rows for line in range(bulk.starts[row], bulk.stops[row])}
    examined.update(bulk.nodes[row] for row in rows if bulk.nodes)
    own = {id(field): replace(field, cells=[field.cells[row] for row in rows]) for field in [*draft.fields, *kept]}
    short = replace(draft, fields=list(own.values()))
    found = _subtracted(short, [own[id(field)] for field in kept], (set(bulk.nodes) or bulk.lines) - examined)
    if not (count := _pieces_left_out(bulk, places, rows)):
        return found
    counts = Counter(item.reason for item in found) + Counter({NOT_WANTED: count})
    return Leftovers(counts, lambda: _subtracted(draft, kept))


def _pieces_left_out(bulk: BulkRecords, kept: set[int], but: list[int]) -> int:
    """Cells that are left out are one piece, unless a cell that is kept stands between them."""
    count, is_open = 0, np.zeros(len(bulk.starts), bool)
    for at, column in islice(enumerate(bulk.columns if len(kept) < len(bulk.columns) else ()), bulk.headings, None):
        if at in kept:
            is_open &= np.fromiter(map(not_, column), bool)
        else:
            has_words = np.array([bool(text and WORD.search(text)) for text in column])
            has_words[but] = False
            count += int((has_words & ~is_open).sum())
            is_open |= has_words
    return count


def _subtracted(draft: Draft, kept: Sequence[DraftField], whole: Container[object] = ()) -> list[SetAside]:
    used = _Spans(kept)
    unused = _Spans([field for field in draft.fields if not any(field is other for other in kept)])
    names = {letters(name) for field in kept for name in (field.header, field.caption) if name}
    found = []
    for place, shift, text, usual in _stretches(draft, used, whole):
        for start, end in used.gaps(place, shift, text):
            piece = text[start - shift : end - shift]
            first = start + next(WORD.finditer(piece)).start()  # A cell starts after its separator.
            told = draft.reasons.get((place, start)) or draft.reasons.get((place, first))
            reason = told or (NOT_WANTED if unused.touch(place, start, end) else usual)
            if reason == BETWEEN_CELLS and letters(piece) in names:
                reason = _NAMING
            elif draft.reasons.get(place) == _MARKUP and not WORD.search(_TAG.sub("", piece)):
                reason = _MARKUP
            found.append(SetAside(piece, reason, draft.locate(place, start, end)))
    return found


def account(leftovers: Sequence[SetAside]) -> list[str]:
    """A note that counts what was left out, if anything was."""
    counts = losses(leftovers)
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in counts.most_common())
    return [f"set aside {counted(counts.total(), 'piece')} of text: {reasons}"] if counts else []


def losses(leftovers: Sequence[SetAside]) -> Counter[str]:
    """How many pieces each reason has, of those that a reader of the source would miss."""
    counts = leftovers.counts if isinstance(leftovers, Leftovers) else Counter(item.reason for item in leftovers)
    return Counter({reason: count for reason, count in counts.items() if reason not in _NO_LOSS})


def is_loss(item: SetAside) -> bool:
    """Whether a reader of the source would miss it in the table."""
    return item.reason not in _NO_LOSS


def _stretches(draft: Draft, used: "_Spans", but: Container[object]) -> Iterator[tuple[Any, int, str, str]]:
    """Each stretch's place, where it starts there, its text, and the reason for what is left of it."""
    for number in filterfalse(but.__contains__, range(len(draft.source))):
        reason = BETWEEN_CELLS if number in used.by_place else draft.reasons.get(number, NO_RECORD)
        yield number, 0, draft.source[number], reason
    for excerpt, reason in draft.stretches():
        for at, length, place, start in excerpt.pieces:
            if place not in but:
                yield place, start, excerpt.text[at : at + length], reason


class _Spans:
    """Where some fields' cells stand. The nodes of one page share its text, and so count as one place."""

    def __init__(self, fields: Iterable[DraftField]) -> None:
        self.by_place: dict[Any, list[Span]] = defaultdict(list)
        for field in fields:
            last: Excerpt | None = None
            for cell in field.cells:
                if cell and cell is not last:
                    for _, length, place, start in cell.pieces:
                        self.by_place[getattr(place, "tree", place)].append((start, start + length))
                last = cell
        for spans in self.by_place.values():
            spans.sort()

    def _near(self, place: Any, start: int, end: int) -> list[Span]:
        spans = self.by_place.get(getattr(place, "tree", place), [])
        return spans[max(0, bisect_right(spans, (start, start)) - 1) : bisect_right(spans, (end, 0))]

    def touch(self, place: Any, start: int, end: int) -> bool:
        return any(last > start for _, last in self._near(place, start, end))

    def gaps(self, place: Any, shift: int, text: str) -> Iterator[Span]:
        """The runs of words in a text, which starts at `shift` in its place, that no span covers."""
        at, stop = shift, shift + len(text)
        for start, end in [*self._near(place, shift, stop), (stop, stop)]:
            if start > at and WORD.search(gap := text[at - shift : start - shift]):
                yield start - len(gap.lstrip()), at + len(gap.rstrip())
            at = max(at, end)
