"""A page's `<ul>` and `<ol>` lists, filtered as in the paper (section 6.8).

Most lists are dropped, and building a page's tree costs several times what parsing it does. So the filters run on
the parser's own nodes, and a tree is built only of the items that are still in question.
"""

from collections.abc import Container, Iterator, Sequence
from functools import partial
from itertools import islice

from selectolax.lexbor import LexborNode

from rowmill.crawl.found import TOO_FEW_COLUMNS, TOO_FEW_LINES, Found, Lines
from rowmill.crawl.options import Options
from rowmill.layouts.pages.tables.headings import own_and_nested
from rowmill.layouts.pages.tables.plain_lists import is_menu, line_and_marks
from rowmill.lazy import lazy_regex
from rowmill.page import Node, Page
from rowmill.page.visibility import HEADINGS, MAY_HIDE, REPLACED, is_hidden
from rowmill.table import Table
from rowmill.text.tokens import Span

_LISTS = ("ul", "ol")
_LISTS_AND_HEADINGS = ",".join([*_LISTS, *sorted(HEADINGS)])
_QUOTES = '"“”„«»'
_SECOND_VALUE = lazy_regex(r"[\d(:;|]|, |\s[-–—/·•]\s")
# Of lists with more such lines than this, the splitter cuts one in ten, and then only its few other lines.
_MOSTLY = 0.7
_LONGEST_LINE = 2_000  # Characters, for a line of digits and marks, which the paper's filter would pass.


def page_lists(page: Page, options: Options, taken: Container[int] = ()) -> Iterator[Found]:
    """Each visible list but those whose `mem_id` is `taken`."""
    reader = _ListReader(page, options)
    headings: list[LexborNode] = []
    for element in page.dom.css(_LISTS_AND_HEADINGS):
        if element.tag not in _LISTS:
            headings.append(element)
        elif element.mem_id not in taken and reader.shows(element):
            yield Found("list", reader.lines(element), element, partial(reader.last_heading, headings, len(headings)))


class _ListReader:
    def __init__(self, page: Page, options: Options) -> None:
        self._page, self._options = page, options
        self._shown: dict[int, bool] = {}
        self._items: dict[int, Node] = {}  # Those in the trees built so far, so that nesting costs no more.

    def shows(self, element: LexborNode) -> bool:
        unknown = []
        above: LexborNode | None = element
        while above is not None and above.is_element_node and above.mem_id not in self._shown:
            unknown.append(above)
            above = above.parent
        is_shown = above is None or self._shown.get(above.mem_id, True)
        for below in reversed(unknown):
            is_shown = self._shown[below.mem_id] = is_shown and not _hides(below)
        return is_shown

    def last_heading(self, headings: list[LexborNode], count: int) -> str | None:
        shown = (headings[at] for at in reversed(range(count)) if self.shows(headings[at]))
        return next(filter(None, (self._page.subtree(heading).text for heading in shown)), None)

    def lines(self, element: LexborNode) -> Lines | Table | str:
        """The list's lines, its table if it needs no splitting, or why it is dropped."""
        options = self._options
        items = [child for child in element.iter() if child.tag == "li"]
        if len(items) < options.min_lines:
            return TOO_FEW_LINES
        bare = ((item, _bare_line(item)) for item in items)
        worded = list(islice((pair for pair in bare if pair[1] or _has_own_text(pair[0])), options.max_lines + 1))
        if not options.min_lines <= len(worded) <= options.max_lines:
            return TOO_FEW_LINES if len(worded) < options.min_lines else "too many lines"
        lines, marks = [], []
        for item, known in worded:
            line, spans = known or line_and_marks(own_and_nested(self._node(item))[0])[:2]
            if self._is_too_long(line):
                return "a line is too long"
            lines.append(line)
            marks.append(tuple(spans))
        if is_menu(lines, marks) or sum(map(_is_one_value, lines, marks)) > _MOSTLY * len(lines):
            return TOO_FEW_COLUMNS if options.min_columns > 1 else Table([[line] for line in lines], ["column_1"])
        return Lines(tuple(lines), tuple(marks))

    def _node(self, item: LexborNode) -> Node:
        if (node := self._items.get(item.mem_id)) is None:
            node = self._page.subtree(item)
            self._items.update((inner.dom.mem_id, inner) for inner in node.tree.nodes if inner.tag == "li")
        return node

    def _is_too_long(self, line: str) -> bool:
        most = self._options.max_letters
        return len(line) > most and (len(line) > max(_LONGEST_LINE, 4 * most) or sum(map(str.isalpha, line)) > most)


def _is_one_value(line: str, marks: Sequence[Span]) -> bool:
    """Whether a line is a number, or one marked name with no sign of a second value in it."""
    if line.isdecimal():
        return True
    first, last = len(line) - len(line.lstrip(_QUOTES)), len(line.rstrip(_QUOTES))
    return any(start <= first and last <= end for start, end in marks) and not _SECOND_VALUE.search(line)


def _hides(element: LexborNode) -> bool:
    tag = element.tag or ""
    return tag in REPLACED or is_hidden(tag, element.attributes)


def _bare_line(item: LexborNode) -> tuple[str, list[Span]] | None:
    """The line and marks of an item that is just a text or just a link. Most are, and need no tree."""
    holder, text = item, item.first_child
    if text is not None and text.tag == "a" and text.next is None:
        holder, text = text, text.first_child
    if text is None or not text.is_text_node or text.next is not None:
        return None
    if not (MAY_HIDE.isdisjoint(item.attributes) and (holder is item or MAY_HIDE.isdisjoint(holder.attributes))):
        return None
    line = " ".join((text.text_content or "").split())
    return (line, [] if holder is item else [(0, len(line))]) if line else None


def _has_own_text(item: LexborNode) -> bool:
    """Whether a list item shows any text outside the lists that are its children."""
    waiting = [] if _hides(item) else [child for child in item.iter(include_text=True) if child.tag not in _LISTS]
    while waiting:
        node = waiting.pop()
        if node.is_text_node:
            if (node.text_content or "").strip():
                return True
        elif node.is_element_node and not _hides(node):
            waiting += node.iter(include_text=True)
    return False
