"""A long list: its columns are settled on a sample, and the rest is split in turns, by habit where it can be."""

from collections.abc import Callable, Sequence

from rowmill.lists.habits import Habits
from rowmill.lists.layout import Example, Job, Layout, Row, check_size, covering

LONG_LIST = 2_000

_SAMPLE_LINES = 150
_LINES_A_TURN = 200
_MOST_EXAMPLES = 50


def split_long(job: Job, split: Callable[[Sequence[Job]], list[Layout]]) -> Layout:
    """`split` lays out short lists. Without examples, the sample's surest rows are the examples for the rest."""
    rows: list[Row] = [[]] * len(job.lines)
    scores = [0.0] * len(job.lines)
    habits = Habits()

    def settle(places: Sequence[int], width: int | None, examples: Sequence[Example]) -> None:
        marks = job.marks and [job.marks[at] for at in places]
        [found] = split([Job([job.lines[at] for at in places], width, examples, marks)])
        for at, row, score in zip(places, found.rows, found.row_scores, strict=True):
            rows[at], scores[at] = row, score
            habits.observe(job.lines[at], row, score)

    examples = [example._replace(line=None) for example in job.examples[:_MOST_EXAMPLES]]
    sample = range(0, len(rows), len(rows) // _SAMPLE_LINES)
    settle(sample, job.width, examples)
    width = len(rows[0])
    check_size(len(rows), width)
    if not examples:
        surest = sorted(sample, key=lambda at: -scores[at])
        chosen = [surest[at] for at in covering([rows[at] for at in surest], 2)]
        examples = [Example(job.lines[at], rows[at], None, guessed=True) for at in chosen]
    waiting = []
    for at, line in enumerate(job.lines):
        if not rows[at] and (recalled := habits.recall(line)):
            rows[at], scores[at] = recalled
        elif not rows[at]:
            waiting.append(at)
            if len(waiting) == _LINES_A_TURN:
                settle(waiting, width, examples)
                waiting = []
    if waiting:
        settle(waiting, width, examples)
    return Layout(rows, scores)
