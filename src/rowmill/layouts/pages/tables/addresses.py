"""Makes columns of addresses from the records' links and images."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from rowmill.layouts.pages import Column, Record
from rowmill.layouts.pages.markup import Sense, has
from rowmill.layouts.pages.node_labels import label_of
from rowmill.layouts.pages.regions.region import walk
from rowmill.layouts.pages.sample_statistics import sample, share
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.page.urls import is_placeholder
from rowmill.page.visibility import HEADINGS
from rowmill.text.tokens import collapse

_SMALLEST_PICTURE = 30  # Pixels across. Flags, arrows and file types are drawn smaller.

_DATA = lazy_regex(
    r"^(?:mailto|tel):|\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|zip|t?gz|epub|mp[34]|ics|bib)(?:$|[?#])", re.I
)

ADDRESS_COLUMN_SHARE = 0.2  # Of the rows. A link or an image that no more have is not given a column.
_LEVELS_TO_A_LINK = 10
_VALUE_TO_ITS_LINK = 3  # A link this many times shorter than its value is only a part of it.
_LONGEST_LABEL = 40
_LABEL_SHARE = 0.2  # Of the records. A text on more of their links is a label.
_MOST_LIKE_ADDRESSES = 3  # In one record.
_COLUMNS_UNDER_A_LINK = 10
_LEAST_VARIETY = 0.2
_LINKS_RANKED = 20
_SIGN_WEIGHT = 0.5  # Of each sign for or against a link being the record's own.
_FULL_TITLE_LENGTH = 40
_DISTINCT_SHARE = 0.7  # Of the addresses, in links that differ by record.
_COPY_AGREEMENT = 0.9
_FULL_IMAGE_SHARE = 0.7  # Of the most varied image's addresses.
_IMAGES_COMPARED = 10


@dataclass(eq=False)
class Addresses:
    """By row, a link or an image and where it leads. `on` is the column whose text a link is on."""

    nodes: dict[int, Node]
    values: dict[int, str]
    on: Column | None = None
    label: str | None = None  # The text that each of the links has, if it is the same.

    @property
    def variety(self) -> int:
        return len(set(self.values.values()))

    def agreement(self, other: "Addresses") -> float:
        """Of the rows that both have, the share in which they lead to one page."""
        rows = sample([row for row in self.values if row in other.values])
        return share(_page_of(self.values[row]) == _page_of(other.values[row]) for row in rows)


def _page_of(address: str) -> str:
    return address.partition("#")[0] or address


def _leads_away(node: Node) -> bool:
    if node.tag != "a" or (address := (node.attrs.get("href") or "#").strip()) == "#":
        return False
    return not (address.startswith("#") and node.parent is not None and node.parent.tag == "sup")  # A footnote.


def link_around(node: Node) -> Node | None:
    for _ in range(_LEVELS_TO_A_LINK):
        if node.tag == "a" or node.parent is None:
            break
        node = node.parent
    return node if _leads_away(node) else None


def link_on(node: Node, value: str) -> Node | None:
    """The link around a value, or the first link in it if that covers much of it."""
    inside = (other for other in node.walk() if other.end > other.start and _leads_away(other))
    link = link_around(node) or next(inside, None)
    return (
        link
        if link and (link.contains(node) or (link.text in value and _VALUE_TO_ITS_LINK * len(link.text) > len(value)))
        else None
    )


def links_and_images(records: Sequence[Record], columns: Sequence[Column]) -> tuple[list[Addresses], list[Addresses]]:
    """Find the varied, distinct columns of links (the records' own first) and of images (the fullest first)."""
    links: dict[tuple[object, ...], dict[int, Node]] = defaultdict(dict)
    images: dict[tuple[object, ...], dict[int, Node]] = defaultdict(dict)
    found = [[node for node in walk(record) if node.tag in ("a", "img")] for record in records]
    if not any(found) and not any(link_around(record[0]) for record in sample(records)):
        return [], []
    labels = Counter(
        text for nodes in found for text in {node.shown for node in nodes if node.end - node.start <= _LONGEST_LABEL}
    )
    claims = list(map(_claim, columns))
    for row, nodes in enumerate(found):
        spans = sorted((_span(column, row), at) for at, column in enumerate(columns) if row in column.cells)
        seen: Counter[object] = Counter()
        owners = {node: _owner(node, spans, claims) for node in nodes if _leads_away(node)}
        shared = Counter(owners.values())
        if not owners and (outer := link_around(records[row][0])):
            links[None, "around"][row] = outer
        for node in nodes:
            if node.tag == "img":
                key: tuple[object, ...] = label_of(node), label_of(node.parent or node)
            elif node not in owners:
                continue
            elif (owner := owners[node]) is None:
                key = None, label_of(node), label_of(node.parent or node)
            else:
                is_labelled = (shared[owner] > 1 or columns[owner].repeated) and labels[node.shown] > max(
                    1, _LABEL_SHARE * len(found)
                )
                key = owner, node.shown if is_labelled else None
            seen[key] += 1
            if seen[key] <= _MOST_LIKE_ADDRESSES:
                (images if node.tag == "img" else links)[*key, seen[key]][row] = node
    linked = [_addresses(nodes, columns[key[0]] if isinstance(key[0], int) else None) for key, nodes in links.items()]
    pictures = [_addresses(nodes) for nodes in images.values() if not _is_icon(next(iter(nodes.values())))]
    return _own_first(_varied(linked, len(records)), columns), _fullest(_varied(pictures, len(records)))


def _is_icon(image: Node) -> bool:
    width = image.attrs.get("width") or ""
    return width.isascii() and width.isdigit() and len(width) <= 2 and 1 < int(width) < _SMALLEST_PICTURE


def _span(column: Column, row: int) -> tuple[int, int]:
    pieces = column.cells[row].pieces
    if pieces and isinstance(pieces[0].place, Node):
        return pieces[0].start, pieces[-1].start + pieces[-1].length
    return column.fills[row][0].start, column.fills[row][-1].end


def _claim(column: Column) -> tuple[bool, int]:
    """Rank a column as the owner of a link that holds several: a title comes first, then the one with the most text."""
    if not column.cells or column.is_furniture:
        return False, 0
    is_title = has(column.senses[0], Sense.TITLE) and len(column.cells) > len(column.records) / 2
    return is_title, sum(len(cell.text) for cell in column.cells.values())


def _owner(link: Node, spans: list[tuple[tuple[int, int], int]], claims: list[tuple[bool, int]]) -> int | None:
    """Find the column that has most of a link's text. Of several that it holds whole, choose the same in every row."""
    if link.end == link.start:
        return None
    first = max(0, bisect_right(spans, ((link.start, link.start), 0)) - 1)
    near = spans[first : first + _COLUMNS_UNDER_A_LINK]
    held = [at for (start, end), at in near if link.start <= start and end <= link.end]
    if len(held) > 1:
        return max(held, key=claims.__getitem__)
    overlaps = [(min(end, link.end) - max(start, link.start), -at) for (start, end), at in near]
    overlap, at = max(overlaps, default=(0, 0))
    return -at if overlap > 0 else None


def _addresses(nodes: dict[int, Node], on: Column | None = None) -> Addresses:
    values = {row: address for row, node in nodes.items() if (address := node.link or node.image)}
    texts = {node.shown or _icon_name(node) for node in nodes.values()}
    label = texts.pop() if len(texts) == 1 < len(nodes) else None
    return Addresses({row: nodes[row] for row in values}, values, on, label or None)


def _icon_name(link: Node) -> str:
    names = (node.attrs.get("alt") or "" for node in link.walk()[1:] if node.tag == "img")
    return collapse(next(names, ""))[:_LONGEST_LABEL]


def _varied(found: list[Addresses], rows: int) -> list[Addresses]:
    return [one for one in found if one.variety > min(rows - 1, max(1, _LEAST_VARIETY * len(one.values)))]


def _own_first(links: list[Addresses], columns: Sequence[Column]) -> list[Addresses]:
    """Sort the records' own link first: it differs in every record, is on the title, and often recurs on an image."""
    links = sorted(links, key=lambda one: -len(one.values))[:_LINKS_RANKED]

    def likelihood(one: Addresses) -> float:
        echoed = any(other is not one and one.agreement(other) > 0.5 for other in links)
        if one.on is None or one.label:
            return one.variety * (1 + echoed * _SIGN_WEIGHT)
        if _is_written_out(one):
            return one.variety * _SIGN_WEIGHT
        length = min(1, sum(map(len, one.on.texts)) / len(one.on.texts) / _FULL_TITLE_LENGTH)
        covers = share(
            2 * len(node.shown) > len(one.on.cells[row].text) for row, node in sample(list(one.nodes.items()))
        )
        is_tool = has(one.on.senses[1], Sense.CONTROL, Sense.ACTION)
        is_title = has(one.on.senses[0], Sense.TITLE) or share(map(_is_heading, sample([*one.nodes.values()]))) > 0.5
        return one.variety * (1 + (echoed + is_title) * _SIGN_WEIGHT + length * covers - is_tool * _SIGN_WEIGHT)

    links.sort(key=lambda one: -likelihood(one))
    # In a grid it is the first column that says what a row is.
    cells = [
        one
        for one in links
        if one.on and one.on.is_cell and not one.label and one.variety >= _DISTINCT_SHARE * len(one.values)
    ]
    if cells and links[0] in cells:
        full = (one for one in cells if len(one.values) > len(links[0].values) / 2)
        first = min(full, key=lambda one: columns.index(one.on) if one.on else 0)
        links.sort(key=lambda one: one is not first)
    return _without_copies(links)


def _is_written_out(links: Addresses) -> bool:
    """Whether the links' text is their address, so that a cell has it already."""
    return share(node.shown == node.attrs.get("href") for node in sample(list(links.nodes.values()))) > 0.5


def _is_heading(link: Node) -> bool:
    """Whether a link is most of a heading, which may be several columns."""
    block = next((above for above in link.ancestors() if above.is_block), link)
    return block.tag in HEADINGS and len(link.shown) > len(block.shown) / 2


def _without_copies(found: list[Addresses]) -> list[Addresses]:
    """Drop the columns that copy another. A copy gives its addresses to the rows that the original lacks."""
    kept: list[Addresses] = []
    for one in found:
        same = (other for other in kept if one.agreement(other) >= _COPY_AGREEMENT or _complete(other, one))
        if original := next(same, None):
            original.values, original.nodes = one.values | original.values, one.nodes | original.nodes
        else:
            kept.append(one)
    return kept


def _complete(one: Addresses, other: Addresses) -> bool:
    """Whether they are one link or image, marked up in two ways."""
    return one.on is other.on and not (one.label or other.label) and one.values.keys().isdisjoint(other.values)


def _fullest(images: list[Addresses]) -> list[Addresses]:
    most = max((one.variety for one in images), default=0)
    real = [one for one in images if share(map(is_placeholder, one.values.values())) < 0.5]
    return _without_copies(sorted(real, key=lambda one: one.variety < _FULL_IMAGE_SHARE * most)[:_IMAGES_COMPARED])


def is_data(links: Addresses) -> bool:
    """Whether links other than the records' own tell something that no cell does: a document, a mailbox, a site."""
    rows = sample(list(links.values))
    if links.variety < _DISTINCT_SHARE * len(links.values):
        return False
    if share(_DATA.search(links.values[row]) for row in rows) > 0.5:
        on = links.on
        return on is None or not all(row in on.cells and "@" in on.cells[row].text for row in rows)  # Or it is shown.
    if links.on is not None and not links.label:
        return False
    is_own_cell = bool(links.on and links.on.is_cell)
    return is_own_cell or len({host_of(links.values[row]) for row in rows}) > max(1, len(rows) / 2)


def host_of(address: str) -> str:
    """Return the host and port of an address, or "" if it cannot be parsed."""
    try:
        return urlsplit(address).netloc
    except ValueError:
        return ""
