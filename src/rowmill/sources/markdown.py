"""Markdown as its reader sees it: a line for each heading, paragraph and row, with the marks as evidence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from rowmill import limits
from rowmill.errors import LimitError
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import Document, Link, SourceLine, source_lines
from rowmill.sources.markdown_cells import cell_tokens
from rowmill.sources.markdown_html import ADDRESS_IN_TAG, HtmlTables, as_row
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.tokens import Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_NESTING = 2 * limits.MARKDOWN_DEPTH + 3  # The parser counts a list, its item, a paragraph and its text.
_NOTHING = Excerpt("", ())
_SPACE = Excerpt(" ", ())
_MARKUP = lazy_regex(r"<!--.*?(?:-->|$)|</?[A-Za-z][^<>]{0,2000}>")
_COMMENT = lazy_regex(r"<!--.*?(?:-->|$)", re.S)
_TABLE_TAG = lazy_regex(r"<(/?)table[\s>]", re.I)
_BREAK_TAG = lazy_regex(r"<br[\s/>]", re.I)
_TASK_BOX = lazy_regex(r"^\[ \] ")
_MARK_OPENERS = ("strong_open", "em_open", "link_open")
_MARK_CLOSERS = ("strong_close", "em_close", "link_close")


def markdown_document(text: str) -> Document:
    """Each word is looked up in the source lines again, since the parser gives no offsets."""
    source = source_lines(text)
    tokens = _parser().parse("\n".join(source).replace("\ufeff", " ").removeprefix(" "))
    # Past its limit the parser drops the rest of the text.
    if any(token.level >= _NESTING - 1 for token in tokens):
        raise LimitError(f"the text nests lists or quotes more than {limits.MARKDOWN_DEPTH} deep, the limit")
    lines: list[SourceLine] = []
    for first, found in _blocks(tokens, source):
        if lines and not source[first - 1].strip(" >"):
            lines.append(SourceLine(_NOTHING))
        for line in found:
            line.starts_table = bool(line.cells) and not (lines and (lines[-1].cells or lines[-1].aside))
            lines.append(line)
    return Document(lines, source, reasons=dict.fromkeys(range(len(source)), "markup"))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _NESTING}).enable(["table", "strikethrough"]).disable("text_join")
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign, assignment]
    return parser


def _blocks(tokens: Sequence["Token"], source: Sequence[str]) -> Iterator[tuple[int, list[SourceLine]]]:
    """Each block's first line in the source, and its lines."""
    depth = heading = 0
    item: Token | None = None
    row: list[SourceLine] | None = None
    finder = _Finder(source, 0, 0)
    html_tables, done = _html_tables(tokens), -1
    for at, token in enumerate(tokens):
        first, last = token.map or (0, 0)
        if at <= done:
            continue
        if at in html_tables:
            done = html_tables[at]
            yield first, _html_lines(tokens[at : done + 1], source)
        elif token.type.startswith("list_item"):
            depth += token.nesting
            item = token if token.nesting > 0 else None
        elif token.type.startswith("heading"):
            heading = int(token.tag[1]) if token.nesting > 0 else 0
        elif token.type == "tr_open":
            row, finder = [], _Finder(source, first, last)
        elif token.type == "tr_close" and row is not None:
            yield finder.line, [as_row(row)]
            row = None
        elif token.type == "thead_close":
            ruler = finder.line + 1
            yield ruler, [SourceLine(Excerpt.of(source[ruler], ruler), aside="ruler")]
        elif token.type == "inline" and row is not None:
            row.append(_cell(token, finder))
        elif token.type == "inline":
            paragraph = _Paragraph(_Finder(source, first, last), joint=depth > 0, indent=2 * max(0, depth - bool(item)))
            if item and item.info:
                paragraph.add(item.info + item.markup)
                paragraph.append(_SPACE)
            found = paragraph.read(token.children or ())
            found[0].heading, found[0].item, item = heading, depth * bool(item), None
            yield first, found
        elif token.type in ("fence", "code_block", "html_block", "hr"):
            fence = token.type == "fence"
            numbers = range(first + fence, first + fence + token.content.count("\n")) if fence else range(first, last)
            excerpts = [Excerpt.of(source[line], line) for line in numbers if line < len(source)]
            if token.type == "html_block":
                excerpts = [joined(excerpts).without(_MARKUP).stripped()]
            yield first, list(map(SourceLine, excerpts))


def _html_tables(tokens: Sequence["Token"]) -> dict[int, int]:
    """The first and last token of each run of HTML tables. A blank line ends a block, but not a table.

    One that holds Markdown's lists or headings only lays those out, and is left to them.
    """
    runs = {}
    start = depth = 0
    for at, token in enumerate(tokens):
        # After a blank line, indented rows are taken for code.
        if token.type == "html_block" or (depth and token.type == "code_block" and token.content.lstrip()[:1] == "<"):
            signs = [-1 if slash else 1 for slash in _TABLE_TAG.findall(_COMMENT.sub("", token.content))]
            if depth or 1 in signs:
                start = start if depth else at
                depth = max(0, depth + sum(signs))
                runs[start] = at
        elif depth and token.type not in ("paragraph_open", "inline", "paragraph_close"):
            depth = 0
            if not tokens[runs[start]].content.rstrip().lower().endswith(("</tr>", "</tbody>")):
                del runs[start]
    return runs


def _html_lines(tokens: Sequence["Token"], source: Sequence[str]) -> list[SourceLine]:
    tables = HtmlTables()
    for token in tokens:
        first, last = token.map or (0, 0)
        if token.type == "inline":
            tables.add_line(_cell(token, _Finder(source, first, last)))
        elif token.content:
            tables.add_html(source, first, token.content)
    return list(tables.lines())


def _cell(token: "Token", finder: "_Finder") -> SourceLine:
    return _Paragraph(finder, joint=True, is_cell=True).read(cell_tokens(token.children or ()))[0]


@dataclass
class _Finder:
    """A place in some source lines, which only moves forward."""

    source: Sequence[str]
    line: int
    stop: int
    column: int = 0

    def take(self, text: str, after: str = "") -> Excerpt | None:
        """The next place where the text stands, right after `after`."""
        for line in range(self.line, self.stop):
            start = self.source[line].find(after + text, self.column if line == self.line else 0)
            if start >= 0:
                self.line, self.column = line, start + len(after) + len(text)
                return Excerpt.of(text, line, start + len(after))
        return None

    def anywhere(self, text: str) -> Excerpt:
        """For what is defined elsewhere, as the address of a reference link is."""
        return _Finder(self.source, self.line, len(self.source)).take(text) or Excerpt(text, ())


@dataclass
class _Paragraph:
    """Inline tokens on their way to lines. In a list item or a cell, a line break is only a `joint`."""

    finder: _Finder
    joint: bool
    indent: int = 0
    is_cell: bool = False
    lines: list[SourceLine] = field(default_factory=list)
    parts: list[Excerpt] = field(default_factory=list)
    marks: list[Span] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    opened: list[tuple[int, str]] = field(default_factory=list)
    length: int = 0
    gap: str = ""  # In a cell, spaces wait for more text, since a break or struck text may leave some to spare.

    def read(self, tokens: Iterable["Token"]) -> list[SourceLine]:
        for token in tokens:
            address = ADDRESS_IN_TAG.match(token.content) if token.type == "html_inline" else None
            if token.hidden:
                self.finder.take(token.markup if token.type == "text_special" else token.content)
            elif token.type in _MARK_OPENERS or address:
                self.opened.append(
                    (self.length + len(self.gap), address[1] if address else str(token.attrs.get("href", "")))
                )
            elif token.type in _MARK_CLOSERS or (token.type == "html_inline" and token.content == "</a>"):
                self._close()
            elif token.type in ("text", "code_inline"):
                self.add(token.content)
            elif token.type == "text_special":
                found = self.finder.take(token.markup)
                self.append(Excerpt(token.content, found.part(len(found.text) - 1).pieces if found else ()))
            elif token.type == "image":
                self.finder.take(str(token.attrs["src"]))
            elif token.type in ("softbreak", "hardbreak") or _BREAK_TAG.match(token.content):
                self._break()
            else:
                self.finder.take(token.content)
        self._end_line()
        return self.lines

    def add(self, text: str) -> None:
        if found := self.finder.take(text):
            self.append(found)
        else:  # Code may run over a line's end, and a cell's bar is escaped.
            for word in re.split(r"([ |])", text):
                self.append(self.finder.take(word.strip()) or Excerpt(word, ()) if word.strip() else Excerpt(word, ()))

    def append(self, part: Excerpt) -> None:
        if self.is_cell:
            text, words = part.text, part.stripped(" ")
            gap = max(self.gap, text[: len(text) - len(text.lstrip(" "))]) if self.length else ""
            self.gap = text[len(text.rstrip(" ")) :] if words.text else gap
            part = joined([Excerpt(gap, ()), words], "") if words.text else _NOTHING
        elif not self.length:
            part = part.without(_TASK_BOX)
            part = part.part(len(part.text) - len(part.text.lstrip()))
        self.parts.append(part)
        self.length += len(part.text)

    def _close(self) -> None:
        if self.opened:
            start, address = self.opened.pop()
            found = address and (self.finder.take(address, "](") or self.finder.anywhere(address))
            if start < self.length:
                self.marks.append((start + self.indent, self.length + self.indent))
                self.links += [Link(self.marks[-1], found)] if found else []

    def _break(self) -> None:
        if self.joint or self.opened:
            self.append(_SPACE)
        else:
            self._end_line()

    def _end_line(self) -> None:
        text = joined([Excerpt(" " * self.indent, ()), *self.parts], "")
        self.lines.append(SourceLine(text, marks=sorted(set(self.marks)), links=self.links))
        self.parts, self.marks, self.links, self.length = [], [], [], 0
