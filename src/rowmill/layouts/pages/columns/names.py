"""Names a field from the page's markup."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from rowmill.layouts.pages.regions.region import worded
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.page.visibility import HEADINGS

_MEANINGFUL = frozenset(
    (
        "address age amount area artist author availability badge brand byline category city code comments company "
        "content cost count country date description director discount duration email excerpt fee genre headline id "
        "location message model name number phone place points position price publisher rank rating region replies "
        "reviews role room salary score section size sku snippet source status stock subject subtitle summary tags "
        "team teaser time title topic type user username venue version views votes when who year"
    ).split()
)
_QUALIFIERS = frozenset({"old", "original", "regular", "sale", "last", "first", "start", "end", "unit"})
_PARTS = lazy_regex(r"[A-Z]?[a-z]+")
_PLAIN_CLASS = lazy_regex(r"[a-z]{4,14}")
_LAYOUT_WORDS = frozenset(
    (
        "active block body bold button card cell clearfix column container flex grid hidden inline inner item large "
        "left light link main muted normal outer relative right small text truncate value wrap wrapper"
    ).split()
)

_VALUES_READ = 8
_LEVELS_READ = 3
_OWN_ELEMENT_SLACK = 13  # Characters besides the value.


def markup_name(nodes: Iterable[Node]) -> str | None:
    """A name from the microdata, classes or tags around most of a column's values."""
    names = Counter(_name(node) for node in islice(nodes, _VALUES_READ))
    return names.most_common(1)[0][0] if names else None


def _name(node: Node) -> str | None:
    while len(inner := worded(node.children)) == 1:
        node = inner[0]
    around = [node.element]
    for above in islice(node.element.ancestors(), _LEVELS_READ):
        if above.end - above.start > node.end - node.start + _OWN_ELEMENT_SLACK:
            break
        around.append(above)
    for element in around:
        if name := element.attrs.get("itemprop") or element.attrs.get("data-label"):
            return name
    for element in around:
        for name in [*element.classes, element.attrs.get("data-testid") or "", element.attrs.get("id") or ""]:
            parts = [part.lower() for part in _PARTS.findall(name)]
            telling = [part for part in parts if part not in _LAYOUT_WORDS and part not in _QUALIFIERS]
            if telling and telling[-1] in _MEANINGFUL:
                qualifiers = telling[-2:-1] if telling[-1] == "count" else [p for p in parts if p in _QUALIFIERS]
                return "_".join([*qualifiers[:1], telling[-1]])
    if any(element.tag in HEADINGS for element in around):
        return "title"
    own = around[0].classes
    if len(own) == 1 and _PLAIN_CLASS.fullmatch(own[0]) and own[0] not in _LAYOUT_WORDS:
        return own[0]
    return {"time": "date", "dt": "term", "dd": "description"}.get(around[-1].tag)
