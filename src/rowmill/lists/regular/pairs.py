"""Lines of `key: value` or `key=value` pairs. A pair is a cell, and its key decides its column."""

import re
from collections import Counter
from collections.abc import Sequence

from rowmill import limits
from rowmill.lazy import lazy_regex
from rowmill.lists.layout import Layout, Row
from rowmill.lists.punctuation import bullet_end
from rowmill.lists.regular.sampling import SURE, sample_of

_NAME = r"[^\W\d][\w.-]{0,30}"
_QUOTED = r'"[^"]{0,2000}"'
# The first finds keys of several words after a separator; the second, keys of one word after a space.
_KEYS = (
    lazy_regex(
        rf"(?:^|(?<=[,;|\t\n])|(?<=  )|(?<= [-–•] )) ?({_NAME}(?: {_NAME}){{0,3}}) ?(?:[=：]|:(?!//))|{_QUOTED}"
    ),
    lazy_regex(rf"(?<![^\s,;|&])({_NAME})(?:[=：]|:(?!//))|{_QUOTED}"),
)
_BETWEEN = " \t\n,;|&•"
_MOST_KEYS = 100


def split_pairs(lines: Sequence[str]) -> Layout | None:
    sample = sample_of(lines)
    if len(sample) < 2 or not any(mark in sample[0] for mark in ":=："):
        return None
    best: tuple[int, re.Pattern[str], set[str]] | None = None
    for pattern in _KEYS:
        found = [_keys(line, pattern) for line in sample]
        counts = Counter(key for keys in found for key in {key for key, _ in keys})
        usual = {key for key, count in counts.items() if count > len(sample) / 2}
        opening = sum(bool(keys) and keys[0][1] == bullet_end(line) for keys, line in zip(found, sample, strict=True))
        weight = sum(counts[key] for key in usual)
        if len(usual) > 1 and opening >= 0.8 * len(sample) and (best is None or weight > best[0]):
            best = weight, pattern, usual
    return best and _layout(lines, best[1])


def _keys(line: str, pattern: re.Pattern[str]) -> list[tuple[str, int]]:
    start = bullet_end(line)
    return [(match[1].casefold(), start + match.start(1)) for match in pattern.finditer(line[start:]) if match[1]]


def _layout(lines: Sequence[str], pattern: re.Pattern[str]) -> Layout | None:
    found = []
    for line in lines:
        keys = _keys(line, pattern)
        found.append(keys if keys and keys[0][1] == bullet_end(line) else [("", bullet_end(line)), *keys])
    order: list[str] = []
    shapes = Counter(tuple(key for key, _ in keys) for keys in found)
    for shape in sorted(shapes, key=lambda shape: (-len(shape), -shapes[shape])):
        _merge(order, shape)
        if len(order) > min(_MOST_KEYS, limits.COLUMNS):
            return None
    rows = []
    for line, keys in zip(lines, found, strict=True):
        row: Row = [None] * len(order)
        column = -1
        for (key, start), (_, end) in zip(keys, [*keys[1:], ("", len(line))], strict=True):
            column = order.index(key, column + 1)
            text = line[start:end].rstrip(_BETWEEN)
            row[column] = start, start + len(text[:-2] if text.endswith((" -", " –")) else text)
        rows.append(row)
    used = [at for at in range(len(order)) if any(row[at] for row in rows)]
    return Layout([[row[at] for at in used] for row in rows], [SURE] * len(rows))


def _merge(order: list[str], keys: Sequence[str]) -> None:
    """Add columns until the keys occur among them in their order. Cells never change places in a line."""
    at = 0
    for key in keys:
        if key not in order[at:]:
            order.insert(at, key)
        at = order.index(key, at) + 1
