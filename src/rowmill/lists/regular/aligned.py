"""Columns made with spaces: of fixed width, or parted by runs of them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rowmill.lists.layout import Layout, Row, trimmed
from rowmill.lists.punctuation import bullet_end
from rowmill.lists.regular.sampling import SURE, sample_of
from rowmill.text.kinds import kind_of
from rowmill.text.tokens import Span

_PADDING = re.compile(r"\S\s{2,}\S")
_AFTER_SENTENCE = re.compile(r"[a-z][.:,!?]  (?=\S)|^\W*\d+[.)]\s+")
_FIELD = re.compile(r"\S+(?:\s\S+)*")
_INK = re.compile(r"\S+")
_FEWEST_WITNESSES = 3


def split_aligned(lines: Sequence[str]) -> Layout | None:
    sample = sample_of(lines)
    padded = sum(bool(_PADDING.search(_AFTER_SENTENCE.sub("", line[bullet_end(line) :]))) for line in sample)
    if padded < len(sample) / 2:
        return None
    by_runs: list[Row] = [[match.span() for match in _FIELD.finditer(line, _start(line))] for line in lines]
    even = len(set(map(len, by_runs))) == 1
    bands = _bands(lines, sample)
    if len(bands) > 1 and (not even or len(bands) >= len(by_runs[0])):
        rows = [[trimmed(line, start, min(end, len(line))) for start, end in bands] for line in lines]
        cells = [line[span[0] : span[1]] for line, row in zip(lines, rows, strict=True) for span in row if span]
        if sum(bool(_PADDING.search(cell)) and not kind_of(" ".join(cell.split())) for cell in cells) <= len(lines) / 4:
            return Layout(rows, [SURE] * len(rows))
    return Layout(by_runs, [SURE] * len(lines)) if even else None


def _start(line: str) -> int:
    return bullet_end(line) if line.lstrip()[0] in "•◦▪" else 0


def _bands(lines: Sequence[str], sample: Sequence[str]) -> list[Span]:
    """The ranges of positions between the gutters that every line leaves blank."""
    ink = bytearray(max(map(len, lines)))
    for start, end in {match.span() for line in lines for match in _INK.finditer(line, _start(line))}:
        ink[start:end] = b"x" * (end - start)
    strips = [match.span() for match in re.finditer(b"x+", ink)]
    bands = strips[:1]
    for (_, gap), strip in pairwise(strips):
        if strip[0] - gap > 1 or _is_gutter(sample, bands[-1], strip):
            bands.append(strip)
        else:
            bands[-1] = bands[-1][0], strip[1]
    return bands


def _is_gutter(sample: Sequence[str], left: Span, right: Span) -> bool:
    """Whether one blank position parts two columns, or is a space that the values happen to share."""
    pairs = [(line[left[0] : left[1]], line[right[0] : right[1]]) for line in sample]
    pairs = [(before, after) for before, after in pairs if after.strip()]
    if pairs and all(kind_of(" ".join((before + " " + after).split())) for before, after in pairs):
        return False
    if any(before[-1].isspace() or after[0].isspace() for before, after in pairs):
        return True
    kinds = [kind_of(before) for before, _ in pairs]
    if len(pairs) < max(_FEWEST_WITNESSES, len(sample) - 1) or kinds.count(None) > 1:
        return False
    return any(before[0].isspace() for before, _ in pairs) or "integer" not in kinds
