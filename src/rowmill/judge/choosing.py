"""The chooser: which reading of a document is its main table, and the share of each one's cells likely right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import log
from pathlib import Path
from statistics import fmean, median

from rowmill.finish.doubt import scores_by_row
from rowmill.finish.draft import Draft, Role
from rowmill.fitted import Forest
from rowmill.judge.cell_features import CELLS_LOOKED_AT, cell_features
from rowmill.judge.checks import checks_of
from rowmill.judge.grid import Form, RowRole, sampled
from rowmill.judge.rows.roles import JudgedGrid
from rowmill.lazy import lazy_regex
from rowmill.sources.lines import SourceLine
from rowmill.text.placed import phrases

WEIGHTS = Path(__file__).with_name("chooser.npz")
SURE = 0.9
_LONG_GRID, _LEAD_OF_A_GRID = 20, 0.15  # Columns that so many lines keep to are seldom bettered by a guess.
_LEAD_OF_A_PROOF, _OF_SUMS = 0.15, ("total", "balance", "product")
_LEAD_OF_THE_FIRST = 0.05  # Over one at the very end. Of like tables, the first is the one wanted.
_JUNK = 0.2  # A further table that scores less is made of titles and notes.
PLAIN_SCORE = 0.98  # Only the header of a plain table is a guess.

_LINES_LOOKED_AT = 1_000
_LINES_AROUND = 8  # Of titles and notes, around a table that is all of its text.
_PROSE_WORDS = 9
_FIRST_SHEET = 5  # The first sheet with a table has the main one, unless another has so many times its text.
_OF_A_RIVAL = ("sureness", "misfits", "narrow", "named", "mean mixed", "mean empty", "mean values")
_BULLET = lazy_regex(r"\s*(?:[-*•–▪■]|\d{1,3}[.)]|\[\d+\])\s")
_PADDING = lazy_regex(r"[^\s.]\s\s+\S|\S\t")


@dataclass
class Candidate:
    """A table of one reading, and the written lines of its sheet or document. The line model's has no `grid`."""

    draft: Draft
    lines: Sequence[SourceLine]
    grid: JudgedGrid | None = None
    sheet: int = 0
    grids: Sequence["Candidate"] = ()  # Those that the line model was asked beside.

    @cached_property
    def places(self) -> set[int]:
        return self.draft.places()

    @cached_property
    def size(self) -> float:
        """About how many characters its cells hold, long ones aside."""
        fields = [field for field in self.draft.fields if field.role is Role.TEXT and not field.spare]
        lengths = ([min(len(text), 60) + 4 if text else 0 for text in sampled(field.values)] for field in fields)
        return len(self.draft) * sum(map(fmean, lengths)) + 1

    @cached_property
    def features(self) -> dict[str, float]:
        """All that does not depend on the other candidates."""
        return (
            cell_features(self.draft)
            | _of_lines(self)
            | _of_grid(self.grid)
            | _of_rival(self)
            | {"own score": -1 if self.grid else self.draft.score}
        )

    @property
    def is_plain(self) -> bool:
        """Whether it is a table that the source states, or that is all of it, with one header row over its records."""
        if not (self.grid and self.grid.is_plain):
            return False
        return self.grid.grid.form is Form.STATED or len(self.places) + _LINES_AROUND >= len(self.lines)

    @cached_property
    def score(self) -> float:
        """The share of its cells that are expected to be right, if it is the table that is wanted."""
        return PLAIN_SCORE if self.is_plain else _expected([self.features | {"share of the largest": 1.0}])[0]

    @property
    def rival_fit(self) -> float:
        """From 0 to 1: how well the lines keep to the gutters of a long grid with about the same records."""
        fits = [
            1 - 2 * grid.features["misfits"]
            for grid in self.grids
            if grid.features[f"form {Form.ALIGNED}"]
            and self.is_rival_of(grid)
            and abs(len(grid.draft) - len(self.draft)) <= len(self.draft) / 10
        ]
        return max([0.0, *fits]) if len(self.draft) >= _LONG_GRID else 0.0

    @cached_property
    def adds_up(self) -> bool:
        """Whether most of its sums hold, in rows that are not shifted. A source with many may have a few wrong."""
        checks = checks_of(self.draft)
        verdicts = Counter(check.passed for check in checks if check.kind in _OF_SUMS)
        return verdicts[True] > verdicts[False] and all(check.passed for check in checks if check.kind == "shape")

    def is_outproved(self, candidates: Sequence["Candidate"]) -> bool:
        """Whether only another reading of its lines adds up. Sums do not say which of two tables is the main one."""
        return any(other.adds_up for other in candidates if self.is_rival_of(other)) and not self.adds_up

    def lag(self, candidates: Sequence["Candidate"]) -> float:
        """What it gives away to the others of its sheet or document."""
        lines = sampled(self.lines, _LINES_LOOKED_AT)
        lateness = next((at / len(lines) for at, line in enumerate(lines) if self.takes(line)), 0)
        return (
            _LEAD_OF_A_GRID * self.rival_fit
            + _LEAD_OF_A_PROOF * self.is_outproved(candidates)
            + _LEAD_OF_THE_FIRST * lateness
        )

    def takes(self, line: SourceLine) -> bool:
        return any(piece.place in self.places for piece in line.excerpt.pieces)

    def is_rival_of(self, other: "Candidate") -> bool:
        """Whether the two are readings of the same lines."""
        is_other_kind = (self.grid is None) != (other.grid is None)
        return is_other_kind and 2 * len(self.places & other.places) > min(len(self.places), len(other.places))


def ranked(candidates: Sequence[Candidate], keeps_rivals: bool = False) -> list[Draft]:
    """The drafts with their scores, the main one first. Of two readings of the same lines, only the better."""
    order = list(candidates)
    if len(order) > 1:
        merits = dict(zip(map(id, order), _merits(order), strict=True))
        order.sort(key=lambda one: -merits[id(one)])
    kept: list[Candidate] = []
    for candidate in order:
        is_junk = bool(kept) and candidate.score < _JUNK
        if keeps_rivals or not (is_junk or any(map(candidate.is_rival_of, kept))):
            kept.append(candidate)
    return list(map(_scored, kept))


def rivalling_features(candidates: Sequence[Candidate]) -> list[dict[str, float]]:
    largest: Counter[int] = Counter()
    for one in candidates:
        largest[one.sheet] = max(largest[one.sheet], round(one.size))
    sizes = {id(one): one.size for one in candidates}
    for one in candidates:
        for grid in one.grids:  # Two readings of the same lines are equally large.
            if 2 * len(one.places & grid.places) > max(len(one.places), len(grid.places)) and id(grid) in sizes:
                sizes[id(one)] = sizes[id(grid)] = max(one.size, grid.size)
    return [one.features | {"share of the largest": min(1, sizes[id(one)] / largest[one.sheet])} for one in candidates]


def _merits(candidates: Sequence[Candidate]) -> list[float]:
    expected = _expected(rivalling_features(candidates))
    if len({one.sheet for one in candidates}) == 1:
        merits = zip(expected, candidates, strict=True)
        return [share + 1e-3 * log(one.size) - one.lag(candidates) for share, one in merits]
    first = min((one.sheet for one, share in zip(candidates, expected, strict=True) if share > 0.5), default=0)
    return [
        share**2 * one.size * (_FIRST_SHEET if one.sheet == first else 1)
        for share, one in zip(expected, candidates, strict=True)
    ]


def _expected(features: Sequence[dict[str, float]]) -> list[float]:
    forest = Forest.load(WEIGHTS)
    return list(map(float, forest.chances(forest.of_rows(features))))


def _scored(candidate: Candidate) -> Draft:
    draft, score = replace(candidate.draft, is_guessed=not candidate.is_plain), candidate.score
    if candidate.grid:
        return replace(draft, score=score, row_scores=scores_by_row(score, draft.row_scores, draft.fields))
    return replace(draft, score=score, row_scores=[own * score / draft.score for own in draft.row_scores])


def _of_lines(candidate: Candidate) -> dict[str, float]:
    """How the lines that it takes differ from those that it leaves."""
    lines = sampled(candidate.lines, _LINES_LOOKED_AT)
    is_taken = list(map(candidate.takes, lines))
    taken = [line for line, is_own in zip(lines, is_taken, strict=True) if is_own] or lines
    left = [line for line, is_own in zip(lines, is_taken, strict=True) if not is_own]
    prose = sum(map(_is_prose, left))
    return {
        "prose left": prose / len(lines),
        "others left": max(0, len(left) - prose - 3) / len(lines),
        "padded left": sum(_is_padded(line.text) for line in left) / len(taken),
        "items left": sum(map(_is_item, left)) / len(taken),
        "padded": fmean(bool(line.cells) or _is_padded(line.text) for line in taken),
        "items": fmean(map(_is_item, taken)),
        "lines each": min(len(candidate.places) / len(candidate.draft), 10),
        "placed": hasattr(taken[0], "page"),
    }


@lru_cache(maxsize=2 * _LINES_LOOKED_AT)  # Every table of a document looks at the same lines.
def _is_padded(text: str) -> bool:
    return bool(_PADDING.search(text.strip()))


def _is_prose(line: SourceLine) -> bool:
    return not _is_padded(line.text) and len(line.text.split()) >= _PROSE_WORDS and not _is_item(line)


def _is_item(line: SourceLine) -> bool:
    return bool(line.item or _BULLET.match(line.text))


def _of_rival(candidate: Candidate) -> dict[str, float]:
    """How good the grid is that holds most of the same lines."""
    rival = max(candidate.grids, key=lambda grid: len(grid.places & candidate.places), default=None)
    shared = len(rival.places & candidate.places) / len(candidate.places) if rival else 0
    found = {f"rival's {name}": rival.features[name] if rival and shared else -1 for name in _OF_A_RIVAL}
    ratio = log(len(rival.draft) / len(candidate.draft)) if rival and shared else 0
    return found | {"rival's share": shared, "rival's more records": ratio}


def _of_grid(judged: JudgedGrid | None) -> dict[str, float]:
    forms = {f"form {form}": float(judged is not None and judged.grid.form is form) for form in Form}
    if judged is None:
        return forms | dict.fromkeys(("header rows", "sureness", "misfits", "asides inside", "narrow", "totals"), -1.0)
    places = [at for at, role in enumerate(judged.roles) if role is RowRole.RECORD]
    records = [judged.grid.rows[at] for at in sampled(places, CELLS_LOOKED_AT)]
    inside = slice(places[0], places[-1] + 1)
    narrow = [0 if row.line.cells else max(0, len(row.filled) - len(phrases(row.words))) for row in records]
    return forms | {
        "header rows": len(judged.header),
        "sureness": fmean(judged.sureness[inside]),
        "misfits": fmean(row.misfit for row in records),
        "asides inside": judged.roles[inside].count(RowRole.ASIDE) / len(places),
        "narrow": median(narrow) / judged.grid.width,
        "totals": min(judged.roles.count(RowRole.TOTAL), 2),
    }
