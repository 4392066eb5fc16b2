"""A list or table that was found with no examples, as a wrapper for other pages of its template."""

from collections.abc import Sequence
from typing import Any

from rowmill.discover.drafts import link_on
from rowmill.errors import ExampleError
from rowmill.page import Node, Page
from rowmill.table import Table
from rowmill.wrappers import Wrapper
from rowmill.wrappers.learning import learn_quietly
from rowmill.wrappers.locating import places_of
from rowmill.wrappers.predicates import Attribute, Css, Itself, Predicate, Then
from rowmill.wrappers.record_learning import element_rules
from rowmill.wrappers.rules import FieldRules, Rule

_EXAMPLES = 4


def wrapper_of_path(nodes: Sequence[Node]) -> Wrapper:
    fields = [FieldRules("text", (Rule(Itself()),))]
    linked = [link for node in nodes if (link := link_on(node, node.text))]
    if 2 * len(linked) > len(nodes):
        finds: list[Predicate] = [Attribute("href"), Then(Css("a"), Attribute("href"))]
        fields.append(FieldRules("link", tuple(map(Rule, finds)), always=False))
    return Wrapper(fields, element_rules([nodes], set(), ()))


def wrapper_of_column(page: Page, items: Sequence[str], nodes: Sequence[Node]) -> Wrapper:
    elements = [node.element for node in nodes]
    if [element.text for element in elements] == list(items):
        direct = wrapper_of_path(elements)
        if [row[0] for row in direct.extract(page).rows] == list(items):
            return direct
    links = [link.link if (link := link_on(node, item)) else None for node, item in zip(nodes, items, strict=True)]
    rows = [[item, link] for item, link in zip(items, links, strict=True)]
    return wrapper_of_table(page, Table(rows, ["text", "link"]))


def wrapper_of_table(page: Page, table: Table) -> Wrapper:
    """Learn from the table's own rows. A column that no record shows, such as a heading, is left out with a note."""
    rows = table.to_dicts()
    missing = set(table.columns)
    chosen: list[dict[str, Any]] = []
    while len(chosen) < min(len(rows), 2 * _EXAMPLES) and (len(chosen) < _EXAMPLES - 1 or missing):
        row = max(
            (r for r in rows if not any(r is c for c in chosen)),
            key=lambda r: sum(bool(r[name]) * (1 + 9 * (name in missing)) for name in r),
        )
        chosen.append(row)
        missing = {name for name in missing if not row[name] and any(r[name] for r in rows)}
    outside = [
        name for name in table.columns if name.startswith(("heading", "group")) or not any(row[name] for row in chosen)
    ]
    examples = [{name: _as_shown(page, row[name]) for name in table.columns if name not in outside} for row in chosen]
    examples = [{name: value for name, value in example.items() if value != []} for example in examples]
    try:
        wrapper = learn_quietly([(page, examples)], many=True)
    except ExampleError as error:
        raise ExampleError(f"this table cannot be saved as a wrapper: {error}") from error
    lost = [name for name in table.columns if name not in wrapper.columns and any(row[name] for row in rows)]
    wrapper.fields.sort(key=lambda field: table.columns.index(field.name))
    wrapper.notes += [f"the wrapper leaves out the column {name!r}, which is not inside the records" for name in lost]
    return wrapper


def _as_shown(page: Page, cell: str | None) -> str | list[str] | None:
    """A cell as an example: `read` joins a repeated field's values with commas that the page does not have."""
    if cell is None or any(place.text == cell for place in places_of(page, cell)):
        return cell
    parts = cell.split(", ")
    return parts if all(places_of(page, part) for part in parts) else []
