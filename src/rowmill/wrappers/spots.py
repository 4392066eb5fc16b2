"""A spot: what a predicate is given, and what it finds.

Spots hold the parser's own nodes, so applying a wrapper never builds the whole tree of visible nodes.
"""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from selectolax.lexbor import LexborNode

from rowmill.layouts.pages import Record
from rowmill.page import Page
from rowmill.page.embedded import EmbeddedItem
from rowmill.page.visibility import BLOCKS, CELLS, REPLACED, is_hidden
from rowmill.text.tokens import WORD, Span, collapse

DOM_TEXT = "-text"


class Spot:
    """A node, a `run` of siblings, or a part of their text. `extent` is its range in the page's tokens, if known."""

    __slots__ = ("_shown", "attribute", "extent", "item", "nodes", "page", "run")

    def __init__(
        self,
        page: Page,
        nodes: Sequence[LexborNode],
        shown: str | None = None,
        attribute: str | None = None,
        extent: Span | None = None,
        run: bool = False,
    ) -> None:
        self.page, self.nodes, self._shown = page, nodes, shown
        self.attribute, self.extent, self.run = attribute, extent, run
        self.item: EmbeddedItem | None = None  # Set for a record that exists only in the page's embedded data.

    @classmethod
    def of_page(cls, page: Page) -> "Spot":
        assert page.dom.root is not None
        return cls(page, (page.dom.root,))

    @classmethod
    def of_record(cls, record: Record) -> "Spot":
        nodes, last = [record[0].dom], record[-1].dom.mem_id
        while nodes[-1].mem_id != last and (following := nodes[-1].next) is not None:
            nodes.append(following)
        return cls(record[0].tree.page, nodes, run=len(nodes) > 1)

    @property
    def shown(self) -> str:
        """The visible text with its line breaks."""
        if self._shown is None:
            if len(self.nodes) == 1:
                self._shown = visible_text(self.page, self.nodes[0])
            else:
                self._shown = "".join(_spaced(self.page, node) for node in self.nodes).strip()
        return self._shown

    @property
    def text(self) -> str:
        return collapse(self.shown)

    @property
    def element(self) -> LexborNode:
        first = self.nodes[0]
        return first if first.is_element_node else first.parent or first

    @property
    def fingerprint(self) -> str:
        """The same for spots with the same place, markup and text, and for hardly any others."""
        markup = self.page.path_of(self.element) + "".join(node.html or "" for node in self.nodes)
        return blake2b(markup.encode(errors="replace"), digest_size=8).hexdigest()

    def part(self, text: str) -> "Spot":
        return Spot(self.page, self.nodes, text)

    def select(self, selector: str) -> list[LexborNode]:
        """The elements in the spot that match. One element is not in itself, but those of a run are."""
        if self.run:
            return [found for node in self.nodes if node.is_element_node for found in node.css(selector)]
        top = self.nodes[0]
        if top.tag == "html":
            # A field's rules share their captions and selectors, and each search of a whole page is costly.
            found = self.page.derived((Spot.select, selector), lambda: top.css(selector))
        else:
            found = top.css(selector) if top.is_element_node else []
        return found[1:] if found and found[0].mem_id == top.mem_id else found

    def shows(self, element: LexborNode) -> bool:
        """Whether an element of the page is visible. Each is judged once, however deep the page is."""
        known: dict[int, bool] = self.page.derived(Spot.shows, dict)
        unknown = []
        while (shown := known.get(element.mem_id)) is None:
            parent = element.parent
            if parent is None or not parent.is_element_node:
                shown = True
                break
            unknown.append(element)
            element = parent
        for below in reversed(unknown):
            shown = known[below.mem_id] = shown and not is_hidden(below.tag or "", below.attributes)
        return shown


def visible_text(page: Page, node: LexborNode) -> str:
    if not node.is_element_node:
        return collapse(node.text_content or "") if node.tag == DOM_TEXT else ""
    child = node.first_child
    if child is None:
        return ""
    if child.next is None and child.tag == DOM_TEXT and node.tag != "pre":
        return collapse(child.text_content or "")
    return ((page.is_built and page.node_of(node)) or page.subtree(node)).shown


def worded_runs(node: LexborNode) -> Iterator[LexborNode]:
    """The visible runs of text in a node that hold a word. The first costs no more in a large node than in a small."""
    waiting = [iter((node,))]
    while waiting:
        if (child := next(waiting[-1], None)) is None:
            waiting.pop()
        elif child.tag == DOM_TEXT:
            if WORD.search(child.text_content or ""):
                yield child
        elif is_visible(child) and child.tag not in REPLACED:
            waiting.append(child.iter(include_text=True))


def has_word(node: LexborNode) -> bool:
    return next(worded_runs(node), None) is not None


def is_visible(node: LexborNode) -> bool:
    return node.tag == DOM_TEXT or (node.is_element_node and not is_hidden(node.tag or "", node.attributes))


def _spaced(page: Page, node: LexborNode) -> str:
    """A node's text with the gaps that it puts around itself."""
    if not is_visible(node):
        return ""
    text = visible_text(page, node)
    if node.tag in BLOCKS or node.tag in CELLS:
        return f"\n{text}\n"
    raw = (node.text_content if node.tag == DOM_TEXT else node.text()) or ""
    return " " * raw[:1].isspace() + text + " " * raw[-1:].isspace()


def elements_above(node: LexborNode) -> Iterator[LexborNode]:
    """The parent, its parent, and so on."""
    above = node.parent
    while above is not None and above.is_element_node:
        yield above
        above = above.parent


def siblings_after(node: LexborNode) -> Iterator[LexborNode]:
    following = node.next
    while following is not None:
        yield following
        following = following.next
