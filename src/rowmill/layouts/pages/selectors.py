"""A layout of CSS selectors, run on a page."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from selectolax.lexbor import LexborNode, SelectolaxError

from rowmill.errors import InputError, NoTableError
from rowmill.finish.draft import Cells, Draft, DraftField, Role
from rowmill.finish.leftovers import BETWEEN_CELLS
from rowmill.judge.choosing import PLAIN_SCORE
from rowmill.layouts.layout import Layout
from rowmill.layouts.pages.columns.column import excerpt_of
from rowmill.layouts.pages.regions.region import Region
from rowmill.layouts.pages.tables.assembly import Assembly, rows_of
from rowmill.layouts.pages.tables.attributes import AttributeOf
from rowmill.layouts.pages.tables.origins import locate
from rowmill.layouts.pages.tables.region_draft import region_draft
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.nodes import Node, Tree
from rowmill.page.visibility import MAY_HIDE, is_hidden
from rowmill.text.excerpts import Excerpt, joined

_SUFFIX = lazy_regex(r"(\s*)::(?:text|attr\(\s*['\"]?([^\s'\"()]+)['\"]?\s*\))\s*$")
_ALTERNATIVE = lazy_regex(r"""(?:[^,"'(\[]|"[^"]*"|'[^']*'|\([^)]*\)|\[[^\]]*\]|["'(\[])+""")
_FROM_THE_RECORD = lazy_regex(r"\s*(?::scope\b|(?=>)|$)")
_ROLES = {"href": Role.LINK, "src": Role.IMAGE}
_ORDER = attrgetter("index")


def selected_draft(pages: Sequence[Page], layout: Layout, is_guess: bool = False) -> Draft:
    """The records of some pages by the layout's selectors. With no `select` their columns are guessed.

    With no `records`, the records are the elements that each hold one value of the most frequent column.
    """
    layout.refuse("a page", "area", "cuts", "header_lines", "more_lines", "body", "wraps", "way")
    if layout.headings and not layout.select:
        raise InputError("layout headings: on a page, give select too")
    found = [_records(page, layout) for page in pages]
    if not found[0]:
        raise NoTableError(f"layout records: nothing that {pages[0].name} shows matches {layout.records!r}")
    if not layout.select:
        return replace(_with_guessed_columns(found), layout=layout.to_dict)
    records = [record for own in found for record in own]
    fields = [selected_field(records, selector, name) for name, selector in layout.select.items()]
    notes = [
        f"layout select: no record has a match of {layout.select[own.name or '']!r}" for own in fields if not own.texts
    ]
    headings = _heading_fields(found, layout.headings)
    notes += [f"layout headings: no record is under a match of {own.key!r}" for own in headings if not own.texts]
    return Draft(
        [*headings, *fields], PLAIN_SCORE, notes=[] if is_guess else notes, locate=locate, layout=layout.to_dict,
        stretches=lambda: ((excerpt_of((record,)), BETWEEN_CELLS) for record in records),
    )  # fmt: skip


def _heading_fields(found: Sequence[Sequence[Node]], selectors: Sequence[str]) -> list[DraftField]:
    """For each selector, its last match before each record. A heading ends those of the levels below it."""
    columns: list[Cells] = [[] for _ in selectors]
    for records in filter(None, found):
        page, since = records[0].tree.page, [0] * len(records)
        for cells, selector in zip(columns, selectors, strict=True):
            nodes = sorted(shown_matches(page, selector, "headings"), key=_ORDER)
            texts = [excerpt_of((node,)) for node in nodes]
            for row, record in enumerate(records):
                at = bisect_right(nodes, record.index, key=_ORDER) - 1
                is_under = at >= 0 and nodes[at].index >= since[row]
                cells.append(texts[at] if is_under and texts[at].text else None)
                since[row] = nodes[at].index if is_under else since[row]
    return [
        DraftField(cells, Role.HEADING, is_stated=True, key=selector)
        for cells, selector in zip(columns, selectors, strict=True)
    ]


def _with_guessed_columns(found: Sequence[Sequence[Node]]) -> Draft:
    regions = [Region([(node,) for node in own], main=1.0, content=1.0, is_judged=True) for own in found if own]
    rows = rows_of(regions[0])
    for region in regions[1:]:
        rows.extend(rows_of(region))
    return region_draft(Assembly(rows, finished=True), regions[0], found[0][0].tree.page)


def _records(page: Page, layout: Layout) -> list[Node]:
    if layout.records:
        return shown_matches(page, layout.records)
    columns = ([*_Selector(one, name).elements(page.root)] for name, one in layout.select.items())
    nodes = [node for element in max(columns, key=len) if (node := page.node_of(element))]
    return holders([[node] for node in nodes]) if len(nodes) > 1 else [page.root]


def revealed(page: Page, selector: str) -> Page:
    """The page, with what hides the selector's matches opened if it shows none of them, as a tab or a script would."""
    if shown_matches(page, selector) or not _matches(page.root.dom, selector, "records"):
        return page
    opened, seen = Page(page.html, page.url, page.name), set[int]()
    assert opened.dom.root is not None
    for element in _matches(opened.dom.root, selector, "records"):
        above: LexborNode | None = element
        while above is not None and above.is_element_node and above.mem_id not in seen:
            seen.add(above.mem_id)
            for name in MAY_HIDE.intersection(above.attributes) if is_hidden(above.tag or "", above.attributes) else ():
                del above.attrs[name]
            above = above.parent
    return opened


def shown_matches(page: Page, selector: str, key: str = "records") -> list[Node]:
    """The visible elements that the selector of a layout's `key` matches, each once."""
    found = _matches(page.root.dom, selector, key)
    return list(dict.fromkeys(node for element in found if (node := page.node_of(element))))


def holders(records: Sequence[Sequence[Node]]) -> list[Node]:
    """For the nodes of each record, the largest element that holds its first and none of its neighbours'."""
    found = []
    for at, nodes in enumerate(records):
        node, others = nodes[0].element, [own[0] for own in (*records[max(0, at - 1) : at], *records[at + 1 : at + 2])]
        while node.parent is not None and not any(map(node.parent.contains, others)):
            node = node.parent
        found.append(node)
    return found


def selected_field(records: Sequence[Node], selector: str, name: str) -> DraftField:
    """A column by a selector within each record. Several matches in one record are joined by commas."""
    own = _Selector(selector, name)
    cells = [joined(own.values(record), own.joint) for record in records]
    role = _ROLES.get(own.parts[0][1] or "", Role.TEXT)
    return DraftField([cell if cell.text else None for cell in cells], role, name, is_stated=True, key=selector)


def _matches(top: LexborNode, selector: str, key: str) -> list[LexborNode]:
    try:
        return top.css(selector)
    except (SelectolaxError, UnicodeError) as error:
        raise InputError(f"layout {key}: {selector!r} is no CSS selector") from error


class _Selector:
    """Each of its alternatives is a selector, perhaps an attribute, and whether only an element's own text is meant."""

    def __init__(self, selector: str, name: str) -> None:
        self._key = f"select {name!r}"
        self.parts: list[tuple[str, str | None, bool]] = []
        for one in _ALTERNATIVE.findall(selector) or [""]:
            suffix = _SUFFIX.search(one)
            is_own_text = bool(suffix and not suffix[1] and not suffix[2])
            self.parts.append((one[: suffix.start() if suffix else None].strip(), suffix and suffix[2], is_own_text))
        if not selector.strip():
            raise InputError(f"layout {self._key}: the selector is empty; `::text` is a record's own text")
        self.joint = " " if all(is_own_text for _, _, is_own_text in self.parts) else ", "

    def elements(self, record: Node) -> Iterator[LexborNode]:
        for css, _, _ in self.parts:
            yield from self._found(record, css)

    def values(self, record: Node) -> Iterator[Excerpt]:
        page, last = record.tree.page, None
        for css, attribute, is_own_text in self.parts:
            for element in self._found(record, css):
                node = page.node_of(element)
                if attribute:
                    yield from _attribute(node or _unseen(record.tree, element), attribute)
                elif node and is_own_text:
                    yield from (excerpt_of((child,)) for child in node.children if child.is_text)
                elif node and not (last and last.contains(node)):
                    yield excerpt_of((last := node,))

    def _found(self, record: Node, css: str) -> list[LexborNode]:
        """As in parsel, the record itself may match. The parser has no `:scope`, so steps from it are taken here."""
        scope = _FROM_THE_RECORD.match(css)
        if not scope:
            return _matches(record.dom, css, self._key)
        if not (rest := css[scope.end() :]).strip():
            return [record.dom]
        return _matches(record.dom, f"{record.path}{rest if scope[0].strip() else ' ' + rest}", self._key)


def _unseen(tree: Tree, element: LexborNode) -> Node:
    """A node for an element that is not shown, such as a `<meta>`, whose attributes may be asked for all the same."""
    return Node(Tree(tree.page), None, element, element.tag or "", element.attributes)


def _attribute(node: Node, name: str) -> Iterator[Excerpt]:
    value = (node.attrs.get(name) or "").strip()
    address = (name == "src" and node.image) or (name in _ROLES and node.tree.page.resolve(value))
    if address or value:
        yield Excerpt.of(address or value, AttributeOf(node, name))
