"""The parts of a template that differ from page to page: by alignment, by caption, and by repetition."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rowmill.page import Node, Page
from rowmill.page.nodes import Tree
from rowmill.records import Record, columns_of
from rowmill.records.outline import Outline
from rowmill.text.tokens import WORD, Span
from rowmill.wrappers.builders.paths import shared_names
from rowmill.wrappers.locating import Place
from rowmill.wrappers.predicates import Beside
from rowmill.wrappers.predicates.structure import bare_caption
from rowmill.wrappers.spots import Spot

_MOST_PARTS = 1_000
_LONGEST_CAPTION = 40
_INLINE_CAPTION = re.compile(r"([^\W\d][^:：]{1,40})[:：]\s+(?=\S)")
_MOST_VALUE_LINES = 30
_LEAST_PAGES = 0.25


@dataclass
class Part:
    """By page number, the places of the part's values."""

    places: dict[int, list[Place]]
    repeated: bool = False
    caption: str | None = None


def _place(nodes: Sequence[Node], span: Span | None = None) -> Place:
    start, end = span or (nodes[0].start, nodes[-1].end)
    holder = nodes[0].element if len(nodes) == 1 else nodes[0].parent or nodes[0]
    while len(inner := [child for child in holder.children if child.end > child.start]) == 1 and not inner[0].is_text:
        holder = inner[0]
    return Place(holder, (start, end), " ".join(holder.tree.text[start:end].split()))


def aligned_parts(pages: Sequence[Page]) -> Iterator[Part]:
    """Match the pages against each other, as RoadRunner does."""
    for column in columns_of(*_side_by_side(pages), _MOST_PARTS):
        places = {}
        for number, fill in column.fills.items():
            nodes = [node for copy in fill if (node := pages[number].node_of(copy.dom))]
            places[number] = [_place([node]) for node in nodes] if column.repeated else [_place(nodes)]
        yield Part(places, column.repeated, column.caption)


def _side_by_side(pages: Sequence[Page]) -> tuple[list[Record], Outline]:
    """Copies of the pages as the records of one tree, so that they can be aligned as records are."""
    forest = Tree(pages[0])
    root = Node(forest, None, pages[0].root.dom, "html", {})
    texts, length = [], 0
    for page in pages:
        copy = page.subtree(page.root.dom)
        texts.append(copy.tree.text)
        shift = len(forest.nodes)
        for node in copy.walk():
            node.tree, node.index, node.stop = forest, node.index + shift, node.stop + shift
            node.start, node.end = node.start + length, node.end + length
            forest.nodes.append(node)
        copy.parent = root
        root.children.append(copy)
        length += len(texts[-1]) + 1
    forest.text = "\n".join(texts)
    root.start, root.end, root.stop = 0, len(forest.text), len(forest.nodes)
    return [(copy,) for copy in root.children], Outline(forest)


def captioned_parts(pages: Sequence[Page]) -> Iterator[Part]:
    """What follows each caption that the pages share, wherever on them it stands."""
    found: dict[str, dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
    for number, page in enumerate(pages):
        for node in page.nodes:
            if node.is_text and (caption := _caption_in(node)):
                found[caption][number].append(node)
    for caption, nodes in found.items():
        if len(nodes) >= max(2, _LEAST_PAGES * len(pages)):
            values = {
                number: value for number, texts in nodes.items() if (value := _after(pages[number], texts[0], caption))
            }
            links = {number: _items(value) for number, value in values.items()}
            repeated = any(len(items) > 1 for items in links.values())
            if values and (repeated or sum(map(bool, links.values())) > len(values) / 2):
                yield Part({number: items or [values[number]] for number, items in links.items()}, repeated, caption)
            if values and not repeated:
                yield Part({number: [value] for number, value in values.items()}, False, caption)


def _caption_in(node: Node) -> str | None:
    text = node.shown
    if inline := _INLINE_CAPTION.match(text):
        return inline[1].strip()
    if len(text) > _LONGEST_CAPTION or not WORD.search(text) or any(map(str.isdigit, text[:1])):
        return None
    around = [above for above in node.ancestors() if above.end - above.start <= len(text) + 1]
    heads = any(
        n.tag in ("dt", "th", "label") or (n.tag == "td" and n.parent and n.start == n.parent.start) for n in around
    )
    colon = ":" in node.tree.text[node.end - 1 : node.end + 2] or text.endswith("：")
    named = any(re.search("label|key|term", above.attrs.get("class") or "") for above in around)
    return bare_caption(text) if heads or colon or named else None


def _after(page: Page, node: Node, caption: str) -> Place | None:
    if inline := _INLINE_CAPTION.match(node.shown):
        return _place([node], (node.start + inline.end(), node.end))
    around = next((above for above in node.ancestors() if above.end > node.end + 2), page.root)
    spots = Beside(caption).find(Spot(page, (around.dom,)))
    nodes = [n for spot in spots[:1] for dom in spot.nodes if (n := page.node_of(dom)) and WORD.search(n.shown)]
    if not nodes:
        return None
    text = page.text[nodes[0].start : nodes[-1].end]
    if text.count("\n") > _MOST_VALUE_LINES:
        return None
    return _place(nodes, (nodes[-1].end - len(text.lstrip(": ")), nodes[-1].end))


def _items(value: Place) -> list[Place]:
    """The links or list items that a value is made of, if it is little else."""
    inside = [node for node in value.node.walk() if value.span[0] <= node.start < node.end <= value.span[1]]
    for tag in ("a", "li", "span"):
        items = [node for node in inside if node.tag == tag and not (node.parent and node.parent.tag == tag)]
        covered = sum(node.end - node.start + 3 for node in items)
        if covered > 0.7 * len(value.text) and len({tuple(node.classes[:1]) for node in items}) == 1:
            return [_place([node]) for node in items]
    return []


def repeated_parts(pages: Sequence[Page]) -> Iterator[Part]:
    """Elements of one name, of which each page has its own number: paragraphs, tags, ingredients."""
    found: dict[tuple[object, ...], dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
    for number, page in enumerate(pages):
        names: dict[int, object] = {0: None}
        for node in page.nodes[1:]:
            if not node.is_text and node.parent:
                own = shared_names([node])[:1] if node.attrs else []
                names[node.index] = (node.tag, *own) if own else names[node.parent.index]
                if WORD.search(page.text, node.start, node.end) and "\n" not in node.shown:
                    found[node.tag, *own, names[node.parent.index]][number].append(node)
    for nodes in found.values():
        counts = Counter(map(len, nodes.values()))
        if len(nodes) > len(pages) / 2 and len(counts) > 1 and max(counts) < 200:
            yield Part({number: [_place([node]) for node in alike] for number, alike in nodes.items()}, True)
