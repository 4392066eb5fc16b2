"""One sheet's cells: their texts by columns, and a line with places and formats for any row that is asked for."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, TypeVar

from rowmill.lazy import OnDemand
from rowmill.sources.lines import Block, Reasons, SourceLine, reasons_of
from rowmill.sources.office.sheets.formatting import PLAIN, Place, SheetFormatting, StyledText
from rowmill.sources.office.sheets.values import shown, stored
from rowmill.table.origins import SheetOrigin
from rowmill.table.values import Stored
from rowmill.text.excerpts import NO_FACTS, CellFacts, Excerpt, Piece
from rowmill.text.runs import Run, read_runs

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

Held = TypeVar("Held")
_INDENT_WIDTH = 2  # Characters, for each level of a cell's indent.
_RARE_STYLE = 0.1  # Of the rows.


class SheetRows:
    """Adds the sheet's name, its rows and after each row its links to `source`. Rows count from its first."""

    def __init__(
        self,
        sheet: "CalamineSheet",
        formatting: SheetFormatting,
        links: dict[Place, str],
        first: int,
        source: list[str],
        reasons: Reasons,
    ) -> None:
        self.first, self._source, self._reasons, self._formatting = first, source, reasons, formatting
        self._top, self._left = sheet.start or (0, 0)
        self._height, self._width = sheet.height, sheet.width
        self._values = list(zip(*sheet.to_python(preserve_errors=True), strict=True))
        self._formatted = {column for (_, column), style in formatting.styles.items() if style.number_format}
        self._texts = [list(map(shown, values, self._formats(at))) for at, values in enumerate(self._values)]
        for (row, column), parts in self._inside(formatting.texts).items():
            self._texts[column][row] = "".join(part.text for part in parts)
        self._links: dict[int, dict[int, str]] = defaultdict(dict)
        for (row, column), address in sorted(self._inside(links).items()):
            self._links[row][column] = address
        self.title = Excerpt.of(sheet.name, len(source))
        source.append(sheet.name.rstrip())
        self.starts: list[int] = []
        for row, line in enumerate(map("\t".join, zip(*self._texts, strict=True))):
            self.starts.append(len(source))
            source.append(line.rstrip())
            if row in self._links:
                source += map(str.rstrip, self._links[row].values())
        self.starts.append(len(source))
        self.lines = OnDemand(sheet.height, self._line)
        struck = (place for place, style in formatting.styles.items() if style.is_struck)
        self._odd_rows = {row for row, _ in self._inside(dict.fromkeys([*formatting.texts, *links, *struck]))}
        for row in self._odd_rows:  # Reading them gives the reasons for what they leave out.
            self.lines[row]
        self._merge()

    def _inside(self, by_place: dict[Place, Held]) -> dict[Place, Held]:
        moved = (((row - self._top, column - self._left), held) for (row, column), held in by_place.items())
        return {at: held for at, held in moved if 0 <= at[0] < self._height and 0 <= at[1] < self._width}

    def _formats(self, column: int) -> list[str | int]:
        styles, column = self._formatting.styles, column + self._left
        if column not in self._formatted:
            return [PLAIN.number_format] * self._height
        return [styles.get((row, column), PLAIN).number_format for row in range(self._top, self._top + self._height)]

    def _merge(self) -> None:
        room = self._height * self._width  # Merged ranges do not overlap, except in a damaged file.
        for (top, left), (bottom, right) in self._formatting.merges:
            first, stop = left - self._left, min(right - self._left + 1, self._width)
            rows = range(self._height)[top - self._top : bottom - self._top + 1]
            if top < self._top or not rows or not 0 <= first < stop or (room := room - len(rows) * (stop - first)) < 0:
                continue
            if cell := self.lines[rows[0]].cells[first]:
                self._odd_rows.update(rows)
                for line in map(self.lines.__getitem__, rows):
                    line.cells = [*line.cells[:first], *[cell] * (stop - first), *line.cells[stop:]]

    def block(self) -> Block:
        """A row is marked if it has a link, a merged cell, text that is not read, or a style that few have."""
        looks: dict[int, tuple[object, ...]] = defaultdict(tuple)
        for (row, column), style in self._formatting.styles.items():
            if style.is_bold or style.is_shaded or style.indent:
                looks[row - self._top] += (column, style[1:])
        counts = Counter(looks.values())
        rare = {row for row, look in looks.items() if counts[look] < _RARE_STYLE * self._height}
        columns = [[text.strip() or None for text in texts] for texts in self._texts]
        marked = {row for row in rare | self._odd_rows if 0 <= row < self._height}
        values = OnDemand(self._width, self._stored)
        return Block(self.first, columns, self.starts, marked, lambda row: self.lines[row].cells, values)

    def _stored(self, column: int) -> list[Stored | None]:
        return list(map(stored, self._values[column], self._formats(column)))

    def locate(self, place: int, start: int) -> SheetOrigin:
        """The cell that a place in one of the sheet's lines of the source stands for."""
        from xlsxwriter.utility import xl_rowcol_to_cell

        if (row := bisect_right(self.starts, place) - 1) < 0:
            return SheetOrigin(self.title.text, "")
        link = place - self.starts[row]
        column = list(self._links[row])[link - 1] if link else bisect_right(self._cell_starts(row), start) - 1
        return SheetOrigin(self.title.text, xl_rowcol_to_cell(self._top + row, self._left + column))

    def _cell_starts(self, row: int) -> list[int]:
        return [0, *accumulate(len(texts[row]) + 1 for texts in self._texts)]

    def _line(self, row: int) -> SourceLine:
        number, formatting = self.starts[row], self._formatting
        links = {column: at for at, column in enumerate(self._links.get(row, ()), number + 1)}
        cells: list[Excerpt | None] = [None] * self._width
        for column, (texts, start) in enumerate(zip(self._texts, self._cell_starts(row), strict=False)):
            if not (text := texts[row]):
                continue
            style = formatting.styles.get(place := (self._top + row, self._left + column), PLAIN)
            cell = Excerpt(text, (Piece(0, len(text), number, start),))
            if style.is_struck or place in formatting.texts:
                cell = self._as_read(cell, formatting.texts.get(place) or [StyledText(text, is_struck=True)])
            indent = _INDENT_WIDTH * style.indent + len(cell.text) - len(cell.text.lstrip())
            link = Excerpt.of(self._source[links[column]], links[column]) if column in links else None
            value = stored(self._values[column][row], style.number_format)
            facts = CellFacts(value, style.is_bold, style.is_shaded, False, indent, link)
            if (cell := cell.stripped()).text:
                cells[column] = Excerpt(cell.text, cell.pieces, NO_FACTS if facts == NO_FACTS else facts)
        return SourceLine(Excerpt.of(self._source[number], number), cells=cells)

    def _as_read(self, cell: Excerpt, parts: Sequence[StyledText]) -> Excerpt:
        edges = [0, *accumulate(len(part.text) for part in parts)]
        runs = (
            Run(cell.part(start, end), *part[1:]) for part, start, end in zip(parts, edges, edges[1:], strict=False)
        )
        kept, left_out = read_runs(runs)
        self._reasons.update(reasons_of(left_out))
        return kept
