"""Finds everything on a page that makes a table, in the order that `read` and `tabulate` number them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rowmill.layouts.pages import Analysis, Record, Region, analysis_of
from rowmill.layouts.pages.node_labels import first_text, label_of
from rowmill.layouts.pages.outline import TAG_BIT, dice, mask_of, outline_of
from rowmill.layouts.pages.regions.placement import ASIDE_WEIGHT
from rowmill.layouts.pages.regions.region import shown, worded
from rowmill.layouts.pages.sample_statistics import sample, share
from rowmill.layouts.pages.tables.assembly import rows_of
from rowmill.layouts.pages.tables.grids import tables_of, whole_page_table
from rowmill.lazy import lazy_regex
from rowmill.page import TEXT, Node, Page
from rowmill.page.embedded import EmbeddedList, item_lists
from rowmill.page.visibility import HEADINGS

_CODE = lazy_regex(r"highlight|lang(?:uage)?-|source-?code|prettyprint|hljs|brush|syntax|code", re.I)

LEAST_CHANCE = 0.2  # Below this, rows are unlikely to be the page's content.
_MOST_EMBEDDED_LISTS = 10
_TOO_FEW_TO_LEAD = 3  # Items of an embedded list, for it to come before what is shown.
_DECLARED_CHANCE = 0.7
_UNDECLARED_CHANCE = 0.5
_TOO_SHORT_FOR_A_LIST = 100  # Characters.
_LONG_LINE = 60
_PARAGRAPH_LENGTH = 160
_ARTICLE_PARAGRAPHS = 3
_SECTION_SHARE = 0.7
_SURE_CHANCE = 0.9
_RECORD_TEXT_READ = 1_200
_PROSE_LINE = 120
_FEWEST_PREFORMATTED_LINES = 3
_CODE_LINE_SHARE = 0.2
_MAIN_REGION_BONUS = 0.2
_LEAST_LIKENESS = 1.4  # Of 2: half is for the markup, and half for the place.
_LEVELS_COMPARED = 10


class Preformatted(NamedTuple):
    """A `<pre>` block, and its share of the page's text."""

    block: Node
    main: float
    more: str = ""  # The like text of further pages.

    @property
    def start(self) -> int:
        """The first line's indent lies before the block's first text, and columns depend on it."""
        return self.block.tree.text.rfind("\n", 0, self.block.start) + 1

    @property
    def text(self) -> str:
        return self.block.tree.text[self.start : self.block.end] + self.more


Find = Region | Preformatted | EmbeddedList


def finds(page: Page) -> list[Find]:
    """The page's tables, best first.

    What is embedded for programs is seldom all that is shown, so it goes after the best of that, unless nothing
    that is shown is likely to be content. Only then is a framework's state looked at.
    """
    return page.derived(finds, lambda: _finds(page))


def _finds(page: Page) -> list[Find]:
    whole = whole_page_table(page)
    if whole and whole.records[0][0].start + len(page.text) - whole.records[-1][-1].end < _TOO_SHORT_FOR_A_LIST:
        return [whole]
    analysis = analysis_of(page)
    found = [region for region in analysis.tables if not _is_prose(region)]
    regions = list(_each_table_once([whole, *found] if whole else found))
    visible: list[Region | Preformatted] = [*regions]
    for block in _blocks(analysis):
        later = (at for at, one in enumerate(visible) if one.main < block.main and not _holds(one, block))
        visible.insert(next(later, len(visible)), block)
    if visible and chance_of(visible[0]) >= LEAST_CHANCE:
        has_declared = "itemListElement" in page.html
        declared = [one for one in item_lists(page, ["json-ld"]) if one.declared] if has_declared else []
        return [visible[0], *declared, *visible[1:]]
    embedded = [one for one in item_lists(page) if one.declared or one.wording][:_MOST_EMBEDDED_LISTS]
    is_article = has_prose(page)
    first = [one for one in embedded if not visible or (len(one.items) > _TOO_FEW_TO_LEAD and not is_article)]
    return [*first, *visible[:1], *(one for one in embedded if one not in first), *visible[1:]]


def _holds(find: Region | Preformatted, block: Preformatted) -> bool:
    """Whether the block is in one of some likely records, as in a post of a thread."""
    if isinstance(find, Preformatted):
        return False
    return find.content > 0.5 and find.records[0][0].start < block.start < find.records[-1][-1].end


def chance_of(find: Find) -> float:
    """The chance that its rows are records of the page's content."""
    if isinstance(find, EmbeddedList):
        return _DECLARED_CHANCE if find.declared else _UNDECLARED_CHANCE
    return analysis_of(find.records[0][0].tree.page).content(find) if isinstance(find, Region) else find.main


def has_prose(page: Page) -> bool:
    """Whether the page has several paragraphs. They are measured in bytes, since some scripts need few characters."""
    lines = (line for line in page.text.split("\n") if len(line) > _LONG_LINE)
    return sum(len(line.encode(errors="replace")) > _PARAGRAPH_LENGTH for line in lines) >= _ARTICLE_PARAGRAPHS


def _is_prose(region: Region) -> bool:
    """Whether the records are only the paragraphs or the sections of a text."""
    middle = region.records[len(region.records) // 2]
    if middle[0].tag in ("li", "tr"):
        return False
    some = sample(region.records)
    if share(map(_is_section, some)) >= _SECTION_SHARE:
        return True
    if region.content < _SURE_CHANCE and share(map(_is_paragraph, some)) >= 0.5:
        return True
    if region.content >= LEAST_CHANCE or (len(middle) == 1 and middle[0].attrs and middle[0].tag != "p"):
        return False
    return share(max(map(len, shown(record)[:_RECORD_TEXT_READ].split("\n"))) > _PROSE_LINE for record in some) >= 0.5


def _is_paragraph(record: Record) -> bool:
    """Whether it is a long line that starts with no link or term."""
    node = record[0]
    if len(record) > 1 or node.tag not in ("p", TEXT) or first_text(node).parent not in (node, node.parent):
        return False
    return len(node.shown) > _LONG_LINE and "\n" not in node.shown


def _is_section(record: Record) -> bool:
    """Whether it is a heading, which is no link or question, over nothing but long paragraphs."""
    heading, *rest = worded(record)
    if heading.tag not in HEADINGS or mask_of(heading) & TAG_BIT["a"] or heading.shown.endswith("?"):
        return False
    return (
        bool(rest)
        and all(node.tag == "p" for node in rest)
        and min(len(node.shown) for node in rest[:2]) > _PARAGRAPH_LENGTH
    )


def _each_table_once(regions: list[Region]) -> Iterator[Region]:
    """Drop each region that repeats an earlier one's `<table>`, as a second kind of row does."""
    earlier: dict[Node, Region] = {}
    rows: dict[Region, set[Node]] = {}
    for region in regions:
        tables = tables_of(region.records)
        if first := next((earlier[table] for table in tables if table in earlier), None):
            if first not in rows:
                rows[first] = {record[0] for record in rows_of(first).records}
            if any(record[0] in rows[first] for record in region.records):
                continue
        for table in tables:
            earlier.setdefault(table, region)
        yield region


def _blocks(analysis: Analysis) -> Iterator[Preformatted]:
    """Find preformatted text. Each block counts for its share of the page."""
    tree = analysis.outline.tree
    for node in tree.nodes if analysis.outline.masks[0] & TAG_BIT["pre"] else ():
        if (
            node.tag == "pre"
            and node.shown.strip().count("\n") + 1 >= _FEWEST_PREFORMATTED_LINES
            and not _is_code(node)
        ):
            weight = ASIDE_WEIGHT if analysis.is_aside(node) else 1
            yield Preformatted(node, weight * (node.end - node.start) / len(tree.text))


def _is_code(block: Node) -> bool:
    """Whether a `<pre>` is a program: it or an element near it says so, or its words are coloured."""
    near = [*block.children[:1], block, *islice(block.ancestors(), 2)]
    is_coloured = sum("class" in node.attrs for node in block.walk()) > block.shown.count("\n")
    is_named = any(_CODE.search(node.attrs.get("class") or "") for node in near)
    return (
        is_coloured
        or is_named
        or share(line.rstrip()[-1:] in tuple("{};") for line in block.shown.split("\n")) > _CODE_LINE_SHARE
    )


def like_region(model: Sequence[Record], page: Page) -> Region | None:
    """Find the records on another page of a site that are like these. There may be only one."""
    example = model[len(model) // 2]
    mask, place = outline_of(example[0]).mask(example), _place(example[0])
    analysis = analysis_of(page)

    def likeness(record: Record) -> float:
        is_like = record[0].tag == example[0].tag and (len(record) > 1) == (len(example) > 1)
        return is_like * (
            dice(analysis.outline.mask(record), mask) + share(map(set(place).__contains__, _place(record[0])))
        )

    scored = [(likeness(region.records[len(region.records) // 2]), region) for region in analysis.regions]
    if alike := {region: score for score, region in scored if score >= _LEAST_LIKENESS}:
        return max(alike, key=lambda region: alike[region] + region.main * _MAIN_REGION_BONUS)
    written = (node for node in page.nodes if node.tag == example[0].tag and node.end > node.start)
    lone = [node for node in written if likeness((node,)) >= _LEAST_LIKENESS]
    return Region([(max(lone, key=lambda node: likeness((node,))),)], is_judged=True) if lone else None


def _place(node: Node) -> list[tuple[object, ...]]:
    above = [node, *node.ancestors()][:_LEVELS_COMPARED]
    return [(height, *label_of(one)) for height, one in enumerate(above) if one.tag not in ("body", "html")]
