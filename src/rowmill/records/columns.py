"""From aligned parts to the columns that a person would want: no captions, repeats or noise."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rowmill.page import Node
from rowmill.records.alignment import Slot, align
from rowmill.records.outline import Outline
from rowmill.records.region import Record, text_of
from rowmill.text.shapes import shape_of
from rowmill.text.tokens import WORD

_LONGEST_CAPTION = 40
_NEARLY_EMPTY = 0.12
_MERGE_REACH = 3
_MOST_COMPARED = 30
_SIGN = re.compile(r"[$€£¥₹%+-]|[✓✔✗✘★☆]+")


@dataclass
class Column:
    """By record number, the nodes of each value and its text."""

    fills: dict[int, Record]
    values: dict[int, str]
    repeated: bool = False
    caption: str | None = None

    @property
    def first(self) -> Node:
        return next(iter(self.fills.values()))[0]


def columns_of(records: Sequence[Record], outline: Outline, most: int) -> list[Column]:
    """At most so many columns, in reading order. Every record with text has a value in one."""
    columns = [column for slot in align(records, outline) if (column := _column(slot)).values]
    kept = _without_repeats(_merged(_without_constants(columns, len(records))))
    kept = [column for column in kept if len(column.values) > max(_NEARLY_EMPTY * len(records), len(records) > 4)]
    chosen = {id(column) for column in sorted(kept, key=_information, reverse=True)[:most]}
    kept = [column for column in kept if id(column) in chosen] or [Column({}, {})]
    main = max(kept, key=lambda column: sum(min(len(value), 60) for value in column.values.values()))
    for number in set(range(len(records))).difference(*(column.values for column in kept)):
        main.fills[number], main.values[number] = records[number], text_of(records[number])
    return kept


def _column(slot: Slot) -> Column:
    values = {}
    for number, fill in sorted(slot.fills.items()):
        text = fill[0].text if len(fill) == 1 else _joined(fill)
        if WORD.search(text) or _SIGN.fullmatch(text):
            values[number] = text
    return Column({number: slot.fills[number] for number in values}, values, slot.repeated)


def _joined(fill: Record) -> str:
    texts = [node.text for node in fill]
    is_list = len({node.tag for node in fill}) == 1 and not fill[0].is_text and max(map(len, texts)) < 60
    return ", ".join(texts) if is_list and fill[0].tag != "p" else text_of(fill)


def _information(column: Column) -> float:
    return len(column.values) + 2 * len(set(column.values.values()))


def _without_constants(columns: list[Column], records: int) -> list[Column]:
    """A constant text is a caption, which names the next column, or furniture. A badge that few have stays."""
    kept = []
    caption: Column | None = None
    for column, following in zip(columns, [*columns[1:], None], strict=False):
        text, count = Counter(column.values.values()).most_common(1)[0]
        is_label = text.endswith((":", "：")) or column.first.element.tag in ("dt", "label", "th")
        leads = following is not None and following.values.keys() <= column.values.keys()
        constant = count == len(column.values) and (count > 1 or (is_label and records > 1))
        if constant or (count > 0.9 * len(column.values) and is_label):
            is_badge = count < 0.7 * records and not is_label and not _is_control(column.first)
            if not is_badge or (leads and following and len(following.values) == count):
                caption = column if is_label and len(text) <= _LONGEST_CAPTION else None
                continue
        if caption and len(caption.values.keys() & column.values.keys()) > len(column.values) / 2:
            column.caption = next(iter(caption.values.values())).strip(":： ,|·-")
        caption = None
        dull = len(set(column.values.values())) < 4 < records
        if not (dull and _is_control(column.first, links=count > 0.85 * records)):
            kept.append(column)
    return kept


def _is_control(node: Node, links: bool = True) -> bool:
    near = [node, *list(node.ancestors())[:3]]
    return any(above.tag == "button" or (links and above.tag == "a" and above.text == node.text) for above in near)


def _merged(columns: list[Column]) -> list[Column]:
    """Join neighbours that no record fills both of, and that look alike: one field, marked up in two ways."""
    merged: list[Column] = []
    for column in columns:
        for earlier in reversed(merged[-_MERGE_REACH:]):
            same_caption = earlier.caption == column.caption
            if same_caption and not earlier.values.keys() & column.values.keys() and _shapes(earlier) & _shapes(column):
                earlier.fills = dict(sorted({**earlier.fills, **column.fills}.items()))
                earlier.values = dict(sorted({**earlier.values, **column.values}.items()))
                earlier.repeated |= column.repeated
                break
        else:
            merged.append(column)
    return merged


def _shapes(column: Column) -> set[str]:
    values = list(column.values.values())[:20]
    if len(set(values)) == 1 < len(values):
        return {values[0]}
    return {shape for shape, count in Counter(map(shape_of, values)).items() if count > len(values) / 4}


def _without_repeats(columns: list[Column]) -> list[Column]:
    """Drop a column that only says again what a fuller one says."""
    kept: list[Column] = []
    holders: dict[tuple[int, str], list[int]] = {}
    for column in sorted(columns, key=lambda column: -len(column.values)):
        same = Counter(at for pair in column.values.items() for at in holders.get(pair, ()))
        if max(same.values(), default=0) < 0.9 * len(column.values) or column.caption:
            for pair in column.values.items():
                holders.setdefault(pair, []).append(len(kept))
            kept.append(column)
    chosen = {id(column) for column in kept if not any(_rephrases(column, other) for other in kept[:_MOST_COMPARED])}
    return [column for column in columns if id(column) in chosen]


def _rephrases(column: Column, other: Column) -> bool:
    """Whether each value is another column's in the same frame of words, as "Follow Ann" is."""
    frames = set()
    for number, value in column.values.items():
        inner = other.values.get(number, value)
        if inner == value or inner not in value or inner.isdigit():
            return False
        frames.add(value.replace(inner, "", 1))
    return len(frames) == 1 < len(set(column.values.values())) - 1
