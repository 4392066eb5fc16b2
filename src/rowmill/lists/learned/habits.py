"""In a long list, lines of one shape that the network has always split alike need no more reading."""

import re

from rowmill.lists.layout import Row

# A run of plain words, or a number. What lies between them is a line's shape.
_RUN = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*|(\d+)")
_WITNESSES = 12
_LEAST_SCORE = 0.5
_MOST_SHAPES = 100_000

Plan = tuple[tuple[int, int] | None, ...]  # Each column's first and last run.


def _shape(line: str) -> tuple[str, list[re.Match[str]]]:
    runs = list(_RUN.finditer(line))
    parts, at = [], 0
    for run in runs:
        parts += [line[at : run.start()], "9" if run[1] else "a"]
        at = run.end()
    return "".join(parts) + line[at:], runs


class Habits:
    def __init__(self) -> None:
        self._seen: dict[str, tuple[Plan | None, int, float]] = {}

    def observe(self, line: str, row: Row, score: float) -> None:
        shape, runs = _shape(line)
        firsts = {run.start(): at for at, run in enumerate(runs)}
        lasts = {run.end(): at for at, run in enumerate(runs)}
        plan: Plan | None = None
        if score >= _LEAST_SCORE and all(span[0] in firsts and span[1] in lasts for span in row if span):
            plan = tuple(span and (firsts[span[0]], lasts[span[1]]) for span in row)
        if shape in self._seen or len(self._seen) < _MOST_SHAPES:
            usual, count, total = self._seen.get(shape, (plan, 0, 0.0))
            self._seen[shape] = usual if usual == plan else None, count + 1, total + score

    def recall(self, line: str) -> tuple[Row, float] | None:
        shape, runs = _shape(line)
        plan, count, total = self._seen.get(shape, (None, 0, 0.0))
        if plan is None or count < _WITNESSES:
            return None
        return [ends and (runs[ends[0]].start(), runs[ends[1]].end()) for ends in plan], total / count
