"""In a long list, lines of one shape that the network has always split alike need no more reading."""

from bisect import bisect_right
from itertools import accumulate

from rowmill.lazy import lazy_regex
from rowmill.lists.layout import Row

# A run of plain words, or a number. What lies between them is a line's shape.
_RUN = lazy_regex(r"([^\W\d_]++(?:[ '’-][^\W\d_]++)*+|\d++)")
_WITNESSES = 12
_WITNESSES_OF_WORDS = 3  # For the very same words, cut in the very same places.
_LEAST_SCORE = 0.5
_MOST_KEPT = 100_000

Edge = tuple[int, int]  # A part of the line, and how far past its start.
Plan = tuple[tuple[Edge, Edge] | None, ...]
Shape = tuple[str | bool, ...]


class _Habit:
    """The one plan that all lines of a kind have had, or None once two have differed."""

    __slots__ = ("count", "plan", "total")

    def __init__(self, plan: Plan | None) -> None:
        self.plan, self.count, self.total = plan, 0, 0.0

    def add(self, plan: Plan | None, score: float) -> None:
        self.plan = plan if plan == self.plan else None
        self.count, self.total = self.count + 1, self.total + score


class Habits:
    """A run that is sometimes cut inside, such as "London England", counts by its words. Any other counts as a run."""

    def __init__(self) -> None:
        self._cut_runs: dict[Shape, tuple[list[int], int]] = {}  # With the lines seen since they last changed.
        self._habits: dict[Shape, _Habit] = {}

    def observe(self, line: str, row: Row, score: float) -> None:
        if len(self._habits) >= _MOST_KEPT:
            return
        parts = _RUN.split(line)
        starts, shape = list(accumulate(map(len, parts), initial=0)), _shape(parts)
        plan = tuple(span and (_edge(starts, span[0]), _edge(starts, span[1])) for span in row)
        inside = {part for edges in plan if edges for part, past in edges if part % 2 and past}
        runs, count = self._cut_runs.get(shape, ([], 0))
        self._cut_runs[shape] = (runs, count + 1) if inside.issubset(runs) else (sorted(inside.union(runs)), 1)
        key = (*shape, *(parts[at] for at in self._cut_runs[shape][0]))
        sure = plan if score >= _LEAST_SCORE else None
        self._habits.setdefault(key, _Habit(sure)).add(sure, score)

    def recall(self, line: str) -> tuple[Row, float] | None:
        parts = _RUN.split(line)
        shape = _shape(parts)
        runs, count = self._cut_runs.get(shape, ((), 0))
        habit = self._habits.get((*shape, *[parts[at] for at in runs]) if runs else shape)
        if not habit or not habit.plan or count < _WITNESSES or habit.count < _WITNESSES_OF_WORDS:
            return None
        starts = [0, *accumulate(map(len, parts))]
        row = [edges and (starts[edges[0][0]] + edges[0][1], starts[edges[1][0]] + edges[1][1]) for edges in habit.plan]
        return row, habit.total / habit.count


def _shape(parts: list[str]) -> Shape:
    return (*parts[::2], *map(str.isdecimal, parts[1::2]))


def _edge(starts: list[int], at: int) -> Edge:
    part = bisect_right(starts, at) - 1
    return part, at - starts[part]
