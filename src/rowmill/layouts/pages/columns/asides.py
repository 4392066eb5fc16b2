"""Text beside a value that is no part of it: footnote marks, icons' names and words for screen readers."""

from rowmill.layouts.pages.columns.column import excerpt_of
from rowmill.layouts.pages.markup import Sense, has, senses_of_names
from rowmill.layouts.pages.outline import TAG_BIT, mask_of
from rowmill.layouts.pages.regions.region import Record
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.runs import Run, read_runs
from rowmill.text.tokens import WORD

_MARKED = frozenset({"sup", "s", "del", "strike"})
_SPACES = lazy_regex(r"\s{2,}")


def without_asides(cell: Excerpt, nodes: Record) -> Excerpt:
    """The cell of these nodes without such text, unless it has no other."""
    bit = TAG_BIT["unseen"]
    if not any(mask_of(node) & bit for node in nodes):
        return cell
    asides = (
        inner
        for node in nodes
        for inner in node.walk()
        if (names := inner.attrs.get("class")) and has(senses_of_names(names), Sense.UNSEEN)
    )
    edges = [0]
    pieces = iter(cell.pieces)
    piece = next(pieces, None)
    for aside in asides:
        while piece and piece.start < aside.end:
            first, last = max(piece.start, aside.start), min(piece.start + piece.length, aside.end)
            if first < last and piece.at + first - piece.start >= edges[-1]:
                edges += [piece.at + first - piece.start, piece.at + last - piece.start]
            if piece.start + piece.length > aside.end:
                break
            piece = next(pieces, None)
    edges.append(len(cell.text))
    rest = joined(map(cell.part, edges[::2], edges[1::2]), "").without(_SPACES, " ").stripped()
    return rest if WORD.search(rest.text) or cell.text.startswith("[") else cell


def without_cell_marks(text: Excerpt, cell: Node) -> Excerpt:
    """A table's cell without its struck text and footnote marks, and with its powers raised."""
    marked = [node for node in cell.walk() if node.tag in _MARKED] if cell.stop > cell.index + 2 else []
    runs, done = [], 0
    for node in marked:
        whole = Excerpt.of(node.shown, text.pieces[0].place, node.start) if text.pieces else text
        if (span := text.span_of(whole)) and span[0] >= done:
            runs += [Run(text.part(done, span[0])), Run(text.part(*span), node.tag == "sup", node.tag != "sup")]
            done = span[1]
    return read_runs([*runs, Run(text.part(done))])[0].stripped() if runs else text


def plain_text(node: Node) -> str:
    return without_asides(without_cell_marks(excerpt_of((node,)), node), (node,)).text
