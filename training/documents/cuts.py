"""Fits the model that chooses a field's cuts: every option met on the way to a labelled table is a case."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rowmill.finish.cutting.candidates import Stretch
from rowmill.finish.cutting.choosing import WEIGHTS, FieldSetting, Option, halves_of, options_of, whole_stretch
from rowmill.layouts.lines.roles.kinds import LineRole
from rowmill.lists.punctuation import bullet_end
from rowmill.text.tokens import Span, word_spans
from training import forests
from training.documents.blocks import LabelledLine
from training.real_lists import RealList
from training.splitter.drafts import FINER, GAP, Line

_BLIND_SCORE = 0.8
_MOST_ROWS = 20
_AFTER_THE_LAST_CELL = 999


@dataclass
class Cuttable:
    """A text, and the column of each of its words by the word's start."""

    text: str
    columns: dict[int, int]
    marks: Sequence[Span] = ()


def cuttable(text: str, owners: dict[int, int], marks: Sequence[Span] = ()) -> Cuttable:
    """A word that is in no cell, such as a caption, goes with the cell after it."""
    columns, column = {}, _AFTER_THE_LAST_CELL
    for start, _ in reversed(word_spans(text)):
        columns[start] = column = owners.get(start, column)
    return Cuttable(text, columns, marks)


def of_line(line: Line) -> Cuttable:
    pieces = [(text.replace(FINER, "").replace("›", ">").replace("‹", "<").replace("\n", " "), at) for text, at in line]
    owners = [column for text, column in pieces for _ in text]
    return cuttable("".join(text for text, _ in pieces), {at: own for at, own in enumerate(owners) if own != GAP})


def of_list(real: RealList, alone: bool) -> tuple[list[Cuttable], FieldSetting]:
    owners = [{at: column for column, span in enumerate(row) if span for at in range(*span)} for row in real.spans]
    return list(map(cuttable, real.lines, owners)), FieldSetting(alone)


def of_document(lines: Sequence[LabelledLine]) -> Iterator[tuple[list[Cuttable], FieldSetting]]:
    """Each slot of a labelled document, with its wrapped lines joined."""
    slots: dict[int, list[list[LabelledLine]]] = defaultdict(list)
    run: list[LabelledLine] = []
    for line in lines:
        if line.role == LineRole.WRAP:
            run.append(line)
        elif line.columns:
            slots[line.slot].append(run := [line])
    fields = sum(runs[0][0].role != LineRole.HEADING for runs in slots.values())
    for runs in slots.values():
        heading = runs[0][0].role == LineRole.HEADING
        if len(runs) > 1:
            yield list(map(_joined, runs[:_MOST_ROWS])), FieldSetting(fields == 1 and not heading, heading)


def _joined(run: Sequence[LabelledLine]) -> Cuttable:
    text, owners, marks = "", {}, []
    for line in run:
        start = bullet_end(line.line.text)
        shift = len(text) - start
        owners |= {at + shift: column for at, column in (line.columns or {}).items()}
        marks += [(max(0, first + shift), last + shift) for first, last in line.line.marks]
        text += line.line.text[start:].rstrip() + " "
    return cuttable(text[:-1], owners, marks)


def cases_of(
    rows: Sequence[Cuttable], setting: FieldSetting, blind: bool = False
) -> Iterator[tuple[dict[str, float], float]]:
    """Each option's features, and how right it is. The search follows the best option.

    If `blind`, the splitter is made to miss every cut, as it may on a kind of list that it has not met.
    """
    rows = [row for row in rows if row.columns]
    waiting = [whole_stretch([row.text for row in rows], [row.marks for row in rows])] if len(rows) > 1 else []
    for stretch in waiting * blind:
        stretch.opinion = stretch.opinion._replace(
            rows=[[span] for span in stretch.spans], score=_BLIND_SCORE, by_rule=False
        )
    while waiting:
        stretch = waiting.pop()
        rated = [(_rightness(stretch, option, rows), option) for option in options_of(stretch, setting)]
        yield from ((option.features, rightness) for rightness, option in rated)
        rightness, best = max(rated, key=lambda pair: (pair[0], pair[1].features["cut"]), default=(0, None))
        if best and rightness > 0.5:
            waiting += halves_of(stretch, best)


def _rightness(stretch: Stretch, option: Option, rows: Sequence[Cuttable]) -> float:
    """The share of the rows that it touches, or should touch, that it parts as the labels do."""
    sides = [
        [{column for at, column in rows[row].columns.items() if span and span[0] <= at < span[1]} for span in halves]
        for (row, _), halves in zip(stretch.sample, option.halves, strict=True)
    ]
    left, right = (Counter(column for side in sides for column in side[at]) for at in (0, 1))
    rightwards = {column for column in right if right[column] > left[column]}
    touched = [(one, other) for one, other in sides if other or one & rightwards]
    if not rightwards or rightwards >= set(left):
        return 0.0
    return sum(not one & rightwards and other <= rightwards for one, other in touched) / len(touched)


def fit_cuts(cases: Sequence[tuple[dict[str, float], float]], weights: Sequence[float]) -> None:
    rows = [features for features, _ in cases]
    names, _ = forests.features_of(rows)
    matrix = forests.matrix_of(rows, names)
    booster = forests.fit(
        matrix, [rightness for _, rightness in cases], weights=weights, objective="cross_entropy", rounds=350,
        num_leaves=40, max_depth=8, learning_rate=0.06, min_data_in_leaf=25, feature_fraction=0.35,
    )  # fmt: skip
    forests.save(booster, names, WEIGHTS)
