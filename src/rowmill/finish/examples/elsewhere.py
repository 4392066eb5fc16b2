"""An example's value that is in the source but in no field: the like text of every record, as one more field."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, islice, pairwise

from rowmill.finish.draft import Cells, Draft, DraftField, Role
from rowmill.finish.examples.records import key_at, key_of, roots_of
from rowmill.lazy import lazy_regex
from rowmill.page.nodes import Node, Tree
from rowmill.text.excerpts import Excerpt, Piece, trimmed_part
from rowmill.text.finding import Haystack
from rowmill.text.tokens import words

_NUMBER = lazy_regex(r"\d+")
_INDENT_STEP = 3
_OWN_SHARE = 0.7  # With so many like texts for each record, none is a heading of several.
_LEVELS_COMPARED = 2
_FEWEST_LACKING = 2
_REACH = 2  # How far a record's values may stand from one of them, in the length of them all.


class Surroundings:
    """All the text of a draft's source, and where each of its records starts and ends in that."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        cells = (cell for field in draft.fields if not field.bulk for cell in field.cells if cell)
        places = (piece.place for cell in cells for piece in cell.pieces)
        self.tree: Tree | None = next((place.tree for place in places if isinstance(place, Node)), None)
        self.haystack = Haystack(self.tree.text if self.tree else "\n".join(draft.source))

    @cached_property
    def _line_starts(self) -> list[int]:
        """A sheet's row is one line, whatever breaks its cells hold."""
        return list(accumulate((len(line) + 1 for line in self.draft.source[:-1]), initial=0))

    def _offset(self, piece: Piece) -> int | None:
        if isinstance(piece.place, Node):
            return piece.start
        is_line = isinstance(piece.place, int) and piece.place < len(self._line_starts)
        return self._line_starts[piece.place] + piece.start if is_line else None

    @cached_property
    def extents(self) -> list[tuple[int, int]]:
        """Of each record's own cells, without those that are filled down."""
        if (bulk := self.draft.fields[0].bulk) and min(bulk.starts) >= 0:
            edges = [*self._line_starts, len(self.haystack.text) + 1]
            return [(edges[start], edges[stop] - 1) for start, stop in zip(bulk.starts, bulk.stops, strict=True)]
        fields = [field for field in self.draft.fields if field.role is Role.TEXT]
        found = [(0, 0)]
        for row in range(len(self.draft)):
            own = [
                cell for field in fields if (cell := field.cells[row]) and not (row and cell is field.cells[row - 1])
            ]
            spans = [(at, at + p.length) for cell in own for p in cell.pieces if (at := self._offset(p)) is not None]
            found.append((min(spans)[0], max(end for _, end in spans)) if spans else found[-1])
        return found[1:]

    def holder_of(self, example: Sequence[str | None], taken: Sequence[int | None]) -> int | None:
        """The one record that has, as a cell, a value which stands nowhere else. The other values lie around it."""
        for value in filter(None, example):
            rows = {row for own in self.draft.fields for row, text in enumerate(own.values) if text == value}
            if len(rows) == 1 and rows.isdisjoint(taken) and len(self.haystack.find(value)) == 1:
                return rows.pop()
        return None

    def is_elsewhere(self, example: Sequence[str | None], row: int) -> bool:
        """Whether a record only resembles the example: the values that it lacks stand together, away from it."""
        own = "".join(key_at(root, row) for root in roots_of(self.draft))
        values = [value for value in example if value]
        lacking = [spans for value in values if key_of(value) not in own and (spans := self.haystack.find(value))]
        if len(lacking) < _FEWEST_LACKING or not (anchors := [spans[0][0] for spans in lacking if len(spans) == 1]):
            return False
        (start, end), reach = self.extents[row], _REACH * sum(map(len, values))
        places = [[at for at, _ in self.haystack.find(value)] for value in values]
        inside = sum(any(start <= at < end for at in own) for own in places)
        outside = (
            sum(any(abs(at - anchor) < reach and not start <= at < end for at in own) for own in places)
            for anchor in anchors
        )
        return max(outside) >= inside + _FEWEST_LACKING

    def row_for(self, values: Sequence[str]) -> int:
        """Where a record that was passed over goes among the others."""
        spans = min(filter(None, map(self.haystack.find, values)), key=len, default=[])
        spans = [span for span in spans if not any(start <= span[0] < end for start, end in self.extents)] or spans
        return sum(start <= spans[0][0] for start, _ in self.extents) if spans else len(self.draft)

    def nearest(self, value: str, row: int) -> tuple[int, int] | None:
        """The place of a value that is nearest to a record. One above it may be any distance away."""
        start, end = self.extents[row]
        stop = self.extents[row + 1][0] if row + 1 < len(self.extents) else len(self.haystack.text)
        spans = self.haystack.find(value)
        near = [span for span in spans if span[0] < max(stop, end)] or spans
        return min(near, key=lambda span: max(start - span[1], span[0] - end, 0), default=None)

    def excerpt(self, start: int, end: int) -> Excerpt:
        if self.tree:
            return Excerpt(self.haystack.text[start:end], (Piece(0, end - start, self.tree.nodes[0], start),))
        pieces = []
        for line in range(self._line_of(start), self._line_of(end - 1) + 1):
            first = max(start, self._line_starts[line])
            last = min(end, self._line_starts[line] + len(self.draft.source[line]))
            pieces.append(Piece(first - start, last - first, line, first - self._line_starts[line]))
        return Excerpt(self.haystack.text[start:end], tuple(pieces))

    def _line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1

    def field_like(self, value: str, row: int, free: Sequence[DraftField]) -> DraftField | None:
        """For each record, the text that stands as the value does to this one: in it, or as a heading above it.

        `free` are the fields that no column has.
        """
        if not (span := self.nearest(value, row)):
            return None
        if not self.tree and (gaps := self._like_gaps(*span, row)):
            return gaps
        peers = (self._like_nodes if self.tree else self._like_lines)(*span)
        like = [peer for peer in peers if _has_letters(self.haystack.text[slice(*peer)]) == _has_letters(value)]
        if not like:
            return None
        field = self._field_of(like, span[0] < self.extents[row][0])
        for headings in (own for own in free if own.role is field.role is Role.HEADING):
            # It may be one more of the headings that were found, which then keep their rows.
            cells = [max(pair, key=self._start_of) for pair in zip(field.cells, headings.cells, strict=True)]
            if cells[row] is field.cells[row]:
                field = replace(field, cells=cells)
        return field

    def _start_of(self, cell: Excerpt | None) -> int:
        return (self._offset(cell.pieces[0]) or 0) if cell and cell.pieces else -1

    def _like_gaps(self, start: int, end: int, row: int) -> DraftField | None:
        """For a value on a line of the record: what stands between the same two cells, or a cell and the line's end."""
        line, fields = self._line_of(start), [own for own in self.draft.fields if own.role is Role.TEXT]
        start, end = start - self._line_starts[line], end - self._line_starts[line]
        spans = [(*span, own) for own in fields if (span := _span_in(own.cells[row], line))]
        if not spans or end > len(self.draft.source[line]):
            return None
        spans.sort(key=lambda span: span[:2])
        left = next((own for _, last, own in reversed(spans) if last <= start), None)
        right = next((own for first, _, own in spans if first >= end), None)
        anchor, cells = left or right or spans[0][2], list[Excerpt | None]()
        for at, cell in enumerate(anchor.cells):
            if not cell or not cell.pieces or not isinstance(own := cell.pieces[0].place, int):
                cells.append(None)
                continue
            text = self.draft.source[own]
            before, after = (_span_in(field.cells[at] if field else None, own) for field in (left, right))
            cells.append(
                trimmed_part(Excerpt.of(text, own), before[1] if before else 0, after[0] if after else len(text))
            )
        return DraftField(cells, spare=True)

    def _field_of(self, peers: Sequence[tuple[int, int]], is_above: bool) -> DraftField:
        """Each record with the like text that is above it, or else in or after it."""
        starts, excerpts = [start for start, _ in peers], [self.excerpt(*peer) for peer in peers]
        is_own = len(peers) >= _OWN_SHARE * len(self.draft)
        edges = [start for start, _ in self.extents]
        cells: Cells = []
        for at, start in enumerate(edges):
            peer = bisect_left(starts, start) - is_above
            if is_above:
                is_found = peer >= 0 and not (is_own and at and starts[peer] < self.extents[at - 1][1])
            else:
                is_found = peer < len(starts) and (at + 1 == len(edges) or starts[peer] < edges[at + 1])
            cells.append(excerpts[peer] if is_found else None)
        return DraftField(cells, Role.HEADING if is_above and not is_own else Role.TEXT, spare=True)

    def _like_nodes(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        assert self.tree
        holder = next(node for node in reversed(self.tree.nodes) if node.start <= start and end <= node.end)
        label = _label_of(holder)
        nodes = (node for node in self.tree.nodes if node.tag == holder.tag and node.end > node.start)
        return ((node.start, node.end) for node in nodes if _label_of(node) == label)

    def _like_lines(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Lines in no cell that have the same words before the value, or else the same line above, or the same look."""
        lines, own, used = self.draft.source, self._line_of(start), self.draft.places()
        if own in used or own != self._line_of(end - 1):
            return
        free = [at for at, line in enumerate(lines) if at not in used and line.strip()]
        caption = lines[own][: start - self._line_starts[own]].strip()
        above = {at: lines[before].strip() for before, at in pairwise(free) if at - before <= 2}
        if any(map(str.isalpha, caption)):
            like = [at for at in free if _NUMBER.sub("", lines[at].strip()).startswith(_NUMBER.sub("", caption))]
        else:
            like = [at for at in free if at in above and above[at] == above.get(own)]
        if len(like) < 2:
            like = [at for at in free if _look_of(lines[at]) == _look_of(lines[own])]
            times = Counter(lines[at].strip() for at in like)
            if times[lines[own].strip()] == 1:  # Then what every page says again is of another kind.
                like = [at for at in like if 2 * times[lines[at].strip()] < max(len(like) / 2, 4)]
        for at in like:
            if line := trimmed_part(Excerpt.of(lines[at], at), 0, len(lines[at])):
                first = self._line_starts[at] + line.pieces[0].start
                yield first, first + len(line.text)


def _span_in(cell: Excerpt | None, line: int) -> tuple[int, int] | None:
    pieces = [piece for piece in cell.pieces if piece.place == line] if cell else []
    return (pieces[0].start, pieces[-1].start + pieces[-1].length) if pieces else None


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _label_of(node: Node) -> Hashable:
    """Its tag and first class, and those of the elements around it. Further classes often tell a state."""
    chain = [node.element, *islice(node.element.ancestors(), _LEVELS_COMPARED - 1)]
    return tuple((one.tag, _NUMBER.sub("", "".join(one.classes[:1]))) for one in chain)


def _look_of(line: str) -> Hashable:
    text = line.strip()
    indent = (len(line) - len(line.lstrip())) // _INDENT_STEP
    return (
        indent,
        text.isupper(),
        text[0].isalpha() or (text[0].isdigit() and "9") or text[0],
        "  " in text,
        len(words(text)) > 12,
    )
