"""Lists the places on a page that may hold a field's value, each with the caption before it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rowmill.layouts.pages.facts.text_runs import LONGEST_CAPTION, PageLayout, common_element, wrappers_of
from rowmill.lazy import lazy_regex
from rowmill.page import Node
from rowmill.page.embedded import EmbeddedValue
from rowmill.text.captions import caption_of
from rowmill.text.excerpts import Excerpt, joined
from rowmill.text.tokens import WORD, collapse

KINDS = ("run", "element", "line", "section", "links", "items", "below", "part", "embedded", "title")

_EDGES = " \t\n\u00a0:：,;|·•–—/»›"
_LONGEST_VALUE = 60_000
_MOST_RUNS_AFTER_A_CAPTION = 150
_MOST_EXTENTS = 4
_LINE_END = lazy_regex(r"[\n\t]|$")
_OWN_VALUE_KEYS = ("name", "text", "value")
_HINT_ATTRIBUTES = ("id", "data-testid", "data-test", "property", "rel", "name")


class ValueSpot(NamedTuple):
    kind: str
    cell: Excerpt  # Its places are nodes or embedded values.
    first: int = -1  # Its first and last runs, if it is visible.
    last: int = -1
    node: Node | None = None
    caption: str = ""
    caption_at: int = -1  # The run that holds the caption, which may be its own first.
    hints: Sequence[str] = ()


def spots_from(layout: PageLayout, at: int) -> Iterator[ValueSpot]:
    """Yield the values that start at a run: itself, the elements it opens, its line, and all up to the next caption."""
    run, text = layout.runs[at], layout.texts[at]
    before = next((n for n in range(at - 1, max(at - 3, -1), -1) if WORD.search(layout.texts[n])), -1)
    if before >= 0 and _is_a_value(layout, before):
        before = -1
    starts = [(run.start, before, layout.texts[before].strip(_EDGES) if before >= 0 else "")]
    own = caption_of(layout.text[run.start : run.end])
    # "CVSS:3.1/AV:N" and "mailto:ann" are values.
    if (
        own
        and own.end < len(text)
        and (layout.text[run.start + own.end - 1] != ":" or " " in text or not text.isascii())
    ):
        starts.append((run.start + own.end, at, own.name))
    for start, caption_at, caption in starts:
        label = (caption, caption_at) if len(caption) <= LONGEST_CAPTION else ("", -1)
        seen = set()
        for kind, last in _extents(layout, at, label[1]):
            if last not in seen and layout.runs[last].end - start < _LONGEST_VALUE:
                seen.add(last)
                node = common_element(run, layout.runs[last])
                cell = _excerpt(layout, start, layout.runs[last].end, node)
                if WORD.search(cell.text):
                    spot = ValueSpot(kind, cell, at, last, node, *label, hints_of(node, len(cell.text)))
                    yield spot
                    yield from _like_items(layout, spot)
    if (header := _header_above(layout, run)) is not None and WORD.search(text):
        cell_node = next(node for node in run.ancestors() if node.tag == "td")
        cell = _excerpt(layout, cell_node.start, cell_node.end, cell_node)
        yield ValueSpot("below", cell, at, _last_run(layout, at, cell_node), cell_node, layout.texts[header], header)


def _is_a_value(layout: PageLayout, at: int) -> bool:
    """Whether a run is a count or follows a caption, and so is no caption of what comes next."""
    follows = at > 0 and layout.has_colon(at - 1) and not layout.is_bold(at)
    return not layout.has_colon(at) and (follows or layout.texts[at][0].isdecimal())


def _extents(layout: PageLayout, at: int, caption_at: int) -> Iterator[tuple[str, int]]:
    run = layout.runs[at]
    yield "run", at
    opened = dict.fromkeys(
        _last_run(layout, at, node) for node in run.ancestors() if node.start == run.start and node.parent
    )
    yield from (("element", last) for last in list(opened)[:_MOST_EXTENTS])
    end = _LINE_END.search(layout.text, run.start, run.start + _LONGEST_VALUE)
    yield "line", _until_a_caption(layout, at, end.start() if end else run.end, None)
    if caption_at >= 0:
        caption = layout.runs[caption_at]
        is_set_off = caption_at < at and layout.is_bold(caption_at)
        if is_set_off or caption_at == at or layout.has_colon(caption_at):
            path = layout.frames[caption.index].path if is_set_off else None
            yield "section", _until_a_caption(layout, at, common_element(caption, run).end, path)


def _last_run(layout: PageLayout, first: int, node: Node) -> int:
    nodes = node.tree.nodes
    return next(
        (layout.run_at[nodes[n].start] for n in range(node.stop - 1, node.index, -1) if nodes[n].is_text), first
    )


def _until_a_caption(layout: PageLayout, at: int, end: int, caption_path: int | None) -> int:
    last = at
    for later in range(at + 1, min(len(layout.runs), at + _MOST_RUNS_AFTER_A_CAPTION)):
        run = layout.runs[later]
        if run.start >= end or layout.frames[run.index].path == caption_path or "|" in layout.texts[later - 1][-1:]:
            break
        if (
            caption_path is None
            and layout.starts_a_caption(later)
            and (layout.is_bold(later) or not layout.frames[run.index].is_link)
        ):
            break
        last = later
    return last


def _like_items(layout: PageLayout, spot: ValueSpot) -> Iterator[ValueSpot]:
    """Yield narrower readings of a value: only its links like the first, or its list items, or its paragraphs."""
    if spot.last == spot.first or spot.node is None:
        return
    start, end = layout.runs[spot.first].start, layout.runs[spot.last].end
    nodes = spot.node.tree.nodes[spot.node.index : layout.runs[spot.last].index]
    for kind, tag, joint in (("links", "a", ", "), ("items", "li", "; "), ("items", "p", " ")):
        found = [node for node in nodes if node.tag == tag and start <= node.start < node.end <= end]
        if found and (kind == "items" or found[0].start == start):
            paths = [layout.frames[node.index].path for node in found]
            path = (
                paths[0]
                if kind == "links"
                else max(set(paths), key=lambda path: (paths.count(path), -paths.index(path)))
            )
            alike = [_excerpt(layout, n.start, n.end, n) for n, own in zip(found, paths, strict=True) if own == path]
            if len(alike) > 1:
                yield spot._replace(kind=kind, cell=joined(alike, joint))


def prose_spots(layout: PageLayout) -> Iterator[ValueSpot]:
    """The paragraphs of the elements that hold the most text in paragraphs of their own."""
    paragraphs: dict[Node, list[Node]] = {}
    for node in layout.page.nodes:
        if node.tag == "p" and node.parent and node.start in layout.run_at and node.end > node.start:
            paragraphs.setdefault(node.parent, []).append(node)
    for holder in sorted(paragraphs, key=lambda holder: -sum(node.end - node.start for node in paragraphs[holder]))[:2]:
        own = paragraphs[holder]
        cell = joined(Excerpt.of(node.text, node) for node in own)
        first = layout.run_at[own[0].start]
        yield ValueSpot(
            "items", cell, first, _last_run(layout, first, own[-1]), holder, hints=hints_of(holder, len(cell.text))
        )


def _header_above(layout: PageLayout, run: Node) -> int | None:
    """Find the run of the header above a cell that starts at this run, in a table of a header and one row."""
    cell = next((node for node in wrappers_of(run) if node.tag == "td" and node.start == run.start), None)
    table = cell and next((node for node in wrappers_of(cell) if node.tag == "table"), None)
    if not cell or not table or not cell.parent or table.stop - table.index > _MOST_RUNS_AFTER_A_CAPTION:
        return None
    rows = [node for node in table.walk() if node.tag == "tr"]
    if len(rows) != 2 or rows[1] is not cell.parent or len(rows[0].children) != len(rows[1].children):
        return None
    header = rows[0].children[rows[1].children.index(cell)]
    return layout.run_at.get(header.start) if 0 < header.end - header.start <= LONGEST_CAPTION else None


def _excerpt(layout: PageLayout, start: int, end: int, node: Node) -> Excerpt:
    return Excerpt.of(collapse(layout.text[start:end]).strip(_EDGES).removeprefix("- "), node)


def hints_of(node: Node, length: int) -> list[str]:
    """The markup of the elements that hold little more than the value, the nearest first."""
    hints = []
    for element in [node, *wrappers_of(node)]:
        if element is not node and element.end - element.start > 1.3 * length + 25:
            break
        hints += [f"@{name}" for name in (element.attrs.get("itemprop") or "").split()]
        hints += [f".{name}" for name in [*element.classes[:4], *map(element.attrs.get, _HINT_ATTRIBUTES)] if name]
        hints.append(element.tag)
    return hints


def embedded_spots(layout: PageLayout) -> Iterator[ValueSpot]:
    """Yield a spot for each embedded key of the page's subject, with all its values, and for the page's title."""
    for syntax, keys, values in layout.embedded:
        distinct: dict[str, EmbeddedValue] = {value.text: value for value in values}
        telling = (
            keys[:-1] if len(keys) > 1 and (keys[-1] in _OWN_VALUE_KEYS or keys[-2:] == ("image", "url")) else keys
        )
        caption = " ".join(key for key in telling if key not in ("offers", "aggregateRating", "itemListElement"))
        joint = "; " if any("," in text or len(text) > 30 for text in distinct) else ", "
        cell = joined((_bare(value, keys[-1]) for value in distinct.values()), joint)
        yield ValueSpot("embedded", cell, caption=caption, hints=(syntax, *(f"@{key}" for key in reversed(keys))))
    if head := layout.page.dom.css_first("title"):
        for title in layout.titles:
            if title in (layout.page.title or ""):
                yield ValueSpot("title", Excerpt.of(title, EmbeddedValue(title, layout.page, head)), caption="title")


def _bare(value: EmbeddedValue, key: str) -> Excerpt:
    """The value without the address of its vocabulary, as in "https://schema.org/InStock"."""
    cell = Excerpt.of(value.text, value)
    return cell.part(value.text.rindex("/") + 1) if "schema.org/" in value.text and key != "url" else cell
