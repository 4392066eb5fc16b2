"""The rows of HTML tables that are written in Markdown.

The page parser lays them out, but gives no offsets. So it gets a number in place of each run of the source's text.
"""

import html
import re
from collections.abc import Iterator, Sequence

from rowmill.lazy import lazy_regex
from rowmill.page import Page, table_grid
from rowmill.page.nodes import Node
from rowmill.sources.lines import Link, SourceLine
from rowmill.text.excerpts import Excerpt, joined

STRUCK = frozenset({"del", "s", "strike"})

_TOKEN = lazy_regex(
    r"""(?P<tag><!--.*?(?:-->|\Z)|</?[A-Za-z](?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+>)|(?P<gap>\s+)|&#?\w+;|.[^<&\s]*+""",
    re.S,
)
ADDRESS_IN_TAG = lazy_regex(r"""<a\s[^>]*?href=["']([^"']+)""", re.I)
_NUMBERED = lazy_regex("\ue000([0-9]+)\ue001")
_MARKS = ("a", "b", "em", "i", "strong")
_SPACE = SourceLine(Excerpt(" ", ()))


class HtmlTables:
    """Takes HTML, and the Markdown paragraphs between its parts, and gives their lines."""

    def __init__(self) -> None:
        self._html: list[str] = []
        self._runs: list[SourceLine] = []

    def add_html(self, source: Sequence[str], first: int, content: str) -> None:
        """Add a block's content, which starts on line `first` of the source."""
        # Spaces stand for the marks of the quote or list item that the block is in.
        rows = enumerate(content.removesuffix("\n").split("\n"), first)
        text, line, line_start = "".join(row.lstrip().rjust(len(source[at])) + "\n" for at, row in rows), first, 0
        for token in _TOKEN.finditer(text):
            written, column = token[0], token.start() - line_start
            if token["tag"] and (address := ADDRESS_IN_TAG.match(written)):
                is_on_line = "\n" not in address[0]
                shown = html.unescape(address[1])
                pieces = Excerpt.of(shown, line, column + address.start(1)).pieces if is_on_line else ()
                number = self._numbered(SourceLine(Excerpt(shown, pieces)))
                self._html.append(written[: address.start(1)] + number + written[address.end(1) :])
            elif token["tag"] or token["gap"]:
                self._html.append(written.replace("\ue000", "\ufffd"))
            else:
                self._html.append(self._numbered(SourceLine(Excerpt.of(html.unescape(written), line, column))))
            if "\n" in written:
                line, line_start = line + written.count("\n"), token.start() + written.rindex("\n") + 1

    def add_line(self, line: SourceLine) -> None:
        """Add a line of Markdown, as a paragraph."""
        self._html.append(f"<p>{self._numbered(line)}</p>")

    def _numbered(self, run: SourceLine) -> str:
        self._runs.append(run)
        return f"\ue000{len(self._runs) - 1}\ue001"

    def lines(self) -> Iterator[SourceLine]:
        """A line for each row of the innermost tables, and for each line of text around them."""
        nodes, at = Page("".join(self._html), name="the text").nodes, 0
        tables = [node for node in nodes if node.tag == "table"]
        for table, following in zip(tables, [*tables[1:], None], strict=False):
            if following and table.contains(following):
                continue
            captions = [node for child in table.children if child.tag == "caption" for node in child.walk()]
            yield from self._text_lines(nodes[at : table.index] + captions)
            grid = table_grid(table)
            cells = {cell: self._line_of(cell.walk()) for row in grid.cells for cell in row if cell}
            yield from (as_row([cells[cell] if cell else None for cell in row]) for row in grid.cells)
            yield SourceLine(Excerpt("", ()))
            at = table.stop
        yield from self._text_lines(nodes[at:])

    def _text_lines(self, nodes: Sequence[Node]) -> Iterator[SourceLine]:
        line: list[Node] = []
        for node in (node for node in nodes if node.is_text):
            if line and "\n" in node.tree.text[line[-1].end : node.start]:
                yield self._line_of(line)
                line = []
            line.append(node)
        if line:
            yield self._line_of(line)

    def _line_of(self, nodes: Sequence[Node]) -> SourceLine:
        """The text of some nodes that is not struck, with its marks and links."""
        parts: list[SourceLine] = []
        marked: dict[Node, tuple[int, int]] = {}
        end = length = 0
        for node in nodes:
            above = list(node.ancestors()) if node.is_text else []
            if not above or any(element.tag in STRUCK for element in above):
                continue
            if length and any(map(str.isspace, node.tree.text[end : node.start])):
                parts.append(_SPACE)
                length += 1
            start, end = length, node.end
            for at, text in enumerate(_NUMBERED.split(node.text)):
                parts.append(self._run(text) if at % 2 else SourceLine(Excerpt(text, ())))
                length += len(parts[-1].text)
            for element in above:
                if element.tag in _MARKS:
                    marked[element] = marked.get(element, (start,))[0], length
        line = _joined(parts, "")
        line.marks = sorted({*line.marks, *marked.values()})
        for element, span in marked.items():
            if number := _NUMBERED.fullmatch(element.attrs.get("href") or ""):
                line.links = [*line.links, Link(span, self._run(number[1]).excerpt)]
        return line

    def _run(self, number: str) -> SourceLine:
        # An entity in an input's value could spell a number that was never given out.
        return self._runs[int(number)] if len(number) < 10 and int(number) < len(self._runs) else _SPACE


def as_row(cells: Sequence[SourceLine | None]) -> SourceLine:
    """One line for a table's row. A cell that spans columns is given in each of them, and is in the text once."""
    row = _joined(list({id(cell): cell for cell in cells if cell}.values()), "\t")
    row.cells = [cell.excerpt if cell and cell.text else None for cell in cells]
    return row


def _joined(parts: Sequence[SourceLine], joint: str) -> SourceLine:
    marks, links, shift = [], [], 0
    for part in parts:
        marks += [(start + shift, end + shift) for start, end in part.marks]
        links += [Link((start + shift, end + shift), address) for (start, end), address in part.links]
        shift += len(part.text) + len(joint) * bool(part.text)
    return SourceLine(joined((part.excerpt for part in parts), joint), marks=marks, links=links)
