"""Lines of fixed width, cut at the positions that the examples show."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rowmill.lazy import lazy_regex
from rowmill.lists.layout import Example, Job, Layout, Row, trimmed
from rowmill.lists.regular.sampling import SURE, UNSURE, sample_of
from rowmill.text.tokens import WORD

_PADDED = lazy_regex(r"\S\s\s+\S")
_USUAL_SHARE = 0.8
_FEWEST_OF_ONE_LENGTH = 4  # Fewer lines may be of one length by chance.


def split_at_positions(job: Job) -> Layout | None:
    """A word that lies across a gap of the examples stays whole, and its row is doubtful.

    Where only their one length shows that lines are fixed, a line of another length is left to be split.
    """
    sample = sample_of(job.lines)
    gutters = _gutters(job.examples)
    padded = sum(bool(_PADDED.search(line)) for line in sample) >= len(sample) / 2
    length, count = Counter(map(len, sample)).most_common(1)[0]
    even = count >= max(_FEWEST_OF_ONE_LENGTH, _USUAL_SHARE * len(sample))
    if not gutters or len(gutters) < 3 or not (padded or even):
        return None
    cuts = [_best_cut(sample, low, high) for low, high in gutters[1:-1]]
    gaps = [cut for cut, (low, high) in zip(cuts, gutters[1:-1], strict=True) if low < high]
    # Where some fields touch, any may: a word across a gap is then two values that fill their fields.
    touching = len(gaps) < len(cuts)
    if not touching and sum(not _is_torn(line, gaps) for line in sample) < _USUAL_SHARE * len(sample):
        return None
    bands = list(pairwise([0, *cuts, max(map(len, job.lines))]))
    marks = _marks_left_out(job.examples, bands)
    if any(_row(example.text, bands, marks) != example.row for example in job.examples):
        return None
    rows: list[Row] = []
    scores = []
    for line in job.lines:
        torn = not (touching or (even and len(line) == length)) and _is_torn(line, gaps)
        edges = sorted(_past_word(line, cut) if cut in gaps else cut for cut in cuts) if torn else cuts
        fixed = padded or not gaps or len(line) == length
        rows.append(_row(line, list(pairwise([0, *edges, len(line)])), marks) if fixed else [None] * len(bands))
        scores.append(UNSURE if torn or (not padded and len(line) != length) else SURE)
    return Layout(rows, scores, partial=True)


def _gutters(examples: Sequence[Example]) -> list[tuple[int, int]] | None:
    """Before each column and after the last, the first and last position that is clear in every example."""
    gutters = []
    for column in range(len(examples[0].row) + 1):
        ends = (span[1] for example in examples for span in example.row[:column] if span)
        starts = (span[0] for example in examples for span in example.row[column:] if span)
        low = max(ends, default=0)
        gutters.append((low, min(starts, default=low)))
    return gutters if all(low <= high for low, high in gutters) else None


def _best_cut(sample: Sequence[str], low: int, high: int) -> int:
    """The position that tears the fewest words. Of those, the one where most lines start or end a value."""

    def merit(at: int) -> tuple[int, int, int]:
        pairs = [line[at - 1 : at + 1] for line in sample]
        torn = sum(len(pair) == 2 and " " not in pair for pair in pairs)
        starting = sum(len(pair) == 2 and pair[0] == " " != pair[1] for pair in pairs)
        ending = sum(len(pair) == 2 and pair[0] != " " == pair[1] for pair in pairs)
        return -torn, max(starting, ending), at

    return max(range(low, high + 1), key=merit)


def _is_torn(line: str, cuts: Sequence[int]) -> bool:
    return any(cut < len(line) and line[cut - 1 : cut + 1].isalnum() and not _is_seam(line, cut) for cut in cuts)


def _past_word(line: str, cut: int) -> int:
    """The nearer end of the word that the cut would tear."""
    if not _is_torn(line, [cut]):
        return cut
    start, end = line.rfind(" ", 0, cut) + 1, (line + " ").find(" ", cut)
    return start if cut - start < end - cut else end


def _is_seam(line: str, at: int) -> bool:
    """A value that fills its field touches the next one."""
    return line[at - 1].isdigit() != line[at].isdigit() or (line[at - 1].islower() and line[at].isupper())


def _marks_left_out(examples: Sequence[Example], bands: Sequence[tuple[int, int]]) -> list[tuple[str, str]]:
    """For each column, the marks that the examples leave before its cells and after them."""
    marks = []
    for column, (start, end) in enumerate(bands):
        spans = [(example.text, span) for example in examples if (span := example.row[column])]
        before, after = "".join(t[start : s[0]] for t, s in spans), "".join(t[s[1] : end] for t, s in spans)
        marks.append((WORD.sub("", before) + " ", WORD.sub("", after) + " "))
    return marks


def _row(line: str, bands: Sequence[tuple[int, int]], marks: Sequence[tuple[str, str]]) -> Row:
    row: Row = []
    for (start, end), (before, after) in zip(bands, marks, strict=True):
        text = line[start:end]
        left, right = len(text) - len(text.lstrip(before)), len(text.rstrip(after))
        row.append(trimmed(line, start + left, start + right) if left < right else None)
    return row
