"""Predicates on the tree: selectors, captions, and runs of siblings."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rowmill.layouts.pages import analysis_of
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.page.visibility import BLOCKS, HEADINGS
from rowmill.text.captions import is_bare_caption
from rowmill.text.tokens import collapse, words
from rowmill.wrappers.predicates.base import Integer, Predicate, StoredPredicate
from rowmill.wrappers.spots import DOM_TEXT, Spot, elements_above, has_word, siblings_after

_MOST_CLIMBED = 6
_CAPTION_TAGS = frozenset({"b", "em", "font", "i", "label", "span", "strong", "td", "th"})
_CAPTIONED_TEXT = lazy_regex(r"\s*[^\W\d][\w ]{1,25}:")
_BETWEEN_CAPTIONS = lazy_regex(r"[&,/]| and ")
_LONGEST_CAPTIONS = 160
_REGIONS_TRIED = 3


class Css(StoredPredicate, frozen=True, tag="css"):
    """The visible elements that a CSS selector selects."""

    selector: str

    def check(self) -> None:
        LexborHTMLParser("").css(self.selector)

    def scan(self, scope: Spot) -> Iterator[Spot]:
        return (Spot(scope.page, (e,)) for e in scope.select(self.selector) if e.tag == "meta" or scope.shows(e))


def bare_caption(text: str) -> str:
    return collapse(text).strip(":： ")


@lru_cache(maxsize=1024)
def _holding(text: str) -> str:
    word = max(words(text), key=len, default="").removesuffix("s")
    return f'*:lexbor-contains("{word}" i)' if word else "*"


def _caption_key(text: str) -> str:
    """A caption without its case or number: a template says "Author" on one page and "Authors" on the next."""
    return bare_caption(text).casefold().removesuffix("(s)").removesuffix("s")


def _text_nodes(scope: Spot, text: str) -> Iterator[LexborNode]:
    """The visible runs of text in the scope that may hold the given one."""
    holders = [element for element in scope.select(_holding(text)) if scope.shows(element)]
    loose = scope.nodes if scope.run else scope.nodes[0].iter(include_text=True)
    for node in [*loose, *(child for element in holders for child in element.iter(include_text=True))]:
        if node.tag == DOM_TEXT:
            yield node


class Containing(StoredPredicate, frozen=True, tag="containing"):
    """The runs of text that hold a text."""

    text: str

    def find(self, scope: Spot) -> list[Spot]:
        return [
            Spot(scope.page, (node,))
            for node in _text_nodes(scope, self.text)
            if self.text in collapse(node.text_content or "")
        ]


class Beside(StoredPredicate, frozen=True, tag="beside"):
    """What follows a caption, up to the next caption or the end of its line. `marked` asks for its colon too."""

    caption: str
    marked: bool = False

    def scan(self, scope: Spot) -> Iterator[Spot]:
        key = _caption_key(self.caption)
        captions = (n for n in _text_nodes(scope, self.caption) if _caption_key(n.text_content or "") == key)
        captions = (n for n in captions if not self.marked or is_bare_caption(n.text_content or ""))
        return (Spot(scope.page, nodes, run=True) for n in captions if (nodes := _following(scope, n)))


class Above(StoredPredicate, frozen=True, tag="above"):
    """The text just before a caption that stands under its value, as a role does under a name.

    With `listed`, the caption may be one of several there, as in "Director & Writer".
    """

    caption: str
    listed: bool = False

    def find(self, scope: Spot) -> list[Spot]:
        key = _caption_key(self.caption)
        found = []
        for node in _text_nodes(scope, self.caption):
            text = node.text_content or ""
            captions = _BETWEEN_CAPTIONS.split(text) if self.listed and len(text) < _LONGEST_CAPTIONS else []
            if key in map(_caption_key, [text, *captions]) and (before := _preceding(scope, node)):
                found.append(Spot(scope.page, (before,)))
        return found


def _preceding(scope: Spot, node: LexborNode) -> LexborNode | None:
    for _ in range(_MOST_CLIMBED):
        while (before := node.prev) is not None:
            node = before
            if has_word(node):
                return node
        if node.parent is None or node.parent.mem_id == scope.nodes[0].mem_id:
            break
        node = node.parent
    return None


def _following(scope: Spot, caption: LexborNode) -> list[LexborNode]:
    tops = {node.mem_id for node in scope.nodes}
    left_its_block = False
    for _ in range(_MOST_CLIMBED):
        if not scope.run and caption.mem_id in tops:
            break
        nodes: list[LexborNode] = []
        for node in siblings_after(caption):
            if caption.mem_id in tops and node.mem_id not in tops:
                break
            if _is_next_caption(node, caption, nodes):
                return nodes
            if nodes or has_word(node):
                nodes.append(node)
        if nodes and left_its_block and _CAPTIONED_TEXT.match(nodes[0].text()):
            return []
        if nodes or caption.mem_id in tops or caption.parent is None or caption.parent.tag in ("tr", "li"):
            return nodes
        left_its_block = caption.is_element_node and caption.parent.tag in BLOCKS
        caption = caption.parent
    return []


def _is_next_caption(node: LexborNode, caption: LexborNode, value: list[LexborNode]) -> bool:
    after_value, last_is_inline = bool(value), bool(value) and value[0].tag not in BLOCKS
    if not node.is_element_node:
        return False
    if after_value and node.tag in ("br", "hr"):
        return caption.tag not in BLOCKS
    alike = node.tag == caption.tag and node.attributes.get("class") == caption.attributes.get("class")
    if after_value and node.tag in BLOCKS and caption.tag not in BLOCKS and caption.tag != "td" and last_is_inline:
        return True
    if alike and (after_value or node.tag == "dt" or node.tag in HEADINGS):
        return True
    return node.tag in _CAPTION_TAGS and len(text := node.text().strip()) < 40 and text[-1:] == ":" and len(text) > 1


class Preceding(StoredPredicate, frozen=True, tag="preceding"):
    """The last element before the scope that a CSS selector selects, such as the heading above a record."""

    selector: str

    def check(self) -> None:
        Css(self.selector).check()

    def find(self, scope: Spot) -> list[Spot]:
        page = scope.page

        def selected() -> list[Node]:
            return [node for element in page.dom.css(self.selector) if (node := page.node_of(element)) and node.text]

        nodes, start = page.derived(self, selected), page.node_of(scope.nodes[0])
        at = bisect_left(nodes, start.index, key=lambda node: node.index) if start else 0
        return [Spot(page, (nodes[at - 1].dom,))] if at else []


class Runs(StoredPredicate, frozen=True, tag="runs"):
    """Records with no element around them: each start with its siblings up to the next, and at most so many."""

    starts: Predicate
    most_elements: Integer

    def find(self, scope: Spot) -> list[Spot]:
        starts = [spot.nodes[0] for spot in self.starts.find(scope)]
        stops = {node.mem_id for node in starts}
        runs = []
        for start in starts:
            nodes, room = [start], self.most_elements - 1
            for node in siblings_after(start):
                if node.mem_id in stops or (room := room - node.is_element_node) < 0:
                    break
                nodes.append(node)
            runs.append(Spot(scope.page, nodes, run=True))
        return runs


class Around(StoredPredicate, frozen=True, tag="around"):
    """Records that have no name of their own: for each element that `core` finds, the largest that holds no other."""

    core: Predicate

    def find(self, scope: Spot) -> list[Spot]:
        chains = [[spot.element, *elements_above(spot.element)] for spot in self.core.find(scope) if spot.shown]
        held = Counter(element.mem_id for chain in chains for element in chain)
        own = ([element for element in chain if held[element.mem_id] == 1] for chain in chains)
        return [Spot(scope.page, (elements[-1],)) for elements in own if elements and len(chains) > 1]


class Parted(StoredPredicate, frozen=True, tag="parted"):
    """The scope's children, in the runs between rules, and between so many line breaks in a row (0 for none)."""

    breaks: Integer

    def find(self, scope: Spot) -> list[Spot]:
        runs: list[list[LexborNode]] = [[]]
        in_a_row = 0
        for node in scope.nodes[0].iter(include_text=True):
            blank = not node.is_element_node and not (node.text_content or "").strip()
            in_a_row = in_a_row + 1 if node.tag == "br" else in_a_row * blank
            if node.tag == "hr" or (node.tag == "br" and 0 < self.breaks <= in_a_row):
                runs.append([])
            elif runs[-1] or not blank:
                runs[-1].append(node)
        return [Spot(scope.page, run, run=True) for run in runs if run]


class MainRecords(StoredPredicate, frozen=True, tag="main_records"):
    """The records of the page's main region that starts each with this tag, as `read` finds them."""

    tag: str

    def find(self, scope: Spot) -> list[Spot]:
        regions = analysis_of(scope.page).tables[:_REGIONS_TRIED]
        alike = (region for region in regions if region.records[0][0].tag == self.tag)
        return [Spot.of_record(record) for region in [*alike, *regions][:1] for record in region.records]
