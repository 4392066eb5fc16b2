"""What a draft could answer a name with: its fields, neighbours joined, parts of one, or its lines cut anew."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rowmill.finish.captions import without_caption
from rowmill.finish.draft import Cells, Draft, DraftField, Role
from rowmill.finish.fields.parts import HALVES, SELDOM_PARTS, UNCUT_PARTS, finders_for, part_of
from rowmill.finish.splitting import split_field
from rowmill.text.excerpts import Excerpt, joined

_MOST_FIELDS = 80
_LONGEST_JOIN = 4
_LONG = 60  # Characters.
_MOST_TO_JOIN = 16  # Fields. In a wider table, each has its own place in the source.
_MOST_RECUT = 3  # Runs of the splitter, each of which costs as much as the table did.
_PART_SHARE = 0.3  # Of a field's cells. A part that fewer have is there by chance.
_HALVED_SHARES = {"last by brackets": 0, "last by space": 0.7}
_LONGEST_RECUT_CELL = 300


Recuts = dict[tuple[int, int, int], list[DraftField]]


class Way(NamedTuple):
    """How a candidate is made from the fields `start` to `stop`."""

    kind: str  # "field", "join", "part" or "recut".
    start: int
    stop: int
    part: str = ""
    width: int = 1
    at: int = 0


class Maker:
    """Makes a draft's candidates. The ways that were chosen on some of its rows can be made again on all."""

    def __init__(self, draft: Draft, names: Sequence[str], recuts: Recuts | None = None) -> None:
        self.draft, self.names = draft, names
        self._finders = finders_for(names) | HALVES
        self._recuts = {} if recuts is None else recuts

    def candidates(self, *, recut: bool) -> dict[Way, DraftField]:
        """Each way that gives cells which no simpler way gives."""
        found, seen = {}, set()
        for way in self._ways(recut):
            field = self.made(way)
            texts = tuple(cell.text if cell else None for cell in field.cells)
            is_found = way.kind == "part" and way.part not in (*HALVES, *SELDOM_PARTS)
            least = _PART_SHARE * len(self.draft.fields[way.start].texts) if is_found else 0
            if way.kind == "field" or (texts not in seen and len(field.texts) > least):
                found[way] = field
                seen.add(texts)
        return found

    def made(self, way: Way) -> DraftField:
        fields = self.draft.fields[way.start : way.stop]
        if way.kind == "field":
            return fields[0]
        if way.kind == "join":
            return self._joined(fields)
        if way.kind == "part":
            finder, source = self._finders[way.part], _uncut(fields[0]) if len(fields) > 1 else fields[0]
            cells = [
                cell.part(*span) if cell and (span := part_of(finder, cell.text)) else None for cell in source.cells
            ]
            machine = source.machine if way.part == "date" else ()
            return without_caption(replace(source, cells=cells, header=None, caption=None, machine=machine))
        key = way.start, way.stop, way.width
        if key not in self._recuts:
            self._recuts[key] = list(map(without_caption, split_field(_uncut(fields[0]), width=way.width)))
        parts = self._recuts[key]
        return parts[way.at] if way.at < len(parts) else DraftField([None] * len(self.draft))

    def _ways(self, recut: bool) -> Iterator[Way]:
        fields = self.draft.fields[:_MOST_FIELDS]
        yield from (Way("field", at, at + 1) for at in range(len(fields)))
        textual = [field.role in (Role.TEXT, Role.HEADING) for field in fields]
        # On a page, a paragraph is never part of a short value.
        are_paragraphs = [bool(field.hints) and min(map(len, field.texts), default=0) > _LONG for field in fields]
        for start in range(len(fields) if sum(not field.spare for field in fields) <= _MOST_TO_JOIN else 0):
            for stop in range(start + 2, min(start + _LONGEST_JOIN, len(fields)) + 1):
                own = fields[start:stop]
                if textual[start] and all(field.role == own[0].role and not field.spare for field in own):
                    yield from [Way("join", start, stop)] * (len(set(are_paragraphs[start:stop])) == 1)
        for start, stop in _runs(fields):
            if stop - start > 1:
                yield from (Way("part", start, stop, part) for part in UNCUT_PARTS if part in self._finders)
        for at in range(len(fields)):
            if textual[at]:
                yield from (Way("part", at, at + 1, part) for part in self._finders if part not in HALVES)
                if recut and not fields[at].spare:
                    yield from (Way("part", at, at + 1, part) for part in self._halves(fields[at]))
        for start, stop, width in self._widths(fields)[: _MOST_RECUT if recut else 0]:
            yield from (Way("recut", start, stop, width=width, at=at) for at in range(width))

    def _halves(self, field: DraftField) -> Iterator[str]:
        texts, parts = field.texts, list(HALVES)
        for first, last in zip(parts[::2], parts[1::2], strict=True):
            share = sum(bool(part_of(HALVES[last], text)) for text in texts) / max(1, len(texts))
            if share > _HALVED_SHARES.get(last, _PART_SHARE):
                yield from (first, last)

    def _widths(self, fields: Sequence[DraftField]) -> list[tuple[int, int, int]]:
        """For the runs of fields that were cut from one, the longest first, other widths to try."""
        missing = len(self.names) - sum(not field.spare and field.role in (Role.TEXT, Role.HEADING) for field in fields)
        tries = []
        for start, stop in _runs(fields):
            texts = _uncut(fields[start]).texts
            words = sum(text.count(" ") + 1 for text in texts) / max(len(texts), 1)
            if (
                fields[start].role in (Role.TEXT, Role.HEADING)
                and words >= 2
                and max(map(len, texts)) < _LONGEST_RECUT_CELL
            ):
                for rank, more in enumerate(dict.fromkeys(n for n in (missing, 1) if n)):
                    if 1 < stop - start + more <= words + 1:
                        tries.append(
                            (fields[start].spare, rank, start - stop, -words, (start, stop, stop - start + more))
                        )
        return [entry[-1] for entry in sorted(tries)]

    def _joined(self, fields: Sequence[DraftField]) -> DraftField:
        rows = zip(*(field.cells for field in fields), strict=True)
        cells: Cells = [self._bridged([cell for cell in row if cell]) for row in rows]
        hints = [hint for field in fields for hint in field.hints[:4]]
        return replace(fields[0], cells=cells, hints=hints, machine=(), score=min(field.score for field in fields))

    def _bridged(self, cells: Sequence[Excerpt]) -> Excerpt | None:
        """The cells as one, with the source's own marks between those of one line."""
        pieces = [piece for cell in cells for piece in cell.pieces]
        places = [piece.place for piece in pieces]
        if len(cells) > 1 and self.draft.source and pieces and places.count(places[0]) == len(places):
            start, end = pieces[0].start, pieces[-1].start + pieces[-1].length
            line = self.draft.source[places[0]]
            text = line[start:end]
            if text.count("(") > text.count(")") and line[end : end + 1] == ")":
                text += ")"
            if text.count("(") == text.count(")") and "  " not in text and not {"\t", "|", '"', "["} & set(text):
                return Excerpt.of(text, places[0], start) if text else joined(cells)
        return joined(cells) if cells else None


def _runs(fields: Sequence[DraftField]) -> list[tuple[int, int]]:
    """Where the neighbours that were cut from one field start and stop."""
    starts = [at for at, field in enumerate(fields) if not at or _uncut(field) is not _uncut(fields[at - 1])]
    return list(pairwise([*starts, len(fields)]))


def _uncut(field: DraftField) -> DraftField:
    while field.whole:
        field = field.whole
    return field


def some_rows(draft: Draft, most: int) -> Draft:
    """The draft with only so many of its rows, evenly spread."""
    if len(draft) <= most:
        return draft
    return draft.of_rows([at * len(draft) // most for at in range(most)])
