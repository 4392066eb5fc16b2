"""`SharedPart`: what stands in one slot of a template on each of its pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rowmill.layouts.pages.columns.aligned import varying_columns
from rowmill.layouts.pages.regions.region import worded
from rowmill.page import Node, Page
from rowmill.text.tokens import Span, letters
from rowmill.wrappers.locating import Place

_MOST_ALIGNED = 1_000


@dataclass(eq=False)
class SharedPart:
    """By page number, the places of the part's values."""

    places: dict[int, list[Place]]
    repeated: bool = False
    caption: str | None = None

    @cached_property
    def firsts(self) -> list[Place]:
        return [places[0] for places in self.places.values()]

    @cached_property
    def values(self) -> set[tuple[int, str]]:
        """Each value's page and letters."""
        return {(number, letters(place.text)) for number, places in self.places.items() for place in places}


def place_of(nodes: Sequence[Node], span: Span | None = None) -> Place:
    """The place of some siblings' text, or of a span of it."""
    start, end = span or (nodes[0].start, nodes[-1].end)
    holder = nodes[0].element if len(nodes) == 1 else nodes[0].parent or nodes[0]
    while len(inner := worded(holder.children)) == 1 and not inner[0].is_text:
        holder = inner[0]
    return Place(holder, (start, end), " ".join(holder.tree.text[start:end].split()))


def aligned_parts(pages: Sequence[Page]) -> Iterator[SharedPart]:
    """Match the pages against each other, as RoadRunner does: each is a record, and what differs is a field."""
    for column in varying_columns([(page.root,) for page in pages], _MOST_ALIGNED):
        places = {
            number: [place_of([node]) for node in fill] if column.repeated else [place_of(fill)]
            for number, fill in column.fills.items()
            if fill and number in column.cells
        }
        yield SharedPart(places, column.repeated, column.caption)
