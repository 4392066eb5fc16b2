"""Finds a template's parts by a caption that the pages share, wherever on them it stands."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from rowmill.layouts.pages.regions.region import worded
from rowmill.lazy import lazy_regex
from rowmill.page import Node, Page
from rowmill.page.visibility import HEADINGS
from rowmill.text.captions import caption_of
from rowmill.text.tokens import WORD
from rowmill.wrappers.induction.parts import SharedPart, place_of
from rowmill.wrappers.locating import Place
from rowmill.wrappers.predicates import Beside
from rowmill.wrappers.predicates.structure import bare_caption
from rowmill.wrappers.spots import Spot

_LONGEST_CAPTION = 40
_LONGEST_NAME = 60
_MOST_VALUE_LINES = 30
_LEAST_PAGES = 0.25
_MOST_PAGES = 0.6  # A text with nothing to mark it as a caption must be on this share of the pages.
_MOSTLY = 0.7
_NEAR = 4
_CAPTION_CLASS = lazy_regex("label|key|term")


def captioned_parts(pages: Sequence[Page]) -> Iterator[SharedPart]:
    """Yield a part for what follows each caption. Where that is some links or items, they are a part too."""
    found: dict[str, dict[int, Node]] = defaultdict(dict)
    for number, page in enumerate(pages):
        for node in page.nodes:
            if node.is_text and (caption := _caption_in(node)):
                found[caption].setdefault(number, node)
    for caption, nodes in found.items():
        if len(nodes) >= max(2, _LEAST_PAGES * len(pages)):
            values = {number: value for number, node in nodes.items() if (value := _after(node, caption))}
            links = {number: _items(value) for number, value in values.items()}
            repeated = any(len(items) > 1 for items in links.values())
            if values and (repeated or sum(map(bool, links.values())) > len(values) / 2):
                yield SharedPart({n: items or [values[n]] for n, items in links.items()}, repeated, caption)
            if values and not repeated:
                yield SharedPart({number: [value] for number, value in values.items()}, False, caption)
                linked = {number: _links_in(value) for number, value in values.items()}
                if not any(links.values()) and all(len(own) == 1 for own in linked.values()):
                    yield SharedPart(linked, False, caption)


def parts_above_captions(pages: Sequence[Page]) -> Iterator[SharedPart]:
    """Yield a part for the first text of a block of two whose second recurs, such as a name over a role."""
    found: dict[str, dict[int, list[Place]]] = defaultdict(lambda: defaultdict(list))
    for number, page in enumerate(pages):
        for node in page.nodes:
            if node.end - node.start > _LONGEST_CAPTION + _LONGEST_NAME or node.tag in ("tr", "ul", "ol"):
                continue
            texts = worded(node.children)
            is_pair = len(texts) == 2 and texts[1].is_block and node.shown.count("\n") == 1
            if is_pair and texts[1].text.replace(" ", "").isalpha() and texts[1].classes != texts[0].classes:
                found[texts[1].text][number].append(place_of(texts[:1]))
    for caption, places in found.items():
        names = {own[0].text for own in places.values()}
        if len(places) >= max(2, _MOST_PAGES * len(pages)) and len(names) > len(places) / 2:
            yield SharedPart(dict(places), any(len(own) > 1 for own in places.values()), caption)


def first_items(pages: Sequence[Page]) -> Iterator[SharedPart]:
    """Yield a part for the first item of a list under a recurring heading, which often names that item."""
    found: dict[str, dict[int, list[Place]]] = defaultdict(dict)
    for number, page in enumerate(pages):
        for node in page.nodes:
            if node.tag in HEADINGS and node.tag != "h1" and 0 < node.end - node.start <= _LONGEST_CAPTION:
                following = takewhile(lambda n: not n.is_text, page.nodes[node.stop : node.stop + 2 * _NEAR])
                item = next((n for n in following if n.tag == "li"), None)
                if item and len(item.children) == 1 and item.children[0].is_text:
                    found[node.text].setdefault(number, [place_of([item])])
    yield from (
        SharedPart(places, False, name) for name, places in found.items() if len(places) >= _MOST_PAGES * len(pages)
    )


def _caption_in(node: Node) -> str | None:
    text = node.shown
    caption = caption_of(text[: 2 * _LONGEST_CAPTION])
    if caption and caption.end < len(text):
        return caption.name if text[caption.end - 1] in " ：" else None
    if len(text) > _LONGEST_CAPTION or not WORD.search(text) or text[0].isdigit():
        return None
    around = list(
        takewhile(lambda above: above.end - above.start <= len(text) + 2, islice(node.ancestors(), 2 * _NEAR))
    )
    # A header cell names the cell beside it only if that is no header too.
    cell = next((n for n in around if n.tag in ("td", "th")), None)
    row = worded(cell.parent.children) if cell and cell.parent else []
    heads_row = len(row) in (2, _NEAR) and cell is row[0] and row[-1].tag == "td"
    heads_cell = cell is not None and cell.tag == "th" and row[-1].tag == "td"
    colon = ":" in node.tree.text[node.end - 1 : node.end + 2] or text.endswith("：")
    named = any(n.tag in ("dt", "label") or _CAPTION_CLASS.search(n.attrs.get("class") or "") for n in around)
    is_link = any(n.tag in ("a", "button") for n in around)
    return bare_caption(text) if colon or heads_cell or ((heads_row or named) and not is_link) else None


def _after(node: Node, caption: str) -> Place | None:
    page = node.tree.page
    if (inline := caption_of(node.shown)) and inline.end < len(node.shown):
        return place_of([node], (node.start + inline.end, node.end))
    around = next((above for above in node.ancestors() if above.end > node.end + 2), page.root)
    spots = Beside(caption).find(Spot(page, (around.dom,)))
    nodes = [n for spot in spots[:1] for dom in spot.nodes if (n := page.node_of(dom)) and WORD.search(n.shown)]
    if not nodes:
        return None
    text = page.text[nodes[0].start : nodes[-1].end]
    if text.count("\n") > _MOST_VALUE_LINES:
        return None
    return place_of(nodes, (nodes[-1].end - len(text.lstrip(": ")), nodes[-1].end))


def _links_in(value: Place) -> list[Place]:
    start, end = value.span
    return [place_of([node]) for node in value.node.walk() if node.tag == "a" and start <= node.start < node.end <= end]


def _items(value: Place) -> list[Place]:
    """The links or list items that a value is made of, if it is little else."""
    inside = [node for node in value.node.walk() if value.span[0] <= node.start < node.end <= value.span[1]]
    for tag in ("a", "li", "span"):
        items = [node for node in inside if node.tag == tag and not (node.parent and node.parent.tag == tag)]
        covered = sum(node.end - node.start + 3 for node in items)
        if covered > _MOSTLY * len(value.text) and len({tuple(node.classes[:1]) for node in items}) == 1:
            return [place_of([node]) for node in items]
    return []
