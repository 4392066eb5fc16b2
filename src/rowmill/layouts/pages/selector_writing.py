"""The selectors that give a guessed table of a page, for its recipe."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.layouts.layout import Layout
from rowmill.layouts.pages.selectors import holders, selected_field, shown_matches
from rowmill.layouts.pages.tables.attributes import AttributeOf
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.nodes import Node

_PLAIN_NAME = lazy_regex(r"[A-Za-z_][A-Za-z_-]*\d{0,2}")  # A name with more digits is one record's own.
_LEVELS_ABOVE, _CELLS_TRIED, _CLASSES_TRIED, _FIRST_ROWS = 4, 3, 3, 8


def selectors_of(page: Page, draft: Draft) -> dict[str, Any]:
    """The layout of a named draft: its `records`, and `select` too if each of its columns has a selector."""
    fields = [field for field in draft.fields if not field.spare]
    own = [field for field in fields if field.role is Role.TEXT] or fields
    rows = [[node for field in own if (node := _node(field, row))] for row in range(len(draft))]
    if len(rows) < 2 or not all(rows) or rows[0][0].tree.page is not page:
        return {}
    records = holders(rows)
    selector = next((one for one in _record_selectors(records) if shown_matches(page, one) == records), None)
    if not selector:
        return {}
    found = list(takewhile(bool, (_column_selector(field, records) for field in fields)))
    select = {field.name or "": one for field, one in zip(fields, found, strict=False)}
    return Layout(selector, select if len(found) == len(fields) else {}).to_dict()


def _node(field: DraftField, row: int) -> Node | None:
    """The innermost element that holds the start of a cell."""
    piece = cell.pieces[0] if (cell := field.cells[row]) and cell.pieces else None
    if piece is None or not isinstance(piece.place, Node):
        return piece.place.node if piece and isinstance(piece.place, AttributeOf) else None
    return next(
        node for node in reversed(piece.place.walk()) if node.start <= piece.start < node.end or node is piece.place
    ).element


def _steps(nodes: Sequence[Node]) -> list[str]:
    """Selectors of one step that all these elements match, the most telling first."""
    first = nodes[0]
    if any(node.tag != first.tag for node in nodes) or not first.tag.isalnum():
        return []
    shared = [name for name in first.classes if _PLAIN_NAME.fullmatch(name) and all(name in n.classes for n in nodes)]
    own = {name: first.attrs.get(name) or "" for name in ("id", "itemprop", "data-testid")}
    stated = [
        f"{first.tag}#{value}" if name == "id" else f'{first.tag}[{name}="{value}"]'
        for name, value in own.items()
        if _PLAIN_NAME.fullmatch(value) and all(node.attrs.get(name) == value for node in nodes)
    ]
    return [*stated, *(f"{first.tag}.{name}" for name in shared[:_CLASSES_TRIED]), first.tag]


def _record_selectors(records: Sequence[Node]) -> Iterator[str]:
    """A bare tag is never enough, though it match nothing else on this page."""
    tails = _steps(records)
    tails += ["tr:has(td)"] * (tails[-1:] == ["tr"])
    yield from (tail for tail in tails if not tail.isalnum() and ":" not in tail)
    nodes, between = records, ""
    for _ in range(_LEVELS_ABOVE):
        nodes = [node.parent for node in nodes if node.parent]
        if not nodes or not (steps := _steps(nodes)):
            return
        yield from (f"{step} > {between}{tail}" for step in steps if not step.isalnum() for tail in tails)
        between = f"{steps[-1]} > {between}"
    yield from (f"{between}{tail}" for tail in tails)


def _column_selector(field: DraftField, records: Sequence[Node]) -> str:
    wanted = [cell and cell.text for cell in field.cells]

    def gives(selector: str, count: int) -> bool:
        return [cell and cell.text for cell in selected_field(records[:count], selector, "").cells] == wanted[:count]

    filled = [row for row, text in enumerate(wanted) if text]
    tried = dict.fromkeys(one for row in filled[:_CELLS_TRIED] for one in _cell_selectors(field, row, records[row]))
    return next((one for one in tried if gives(one, _FIRST_ROWS) and gives(one, len(records))), "")


def _cell_selectors(field: DraftField, row: int, record: Node) -> Iterator[str]:
    node, cell = _node(field, row), field.cells[row]
    if node is None or cell is None or not record.contains(node):
        return
    place = cell.pieces[0].place
    name = ("src" if field.role is Role.IMAGE else place.name) if isinstance(place, AttributeOf) else None
    suffixes = [f"::attr({name})"] if name else ["", "::text"]
    chain = [node, *takewhile(record.contains, node.ancestors())]
    found: list[tuple[int, str]] = []  # Each with its rank: by class, by tag, by place.
    for at, element in enumerate(chain[:-1][: 1 if name else _LEVELS_ABOVE]):
        steps = _steps([element])
        found += [(step.isalnum(), step) for step in steps]
        found += [
            (True, f"{outer} {step}")
            for above in chain[at + 1 : -1]
            for outer in _steps([above])
            for step in steps[-1:]
        ]
        path = " > ".join(record.tree.page.step_to(one.dom) for one in reversed(chain[at:-1]))
        found.append((2, f":scope > {path}"))
    selectors = [selector for _, selector in sorted(found, key=lambda pair: pair[0])]
    yield from (selector + suffix for selector in [*selectors, ":scope"] for suffix in suffixes)
