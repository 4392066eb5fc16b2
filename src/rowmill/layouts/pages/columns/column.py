"""`Column`: one field of some records, with its nodes, its text, and what its markup says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rowmill.layouts.pages.markup import senses_of
from rowmill.layouts.pages.node_labels import first_text
from rowmill.layouts.pages.regions.region import Record
from rowmill.layouts.pages.sample_statistics import commonest, sample
from rowmill.lazy import lazy_regex
from rowmill.page import TEXT, Node
from rowmill.text.excerpts import Excerpt, Piece, joined
from rowmill.text.shapes import shape_of
from rowmill.text.tokens import WORD

_SPACES = lazy_regex(r"\s{2,}|[^\S ]")
_BREAKS = str.maketrans("\n\t", "  ")
_RAISED_CENTS = lazy_regex(r"[$€£¥₹]\s?\d[\d,.]*\d\d")

_OWN_ELEMENT_SLACK = 3  # Characters besides the value and its caption, such as a colon.
_LONGEST_PRICE = 40
_NODES_TO_A_TWIN = 4
_LONGEST_LISTED_VALUE = 120


@dataclass(eq=False)
class Column:
    """By record number, the nodes of each value and its text. A piece's place is a node that holds it."""

    records: Sequence[Record]
    fills: dict[int, Record]
    cells: dict[int, Excerpt]
    repeated: bool = False
    caption: str | None = None
    header: str | None = None
    is_furniture: bool = False  # It is another column's caption or copy.
    inferred: list[str] = field(default_factory=list)  # Hints that the markup does not spell out.
    whole: "Column | None" = None  # The column that it was cut out of.
    is_cell: bool = False  # Each value is a whole cell of a grid.

    @cached_property
    def rows(self) -> Sequence[int]:
        """A sample of the records that have it."""
        return sample(list(self.cells))

    @cached_property
    def texts(self) -> list[str]:
        """The values of the sampled `rows`."""
        return [self.cells[row].text for row in self.rows]

    @cached_property
    def shape(self) -> str | None:
        """The shape that most values have, if there is one."""
        shape, usual = commonest(map(shape_of, self.texts))
        return shape if usual > 0.5 else None

    @cached_property
    def is_constant(self) -> bool:
        return len({cell.text for cell in self.cells.values()}) == 1

    def around(self, row: int) -> list[Node]:
        """The elements around a value, from the innermost that holds it all to the record's own."""
        fill, top = self.fills[row], self.records[row][0].index
        node: Node | None = first_text(fill[0])
        found = []
        while node is not None and node.index >= top:
            if node.tag != TEXT and node.end >= fill[-1].end:
                found.append(node)
            node = node.parent
        return found

    def own_elements(self, row: int) -> list[Node]:
        """The elements around a value that hold little else than it and its caption."""
        fill = self.fills[row]
        longest = fill[-1].end - fill[0].start + len(self.caption or "") + _OWN_ELEMENT_SLACK
        return [node for node in self.around(row) if node.end - node.start <= longest]

    @cached_property
    def senses(self) -> tuple[int, int]:
        """What the markup says of a typical value's own elements, and of all around it in its record."""
        row = self.rows[len(self.rows) // 2]
        own = above = 0
        elements = self.own_elements(row)
        for node in self.around(row):
            if node in elements:
                own |= senses_of(node)
            elif node is not self.records[row][0]:
                above |= senses_of(node)
        return own, own | above

    def with_cells(self, cells: Mapping[int, Excerpt], fills: Mapping[int, Record] | None = None) -> "Column":
        """Copy the column with other values, leaving out the empty ones."""
        kept = {row: cells[row] for row in sorted(cells) if cells[row].text}
        nodes = {row: (fills or self.fills)[row] for row in kept}
        return replace(self, fills=nodes, cells=kept, inferred=list(self.inferred))


def excerpt_of(nodes: Record) -> Excerpt:
    """The text of some nodes, on one line."""
    first = nodes[0]
    text = first.tree.text[first.start : nodes[-1].end]
    place = first if len(nodes) == 1 else first.parent
    excerpt = Excerpt(text, (Piece(0, len(text), place, first.start),))
    if not text.isprintable():
        excerpt = excerpt._replace(text=text.translate(_BREAKS))
    elif "  " not in text and text[:1] != " " != text[-1:]:
        return _with_cents_apart(excerpt, nodes) if len(text) < _LONGEST_PRICE else excerpt
    return excerpt.stripped().without(_SPACES, " ")


def _with_cents_apart(excerpt: Excerpt, nodes: Record) -> Excerpt:
    """Put a space before raised cents, which would read as more digits: "$61900" for 619 dollars."""
    last = nodes[-1].tree.nodes[nodes[-1].stop - 1]
    if last.end - last.start == 2 and _RAISED_CENTS.fullmatch(excerpt.text) and excerpt.text[:-2][-1].isdigit():
        return _spelled_out(excerpt, last) or joined(excerpt.between([(len(excerpt.text) - 2,) * 2]))
    return excerpt


def _spelled_out(price: Excerpt, cents: Node) -> Excerpt | None:
    """The same price with its decimal mark, where a twin for screen readers follows it."""
    following = cents.tree.nodes[cents.stop : cents.stop + _NODES_TO_A_TWIN]
    twin = next((node for node in following if node.is_text), None)
    if twin and twin.shown in (f"{price.text[:-2]}{mark}{price.text[-2:]}" for mark in ".,"):
        return Excerpt.of(twin.shown, twin, twin.start)
    return None


def listed(nodes: Record) -> Excerpt:
    """Join several values, with commas between them unless they are sentences or lines of one text."""
    parts = [excerpt_of((node,)) for node in nodes]
    if all(part.text == parts[0].text for part in parts) and WORD.search(parts[0].text):
        return parts[0]
    is_text = nodes[0].tag in (TEXT, "p") or any(
        len(part.text) > _LONGEST_LISTED_VALUE or part.text[-1:] in ".,;" for part in parts[:-1]
    )
    return joined(parts, " " if is_text else ", ")
