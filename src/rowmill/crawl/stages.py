"""What is done to one page: its lists are filtered as in the paper (section 6.8), split, and scored."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from rowmill.crawl.account import KEPT
from rowmill.discover.cards import is_menu, line_and_marks, own_and_nested
from rowmill.discover.drafts import heading_above
from rowmill.discover.reading import drafts
from rowmill.lists.api import split_list
from rowmill.page import Node, Page
from rowmill.page.parsing import decode_html
from rowmill.sources.warc import Capture
from rowmill.table import Table
from rowmill.table.types import as_text
from rowmill.text.tokens import Span
from rowmill.wrappers.file_format import loads

Found = tuple[str, Node | None, Table | str]  # A kind of table, where it is, and the table or why there is none.

_REMEMBERED_LISTS = 512
_LONGEST_LINE = 2_000


@dataclass(frozen=True)
class Options:
    """Everything that decides which tables a page gives. `wrapper` is the text of a wrapper's file."""

    min_lines: int
    max_lines: int
    max_letters: int
    min_columns: int
    min_score: float
    keep_repeats: bool
    records: bool
    method: str
    wrapper: str | None
    encoding: str | None


def harvest_page(capture: Capture, source: str, options: Options) -> tuple[list[dict[str, Any]], Counter[str]]:
    """The page's tables as rows of the schema, and what became of each of its lists."""
    page = Page(decode_html(capture.body, capture.url, options.encoding, capture.content_type), capture.url)
    rows = []
    fates: Counter[str] = Counter()
    for kind, node, table in _applied(page, options.wrapper) if options.wrapper else _found(page, options):
        if not isinstance(table, str) and kind != "wrapper" and len(table.columns) < options.min_columns:
            table = "too few columns"
        if not isinstance(table, str) and table.score < options.min_score:
            table = "low score"
        fates[table if isinstance(table, str) else KEPT] += 1
        if not isinstance(table, str):
            cells = [[None if cell is None else as_text(cell) for cell in row] for row in table.rows]
            site = urlsplit(capture.url).netloc.lower()
            rows.append(
                {
                    "url": capture.url,
                    "title": page.title,
                    "place": node.path if node else ":root",
                    "heading": table.title or (node and heading_above(node)),
                    "kind": kind,
                    "columns": table.columns,
                    "rows": cells,
                    "score": table.score,
                    "row_scores": table.row_scores,
                    "source": source,
                    "offset": capture.offset,
                    "digest": sha256(ascii([site if kind != "wrapper" else capture.url, cells]).encode()).hexdigest()[
                        :32
                    ],
                }
            )
    return rows, fates


_wrapper = lru_cache(maxsize=1)(loads)


def _applied(page: Page, wrapper: str) -> Iterator[Found]:
    table = _wrapper(wrapper, "the wrapper").extract(page)
    yield ("wrapper", None, table if any(cell for row in table.rows for cell in row) else "the wrapper does not fit")


def _found(page: Page, options: Options) -> Iterator[Found]:
    taken: set[int] = set()
    for draft in drafts(page) if options.records else ():
        if not draft.is_plain:
            first = draft.records[0][0]
            taken |= {parent.index for record in draft.records if (parent := record[0].parent)}
            yield (
                "records",
                first.parent,
                draft.table() if len(draft.records) >= options.min_lines else "too few lines",
            )
    for node in page.nodes:
        if node.tag in ("ul", "ol") and node.index not in taken:
            yield "list", node, _split(node, options)


def _split(node: Node, options: Options) -> Table | str:
    items = [own for item in node.children if item.tag == "li" and (own := own_and_nested(item)[0])]
    if not options.min_lines <= len(items) <= options.max_lines:
        return "too few lines" if len(items) < options.min_lines else "too many lines"
    lines, marks, _ = zip(*map(line_and_marks, items), strict=True)
    longest = max(_LONGEST_LINE, 4 * options.max_letters)
    if any(
        len(line) > options.max_letters and (len(line) > longest or sum(map(str.isalpha, line)) > options.max_letters)
        for line in lines
    ):
        return "a line is too long"
    if is_menu(lines, marks):
        return Table([[line] for line in lines], ["column_1"])
    return _split_lines(lines, tuple(map(tuple, marks)), options.method)


@lru_cache(maxsize=_REMEMBERED_LISTS)
def _split_lines(lines: tuple[str, ...], marks: tuple[tuple[Span, ...], ...], method: str) -> Table:
    return split_list(lines, marks=marks, method=method)
