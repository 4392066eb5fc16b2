"""The one header detector, for the rows of a `<table>` and for rows built of other elements."""

from collections.abc import Sequence

from rowmill.page import Node
from rowmill.records.labels import first_text
from rowmill.records.outline import TAG_BIT, mask_of
from rowmill.records.sample_statistics import sample, share

Cells = Sequence[Node | None]

_BOLD = frozenset({"b", "strong", "th", "h2", "h3", "h4", "h5", "h6"})

FEW = 0.2
MOST = 0.5
NEARLY_ALL = 0.9
PHRASE = 40
LINE = 120


def filled(cells: Cells) -> list[Node]:
    """The different cells that hold text."""
    return list({cell.index: cell for cell in cells if cell and cell.end > cell.start}.values())


def is_declared_header(row: Node, cells: Cells) -> bool:
    """Whether the markup says that the row is one of headers."""
    if row.parent is not None and row.parent.tag == "thead":
        return True
    own = filled(cells)
    return bool(own) and all(cell.tag == "th" or cell.attrs.get("role") == "columnheader" for cell in own)


def looks_like_header(row: Node, cells: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row of short words stands out from the rows below: by its weight, its class, or having no numbers."""
    own = filled(cells)
    below = sample(below)
    if len(own) < 2 or not below or any(cell.end - cell.start > (PHRASE + LINE) / 2 for cell in own):
        return False
    if share(cell.shown[0].isdigit() and not cell.shown.isdigit() for cell in own) > FEW:
        return False
    is_worded = not any(cell.shown[0].isdigit() for cell in own)
    if all(map(_is_bold, own)) and share(all(map(_is_bold, filled(other))) for other in below) < MOST:
        return True
    if any("head" in (node.attrs.get("class") or "").lower() for node in (row, *own)) and all(
        not _has_classes_of(other, own) for other in below
    ):
        return True
    return is_worded and len(below) > 1 and _lacks_what_all_have(cells, below)


def _is_bold(cell: Node) -> bool:
    first = first_text(cell)
    node: Node | None = first
    while node is not None and node.index >= cell.index and node.tag not in _BOLD:
        node = node.parent
    return node is not None and node.index >= cell.index and node.end - node.start > MOST * (cell.end - cell.start)


def _has_classes_of(cells: Cells, model: list[Node]) -> bool:
    def classes(nodes: list[Node]) -> set[str | None]:
        return {node.attrs.get("class") for cell in nodes for node in (cell, cell.parent or cell)}

    return any("head" in (name or "").lower() for name in classes(filled(cells)) & classes(model))


def _lacks_what_all_have(cells: Cells, below: Sequence[Cells]) -> bool:
    """Whether it has no digit above every column of numbers, and at least two columns stand out so or by links."""
    numbers = links = 0
    for cell, column in zip(cells, zip(*below, strict=False), strict=False):
        values = [other for other in column if other and other.end > other.start]
        if not cell or cell.end == cell.start or len(values) < 2:
            continue
        if share(any(map(str.isdigit, other.shown[:PHRASE])) for other in values) >= NEARLY_ALL:
            if any(map(str.isdigit, cell.shown)):
                return False
            numbers += 1
        elif not mask_of(cell) & TAG_BIT["a"]:
            links += all(mask_of(other) & TAG_BIT["a"] for other in values)
    return numbers + links >= 2 or (
        numbers == 1 and len(filled(cells)) == len(cells) and len(below) > 2 and _is_titled(cells)
    )


def _is_titled(cells: Cells) -> bool:
    return all(cell.shown[0].isupper() and cell.shown.count(" ") < 2 for cell in filled(cells))
