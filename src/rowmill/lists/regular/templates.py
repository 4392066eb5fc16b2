"""Lines that have the very separators of an example, in its order, are cut at the same ones."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rowmill.lists.layout import Example, Job, Layout, Row, trimmed
from rowmill.lists.regular.sampling import SURE, UNSURE
from rowmill.text.tokens import WORD, Span

_MOST_EXAMPLES = 20
_MOST_SEPARATORS = 30
_USUAL_SHARE = 0.8
_FEWEST_WITNESSES = 4  # Where a mere space parts cells, so many other lines must agree, and none disagree.
_SEAM = r"(?<=\d)(?=[^\W\d_])|(?<=[^\W\d_])(?=\d)"


class _Template(NamedTuple):
    """The marks before the first cell and after the last, the separators, and each cell's first and last part."""

    lead: str
    tail: str
    separators: tuple[int | None, ...]
    cells: list[tuple[int, int] | None]


def split_by_template(job: Job, *, whole: bool = False) -> Layout | None:
    """The layout is partial: a line with other separators has an empty row. With `whole`, none may."""
    examples = job.examples[:_MOST_EXAMPLES]
    gaps = {gap for example in examples for gap in _gaps(example)}
    if not 0 < len(gaps) <= _MOST_SEPARATORS or (not whole and any(map(_parts_words_at_a_space, examples))):
        return None
    spelled = sorted(set(map(_pattern, gaps)), key=lambda pattern: (pattern == _SEAM, -len(pattern), pattern))
    separator = re.compile("|".join(f"({pattern})" for pattern in spelled))
    templates = [template for example in examples if (template := _template(example, separator))]
    if len(templates) < len(examples) or _contradict(templates):
        return None
    rows = [_row(line, templates, separator) for line in job.lines]
    matching = sum(map(bool, rows))
    if whole or any(not gap.strip() for gap in gaps):
        if matching < len(rows) or (not whole and matching < len(examples) + _FEWEST_WITNESSES):
            return None
    elif matching < _USUAL_SHARE * len(rows):
        return None
    rest: Row = [None] * (len(examples[0].row) - 1)
    return Layout(
        [
            row or [None if WORD.search(line) else (0, len(line)), *rest]
            for row, line in zip(rows, job.lines, strict=True)
        ],
        [SURE if row else UNSURE for row in rows],
        partial=True,
    )


def _gaps(example: Example) -> list[str]:
    spans = [span for span in example.row if span]
    return [example.text[before[1] : after[0]] for before, after in pairwise(spans)]


def _parts_words_at_a_space(example: Example) -> bool:
    """Counting words cannot tell "Bath New York" from "St Albans Leeds". The network can."""
    text, spans = example.text, [span for span in example.row if span]
    return any(
        text[end:start].isspace() and not any(map(str.isdigit, text[:end].split()[-1] + text[start:].split()[0]))
        for (_, end), (start, _) in pairwise(spans)
    )


def _pattern(gap: str) -> str:
    """The gap with any run of spaces for each of its own. A run is matched from its start only, so only once."""
    pattern = r"\s++".join(map(re.escape, re.split(r"\s+", gap)))
    return r"(?<!\s)" * gap[:1].isspace() + pattern if gap else _SEAM


def _parts(line: str, lead: str, tail: str, separator: re.Pattern[str]) -> tuple[list[Span], tuple[int | None, ...]]:
    start, end = trimmed(line, 0, len(line)) or (0, 0)
    if not (line.startswith(lead, start) and line.endswith(tail, start + len(lead), end)):
        return [], ()
    start, end = trimmed(line, start + len(lead), end - len(tail)) or (0, 0)
    found = list(separator.finditer(line, start, end))
    edges = [start, *(at for match in found for at in match.span()), end]
    return list(zip(edges[::2], edges[1::2], strict=True)), tuple(match.lastindex for match in found)


def _template(example: Example, separator: re.Pattern[str]) -> _Template | None:
    spans = [span for span in example.row if span]
    lead, tail = example.text[: spans[0][0]].strip(), example.text[spans[-1][1] :].strip()
    parts, separators = _parts(example.text, lead, tail, separator)
    firsts, lasts = ({part[side]: at for at, part in enumerate(parts)} for side in (0, 1))
    if not all(start in firsts and end in lasts for start, end in spans):
        return None
    return _Template(lead, tail, separators, [span and (firsts[span[0]], lasts[span[1]]) for span in example.row])


def _contradict(templates: Sequence[_Template]) -> bool:
    """Whether two examples with the same separators are cut differently, so that separators alone do not decide."""
    cells = {template[:3]: template.cells for template in templates}
    return any(cells[template[:3]] != template.cells for template in templates)


def _row(line: str, templates: Sequence[_Template], separator: re.Pattern[str]) -> Row | None:
    for lead, tail, separators, cells in sorted(templates, key=lambda template: -len(template.lead + template.tail)):
        parts, found = _parts(line, lead, tail, separator)
        if parts and found == separators:
            row = [cell and trimmed(line, parts[cell[0]][0], parts[cell[1]][1]) for cell in cells]
            return row if any(row) else None
    return None
