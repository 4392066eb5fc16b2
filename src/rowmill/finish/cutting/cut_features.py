"""What speaks for a cut or against it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from rowmill.finish.cutting.candidates import Cut, Halves, Stretch, look_of
from rowmill.finish.cutting.gaps import KINDS
from rowmill.lazy import lazy_regex
from rowmill.text.kinds import find
from rowmill.text.tokens import Span

_WHOLE_KINDS = ("date", "time", "decimal", "url", "money", "period")
_SENTENCE_WORD = lazy_regex(r"\b[a-zß-ÿа-я]{2,}\b")
_TRAITS = (
    "kind", "date", "length", "words", "running", "digit first", "lower first", "digit last", "stop last", "digits",
    "upper", "bracketed", "commas",
)  # fmt: skip


def cut_features(stretch: Stretch, cut: Cut, halves: Sequence[Halves]) -> dict[str, float]:
    """`halves` are the cut's, of the stretch's sample."""
    texts, count = stretch.rows.texts, len(halves)
    made = [
        (at, row, left, right)
        for at, ((row, _), (left, right)) in enumerate(zip(stretch.sample, halves, strict=True))
        if left and right
    ]
    features = {
        "rows": count,
        "filled": sum(map(bool, stretch.spans[:100])) / min(100, len(stretch.spans)),
        "depth": stretch.depth,
        "cut": len(made) / count,
        "right only": sum(not left for left, _ in halves) / count,
        "splitter's": cut.kind is None,
        "splitter's score": stretch.opinion.score,
        "by rule": stretch.opinion.by_rule,
        "splitter's cells": sum(len(stretch.cells(row, span)) for row, span in stretch.sample) / count,
        "aligned": _commonest([right[0] for _, _, _, right in made]),
        "same gap": _commonest([texts[row][left[1] : right[0]][:3] for _, row, left, right in made]),
    }
    totals = Counter(dict.fromkeys((*KINDS, "alike before", "alike after"), 0))
    columns, orders = [], []
    for at, row, left, right in made:
        text, cells = texts[row], stretch.cells(row, (left[0], right[1]))
        column = next((column for column, (start, _) in cells[1:] if left[1] - 2 <= start <= right[0] + 2), None)
        columns.append(column)
        totals["agreed"] += column is not None
        totals["in a value"] += any(start < left[1] and right[0] < end for start, end in _values(text))
        marks = stretch.rows.marks[row]
        totals["in a mark"] += any(start < left[1] - 1 and right[0] + 1 < end for start, end in marks)
        totals["at a mark"] += any(left[1] - 2 <= edge <= right[0] + 2 for span in marks for edge in span)
        totals["between digits"] += text[left[1] - 1].isdigit() and text[right[0]].isdigit()
        totals["after an initial"] += bool(
            re.fullmatch(r"\W?[A-Z]\.?", text[max(left[0], left[1] - 3) : left[1]].strip())
        )
        gaps = stretch.outer_gaps[at]
        own = next((gap for gap in gaps if gap.start <= right[0] and left[1] <= gap.end), None)
        totals["in brackets"] += own is None
        totals.update(own.kinds if own else ())
        if own and (kind := cut.kind or next(iter(own.kinds), None)):
            alike = [gap for gap in gaps if kind in gap.kinds]
            orders.append((alike.index(own), len(alike) - 1 - alike.index(own)))
            totals["alike before"] += min(3, orders[-1][0])
            totals["alike after"] += min(3, orders[-1][1])
    features |= {name: total / len(made) for name, total in totals.items()}
    features["same column"] = _commonest([column for column in columns if column is not None])
    features["same from start"], features["same from end"] = (_commonest([o[end] for o in orders]) for end in (0, 1))
    for name, side in (("left", 0), ("right", 1)):
        own_texts = [
            texts[row][slice(*span)]
            for (row, _), both in zip(stretch.sample, halves, strict=True)
            if (span := both[side])
        ]
        features |= {f"{name} {trait}": value for trait, value in _side(own_texts).items()}
    whole = _side([texts[row][slice(*span)] for row, span in stretch.sample])
    return features | {
        f"whole {trait}": whole[trait] for trait in ("kind", "length", "same look", "running", "distinct")
    }


def _commonest(values: Sequence[object]) -> float:
    return max(Counter(values).values()) / len(values) if values else 0.0


@lru_cache(maxsize=1 << 10)
def _values(text: str) -> list[Span]:
    return [span for kind in _WHOLE_KINDS for span in find(kind, text[:400])] if re.search(r"\d|://", text) else []


def _side(cells: Sequence[str]) -> dict[str, float]:
    means = {
        name: sum(values) / len(cells)
        for name, values in zip(_TRAITS, zip(*map(_traits, cells), strict=True), strict=True)
    }
    lengths = sorted(map(len, cells))
    return means | {
        "spread": lengths[0] / lengths[-1],
        "distinct": len(set(cells)) / len(cells),
        "same look": _commonest([look_of(cell) for cell in cells]),
        "same first word": _commonest([cell.split()[0] for cell in cells]),
        "same last word": _commonest([cell.split()[-1] for cell in cells]),
    }


@lru_cache(maxsize=1 << 12)
def _traits(cell: str) -> tuple[float, ...]:
    kind, bare, words = look_of(cell)[0], cell.strip('()[]"“”«» ') or cell, len(cell.split())
    return (
        kind is not None,
        kind in ("date", "time", "datetime", "year", "period"),
        len(cell),
        words,
        len(_SENTENCE_WORD.findall(cell[:300])) / min(words, 50),
        bare[0].isdigit(),
        bare[0].islower(),
        bare[-1].isdigit(),
        cell[-1] in ".!?。",
        sum(map(str.isdigit, cell[:60])) / min(60, len(cell)),
        cell.isupper(),
        cell[0] in "([（" and cell.rstrip(".")[-1:] in ")]）",
        cell.count(","),
    )
