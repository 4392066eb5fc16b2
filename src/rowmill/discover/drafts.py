"""A table while it is being put together from a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rowmill.lists.naming import name_columns
from rowmill.page import Node
from rowmill.page.urls import image_source
from rowmill.page.visibility import HEADINGS
from rowmill.records.region import Record, walk
from rowmill.table import Cell, NodeOrigin, Origin, Table

_MOST_LINKS = 3
_MOST_IMAGES = 2
_LEAST_FILLED = 0.3
_TITLE_REACH = 400


class Field(NamedTuple):
    """A column: by row, its text and the node that shows it."""

    name: str | None
    values: dict[int, str]
    nodes: dict[int, Node]
    attribute: str | None = None


@dataclass
class Draft:
    records: Sequence[Record]
    fields: list[Field]
    row_scores: list[float]
    title: str | None = None
    is_plain: bool = False  # Whether each record is one run of text.

    def table(self) -> Table:
        rows = range(len(self.records))
        cells: list[list[Cell]] = [[column.values.get(row) for column in self.fields] for row in rows]
        names = name_columns(cells, [column.name for column in self.fields])
        fields = self.fields + _addresses(self.records, self.fields, names)
        for column in fields[len(self.fields) :]:
            names.append(column.name or "")
            for row in rows:
                cells[row].append(column.values.get(row))
        return Table(
            cells,
            names,
            score=sum(self.row_scores) / len(rows),
            row_scores=self.row_scores,
            origins=lambda: [[_origin(column, row) for column in fields] for row in rows],
            title=self.title or heading_above(self.records[0][0]),
        )


def _origin(column: Field, row: int) -> Origin:
    if row not in column.values:
        return None
    node = column.nodes[row]
    source = image_source(node.attrs) if column.attribute == "src" else None
    return NodeOrigin(node.path, source[0] if source else column.attribute)


def heading_above(node: Node) -> str | None:
    nodes = node.tree.nodes
    before = (nodes[at] for at in range(node.index - 1, max(-1, node.index - _TITLE_REACH), -1))
    return next((other.text for other in before if other.tag in HEADINGS and other.text), None)


def _addresses(records: Sequence[Record], fields: Sequence[Field], names: Sequence[str]) -> list[Field]:
    """The links on each column's values, any other links that most records have, and the images."""
    links = []
    for column, name in zip(fields, names, strict=True):
        found = {row: link for row, node in column.nodes.items() if (link := link_on(node, column.values[row]))}
        links.append(_address_field(f"{name}_link", found, "href"))
    first_links: dict[int, Node] = {}
    images: list[dict[int, Node]] = [{} for _ in range(_MOST_IMAGES)]
    for row, record in enumerate(records):
        nodes = [node for node in walk(record) if node.tag in ("a", "img")]
        if link := next((node for node in nodes if _leads_away(node)), None):
            first_links[row] = link
        for place, image in zip(
            images, (node for node in nodes if node.tag == "img" and image_source(node.attrs)), strict=False
        ):
            place[row] = image
    links = sorted(links, key=lambda column: -len(set(column.values.values())))
    links = list(_useful([*links, _address_field("link", first_links, "href")], len(records)))[:_MOST_LINKS]
    if links:
        links[0] = links[0]._replace(name="link")
    return [*links, *_useful([_address_field("image", found, "src") for found in images], len(records))]


def _leads_away(node: Node) -> bool:
    return node.tag == "a" and (node.attrs.get("href") or "#").strip() != "#"


def link_on(node: Node, value: str) -> Node | None:
    """The link around a value, or the one link in it that covers much of it."""
    above: Node | None = node
    for _ in range(8):
        if above is None or above.tag == "a":
            break
        above = above.parent
    if above is not None and _leads_away(above):
        return above
    inside = [other for other in node.walk() if other.tag == "a" and other.end > other.start and _leads_away(other)]
    return inside[0] if inside and inside[0].text in value and 3 * len(inside[0].text) > len(value) else None


def _address_field(name: str, nodes: dict[int, Node], attribute: str) -> Field:
    values = {row: address for row, node in nodes.items() if (address := node.link or node.image)}
    return Field(name, values, nodes, attribute)


def _useful(fields: Sequence[Field], rows: int) -> Iterator[Field]:
    seen: set[tuple[int, str]] = set()
    for column in fields:
        pairs = {(row, address.partition("#")[0] or address) for row, address in column.values.items()}
        varied = len(set(column.values.values())) > min(rows - 1, max(1, len(pairs) // 4))
        if len(pairs - seen) >= _LEAST_FILLED * rows and varied:
            seen |= pairs
            yield column
