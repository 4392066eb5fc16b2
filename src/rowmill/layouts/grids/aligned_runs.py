"""Which lines of a text are laid out in the same columns."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rowmill.lazy import lazy_regex
from rowmill.text.placed import NEAR, WIDE, Words, phrases

_LINES_COMPARED = 3
_MOST_LINES_BETWEEN = 8  # Wrapped cells, headings and page headers.
_MOST_OPEN_RUNS = 4
_FEWEST_TIGHT_WORDS = 4  # So many words in line are no accident, though no gap is wide.
_FEWEST_TIGHT_LINES = 3
_LONGEST_NAME_WORDS = 6
_NUMBER = lazy_regex(r"[^\w\s]{0,2} ?(?!(?:19|20)\d\d(?:\W\d{2,4})?\W?$)\d[\d.,:/ -]*[^\w\s]{0,2}")


class LineShape:
    """The edges of a line's words, and its wide gaps."""

    __slots__ = ("gaps", "lefts", "middles", "rights")

    def __init__(self, words: Words) -> None:
        self.lefts = lefts = [word.left for word in words]
        self.rights = rights = [word.right for word in words]
        starts = [at for at in range(1, len(words)) if lefts[at] - rights[at - 1] >= WIDE]
        self.gaps = list(zip(starts, [*starts[1:], len(words)], strict=False))  # The words after each.
        self.middles = [(lefts[first] + rights[stop - 1]) / 2 for first, stop in self.gaps]

    def votes(self, other: "LineShape") -> tuple[int, int]:
        """How many of this line's phrases are in line with the other's words, and how many are at odds with them."""
        agreed = opposed = 0
        for (first, stop), middle in zip(self.gaps, self.middles, strict=True):
            left, right = self.lefts[first], self.rights[stop - 1]
            if (
                _has(other.lefts, left)
                or _has(other.rights, right)
                or _has(other.rights, self.rights[first])
                or _has(other.middles, middle, 2 * NEAR)
            ):
                agreed += 1
            else:
                at = bisect_left(other.rights, left)
                opposed += at < len(other.lefts) and other.lefts[at] < right
        return agreed, opposed

    def tight_words(self, other: "LineShape") -> int:
        """How many of the first words are in line with those of the other."""
        pairs = zip(self.lefts, self.rights, other.lefts, other.rights, strict=False)
        for count, (left, right, other_left, other_right) in enumerate(pairs):
            if abs(left - other_left) > NEAR and abs(right - other_right) > NEAR:
                return count
        return min(len(self.lefts), len(other.lefts))

    def is_twin_of(self, other: "LineShape") -> bool:
        """Whether the two have nearly all of their columns in the same places, and none at odds."""
        (agreed, opposed), (returned, refused) = self.votes(other), other.votes(self)
        is_flush = abs(self.lefts[0] - other.lefts[0]) < 2 * WIDE or agreed > 1 if self.lefts else False
        return is_flush and agreed > 0 and not opposed + refused > agreed / 4 and returned >= 0.6 * len(other.gaps)

    def is_like(self, other: "LineShape") -> bool:
        if self.gaps and other.gaps:
            (agreed, opposed), (returned, refused) = self.votes(other), other.votes(self)
            if agreed and returned and agreed + returned > 1.5 * (opposed + refused):
                return True
        elif self.gaps or other.gaps:
            agreed, opposed = self.votes(other) if self.gaps else other.votes(self)
            if agreed > 1 and not opposed:
                return True
        return self.tight_words(other) >= _FEWEST_TIGHT_WORDS


@dataclass
class _Run:
    members: list[int]
    latest: list[LineShape]
    gapped: int


def is_wordy(words: Words) -> bool:
    """Whether a line could be one of a header: it has short phrases, and hardly a number but years."""
    numbers = sum(bool(_NUMBER.fullmatch(word.text)) for word in words)
    lengths = sorted(sum(word.text.count(" ") + 1 for word in run) for run in phrases(words))
    is_tight = len(lengths) == 1 < len(words)
    return (
        bool(words) and numbers <= len(words) // 6 and (is_tight or lengths[len(lengths) // 2] <= _LONGEST_NAME_WORDS)
    )


def aligned_runs(lines: Iterator[Words]) -> list[list[int]]:
    """The places of the lines of each run, in order. A run that lies inside a longer one is dropped."""
    runs: list[_Run] = []
    open_runs: list[_Run] = []
    for at, words in enumerate(lines):
        shape = LineShape(words)
        if not shape.gaps and len(words) < _FEWEST_TIGHT_WORDS - 1:
            continue
        open_runs = [run for run in open_runs if at - run.members[-1] <= (_MOST_LINES_BETWEEN + 1 if run.gapped else 1)]
        open_runs.sort(key=lambda run: (-len(run.members), -run.members[-1]))
        run = next((run for run in open_runs if any(map(shape.is_like, run.latest))), None)
        if not run:
            run = _Run([], [], 0)
            open_runs[_MOST_OPEN_RUNS:] = [run]
        run.members.append(at)
        if shape.gaps or not run.gapped:
            run.latest = [shape, *run.latest[: _LINES_COMPARED - 1]]
        run.gapped += bool(shape.gaps)
        if len(run.members) == 2:
            runs.append(run)
    return _outermost([run.members for run in runs if run.gapped or len(run.members) >= _FEWEST_TIGHT_LINES])


def _outermost(runs: Sequence[list[int]]) -> list[list[int]]:
    kept: list[list[int]] = []
    for run in sorted(runs):
        if kept and run[0] < kept[-1][-1]:
            longer, shorter = sorted((kept.pop(), run), key=len, reverse=True)
            before, after = [at for at in shorter if at < longer[0]], [at for at in shorter if at > longer[-1]]
            floor = kept[-1][-1] if kept else -1
            parts = ([at for at in part if at > floor] for part in (before, longer, after))
            kept += [part for part in parts if len(part) > 1]
        else:
            kept.append(run)
    return kept


def _has(edges: Sequence[float], edge: float, near: float = NEAR) -> bool:
    at = bisect_left(edges, edge - near)
    return at < len(edges) and edges[at] <= edge + near
