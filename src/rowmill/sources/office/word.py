"""A Word file, with a line for each heading, paragraph, item and row."""

import io
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from rowmill import limits
from rowmill.errors import LimitError, NoTableError, needs_extra
from rowmill.sources.lines import Document, Link, SourceLine
from rowmill.sources.office.archives import damaged, unpacked
from rowmill.text.excerpts import Excerpt, joined

_STYLES = "p[style-name='Title'] => h1:fresh\nu => u"
_BLOCK = re.compile(r"p|li|h[1-6]")
_MARKS = ("strong", "em", "u", "a")
_NOTE = re.compile(r"#?(?:foot|end)note-")


def word_document(data: bytes, name: str) -> Document:
    """An origin's line counts the paragraphs, those in tables too. Headers and footers of pages are not read."""
    with needs_extra("documents"):
        import mammoth
    for _ in unpacked(data, name, limits.WORD_TEXT_BYTES):
        pass
    try:
        html = mammoth.convert_to_html(
            io.BytesIO(data), style_map=_STYLES, include_embedded_style_map=False, ignore_empty_paragraphs=False,
            convert_image=lambda image: [],
        ).value  # fmt: skip
    except Exception as error:  # It has no errors of its own: bad XML raises whatever it runs into.
        raise damaged(name) from error
    reader = _WordReader(name)
    reader.feed(html)
    if not any(reader.source):
        raise NoTableError(f"{name} holds no text; if it holds scans, run text recognition (OCR) on them first")
    return Document(reader.lines, reader.source)


@dataclass
class _OpenTable:
    """A table that is being read. A table inside a cell is part of that cell's text."""

    row: list[Excerpt | None] = field(default_factory=list)
    paragraphs: list[SourceLine] = field(default_factory=list)
    across: int = 1
    down: int = 1
    hanging: dict[int, tuple[Excerpt | None, int]] = field(default_factory=dict)  # By column: cell, rows to go.
    depth: int = 1

    def take_hanging(self) -> None:
        while (column := len(self.row)) in self.hanging:
            cell, rows = self.hanging.pop(column)
            self.row.append(cell)
            if rows > 1:
                self.hanging[column] = cell, rows - 1

    def end_cell(self) -> None:
        self.take_hanging()
        cell = joined((line.excerpt.stripped() for line in self.paragraphs), "\n")
        for _ in range(self.across):
            if self.down > 1:
                self.hanging[len(self.row)] = cell if cell.text else None, self.down - 1
            self.row.append(cell if cell.text else None)
        self.paragraphs = []

    def end_row(self) -> SourceLine:
        self.take_hanging()
        cells, self.row = self.row, []
        return SourceLine(joined(dict.fromkeys(filter(None, cells)), "\t"), cells=cells)


class _WordReader(HTMLParser):
    """Reads the plain HTML that mammoth writes."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.lines: list[SourceLine] = []
        self.source: list[str] = []
        self.line = SourceLine(Excerpt("", ()))
        self.text = ""
        self.opened: list[tuple[int, str]] = []
        self.lists = self.cells = 0
        self.in_note_mark = False
        self.table: _OpenTable | None = None
        self.aside = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {key: value or "" for key, value in attrs}
        if _BLOCK.fullmatch(tag) or tag in ("br", "ul", "ol"):
            self.end_line()
            self.lists += tag in ("ul", "ol")
            self.line.heading = int(tag[1]) if tag[0] == "h" else 0
            self.line.item = self.lists * (tag == "li")
            self.aside = "footnote" if _NOTE.match(given.get("id", "")) else self.aside
        elif tag in _MARKS:
            self.opened.append((len(self.text), given.get("href", "")))
            self.in_note_mark = bool(_NOTE.match(given.get("href", "")))
        elif tag == "table" and self.table:
            self.table.depth += 1
        elif tag == "table":
            self.table = _OpenTable()
        elif tag in ("td", "th") and self.table and self.table.depth == 1:
            self.table.across, self.table.down = int(given.get("colspan", 1)), int(given.get("rowspan", 1))
            self.cells += self.table.across * self.table.down
            if self.cells > limits.SHEET_CELLS:
                raise LimitError(f"{self.name} has more than {limits.SHEET_CELLS:,} cells, the limit")

    def handle_endtag(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag):
            self.end_line(even_empty=tag == "p")
        elif tag in ("ul", "ol"):
            self.lists -= 1
        elif tag in _MARKS and self.opened:
            self.end_mark(*self.opened.pop())
        elif tag == "table" and self.table:
            self.table.depth -= 1
            if not self.table.depth:
                self.table = None
                self.lines.append(SourceLine(Excerpt("", ())))
        elif tag in ("td", "th") and self.table and self.table.depth == 1:
            self.table.end_cell()
        elif tag == "tr" and self.table and self.table.depth == 1:
            self.lines.append(self.table.end_row())

    def handle_data(self, data: str) -> None:
        if not self.in_note_mark:
            self.text += data

    def end_mark(self, start: int, address: str) -> None:
        self.in_note_mark = False
        span = start, len(self.text.rstrip())
        if span[0] < span[1]:
            self.line.marks = [*dict.fromkeys([*self.line.marks, span])]
            if address and not address.startswith("#"):
                self.source.append(address)
                self.line.links = [*self.line.links, Link(span, Excerpt.of(address, len(self.source) - 1))]

    def end_line(self, even_empty: bool = False) -> None:
        """A line break inside bold text leaves both of its lines bold."""
        if not self.text and not even_empty:
            return
        for start, _ in self.opened:
            self.end_mark(start, "")
        self.opened = [(0, address) for _, address in self.opened]
        self.line.excerpt, self.line.aside = Excerpt.of(self.text, len(self.source)), self.aside
        self.source.append(self.text)
        (self.table.paragraphs if self.table else self.lines).append(self.line)
        self.line, self.text = SourceLine(Excerpt("", ())), ""
