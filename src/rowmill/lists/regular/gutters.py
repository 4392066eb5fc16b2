"""Whether a strip that the lines leave blank parts two columns, or is a space that their values happen to share."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import NamedTuple

from rowmill.fitted import Forest
from rowmill.lazy import lazy_regex
from rowmill.text.kinds import kind_of
from rowmill.text.placed import NEAR, WIDE, Word, Words, phrases

WEIGHTS = Path(__file__).parent / "weights" / "gutters.npz"

_PAIRS_LOOKED_AT = 12
_SIGN = lazy_regex(r"[$€£¥₹*<>~≈+±%]|R\$|[CD]R|[AP]M")
_GROUPED = lazy_regex(r"[^\w\s]{0,3}\d{1,3} \d{3}(?:[.,]\d+)?[^\w\s]{0,2}")
_TRAITS = {
    "number": lazy_regex(r"\W?\d[\d.,]*\W?"),
    "code": lazy_regex(r"(?=.*\d)(?=.*[^\d.,]).{2,}"),
    "lower": lazy_regex(r"[a-z]+"),
    "title": lazy_regex(r"[A-Z][a-z]+"),
    "upper": lazy_regex(r"[A-Z]+"),
    "marks": lazy_regex(r"\W+"),
    "comma": lazy_regex(r".*[,:]"),
    "bracket": lazy_regex(r"[(\[].*"),
    "sign": _SIGN,
}


class Valley(NamedTuple):
    left: float
    right: float
    crossing: int  # The lines that have ink in it.

    @property
    def cut(self) -> float:
        return self.right - NEAR


@dataclass
class Gutter:
    """A valley and what stands beside it, in each line that has words right after it."""

    valley: Valley
    start: float  # Of the column before it.
    lines: int
    tightness: float  # The share of all valleys that are one space wide.
    names: Words
    ruler: Words
    before: list[Words] = field(default_factory=list)
    after: list[Words] = field(default_factory=list)


def parts_columns(gutter: Gutter) -> bool:
    if not gutter.after or _groups_digits(gutter):
        return False
    forest = Forest.load(WEIGHTS)
    return bool(forest.sums(forest.of_rows([gutter_features(gutter)]))[0, 0] > 0)


def _groups_digits(gutter: Gutter) -> bool:
    """Whether it is the space in numbers such as "12 345,60", over which the header has no second name."""
    pairs = [(before[-1], after[0]) for before, after in zip(gutter.before, gutter.after, strict=True) if before]
    if not (gutter.names and pairs) or not all(
        right.left - left.right < WIDE and _GROUPED.fullmatch(f"{left.text} {right.text}") for left, right in pairs
    ):
        return False
    names = [_most_over(gutter.names, side) for side in zip(*pairs, strict=True)]
    return None in names or names[0] is names[1]


def alignment(edges: Iterable[float]) -> tuple[float, float]:
    """The commonest of some edges, and the share of them that are in line with it."""
    ordered = sorted(edges)
    counts = {edge: bisect_right(ordered, edge + NEAR) - bisect_left(ordered, edge - NEAR) for edge in set(ordered)}
    best = max(sorted(counts), key=counts.__getitem__, default=0.0)
    return best, counts.get(best, 0) / (len(ordered) or 1)


def gutter_features(gutter: Gutter) -> dict[str, float]:
    count, valley, gaps = len(gutter.after), gutter.valley, _gaps(gutter)
    befores = [words for words in gutter.before if words]
    narrow = sum(gap < WIDE for gap in gaps)
    left, on_left = alignment(words[0].left for words in gutter.after)
    right, on_right = alignment(words[-1].right for words in gutter.after)
    pairs = [pair for pair in zip(gutter.before, gutter.after, strict=True) if pair[0]][:_PAIRS_LOOKED_AT]
    return {
        "lines": min(gutter.lines, 30),
        "witnesses": min(count, 30),
        "filled": count / gutter.lines,
        "alone": 1 - len(gaps) / count,
        "narrow": narrow / count,
        "padded": min(len(gaps) - narrow, 10),
        "least gap": min(gaps, default=9.0),
        "middle gap": median(gaps or [9.0]),
        "crossing": valley.crossing / (valley.crossing + count),
        "tightness": gutter.tightness,
        "typeset": valley.left % 1 != 0,
        "first": gutter.start < 0,
        "flush left": on_left,
        "flush right": on_right,
        "before flush right": alignment(words[-1].right for words in befores)[1],
        "one value": sum(kind_of(_text([*a, *b])) is not None for a, b in pairs) / (len(pairs) or 1),
        "one value at gap": sum(kind_of(_text([a[-1], b[0]])) is not None for a, b in pairs) / (len(pairs) or 1),
        **_side("before", befores, -1),
        **_side("after", gutter.after, 0),
        **_over("name", gutter.names, gutter, left, right),
        **_over("stroke", gutter.ruler, gutter, left, right),
        "names run together": 1 - len(phrases(gutter.names)) / len(gutter.names) if gutter.names else -1,
    }


def _gaps(gutter: Gutter) -> list[float]:
    return [
        after[0].left - before[-1].right for before, after in zip(gutter.before, gutter.after, strict=True) if before
    ]


def _text(words: Words) -> str:
    return " ".join(word.text for word in words)


def _side(side: str, cells: Sequence[Words], nearest: int) -> dict[str, float]:
    cells = cells[:: len(cells) // _PAIRS_LOOKED_AT or 1]
    count, texts = len(cells) or 1, [words[nearest].text[:60] for words in cells]
    return {
        f"{side} variety": len(set(texts)) / count if len(set(texts)) > 1 else 0,
        f"{side} length": sum(map(len, texts)) / count,
        f"{side} words": sum(map(len, cells)) / count,
        f"{side} value": sum(kind_of(_text(words)) is not None for words in cells) / count,
        **{
            f"{side} {name}": sum(bool(form.fullmatch(text)) for text in texts) / count
            for name, form in _TRAITS.items()
        },
    }


def _over(what: str, marks: Words, gutter: Gutter, left: float, right: float) -> dict[str, float]:
    """How the header's words, or the ruler's strokes, stand over the two sides. All is -1 where there are none."""
    befores = [words[-1] for words in gutter.before if words]
    own = _most_over(marks, [words[0] for words in gutter.after])
    other = _most_over(marks, befores)
    earlier = [mark for mark in marks if mark.right > gutter.start + NEAR and mark.right <= gutter.valley.right]
    later = [mark for mark in marks if mark.left >= gutter.valley.left - NEAR]
    reach = max(words[-1].right for words in gutter.after)
    features = {
        "after": own is not None,
        "before": other is not None,
        "shared": own is not None and own is other,
        "in column": min(len(earlier), 3),
        "gap": min(later[0].left - earlier[-1].right, 9) if earlier and later else 0,
        "starts within": bool(later) and later[0].left < reach,
        "flush left": any(abs(mark.left - left) <= NEAR for mark in later),
        "flush right": any(abs(mark.right - right) <= NEAR for mark in later),
        "to come": min(len(later), 3),
        "spans": any(mark.left < gutter.valley.left and mark.right > gutter.valley.right for mark in marks),
        "lower": bool(later and earlier) and later[0].text[0].islower() and not earlier[-1].text[0].islower(),
        "bracket": bool(later) and later[0].text[0] in "([",
    }
    return {f"{what} {name}": float(value) if marks else -1.0 for name, value in features.items()}


def _most_over(marks: Words, words: Words) -> Word | None:
    words = words[:: len(words) // _PAIRS_LOOKED_AT or 1]
    if not words:
        return None
    start, end = min(word.left for word in words), max(word.right for word in words)
    near = [mark for mark in marks if mark.left < end and mark.right > start]
    overlaps = [sum(max(0.0, min(w.right, mark.right) - max(w.left, mark.left)) for w in words) for mark in near]
    return near[overlaps.index(max(overlaps))] if any(overlaps) else None
