"""Regions as tables: records with fields, lists of plain text, and the headings that break them up."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rowmill import limits
from rowmill.discover.drafts import Draft, Field
from rowmill.lists.api import split_list
from rowmill.lists.naming import name_of
from rowmill.page import Node
from rowmill.page.visibility import HEADINGS
from rowmill.records import Record, columns_of
from rowmill.records.names import markup_name
from rowmill.records.outline import Outline
from rowmill.records.region import shown, text_of, walk
from rowmill.table import TextOrigin
from rowmill.text.tokens import WORD, Span

MOST_TEXT_COLUMNS = 18

_MARKING = frozenset({"a", "b", "i", "em", "strong", "cite", "code", "q", "small", "time"})
_GROUP_TAGS = HEADINGS | {"dt", "caption", "summary", "legend"}
_LONGEST_SPLIT = 1_000
_HEADING_REACH = 200
_ALIGNED = 0.9


def draft_of(records: Sequence[Record], outline: Outline, *, splitting: bool = True) -> Draft:
    records, groups = _unnested(records)
    groups = groups or _headings(records)
    is_plain = is_plain_list(records)
    if splitting and is_plain:
        fields, scores = _split(records)
    else:
        fields, scores = _aligned(records, outline)
    # The first column is what a reader takes a row to be, so a heading follows the record's own text.
    return Draft(records, [*fields, *groups], scores, is_plain=is_plain)


def _aligned(records: Sequence[Record], outline: Outline) -> tuple[list[Field], list[float]]:
    fields = []
    for column in columns_of(records, outline, MOST_TEXT_COLUMNS):
        nodes = {row: fill[0] if len(fill) == 1 else fill[0].parent or fill[0] for row, fill in column.fills.items()}
        values = column.values
        caption = name_of(list(values.values())[:20]) if all(":" in text[:32] for text in values.values()) else None
        name = column.caption or caption or markup_name(fill[0] for fill in column.fills.values())
        fields.append(Field(name, values, nodes))
    usual = [field for field in fields if len(field.values) > len(records) / 2]
    filled = Counter(row for field in usual for row in field.values)
    return fields, [_ALIGNED * min(1, 0.3 + filled[row] / max(1, len(usual))) for row in range(len(records))]


def is_plain_list(records: Sequence[Record]) -> bool:
    """Whether each item is one run of text, rather than fields in elements of their own."""
    sample = records[:: max(1, len(records) // 30)]
    texts = [shown(record) for record in sample]
    if sum("\n" in text or "\t" in text or len(text) > _LONGEST_SPLIT for text in texts) > len(texts) / 4:
        return False
    fielded = 0
    for record in sample:
        parts = [node for node in record if node.end > node.start]
        while len(parts) == 1 and parts[0].children:
            parts = [node for node in parts[0].children if node.end > node.start]
        elements = [node for node in parts if not node.is_text]
        named = sum(
            node.tag not in ("a", "sup") and bool(node.attrs.get("class") or node.attrs.get("itemprop"))
            for node in elements
        )
        loose = sum(len(WORD.findall(node.shown)) for node in parts if node.is_text)
        glued = len(elements) == len(parts) and any(a.end == b.start for a, b in pairwise(parts))
        fielded += len(elements) > 1 and (glued or (named > 0 and loose == 0) or (named > 1 and loose < 3))
    return fielded <= len(sample) * 0.6


def line_and_marks(record: Record) -> tuple[str, list[Span], list[Node]]:
    """A record as a line for `split`, with its inline elements and the spans that they cover."""
    start = record[0].start
    line = record[0].tree.text[start : record[-1].end].replace("\n", " ")
    marked = [node for node in walk(record) if node.tag in _MARKING and node.end > node.start]
    return line, [(node.start - start, node.end - start) for node in marked], marked


def is_menu(lines: Sequence[str], marks: Sequence[Sequence[Span]]) -> bool:
    """Whether the items are whole links of plain words, which no splitter need look at."""
    whole = sum(any(end - start == len(line) for start, end in spans) for line, spans in zip(lines, marks, strict=True))
    return whole > 0.9 * len(lines) and sum(not line.replace(" ", "").isalpha() for line in lines) < len(lines) / 2


def _split(records: Sequence[Record]) -> tuple[list[Field], list[float]]:
    lines, marks, marked = zip(*map(line_and_marks, records), strict=True)
    if is_menu(lines, marks) or max(map(len, lines)) > limits.LINE_CHARACTERS:
        nodes = {row: record[0] for row, record in enumerate(records)}
        return [Field(markup_name(nodes.values()), dict(enumerate(map(text_of, records))), nodes)], [_ALIGNED] * len(
            lines
        )
    # Markup may show a boundary that the text does not, but must not hide one that it does.
    readings = [split_list(lines, marks=marks), *([split_list(lines)] if any(marks) else [])]
    table = max(readings, key=lambda reading: len(reading.columns))
    fields = [Field(None, {}, {}) for _ in table.columns]
    for row, (cells, origins) in enumerate(zip(table.rows, table.origins, strict=True)):
        for field, cell, origin in zip(fields, cells, origins, strict=True):
            if isinstance(cell, str) and isinstance(origin, TextOrigin):
                pairs = zip(marks[row], marked[row], strict=True)
                within = (node for (start, end), node in pairs if start < origin.end and origin.start < end)
                field.values[row], field.nodes[row] = cell, next(within, records[row][0])
    return [field for field in fields if field.values], table.row_scores


def _headings(records: Sequence[Record]) -> list[Field]:
    """A column of the headings that stand between the records, if any do."""
    nodes = records[0][0].tree.nodes
    found: dict[int, Node] = {}
    for row, (before, record) in enumerate(pairwise(records), 1):
        if record[0].start - before[-1].end > 1:
            between = nodes[max(before[-1].stop, record[0].index - _HEADING_REACH) : record[0].index]
            last = (
                n for n in reversed(between) if n.tag in _GROUP_TAGS and n.end > n.start and n.stop <= record[0].index
            )
            if heading := next(last, None):
                found[row] = heading
    if not found:
        return []
    model, first = next(iter(found.values())), records[0][0].index
    earlier = (node for node in reversed(nodes[max(0, first - _HEADING_REACH) : first]) if node.tag == model.tag)
    if (current := next(earlier, None)) is None or current.classes != model.classes:
        return []
    field = Field("heading", {}, {})
    for row in range(len(records)):
        if row in found and found[row].tag == model.tag:
            current = found[row]
        field.values[row], field.nodes[row] = current.text, current
    return [field] if len(set(field.values.values())) > 1 else []


def _unnested(records: Sequence[Record]) -> tuple[Sequence[Record], list[Field]]:
    """A list of lists as rows, with a column for each level above them."""
    if any(len(record) > 1 or record[0].tag != "li" for record in records):
        return records, []
    parted = [own_and_nested(record[0]) for record in records]
    nesting = sum(bool(nested) for _, nested in parted)
    if not nesting or any(
        not own or "\n" in shown(own) or own[-1].index > (nested or own[-1:])[0].index for own, nested in parted
    ):
        return records, []
    rows: list[Record] = []
    levels: list[Field] = []
    waiting: list[tuple[Node, list[Record]]] = [(record[0], []) for record in reversed(records)]
    while waiting:
        item, above = waiting.pop()
        own, nested = own_and_nested(item)
        # Where most items head a list they are groups, and otherwise they are rows like the rest.
        if own and (not nested or 2 * nesting < len(records)):
            for level, label in enumerate(above[:MOST_TEXT_COLUMNS]):
                if level == len(levels):
                    levels.append(Field("group", {}, {}))
                levels[level].values[len(rows)], levels[level].nodes[len(rows)] = text_of(label), label[0]
            rows.append(own)
        waiting += [(child, [*above, own] if own else above) for child in reversed(nested)]
    return rows, levels


def own_and_nested(item: Node) -> tuple[list[Node], list[Node]]:
    own = [child for child in item.children if child.tag not in ("ul", "ol") and child.end > child.start]
    lists = (child for child in item.children if child.tag in ("ul", "ol"))
    return own, [inner for child in lists for inner in child.children if inner.tag == "li" and inner.end > inner.start]
