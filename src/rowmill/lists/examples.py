"""The user's example rows: finding their lines, and making other rows in their image."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from heapq import nlargest
from itertools import pairwise

from rowmill.errors import ExampleError
from rowmill.lists.edges import widen
from rowmill.lists.layout import Example, Layout, Row
from rowmill.text.finding import shared_marks
from rowmill.text.tokens import Span, fold, letters, word_spans, words

Cells = list[str]

_NEAR = 0.85
_MOST_REPORTED = 3
_COMPARED_CHARACTERS = 300


def as_cells(examples: Iterable[object]) -> list[Cells]:
    """The examples as rows of text of one length, with "" for an empty cell."""
    rows = []
    for number, example in enumerate(examples, 1):
        if isinstance(example, str) or not isinstance(example, Iterable):
            raise ExampleError(f'example {number} is not a row; write examples=[["Ada", "1815"]]')
        cells = example.values() if isinstance(example, Mapping) else example
        rows.append([as_line(cell).strip() for cell in cells])
        if len(rows[-1]) != len(rows[0]):
            raise ExampleError(
                f"example {number} has {len(rows[-1])} cells and example 1 has {len(rows[0])}; "
                "give None for an empty cell"
            )
        if not letters("".join(rows[-1])):
            raise ExampleError(f"example {number} is empty; give the cells of one line")
    return rows


def as_line(value: object) -> str:
    """A value as text. None, NaN and pandas' NA are missing."""
    if isinstance(value, str):
        return value
    missing = value is None or type(value).__name__ in ("NAType", "NaTType") or value != value
    return "" if missing else str(value)


def match(rows: Sequence[Cells], lines: Sequence[str]) -> tuple[list[Example], list[Cells]]:
    """The examples on each line that they spell, and the examples that spell none."""
    wanted: dict[str, Cells] = {}
    for cells in rows:
        other = wanted.setdefault(letters("".join(cells)), cells)
        if list(map(letters, other)) != list(map(letters, cells)):
            raise ExampleError(f"the examples {other} and {cells} split the same line in two ways; keep one")
    keys = list(map(letters, lines))
    found = [Example(lines[at], _locate(wanted[key], lines[at]), at) for at, key in enumerate(keys) if key in wanted]
    present = set(keys)
    return found, [cells for key, cells in wanted.items() if key not in present]


def _locate(cells: Cells, line: str) -> Row:
    places = [at for at, character in enumerate(line) for _ in letters(character)]
    row: Row = []
    used = floor = 0
    for cell in cells:
        count = len(letters(cell))
        if not count:
            ceiling = places[used] if used < len(places) else len(line)
            start = line.find(cell, floor, ceiling) if cell else -1
            # The example "." is also on the line that has "..", since marks play no part in matching.
            more = line[start + len(cell) : ceiling]
            row.append((start, ceiling - len(more.lstrip(cell[-1]))) if start >= 0 else None)
        else:
            start, end = max(floor, places[used]), places[used + count - 1] + 1
            used += count
            ceiling = places[used] if used < len(places) else len(line)
            while end < ceiling and unicodedata.category(line[end])[0] == "M":
                end += 1
            spans = word_spans(cell) or [(0, len(cell))]
            start -= shared_marks(line[floor:start][::-1], cell[: spans[0][0]][::-1])
            row.append((start, end + shared_marks(line[end:ceiling], cell[spans[-1][1] :])))
        floor = (row[-1] or (0, floor))[1]
    return row


def unmatched_notes(
    unmatched: Sequence[Cells], lines: Sequence[str], numbers: Sequence[int], any_matched: bool
) -> list[str]:
    notes = []
    for cells in unmatched[:_MOST_REPORTED]:
        wanted, key = set(words(fold(" ".join(cells)))), letters("".join(cells))[:_COMPARED_CHARACTERS]
        sharing = nlargest(5, range(len(lines)), key=lambda at: len(wanted.intersection(words(fold(lines[at])))))
        ratio, at = max(
            (SequenceMatcher(None, key, letters(lines[at])[:_COMPARED_CHARACTERS], False).ratio(), at) for at in sharing
        )
        if ratio >= _NEAR:
            notes.append(
                f"the example {cells} nearly matches line {numbers[at] + 1}, {lines[at][:200]!r}; "
                "to fix that row, give all of its words as they are spelled"
            )
    if unmatched and not any_matched:
        notes.append("no example matches a line of this list, so the examples only guide the columns")
    return notes


def as_if_listed(cells: Cells, lines: Sequence[str], guess: Layout) -> Example:
    """An example that is on no line, written with the separators that the list seems to use."""
    gaps: list[Counter[str]] = [Counter() for _ in range(len(cells) + 1)]
    for line, row in zip(lines, guess.rows, strict=True):
        edges: list[Span | None] = [(0, 0), *row, (len(line), len(line))]
        for column, (before, after) in enumerate(pairwise(edges)):
            if before and after:
                gaps[column][line[before[1] : after[0]]] += 1
    usual = [counts.most_common(1)[0][0] if counts else " " for counts in gaps]
    text = ""
    row = []
    for cell, gap in zip(cells, usual, strict=False):
        text += gap if cell else ""
        row.append((len(text), len(text) + len(cell)) if cell else None)
        text += cell
    return Example(text + usual[-1] * bool(cells[-1]), row, None)


def word_range(line: str, span: Span | None) -> Span | None:
    spans = word_spans(line[span[0] : span[1]]) if span else []
    return (span[0] + spans[0][0], span[0] + spans[-1][1]) if span and spans else None


def imitate(examples: Sequence[Example], lines: Sequence[str], rows: list[Row]) -> None:
    """Keep or leave out, at the edges of each column's cells, the punctuation that the examples do."""
    examples = examples[:20]
    bare = [[word_range(example.text, span) for span in example.row] for example in examples]
    usual = widen([*lines[:100], *(example.text for example in examples)], [
        *([word_range(line, span) for span in row] for line, row in zip(lines[:100], rows, strict=False)), *bare
    ])[-len(examples) :]  # fmt: skip
    changes = {
        (
            column,
            side,
            example.text[min(given[side], ours[side]) : max(given[side], ours[side])],
            given[side] < ours[side],
        )
        for example, row in zip(examples, usual, strict=True)
        for column, (given, ours) in enumerate(zip(example.row, row, strict=True))
        for side in (0, 1)
        if given and ours and given[side] != ours[side]
    }
    for column, side, marks, leftwards in sorted(changes):
        for line, row in zip(lines, rows, strict=True):
            if span := row[column]:
                edge = span[side] + (-len(marks) if leftwards else len(marks))
                moved = (span[0], edge) if side else (edge, span[1])
                clear = all(
                    other[1] <= moved[0] or other[0] >= moved[1] for other in row if other and other is not span
                )
                if edge >= 0 and clear and line[min(edge, span[side]) : max(edge, span[side])] == marks:
                    row[column] = moved
