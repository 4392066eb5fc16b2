"""The part of a page that a link's #anchor leads to, as a page of its own."""

from collections.abc import Collection
from html import escape
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from rowmill.page import Page
from rowmill.page.visibility import BLOCKS, HEADINGS

_ENDS_OF_A_PAGE = frozenset({"footer", "nav"})


def parts_of(page: Page, anchors: Collection[str]) -> dict[str, Page]:
    """The part for each of the anchors that the page has."""
    targets: dict[str | None, LexborNode] = {}
    for attribute, selector in (("id", "[id]"), ("name", "a[name]")):
        for element in page.dom.css(selector):
            targets.setdefault(element.attributes[attribute], element)
    found = {anchor: target for anchor in anchors if (target := targets.get(anchor) or targets.get(unquote(anchor)))}
    holders: dict[int, set[int]] = {}  # For each element, the targets in it.
    for target in found.values():
        for element in _with_ancestors(target):
            holders.setdefault(element.mem_id, set()).add(target.mem_id)
    return {
        anchor: Page(_html_of(_stretch(target, holders)), page.url, f"{page.name}#{anchor}")
        for anchor, target in found.items()
    }


def _stretch(target: LexborNode, holders: dict[int, set[int]]) -> list[LexborNode]:
    """The element that holds the part or, if that only marks its start, it and its siblings up to the next such."""
    start = target
    while (parent := start.parent) and parent.tag not in ("body", "html") and len(holders[parent.mem_id]) == 1:
        is_inline = start.tag not in BLOCKS and bool(start.text(strip=True))
        if not (is_inline or len(holders) > len(_with_ancestors(target)) or parent.tag in HEADINGS):
            break
        start = parent
    is_mark = start.tag in (*HEADINGS, "dt", "p") or start.tag not in BLOCKS or not start.text(strip=True)
    stretch, heading = [start], start.tag if start.tag in HEADINGS else None
    sibling = start.next if is_mark and start.tag != "tr" else None
    while sibling is not None and sibling.mem_id not in holders and not _starts_another(sibling, start, heading):
        if sibling.tag in HEADINGS and not (heading or any(one.text(strip=True) for one in stretch)):
            heading = sibling.tag
        stretch.append(sibling)
        sibling = sibling.next
    return stretch


def _starts_another(element: LexborNode, start: LexborNode, heading: str | None) -> bool:
    tag = element.tag or ""
    is_like_start = tag == start.tag and (tag == "dt" or not {"id", "name"}.isdisjoint(element.attributes))
    return is_like_start or tag in _ENDS_OF_A_PAGE or bool(heading and tag in HEADINGS and tag <= heading)


def _with_ancestors(element: LexborNode) -> list[LexborNode]:
    chain = [element]
    while (parent := chain[-1].parent) is not None and parent.is_element_node:
        chain.append(parent)
    return chain


def _html_of(stretch: list[LexborNode]) -> str:
    """Within the elements around it, without which a row or a cell would not parse. Its first words are its title."""
    around = "".join(f"<{one.tag}>" for one in reversed(_with_ancestors(stretch[0])[1:]))
    title = next((text for one in stretch for text in one.text(separator="\n", strip=True).splitlines() if text), "")
    return f"<title>{escape(title)}</title>{around}{''.join(one.html or '' for one in stretch)}"
