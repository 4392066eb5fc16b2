"""Tells columns of data from buttons, fixed words and second copies, by a fitted model."""

import re
from collections.abc import Sequence
from math import log1p
from pathlib import Path
from typing import NamedTuple

from rowmill.fitted import Forest
from rowmill.layouts.pages import Column
from rowmill.layouts.pages.markup import Sense
from rowmill.layouts.pages.node_labels import Label, label_of
from rowmill.layouts.pages.regions.region_features import Features
from rowmill.layouts.pages.sample_statistics import commonest, share
from rowmill.lazy import lazy_regex
from rowmill.text.captions import usual_caption
from rowmill.text.shapes import shape_of
from rowmill.text.tokens import letters

WEIGHTS = Path(__file__).with_name("columns.npz")

_WORDING = {
    name: lazy_regex(pattern, re.I)
    for name, pattern in {
        "a digit": r"\d",
        "only a number": r"^\W*[\d.,]+\W*$",
        "money": r"[$€£¥₹₽]|zł|EUR|USD",
        "a date": r"(?:19|20)\d\d|\d:\d\d|\d[./-]\d\d?[./-]\d|\bago\b",
        "a count of counts": r"^\d+\s?(?:/|of)\s?\d+$|^(?:\d,? ){2,}|^\+\s?\d+",
        "a command": r"^\W*(?:add|view|read|see|show|more|buy|shop|share|reply|quote|report|click|learn|go|get|select"
        r"|choose|compare|save|follow|send|find|visit|watch|download|details?|continue|quick|log|sign|leave|post|like"
        r"|hide|close|open|apply|book|order|contact|edit|copy|permalink|link|top|back|next|prev|join|register|write"
        r"|mehr|weiter|zum|zur|in den|jetzt|zitieren|antworten|voir|lire|ajouter|répondre|citer|en savoir|ver|leer"
        r"|añadir|responder|leggi|comprar|подроб|читать|купить|в корзину|ответ|цит|查看|回复|更多|続き|詳細)"
        r"(?:\b|(?<=[^\x00-\x7f]))",
        "a state": r"stock|sold|sale|new\b|free|availab|lager|liefer|dispon|налич|online|offline|member|cancel|featured"
        r"|best|sponsor|verified|remote|time\b",
        "a small first letter": r"^(?-i:[a-zäöüа-я])",
        "a colon at the end": r"[:：]$",
        "an ellipsis": r"(?:\.\.\.|…)\W*$",
        "a caption inside": r"\S\s\w+:\s",
        "an address": r"https?://|www\.",
        "a template's gap": r"\{\{|\$\{|undefined|\bnull\b",
    }.items()
}
_SENSES = {(sense.name or "").lower(): sense.value for sense in Sense}

# The forest was fitted with these, so changing one calls for a refit.
_COLUMNS_COMPARED = 30
_TEXT_READ = 120
_VALUES_SEARCHED = 3
_MOST_VALUES_COUNTED = 10
_LINK_SLACK = 3  # Characters that a link may have besides the value.
_ROWS_COMPARED = 3
_NEIGHBOURS = 3


class Verdict(NamedTuple):
    """The chances that a column is data and is cut right, and that it is data but is cut wrong."""

    right: float
    garbled: float

    @property
    def data(self) -> float:
        return self.right + self.garbled


def verdicts(columns: Sequence[Column]) -> list[Verdict]:
    forest = Forest.load(WEIGHTS)
    chances = forest.chances(forest.of_rows(column_features(columns))).tolist() if columns else []
    return [Verdict(right, garbled) for _, right, garbled in chances]


def column_features(columns: Sequence[Column]) -> list[Features]:
    """Compute each column's features: its values, its markup, and how it stands to the others."""
    lengths = [sum(map(len, column.texts)) / len(column.texts) for column in columns]
    weights = [length * len(column.cells) for length, column in zip(lengths, columns, strict=True)]
    compared = sorted(columns, key=lambda column: -len(column.cells))[:_COLUMNS_COMPARED]
    spellings = _Spellings()
    found = []
    for at, column in enumerate(columns):
        before = columns[at - 1] if at else None
        found.append(
            {
                "columns": len(columns),
                "place": at / len(columns),
                "length": log1p(lengths[at]),
                "text to the most": weights[at] / max(weights),
                "same rows as the one before": bool(before and before.cells.keys() == column.cells.keys()),
                "goes on from the one before": bool(before and _goes_on(before, column)),
                "goes on in the next": at + 1 < len(columns) and _goes_on(column, columns[at + 1]),
                **_neighbourhood(column, columns[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]),
                **_values(column),
                **_markup(column),
                **_copying(column, [other for other in compared if other is not column], spellings),
            }
        )
    return found


def _neighbourhood(column: Column, near: Sequence[Column]) -> Features:
    """Fixed words are likelier data where they are marked up as the values beside them are."""
    alike = [other for other in near if other is not column and _labels(other) == _labels(column)]
    return {"like neighbours": len(alike), "varying like neighbours": sum(not other.is_constant for other in alike)}


def _labels(column: Column) -> list[Label]:
    return [label_of(node) for node in column.around(column.rows[0])]


def _goes_on(one: Column, other: Column) -> bool:
    """Whether the other's value follows this one's on the same line."""
    row = other.rows[0]
    if row not in one.fills:
        return False
    end, start = one.fills[row][-1].end, other.fills[row][0].start
    return 0 <= start - end <= 1 and one.fills[row][0].tree.text[end:start] in ("", " ")


def _values(column: Column) -> Features:
    texts = [text[:_TEXT_READ] for text in column.texts]
    different = list(dict.fromkeys(texts))[:_VALUES_SEARCHED]
    count, sizes = len(column.cells), sorted(map(len, column.texts))
    values = len({cell.text for cell in column.cells.values()})
    return {
        "rows": log1p(len(column.records)),
        "cells": log1p(count),
        "filled": count / len(column.records),
        "values": min(values, _MOST_VALUES_COUNTED),
        "variety": values / count,
        "commonest value": commonest(texts)[1],
        "commonest shape": commonest(map(shape_of, texts))[1],
        "same first word": commonest(text.partition(" ")[0] for text in texts)[1],
        "same last word": commonest(text.rpartition(" ")[2] for text in column.texts)[1],
        "longest to shortest": sizes[-1] / sizes[0],
        "words": texts[0].count(" "),
        "has a caption": bool(column.caption),
        "starts with a caption": bool(len(texts) > 1 and usual_caption(texts)),
        "has a header": bool(column.header),
        "is a cell": column.is_cell,
        "is repeated": column.repeated,
        "was cut": column.whole is not None,
        "is a sorted price": bool(column.inferred),
        **{f"has {name}": share(map(pattern.search, different)) for name, pattern in _WORDING.items()},
    }


def _markup(column: Column) -> Features:
    row = column.rows[len(column.rows) // 2]
    around = column.around(row)
    link = next((node for node in around if node.tag == "a"), None)
    address = (link.attrs.get("href") or "#") if link else ""
    own, above = column.senses
    return {
        "depth": len(around),
        "is loose text": column.fills[row][0].is_text,
        "nodes": column.fills[row][-1].stop - column.fills[row][0].index,
        "in a link": link is not None,
        "is all of a link": link is not None and link.end - link.start <= len(column.cells[row].text) + _LINK_SLACK,
        "in a link to nowhere": address.startswith(("#", "javascript")),
        "in a form": any(node.tag == "form" for node in around),
        "in a list": any(node.tag == "li" for node in around[:-1]),
        "hidden from screen readers": any(node.attrs.get("aria-hidden") == "true" for node in around),
        "has a property": any("itemprop" in node.attrs for node in around[:2]),
        **{f"named {name}": own & bit > 0 for name, bit in _SENSES.items()},
        **{f"within {name}": above & bit > 0 for name, bit in _SENSES.items()},
    }


class _Spellings(dict[tuple[Column, int], str]):
    def __missing__(self, key: tuple[Column, int]) -> str:
        cell = key[0].cells.get(key[1])
        spelling = self[key] = letters(cell.text[:_TEXT_READ]) if cell else ""
        return spelling


def _copying(column: Column, others: Sequence[Column], spellings: _Spellings) -> Features:
    """Measure the greatest share of a column's values that equal, hold or lie in those of one other column."""
    rows = column.rows[:: -(-len(column.rows) // _ROWS_COMPARED)]
    found = dict.fromkeys(
        ("equals an earlier", "equals a later", "lies in another", "holds another", "share held"), 0.0
    )
    for other in others:
        equal = inside = outside = held = 0.0
        for row in rows:
            if (theirs := spellings[other, row]) and (ours := spellings[column, row]):
                if ours == theirs:
                    equal += 1
                elif ours in theirs:
                    inside += len(ours) > 1
                elif theirs in ours and len(theirs) > 1:
                    outside, held = outside + 1, held + len(theirs) / len(ours)
        if equal:
            row = next(row for row in rows if row in other.cells)
            name = "equals an earlier" if other.fills[row][0].index < column.fills[row][0].index else "equals a later"
            found[name] = max(found[name], equal / len(rows))
        if inside or outside:
            for name, count in (("lies in another", inside), ("holds another", outside), ("share held", held)):
                found[name] = max(found[name], count / len(rows))
    return found
