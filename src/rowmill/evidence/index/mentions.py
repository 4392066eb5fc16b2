"""The names on a page, each in its list and its row.

A list here is the survey's simple list (section 3) cut to one place on the page: a column of a table,
one field of the items of a `<ul>`, the links of a paragraph, or the texts at one tag path.
"""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from rowmill.lazy import lazy_regex
from rowmill.page import TEXT, Grid, Node, Page, table_grid
from rowmill.page.visibility import BLOCKS, CELLS, HEADINGS

_NAME_CHARACTERS = 100
_CONTEXT_CHARACTERS = 240
_LEAD_CHARACTERS = 80
_ROW_CHARACTERS = 500
_PATH_STEPS = 3
# A cell with this many children is a list of its own, as in a navigation box.
_CROWDED_CELL = 5

_ITEMS = frozenset({"li", "dd", "dt", "option"})
_HOLDERS = BLOCKS | CELLS
_READ = HEADINGS | {TEXT, "a", "sup", "table", "p"}
_QUALIFIED = lazy_regex(r"([^,(]+)(?:, | \()(.+)")
_LETTER = lazy_regex(r"[^\W\d_]")
_SEPARATOR = lazy_regex(r"[,;:] | [-–—|/·•] |[()\"“”\n]")


@dataclass(slots=True)
class NameList:
    """One list: its names in order, and for each the number of its row in `PageLists.rows`, or -1."""

    kind: str
    caption: str
    heading: str
    names: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)


class PageLists(NamedTuple):
    """What the index keeps of a page. `topic` is its title and opening words; `rows` are texts."""

    address: str
    topic: str
    lists: list[NameList]
    rows: list[str]


# Where the names in one block of text belong: the list's kind, its container, a slot in it, a caption and a row.
_Place = tuple[str, Node, object, str, Node | None]


def page_lists(page: Page) -> PageLists:
    """The lists of a page, from its own tree if that is built.

    Otherwise neither tree nor parse is left on it, since the caller may be holding thousands of pages.
    """
    own = page if page.is_built else Page(page.html, page.url, page.name)
    assert own.dom.root is not None
    root = own.root if own is page else own.subtree(own.dom.root)
    reader = _Reader(root)
    reader.read()
    found = PageLists(page.url or page.name, reader.topic(), reader.lists(), reader.rows)
    if own is not page:
        root.tree.dismantle()
    return found


class _Reader:
    def __init__(self, root: Node) -> None:
        self.root = root
        self.text = root.tree.text
        self.rows: list[str] = []
        self._row_numbers: dict[int, int] = {}
        self._lists: dict[tuple[object, ...], NameList] = {}
        self._columns: dict[Node, tuple[Node, tuple[int, str], str]] = {}  # A cell's table, slot and header.
        self._table_titles: dict[Node, str] = {}
        self._outline: dict[str, str] = {}
        self._heading = self._lead = self._title = ""
        self._holder: Node | None = None
        self._place: _Place = "text", root, None, "", None
        self._row_headers: dict[Node, str] = {}
        self._ordinal = 0

    def read(self) -> None:
        text, skip_to = self.text, 0
        for node in [node for node in self.root.walk() if node.tag in _READ]:
            tag = node.tag
            if tag == TEXT:
                if node.index >= skip_to and _LETTER.search(text, node.start, node.end):
                    self._read_text(node)
            elif tag == "a":
                if node.index >= skip_to and self._read_link(node):
                    skip_to = node.stop
            elif tag == "sup":
                skip_to = max(skip_to, node.stop)
            elif tag == "table":
                self._number_columns(node)
            elif tag in HEADINGS:
                self._enter_section(node)
            elif tag == "p" and not self._lead and node.end - node.start >= _LEAD_CHARACTERS:
                self._lead = node.text[:_CONTEXT_CHARACTERS]

    def topic(self) -> str:
        return "\n".join([self.root.tree.page.title or self._title, self._lead])

    def lists(self) -> list[NameList]:
        """Cards have a heading each, so the lone texts at one tag path are joined across headings."""
        found: list[NameList] = []
        cards: dict[tuple[object, ...], NameList] = {}
        for key, listing in self._lists.items():
            if listing.kind == "path" and len(listing.names) == 1:
                first = cards.setdefault(key[2:], listing)
                if first is not listing:
                    first.heading = ""
                    first.names += listing.names
                    first.rows += listing.rows
                    continue
            found.append(listing)
        return found

    def _enter_section(self, heading: Node) -> None:
        text = heading.text[:_NAME_CHARACTERS]
        if heading.tag == "h1" and not self._title:
            self._title = text
        self._outline = {tag: above for tag, above in self._outline.items() if tag < heading.tag}
        self._outline[heading.tag] = text
        self._heading = " > ".join(self._outline.values())

    def _number_columns(self, table: Node) -> None:
        grid = table_grid(table)
        headers = [""] * grid.width
        self._table_titles[table] = self._title_of(table, grid)
        for cells in grid.cells:
            if "td" not in [cell.tag for cell in cells if cell]:
                headers = [cell.text[:_NAME_CHARACTERS] if cell else "" for cell in cells]
            for column, cell in enumerate(cells):
                if cell is not None and cell not in self._columns:
                    self._columns[cell] = table, (column, cell.tag), headers[column]

    def _title_of(self, table: Node, grid: Grid) -> str:
        """A table's caption or the header across its top, after that of any table that it is in."""
        outer = next((above for above in table.ancestors() if above.tag == "table"), None)
        titles = [self._table_titles.get(outer, "")] if outer else []
        top = grid.cells[0] if grid.width else [None]
        if table.children and table.children[0].tag == "caption":
            titles.append(table.children[0].text[:_NAME_CHARACTERS])
        elif top[0] is not None and top[0].tag == "th" and all(cell in (top[0], None) for cell in top):
            titles.append(top[0].text[:_NAME_CHARACTERS])
        return " > ".join(filter(None, titles))[-_CONTEXT_CHARACTERS:]

    def _read_link(self, link: Node) -> bool:
        """Whether the link is one name, and not a whole card or sentence."""
        name = self.text[link.start : link.end]
        if len(name) > _NAME_CHARACTERS or "\n" in name:
            return False
        if not _LETTER.search(name):
            return True
        self._add(link, name)
        title = link.attrs.get("title")
        full = title if title and name in title and len(title) <= _NAME_CHARACTERS else name
        qualified = _QUALIFIED.match(full) if "," in full or "(" in full else None
        head = qualified[1] if qualified else full
        if head != name:
            self._add(link, head, "head")
        if qualified:
            self._qualify(head, qualified[2].rstrip(")"))
        return True

    def _qualify(self, name: str, remark: str) -> None:
        key = (None, None, "qualifier", remark)
        listing = self._lists.get(key) or self._lists.setdefault(key, NameList("qualifier", remark, ""))
        listing.names.append(name)
        listing.rows.append(-1)

    def _read_text(self, node: Node) -> None:
        text, start, end = self.text, node.start, node.end
        parent = node.element
        starts_line = start == 0 or text[start - 1] in "\n\t"
        whole = starts_line and text[end : end + 1] in "\n\t"
        marked = parent.start == start and parent.end == end
        if (whole or marked) and end - start <= _NAME_CHARACTERS:
            self._add(node, text[start:end])
            if not whole:
                return
        elif (parent.end - parent.start > _CONTEXT_CHARACTERS and parent.tag != "pre" and not whole) or (
            end - start > _CONTEXT_CHARACTERS and parent.tag != "pre"
        ):
            return
        pieces = _SEPARATOR.split(text[start:end])
        if whole and len(pieces) == 1:
            return
        for number, piece in enumerate(pieces):
            name = piece.strip(" \t.,;:-–—")
            if 1 < len(name) <= _NAME_CHARACTERS and _LETTER.search(name) and (whole or not name.islower()):
                self._add(node, name, "head" if number == 0 and starts_line else "piece")

    def _add(self, node: Node, name: str, role: object = None) -> None:
        holder = node
        while holder.tag not in _HOLDERS and holder.parent is not None:
            holder = holder.parent
        if holder is not self._holder:
            self._holder, self._place, self._ordinal = holder, self._place_of(holder), 0
        kind, container, slot, caption, row = self._place
        if role is None and kind == "list":
            role, self._ordinal = self._ordinal, 1
        key = (self._heading, container.index, slot, role)
        listing = self._lists.get(key)
        if listing is None:
            listing = self._lists[key] = NameList(kind, caption, self._heading_of(container))
        listing.names.append(name)
        listing.rows.append(self._row_number(row or holder, node))

    def _heading_of(self, container: Node) -> str:
        table: Node | None = container
        while table is not None and table.tag != "table":
            table = table.parent
        return (table and self._table_titles.get(table)) or self._heading

    def _place_of(self, holder: Node) -> _Place:
        if holder.tag == "p" and holder.end - holder.start > _NAME_CHARACTERS:
            return "paragraph", holder, None, "", holder
        path: list[tuple[str, str | None]] = []
        node = holder
        while node.parent is not None and len(path) <= _PATH_STEPS:
            if node.tag in _ITEMS:
                return "list", node.parent, (node.tag, *path), self._row_header(node.parent), node
            if node in self._columns:
                row = node.parent
                if len(holder.children) >= _CROWDED_CELL and holder.end - holder.start > _NAME_CHARACTERS:
                    return "cell", node, None, self._row_header(holder), row
                return "column", *self._columns[node], row
            path.append((node.tag, node.attrs.get("class")))
            node = node.parent
        return "path", self.root, tuple(path), "", holder

    def _row_header(self, node: Node) -> str:
        """The `<th>` that starts the table row which the node is in."""
        if node not in self._row_headers:
            row = next((above for above in islice(node.ancestors(), _PATH_STEPS + 1) if above.tag == "tr"), None)
            first = row.children[0] if row else node
            self._row_headers[node] = first.text[:_NAME_CHARACTERS] if row and first.tag == "th" else ""
        return self._row_headers[node]

    def _row_number(self, row: Node, name: Node) -> int:
        """A row is the text around a name: its table row or item, or in a long text its sentence."""
        start, end = row.start, row.end
        if end - start > (_ROW_CHARACTERS if row.tag == "tr" else _CONTEXT_CHARACTERS):
            low, high = max(start, name.start - _CONTEXT_CHARACTERS), min(end, name.end + _CONTEXT_CHARACTERS)
            before, after = self.text.rfind(". ", low, name.start), self.text.find(". ", name.end, high)
            if before < 0 and low > start:
                return -1
            start, end = (start if before < 0 else before + 2), (high if after < 0 else after + 1)
        if end - start == name.end - name.start:
            return -1
        number = self._row_numbers.setdefault(start, len(self.rows))
        if number == len(self.rows):
            self.rows.append(self.text[start:end])
        return number


def table_lists(table: dict[str, Any]) -> PageLists:
    """A harvested table's columns as lists."""
    rows = table["rows"]
    lists = []
    for at, name in enumerate(table["columns"]):
        filled = [
            n for n, row in enumerate(rows) if row[at] and len(row[at]) <= _NAME_CHARACTERS and _LETTER.search(row[at])
        ]
        caption = "" if name.startswith("column_") else name
        lists += [NameList("column", caption, table["heading"] or "", [rows[n][at] for n in filled], filled)] * bool(
            filled
        )
    texts = [" ".join(filter(None, row))[:_CONTEXT_CHARACTERS] for row in rows]
    return PageLists(table["url"], table["title"] or "", lists, texts)
