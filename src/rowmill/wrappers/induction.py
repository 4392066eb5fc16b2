"""`induce`: a template's fields from its pages alone, as RoadRunner finds them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.lists.naming import name_of
from rowmill.page import Node, Page
from rowmill.page.nodes import Tree
from rowmill.records import Column, Record, columns_of
from rowmill.records.names import markup_name
from rowmill.records.outline import Outline
from rowmill.records.ranking import Prominence
from rowmill.sources import as_page
from rowmill.table.result import distinct_names
from rowmill.wrappers.builders import METHODS
from rowmill.wrappers.field_learning import Shown, learn_field
from rowmill.wrappers.locating import Place
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.wrapper import Wrapper

_MOST_FIELDS = 58
_PAGES_COMPARED = 12
_PAGES_TAUGHT = 5
_MOST_PARTS = 1_000


def induce(pages: Iterable[Page | PathLike], *, fields: Mapping[str, str | Iterable[str]] | None = None) -> Wrapper:
    """Learn a wrapper with no examples, from two or more pages of one template. The best fields come first.

    With `fields`, recognizers label the pages instead, and one page may be enough: each field is a type such
    as "@money", or some values that are known to be of its kind.
    """
    if isinstance(pages, Page | str):
        pages = [pages]
    sample = [as_page(page) for page in islice(pages, _PAGES_COMPARED)]
    if fields and sample:
        from rowmill.wrappers.recognizers import learn_by_recognizers

        return learn_by_recognizers(sample, fields)
    if len(sample) < 2:
        raise InputError("induce needs two or more pages of one template; for the records of one page, use read")
    bodies, outline = _side_by_side(sample)
    prominence = Prominence(outline)
    columns = [column for column in columns_of(bodies, outline, _MOST_PARTS) if len(set(column.values.values())) > 1 or column.caption]
    columns.sort(key=lambda column: -_information(column, bodies, prominence))
    scopes = list(map(Spot.of_page, sample))
    learned = []
    for column, name in zip(columns, distinct_names(list(map(_name, columns, range(1, len(columns) + 1)))), strict=True):
        field = learn_field(name, _shown(column, scopes), column.repeated, METHODS["wl2"])
        if field.rules and all(field.rules != other.rules for other in learned):
            learned.append(field.__class__(name, field.rules, field.many, len(column.values) == len(sample) > 4, field.looks))
        if len(learned) == _MOST_FIELDS:
            break
    if not learned:
        raise InputError("the pages do not differ in any text, so they show no fields; give different pages")
    return Wrapper(learned, classes=Wrapper.classes_in(scopes))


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


def _information(column: Column, bodies: Sequence[Record], prominence: Prominence) -> float:
    """High for a field that most pages fill, each with another value, near the top and with a name."""
    number, fill = next(iter(column.fills.items()))
    node, body = fill[0], bodies[number][0]
    filled, variety = len(column.values) / len(bodies), len(set(column.values.values())) / len(column.values)
    depth = (node.start - body.start) / max(1, body.end - body.start)
    above = [node.element, *node.element.ancestors()]
    named = 3 if any(n.tag == "h1" for n in above[:3]) else 2 if column.caption or name_of(list(column.values.values())) else 1
    named *= 1.4 if markup_name([node]) else 1
    # One of many like blocks, such as the third related product, is not a field of the page.
    crowded = any(n.parent and n.stop - n.index > 5 and sum(c.tag == n.tag and c.classes == n.classes for c in n.parent.children) > 3 for n in above[:6])
    place = prominence.of_place(node.element) ** 0.4 * (0.5 if crowded and not column.caption else 1)
    return float(filled * (0.4 + variety) * named * place * (1.3 - depth))


def _name(column: Column, number: int) -> str:
    values = list(column.values.values())
    captioned = name_of(values) if all(":" in value[:32] for value in values) else None
    return column.caption or captioned or markup_name(fill[0] for fill in column.fills.values()) or name_of(values) or f"column_{number}"


def _shown(column: Column, scopes: Sequence[Spot]) -> list[Shown]:
    filled = list(column.fills)[:_PAGES_TAUGHT]
    empty = [number for number in range(len(scopes)) if number not in column.fills][:1]
    shown = []
    for number in filled:
        page = scopes[number].page
        nodes = [node for copy in column.fills[number] if (node := page.node_of(copy.dom))]
        groups = [[node] for node in nodes] if column.repeated else [nodes]
        places = [_place(group) for group in groups]
        shown.append(Shown(scopes[number], [[place] for place in places]))
    return shown + [Shown(scopes[number], []) for number in empty if len(filled) < len(scopes) / 2]


def _place(nodes: Sequence[Node]) -> Place:
    start, end = nodes[0].start, nodes[-1].end
    holder = nodes[0].element if len(nodes) == 1 else nodes[0].parent or nodes[0]
    while len(inner := [c for c in holder.children if c.end > c.start]) == 1 and not inner[0].is_text:
        holder = inner[0]
    return Place(holder, (start, end), " ".join(holder.tree.text[start:end].split()))
