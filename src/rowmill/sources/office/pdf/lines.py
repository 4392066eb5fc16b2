"""A page's words as the lines of a document, each of which can say where on the page its text stands."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from rowmill.lazy import lazy_regex
from rowmill.sources.lines import PlacedLine, SourceLine
from rowmill.sources.office.pdf.columns import reading_blocks
from rowmill.sources.office.pdf.geometry import PageContent, PageWord, Stroke, text_lines
from rowmill.sources.office.pdf.lattices import Cell, Lattice, lattices
from rowmill.sources.office.pdf.turned import with_turned_names
from rowmill.table.origins import BoxOrigin
from rowmill.text.excerpts import CellFacts, Excerpt, joined
from rowmill.text.placed import Word, without_leaders
from rowmill.text.tokens import Span

NOTHING = Excerpt("", ())

_PHRASE = lazy_regex(r"\S+(?: \S+)*")

_NUMBERS_A_WORD = 7
_INSIDE_A_NUMBER = frozenset(".,:")
# Shares of the type's size.
_CHARACTER_WIDTH = 0.45  # Such that the one space of a typewriter's face is no wide gap, and little more is.
_WORD_SPACE = 0.37  # No column is this close to the next, so words with no more between them are placed as one.
_GAP_SHOWN = 1.0
_TOUCHING = 0.13  # Words this close are one, unless the file has a space between them.
_TIGHTEST_LEADING = 1.1
_ABOVE_BASELINE, _BELOW_BASELINE = 0.8, 0.2
_APART = 1.25  # Times the distance between the closest lines.
_SHORTEST_RULE = 0.5  # Of the width of the line under it. A shorter one underlines a word, or a sum's parts.


@dataclass
class PdfSource:
    """The text of each line, or of each line of a cell, and the boxes of its words."""

    texts: list[str] = field(default_factory=list)
    # A page, and for each word its start, end, box and confidence.
    boxes: list[tuple[int, "array[float]"]] = field(default_factory=list)

    def locate(self, place: int, start: int, end: int) -> BoxOrigin:
        _, _, lefts, tops, rights, bottoms, _ = zip(*self._words(place, start, end), strict=True)
        box = min(lefts), min(tops), max(rights), max(bottoms)
        return BoxOrigin(self.boxes[place][0], *(round(edge, 1) for edge in box))

    def confidence(self, place: int, start: int, end: int) -> float:
        return min(word[-1] for word in self._words(place, start, end))

    def _words(self, place: int, start: int, end: int) -> list["array[float]"]:
        numbers = self.boxes[place][1]
        words = [numbers[at : at + _NUMBERS_A_WORD] for at in range(0, len(numbers), _NUMBERS_A_WORD)]
        return [word for word in words if word[0] < end and word[1] > start] or words


class PageReader:
    """Turns one page into lines, and adds their text to the source. `before` are the last page's ruled tables."""

    def __init__(self, number: int, content: PageContent, source: PdfSource, before: Sequence[Lattice] = ()) -> None:
        self.number, self.content, self.source = number, content, source
        self.tables, self.words = lattices(content.words, content.across, content.down, before)
        lines = text_lines(word for word in self.words if word.is_upright)
        gapped = [line for line in lines if sum(b.left - a.right > a.size for a, b in pairwise(line)) > 1]
        shown = gapped if len(gapped) > 2 else lines
        sizes = Counter(round(word.size, 1) for line in shown for word in line if word.text != ".")  # No leaders.
        self.size = max(sizes.most_common(1)[0][0], 1.0) if sizes else 10.0
        self.unit = _CHARACTER_WIDTH * self.size
        widths = sorted((word.right - word.left) / len(word.text) for line in gapped for word in line)
        if widths and widths[len(widths) * 9 // 10] < 1.03 * widths[len(widths) // 10] < 2 * self.unit:
            self.unit = max(widths[len(widths) // 2], self.unit)  # A typewriter's face.
        self.words = with_turned_names(self.words, self.size)
        self.margin = min((line[0].left for line in lines), default=0.0)

    def lines(self) -> Iterator[SourceLine]:
        tables = {-at: table for at, table in enumerate(self.tables, 1)}
        stand_ins = [
            PageWord(" ", t.box[0], t.box[2], _top_of(t, self.tables), 0.1, order) for order, t in tables.items()
        ]
        upright = [word for word in self.words if word.is_upright]
        for shift, block in reading_blocks([*upright, *stand_ins], self.content.across):
            yield from self._block(block, shift, tables)
        turned_words = [word for word in self.words if not word.is_upright]
        for reason, words in {"turned text": turned_words, **self.content.asides}.items():
            if words:
                yield SourceLine(self._text(words)[0], aside=reason)

    def _block(self, block: Sequence[list[PageWord]], shift: float, tables: dict[int, Lattice]) -> Iterator[SourceLine]:
        steps = [(b[0].baseline - a[0].baseline) / max(_size(a), _size(b)) for a, b in pairwise(block)]
        ordered = sorted(step for step in steps if step < 4) or [_TIGHTEST_LEADING]
        tight = max(ordered[len(ordered) // 5], _TIGHTEST_LEADING)
        above = None
        for line, step in zip(block, [0.0, *steps], strict=True):
            words = [word for word in line if word.order >= 0]
            if above and words and self._is_ruled(above, words):
                yield SourceLine(NOTHING, aside="ruler")
            if step > _APART * tight:
                yield SourceLine(NOTHING)
            if words:
                yield self._line(words, shift, step)
            above = words
            for word in line:
                yield from self._rows(tables[word.order]) if word.order < 0 else ()

    def _is_ruled(self, above: Sequence[PageWord], line: Sequence[PageWord]) -> bool:
        left, right = min(above[0].left, line[0].left), max(above[-1].right, line[-1].right)

        def shared(stroke: Stroke) -> float:
            return max(0.0, min(stroke.end, right) - max(stroke.start, left))

        between = [stroke for stroke in self.content.across if above[0].baseline < stroke.at < line[0].middle[1]]
        if _is_underlined(above, between):
            return False
        reaches = any(stroke.start < left + (right - left) / 5 for stroke in between if shared(stroke))
        return reaches and sum(map(shared, between)) > _SHORTEST_RULE * (right - left)

    def _line(self, words: Sequence[PageWord], shift: float, step: float) -> PlacedLine:
        excerpt, starts = self._text(words, round((words[0].left - shift - self.margin) / self.unit))
        plain = without_leaders(excerpt.text)
        found: list[Word] = []
        for word, start in zip(words, starts, strict=True):
            shown, each = plain[start : start + len(word.text)], (word.right - word.left) / len(word.text)
            for match in _PHRASE.finditer(shown):
                left, right = ((word.left + each * edge - shift) / self.unit for edge in match.span())
                first = start + match.start()
                gap = (left - found[-1].right) * self.unit if found else inf
                if found and (
                    found[-1].end == first
                    or (gap < _WORD_SPACE * word.size and not _may_start_a_column(word, found[-1]))
                ):
                    left, _, first, _ = found.pop()
                found.append(Word(left, right, first, plain[first : start + match.end()]))
        return PlacedLine(
            excerpt, marks=_marks(words, starts), words=found, size=_size(words), page=self.number, step=step
        )

    def _rows(self, table: Lattice) -> Iterator[SourceLine]:
        excerpts: dict[int, Excerpt] = {}
        edges = [
            min((word.left for cell in cells for word in cell), default=0)
            for cells in zip(*(row.cells for row in table.rows), strict=True)
        ]
        edges[0], baseline = table.box[0], 0.0  # A page may have only indented names.
        yield SourceLine(NOTHING)
        for row in table.rows:
            own = {id(cell): (cell, edge) for cell, edge in reversed(list(zip(row.cells, edges, strict=True))) if cell}
            excerpts |= {key: self._cell(*own[key]) for key in reversed(own) if key not in excerpts}
            cells = [excerpts[id(cell)] if cell else None for cell in row.cells]
            first = next(reversed(own.values()))[0][0]
            step, baseline = (first.baseline - baseline) / first.size * (not row.is_ruled), first.baseline
            if row.is_ruled:
                yield SourceLine(NOTHING, aside="ruler")
            text = joined((excerpts[key] for key in reversed(own)), "\t")
            is_first = row is table.rows[0]
            yield PlacedLine(text, cells=cells, starts_table=is_first, size=first.size, page=self.number, step=step)
        yield SourceLine(NOTHING)

    def _cell(self, cell: Cell, edge: float) -> Excerpt:
        """`edge` is where the text of its column starts."""
        lines = text_lines(cell) if all(word.is_upright for word in cell) else [sorted(cell, key=lambda w: w.order)]
        facts = CellFacts(is_bold=all(word.is_marked for word in cell), indent=(lines[0][0].left - edge) / self.unit)
        return joined((self._text(line)[0] for line in lines), "\n")._replace(facts=facts)

    def _text(self, words: Sequence[PageWord], indent: int = 0) -> tuple[Excerpt, list[int]]:
        """Add a line to the source. Returns it, with where each word starts."""
        text, starts, numbers = " " * indent, [], array("f")
        for before, word in zip([None, *words], words, strict=False):
            if before:
                gap = word.left - before.right
                starts_column = word.is_placed and not {before.text[-1], word.text[0]} & _INSIDE_A_NUMBER
                touches = abs(gap) < _TOUCHING * word.size and not (word.follows_space or starts_column)
                text += " " * (
                    max(1, min(round(gap / self.unit), 200)) if gap > _GAP_SHOWN * word.size else not touches
                )
            starts.append(len(text))
            text += word.text
            above, below = (_ABOVE_BASELINE, _BELOW_BASELINE) if word.is_upright else (1.0, 0.0)
            box = word.left, word.baseline - above * word.size, word.right, word.baseline + below * word.size
            numbers.extend((starts[-1], len(text), *self.content.shown(box), word.confidence))
        self.source.texts.append(text)
        self.source.boxes.append((self.number, numbers))
        return Excerpt.of(text, len(self.source.texts) - 1), starts


def _may_start_a_column(word: PageWord, before: Word) -> bool:
    """Whether a word a mere space after another is left for the gutters to decide, as a timetable's times are."""
    return word.is_placed or (
        min(len(word.text), len(before.text)) > 3 and word.text[0].isdigit() and before.text[-1].isdigit()
    )


def _is_underlined(line: Sequence[PageWord], strokes: Sequence[Stroke]) -> bool:
    near = line[0].size
    return (
        len(strokes) == 1
        and all(b.left - a.right < near for a, b in pairwise(line))
        and abs(strokes[0].end - line[-1].right) < near
    )


def _top_of(table: Lattice, tables: Sequence[Lattice]) -> float:
    """Tables side by side are read from the left, though one may start a little higher."""
    top, bottom = table.box[1::2]
    return min(other.box[1] for other in tables if abs(other.box[1] - top) <= (bottom - top) / 4)


def _size(line: Sequence[PageWord]) -> float:
    return line[len(line) // 2].size


def _marks(words: Sequence[PageWord], starts: Sequence[int]) -> list[Span]:
    marks: list[Span] = []
    for before, word, start in zip([None, *words], words, starts, strict=False):
        if word.is_marked:
            marks.append((marks.pop()[0] if before and before.is_marked else start, start + len(word.text)))
    return marks
