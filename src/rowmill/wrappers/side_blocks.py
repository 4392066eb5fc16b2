"""Finds the records that have the results' markup, but stand in a block of suggestions."""

import re
from collections.abc import Sequence
from itertools import chain, takewhile

from selectolax.lexbor import LexborNode

from rowmill.lazy import lazy_regex
from rowmill.page.visibility import HEADINGS
from rowmill.text.tokens import collapse
from rowmill.wrappers.spots import Spot, elements_above

_SIDE_NAME = lazy_regex(
    r"related|recommend|suggest|similar|up-?sell|cross-?sell|also[-_]?(?:like|bought|viewed)|recently[-_]?viewed", re.I
)
_SIDE_HEADING = lazy_regex(
    r"(?:may|might|could|'ll|’ll) (?:also )?(?:like|enjoy|be interested)|also (?:like|bought|viewed|searched)"
    r"|^(?:related|recommend|suggest|similar|recently viewed|more like this|did you mean)"
    r"|auch (?:gefallen|interessieren)|^ähnliche|aimerez aussi|similaires|te puede (?:interesar|gustar)|relacionad",
    re.I,
)
_TITLES = HEADINGS | {"header", "p"}
_LONGEST_HEADING = 80


def outside_suggestions(scopes: Sequence[Spot]) -> tuple[list[Spot], str | None]:
    """The records that are no suggestions, and what the first block of those is called.

    A block counts as one by its tag, its name or its heading, and only beside records that are outside it.
    """
    holders = {parent.mem_id: parent for scope in scopes if (parent := scope.nodes[0].parent) is not None}
    records = {node.mem_id for scope in scopes for node in scope.nodes}
    ends = [{above.mem_id for above in elements_above(scope.nodes[0])} for scope in [*scopes[:1], *scopes[-1:]]]
    # What holds the first record and the last holds them all, and marks none.
    marks: dict[int, str | None] = dict.fromkeys(set.intersection(*ends) if ends else ())
    for holder in holders.values():
        unknown = list(takewhile(lambda block: block.mem_id not in marks, chain([holder], elements_above(holder))))
        for block in reversed(unknown):
            marks[block.mem_id] = (block.parent and marks.get(block.parent.mem_id)) or _mark(block, records)
        mark = marks[holder.mem_id]
        under = None
        for child in holder.iter():
            if child.mem_id in records:
                marks[child.mem_id] = mark or under
            elif child.tag in _TITLES:
                under = _title(child) or (under if child.tag == "p" else None)
    main = [scope for scope in scopes if not marks.get(scope.nodes[0].mem_id)]
    return (main, next(filter(None, marks.values()), None)) if main else (list(scopes), None)


def _title(heading: LexborNode) -> str | None:
    text = collapse(heading.text())
    return repr(text) if len(text) <= _LONGEST_HEADING and _SIDE_HEADING.search(text) else None


def _mark(block: LexborNode, records: set[int]) -> str | None:
    first = next((child for child in block.iter() if child.is_element_node), None)
    before = block.prev if block.prev is None or block.prev.is_element_node else block.prev.prev
    near = (node for node in (first, before) if node is not None and node.tag in _TITLES and node.mem_id not in records)
    names = f"{block.attributes.get('class') or ''} {block.id or ''}".split()
    named = (repr(name) for name in names if _SIDE_NAME.search(name))
    return next(filter(None, [*map(_title, near), *named]), "<aside>" if block.tag == "aside" else None)
