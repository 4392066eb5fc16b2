"""Makes a wrapper of a list or table that was found with no examples, for other pages of its template."""

from collections.abc import Sequence

from msgspec.structs import replace

from rowmill.errors import ExampleError
from rowmill.layouts.pages.tables.addresses import link_on
from rowmill.page import Node, Page
from rowmill.table import Cell, NodeOrigin, Origin, Table
from rowmill.table.display import counted
from rowmill.table.values import as_text
from rowmill.text.tokens import collapse
from rowmill.wrappers import Wrapper
from rowmill.wrappers.declared_listing import learn_declared_table
from rowmill.wrappers.predicates import Attribute, Css, Itself, Predicate, Then
from rowmill.wrappers.record_learning import element_rules
from rowmill.wrappers.rules import FieldRules, Rule
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.table_learning import learn_table

# A rule that misses more of its own column than this has not caught what the column is.
_FEW_EXCEPTIONS = 0.2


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
    links = [link_on(node, item) for node, item in zip(nodes, items, strict=True)]
    rows: list[list[Cell]] = [[item] for item in items]
    origins: list[list[Origin]] = [[NodeOrigin(node.path)] for node in nodes]
    is_linked = any(link and link.link for link in links)
    for row, own, link in zip(rows, origins, links, strict=True) if is_linked else ():
        row.append(link.link if link else None)
        own.append(NodeOrigin(link.path, "href") if link else None)
    return wrapper_of_table(page, Table(rows, ["text", "link"][: 1 + is_linked], origins=origins))


def wrapper_of_table(page: Page, table: Table, *, exceptions: bool = True) -> Wrapper:
    """Learn a wrapper that gives this table back from this page, or raise an `ExampleError` that says why not.

    A cell that no rule gives is kept as an exception for that very record, with a note, unless `exceptions` is off.
    """
    wrapper = learn_table(page, table) or learn_declared_table(page, table)
    if wrapper is None:
        raise _refusal("its rows are not separate parts of the page's markup")
    if exceptions:
        _add_exceptions(wrapper, page, table)
    wanted = [list(map(_plain, row)) for row in table.rows]
    # Taking in odd records and leaving out suggestions suits other pages, if it changes nothing on this one.
    for wrapper.whole_list in (True, False):
        found = [list(map(_plain, row)) for row in wrapper.extract(page).rows]
        if found == wanted:
            return wrapper
    if len(found) != len(wanted):
        raise _refusal(f"its rules find {counted(len(found), 'row')}, not {len(wanted):,}")
    columns = zip(table.columns, zip(*found, strict=True), zip(*wanted, strict=True), strict=True)
    raise _refusal(f"no rule gives the column {next(name for name, ours, theirs in columns if ours != theirs)!r}")


def _refusal(reason: str) -> ExampleError:
    return ExampleError(
        f"this table cannot be saved as a wrapper: {reason}; save a recipe with `rowmill tabulate --save`"
    )


def _plain(cell: Cell) -> str:
    return collapse(as_text(cell))


def _add_exceptions(wrapper: Wrapper, page: Page, table: Table) -> None:
    scopes = [scope for scope in wrapper.records[0].find.find(Spot.of_page(page)) if scope.text or scope.select("img")]
    if len(scopes) != len(table.rows) or scopes[0].item:
        return
    for at, field in enumerate(wrapper.fields):
        found = ("".join(s.text for rule in field.rules[:1] for s in rule.spots(scope, False)) for scope in scopes)
        cells = zip(scopes, found, (_plain(row[at]) for row in table.rows), strict=True)
        if wrong := [(scope.fingerprint, cell) for scope, text, cell in cells if text != cell]:
            unsure = len(wrong) > max(1, _FEW_EXCEPTIONS * len(scopes))
            wrapper.fields[at] = replace(field, exceptions=tuple(wrong), unsure=unsure)
            elsewhere = "`check` will doubt it" if unsure else "such cells may differ"
            wrapper.notes.append(
                f"column {field.name!r}: no rule gives {len(wrong):,} of its {len(scopes):,} cells, so those are saved "
                f"for these very records; on other pages {elsewhere}"
            )
