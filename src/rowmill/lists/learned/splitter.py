"""Settle a list's columns on a sample of it, then read the other lines against them."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain
from statistics import fmean

from rowmill.corpus import Corpus
from rowmill.lists.layout import Job, Layout, Row, covering
from rowmill.lists.learned.guidance import Guide
from rowmill.lists.learned.model import shipped_model
from rowmill.lists.learned.passes import Pass, PassLine, Reader
from rowmill.lists.learned.pieces import cut_line
from rowmill.lists.learned.scoring import Split
from rowmill.text.tokens import Span

# Attention costs the square of what is read at once, and the network has never seen much more than this.
_SAMPLE_PIECES = 270
_PASS_PIECES = 260
_LINE_PIECES = 200  # What a line has past these joins its last cell.
_FEWEST_LINES = 4
_MOST_ANCHORS = 4
_SURE_OF_ONE_CUT = 0.6

# The reading of one list. It asks for passes of the network and is sent what they found.
Walk = Generator[list[Pass], list[list[Split]], Layout]


def split_jobs(jobs: Sequence[Job], corpus: Corpus | None = None) -> list[Layout]:
    """Each cell runs from its first word to its last. Every line must hold a word.

    The lists advance in step, so that their passes are described together. None affects another's result.
    """
    reader = Reader(shipped_model(), corpus)
    walks = list(map(_walk, jobs))
    layouts: dict[int, Layout] = {}
    asked = {at: next(walk) for at, walk in enumerate(walks)}
    while asked:
        found = iter(reader.split([one for passes in asked.values() for one in passes]))
        for at, passes in list(asked.items()):
            try:
                asked[at] = walks[at].send([next(found) for _ in passes])
            except StopIteration as end:
                layouts[at] = end.value
                del asked[at]
    return [layouts[at] for at in range(len(jobs))]


def _walk(job: Job) -> Walk:
    texts, guide = job.lines, Guide(job.examples, job.lines)
    rows: list[Row] = [[]] * len(texts)
    scores = [0.0] * len(texts)

    def line_at(at: int) -> PassLine:
        cut = guide.cut(texts[at])[: 2 * _LINE_PIECES + 1]
        return PassLine(cut, at, job.marks[at] if job.marks else (), pins=guide.pins(texts[at]))

    def settle(passes: list[Pass]) -> Generator[list[Pass], list[list[Split]], None]:
        for one, splits in zip(passes, (yield passes), strict=True):
            for line, (row, score, _) in zip(one.lines, splits, strict=True):
                if line.row is None:
                    rows[line.number] = _with_tail(row, line.cut, texts[line.number])
                    scores[line.number] = score

    anchors = []
    for example in job.examples:
        if example.line is None:
            anchors.append(PassLine(guide.cut(example.text)[: 2 * _LINE_PIECES + 1], -1, row=example.row))
        else:
            anchors.append(line_at(example.line)._replace(row=example.row))
            rows[example.line], scores[example.line] = example.row, 1.0
    if not anchors:
        sample = next(_batches(map(line_at, _spread(len(texts))), _SAMPLE_PIECES))
        yield from settle([Pass(sorted(sample, key=_place), job.width)])
        sureness = fmean(scores[line.number] for line in sample)
        if job.width is None and len(rows[0]) == 2 and sureness < _SURE_OF_ONE_CUT:
            # A single cut that the network doubts is most often through a name or a sentence.
            return Layout([[_all_words(text)] for text in texts], [1 - sureness] * len(texts))
        if len(sample) == len(texts):
            return Layout(rows, scores)
        sample.sort(key=lambda line: -scores[line.number])
        anchors = [line._replace(row=rows[line.number]) for line in sample]
    chosen = covering([line.row or [] for line in anchors], _MOST_ANCHORS if job.examples else 2)
    anchors = [anchors[at] for at in chosen]
    unsettled = (line_at(at) for at, row in enumerate(rows) if not row)
    yield from settle([Pass(sorted([*anchors, *batch], key=_place)) for batch in _batches(unsettled, _PASS_PIECES)])
    return Layout(rows, scores)


def _place(line: PassLine) -> int:
    return line.number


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


def _batches(lines: Iterable[PassLine], most_pieces: int) -> Iterator[list[PassLine]]:
    batch: list[PassLine] = []
    pieces = 0
    for line in lines:
        if pieces + len(line.cut) // 2 > most_pieces and len(batch) >= _FEWEST_LINES:
            yield batch
            batch, pieces = [], 0
        batch.append(line)
        pieces += len(line.cut) // 2
    if batch:
        yield batch
