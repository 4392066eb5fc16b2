"""Settle the columns on a sample of the list, then stream the other lines against them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import exp
from statistics import fmean

from rowmill.corpus import Corpus
from rowmill.lists.layout import Example, Layout, Marks, Row
from rowmill.lists.learned.habits import Habits
from rowmill.lists.learned.model import Model, shipped_model
from rowmill.lists.learned.passes import Line, Reader, Split
from rowmill.lists.learned.pieces import cut_line
from rowmill.text.tokens import Span

# Attention costs the square of what is read at once, and the network has never seen much more than this.
_SAMPLE_PIECES = 450
_PASS_PIECES = 260
_LINE_PIECES = 200  # What a line has past these joins its last cell.
_FEWEST_LINES = 4
_MOST_ANCHORS = 4
_LONG_LIST = 2_000
_SURE_OF_ONE_CUT = 0.6


def split_lines(
    texts: Sequence[str],
    *,
    width: int | None = None,
    examples: Sequence[Example] = (),
    marks: Marks | None = None,
    corpus: Corpus | None = None,
) -> Layout:
    """Each cell runs from its first word to its last. Every line must hold a word."""
    reader = Reader(shipped_model(), corpus)
    rows: list[Row] = [[] for _ in texts]
    scores = [0.0] * len(texts)
    habits = Habits() if len(texts) > _LONG_LIST else None

    def line_at(at: int) -> Line:
        return Line(_cut(texts[at]), at, marks[at] if marks else ())

    def settle(lines: Sequence[Line], anchors: Sequence[Line]) -> None:
        together = sorted([*anchors, *lines], key=lambda line: line.number)
        for line, split in zip(together, reader.split(together, width), strict=True):
            if line.row is None:
                at = line.number
                rows[at], scores[at] = _with_tail(split.row, line.cut, texts[at]), score(reader.model, split)
                if habits:
                    habits.observe(texts[at], rows[at], scores[at])

    def unsettled() -> Iterator[Line]:
        for at, text in enumerate(texts):
            if not rows[at] and habits and (recalled := habits.recall(text)):
                rows[at], scores[at] = recalled
            elif not rows[at]:
                yield line_at(at)

    anchors = [
        line_at(example.line)._replace(row=example.row)
        if example.line is not None
        else Line(_cut(example.text), -1, row=example.row)
        for example in examples
    ]
    for example in examples:
        if example.line is not None:
            rows[example.line], scores[example.line] = example.row, 1.0
    if not anchors:
        sample = next(_batches(map(line_at, _spread(len(texts))), _SAMPLE_PIECES))
        settle(sample, [])
        sureness = fmean(scores[line.number] for line in sample)
        if width is None and len(rows[0]) == 2 and sureness < _SURE_OF_ONE_CUT:
            # A single cut that the network doubts is most often through a name or a sentence.
            return Layout([[_all_words(text)] for text in texts], [1 - sureness] * len(texts))
        sample.sort(key=lambda line: -scores[line.number])
        anchors = [line._replace(row=rows[line.number]) for line in sample]
        anchors = _covering(anchors, 2)
    else:
        anchors = _covering(anchors, _MOST_ANCHORS)
    for batch in _batches(unsettled(), _PASS_PIECES):
        settle(batch, anchors)
    return Layout(rows, scores)


def score(model: Model, split: Split) -> float:
    """The share of a row's cells that are expected to be right."""
    return 1 / (1 + exp(-sum(weight * x for weight, x in zip(model.calibration, split.evidence, strict=True))))


def _cut(text: str) -> list[str]:
    return cut_line(text)[: 2 * _LINE_PIECES + 1]


def _all_words(text: str) -> Span:
    cut = cut_line(text)
    return len(cut[0]), len(text) - len(cut[-1])


def _with_tail(row: Row, cut: list[str], text: str) -> Row:
    if len(cut) > 2 * _LINE_PIECES:
        last, span = max((column, span) for column, span in enumerate(row) if span)
        row[last] = span[0], len(text) - len(cut_line(text)[-1])
    return row


def _spread(count: int) -> Iterator[int]:
    """Every place below `count`, in an order whose every beginning covers the range evenly."""
    step = 1 << count.bit_length()
    halvings = (range(step >> shift + 1, count, step >> shift) for shift in range(count.bit_length()))
    return chain([0], *halvings)


def _batches(lines: Iterable[Line], most_pieces: int) -> Iterator[list[Line]]:
    batch: list[Line] = []
    pieces = 0
    for line in lines:
        if pieces + len(line.cut) // 2 > most_pieces and len(batch) >= _FEWEST_LINES:
            yield batch
            batch, pieces = [], 0
        batch.append(line)
        pieces += len(line.cut) // 2
    if batch:
        yield batch


def _covering(lines: Sequence[Line], least: int) -> list[Line]:
    """The earliest settled lines that between them fill every column, and at least so many."""
    filled = [{column for column, span in enumerate(line.row or ()) if span} for line in lines]
    missing = set().union(*filled)
    waiting = list(range(len(lines)))
    chosen: list[Line] = []
    while waiting and (missing or len(chosen) < least):
        best = max(waiting, key=lambda at: len(filled[at] & missing) - 3 * at / len(lines))
        if missing and not filled[best] & missing:
            best = next(at for at in waiting if filled[at] & missing)
        waiting.remove(best)
        chosen.append(lines[best])
        missing -= filled[best]
    return chosen
