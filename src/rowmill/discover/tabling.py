"""A page's tables as drafts, for `tabulate`."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, overload

from rowmill.discover import drafts as old
from rowmill.discover.reading import _makers
from rowmill.errors import NoTableError
from rowmill.finish.draft import Draft, DraftField, Role
from rowmill.lists.naming import name_columns
from rowmill.page import Node, Page
from rowmill.table import NodeOrigin, Table
from rowmill.text.excerpts import Excerpt


class _Drafts(Sequence[Draft]):
    def __init__(self, makers: list[Callable[[], Draft]]) -> None:
        self._makers = list(map(cache, makers))

    def __len__(self) -> int:
        return len(self._makers)

    @overload
    def __getitem__(self, at: int) -> Draft: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Draft]: ...
    def __getitem__(self, at: int | slice) -> Draft | Sequence[Draft]:
        return _Drafts(list(self._makers[at])) if isinstance(at, slice) else self._makers[at]()


def page_drafts(page: Page) -> Sequence[Draft]:
    """The page's tables, the main one first. Each is put together when it is first used."""
    makers: list[Callable[[], Draft]] = [partial(_draft, page, make) for make in _makers(page, True)]
    if not makers:
        raise NoTableError(page.shell_advice if page.is_shell else f"{page.name} holds no list, records or table")
    return _Drafts(makers)


def _locate(place: Any, start: int, end: int) -> NodeOrigin:
    return NodeOrigin(place[0].path, place[1])


def _hints(node: Node) -> Iterator[str]:
    for element in [node.element, *list(node.element.ancestors())[:2]]:
        if element.end - element.start <= node.end - node.start + 15:
            yield f"<{element.tag}>"
            yield from (f"itemprop={name}" for name in (element.attrs.get("itemprop") or "").split())
            yield from element.classes


def _draft(page: Page, make: Callable[[], old.Draft | Table]) -> Draft:
    found = make()
    if isinstance(found, Table):
        columns = zip(*found.rows, strict=True)
        plain = [DraftField([Excerpt.of(str(c), (page.root, None)) if c else None for c in cs]) for cs in columns]
        return Draft(plain, found.score, locate=_locate)
    names = name_columns([], [field.name for field in found.fields])
    fields = []
    for field in found.fields + old._addresses(found.records, found.fields, names):
        cells = [
            Excerpt.of(field.values[row], (field.nodes[row], field.attribute)) if field.values.get(row) else None
            for row in range(len(found.records))
        ]
        role = {"href": Role.LINK, "src": Role.IMAGE}.get(field.attribute or "", Role.TEXT)
        node = next(iter(field.nodes.values()), page.root)
        header = field.name if node.tag in ("td", "th") else None
        fields.append(DraftField(cells, Role.HEADING if field.name == "heading" else role, None, header))
        fields[-1].hints = list(_hints(node))
    title = found.title or old.heading_above(found.records[0][0])
    context = [text for text in (title, page.title) if text]
    return Draft(fields, sum(found.row_scores) / len(found.records), title=title, context=context, locate=_locate)
