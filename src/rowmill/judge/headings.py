"""Headings and indented parents as columns: each record gets those that it stands under."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import pstdev

from rowmill.finish.draft import Cells, DraftField, Role
from rowmill.judge.grid import GridRow
from rowmill.judge.rows.totals import says_total
from rowmill.lazy import lazy_regex
from rowmill.text.captions import caption_of
from rowmill.text.excerpts import Excerpt
from rowmill.text.paging import NAMED_PAGE
from rowmill.text.placed import Words, phrases
from rowmill.text.tokens import WORD, letters

_MOST_LEVELS = 6
_HEADINGS_COMPARED = 30
_SET_ALIKE = 4  # A likeness.
_PER_LEVEL = 0.7  # What a likeness counts for each level by which the records would change their depth.
_CENTRED = 14  # An indent from here on depends on the length of the text.
_INDENT_STEP = 0.7  # A smaller difference is none.
_APART = 4  # In a PDF, the gap that parts two headings on one line.
_SPACES = lazy_regex(" {2,}")
_ORNAMENT = " \t-–—=*#:_~▪•■●◆►▸·|/"
_CONTINUED = lazy_regex(r"\W*\b(?:continued|cont'?d|cont|suite|fortsetzung|continuación|segue)\b\W*$", re.I)
_FIGURE = lazy_regex(r"\d(?:[\d.,]*\d)?")
_COUNT = lazy_regex(r"^9 [^\W\d]{3,} [^\W\d]{3,}$|9 ?%|= ?9")
_REMARK = lazy_regex(r"(?<=\S)(?: [-–] |, | \()")
_SHORTEST_REMARK = 10  # Letters. A word or so before a figure tells groups apart, as in "Final, round 2".
_NUMBERING = lazy_regex(r"[IVX]+[.)]|[A-Z][.)]|\d+(?:\.\d+)*[.)]?(?= )")


@dataclass
class Heading:
    """A heading's row, and its cells with their further lines."""

    row: GridRow
    cells: Cells
    margin: float = 0.0  # Where the table's lines start.
    is_above_header: bool = False

    @classmethod
    def of(cls, row: GridRow, margin: float = 0.0) -> "Heading":
        """The gutters of the records' columns do not part a heading, but its own wide gaps do."""
        runs: list[Words] = []
        for run in [] if row.line.cells or not row.cells else phrases(row.words):
            is_near = bool(runs) and row.is_placed and run[0].left - runs[-1][-1].right < _APART
            runs.append([*runs.pop(), *run] if is_near and not caption_of(row.line.text[run[0].start :]) else run)
        parts = [row.line.excerpt.part(run[0].start, run[-1].end).without(_SPACES, " ") for run in runs]
        return cls(row, [*parts] or list(row.own_cells), margin)

    @property
    def parts(self) -> list[Excerpt]:
        return [bare for cell in self.cells if cell and WORD.search((bare := _bare(cell)).text)]

    @property
    def indent(self) -> float:
        if self.row.line.cells:
            return min(self.row.indent, _CENTRED) + min(self.row.filled, default=0) * _CENTRED
        return min(self.row.indent - self.margin, _CENTRED)

    def likeness(self, other: "Heading") -> float:
        """1 or more if the two are set alike, and more again if they are also worded alike."""
        rows = self.row, other.row
        looks = [(row.is_bold, row.is_shaded, round(row.size), row.line.heading * (not row.size)) for row in rows]
        if looks[0] != looks[1] or abs(self.indent - other.indent) > 2 * _INDENT_STEP:
            return 0
        ours, theirs = _wording(self), _wording(other)
        return (
            1
            + sum(a == b for a, b in zip(ours, theirs, strict=True))
            + (self.is_above_header == other.is_above_header) / 2
            - (abs(self.indent - other.indent) > _INDENT_STEP)
        )


def _bare(cell: Excerpt) -> Excerpt:
    text = cell.without(NAMED_PAGE).without(_CONTINUED).stripped(_ORNAMENT)
    return text.part(1, len(text.text) - 1).stripped() if text.text[:1] + text.text[-1:] in ("[]", "()") else text


def _wording(heading: Heading) -> tuple[object, ...]:
    text = heading.parts[0].text
    numbering, caption = _NUMBERING.match(text), caption_of(text)
    scheme = numbering and re.sub(r"[A-Z]+", "A", re.sub(r"\d", "9", numbering[0]))
    return text.isupper(), scheme, caption.name if caption else text.split()[0].lower(), len(heading.parts)


def first_headings(titles: Sequence[GridRow], above: Sequence[Sequence[Heading]]) -> list[Heading]:
    """The first group's heading is easily taken for a title. It is one that is set just as the later headings are."""
    later = [heading for run in above[1:] for heading in run if heading.parts][:_HEADINGS_COMPARED]
    first = [heading for heading in above[0] if heading.parts]
    for title in (Heading.of(row, later[0].margin) for row in reversed(titles) if later):
        alike = [heading for heading in later if title.parts and title.likeness(heading) >= _SET_ALIKE]
        if alike and all(own.likeness(alike[0]) < title.likeness(alike[0]) for own in first):
            first = sorted([title, *first], key=lambda heading: heading.row.at)
    return first


def stacks_of(above: Sequence[Sequence[Heading]]) -> list[list[Heading]]:
    """For each record, the headings in force, the highest first. `above` has those that stand right before each."""
    stacks: list[list[Heading]] = []
    stack: list[Heading] = []
    deepest: list[Heading] = []
    for own in above:
        run = [heading for heading in own if heading.parts]
        run[1:] = [  # A page's head may come between a heading and its first record.
            heading for heading in run[1:] if heading.row.page == run[0].row.page or _level_said(heading, stack) != 0
        ]
        while (
            stack and run and (said := _level_said(run[0], stack)) is not None and (len(run) > 1 or said < len(stack))
        ):
            if len(run) > 1 and _level_said(run[1], stack) is None and run[0].row.page == stack[-1].row.page:
                break
            run = run[1:]  # A new page says again what it is still under.
        while stack and len(run) > 1 and _heads_nothing(run, stack, deepest):
            run = run[1:]
        if run:
            stack = _under(stack, run, deepest)[-_MOST_LEVELS:]
            deepest = stack if len(stack) >= len(deepest) else deepest
        stacks.append(stack)
    return stacks


def _heads_nothing(run: list[Heading], stack: list[Heading], deepest: Sequence[Heading]) -> bool:
    """Whether a run's first heading would open a new depth, though the next is set like it and stands apart."""
    is_apart = run[1].row.gap or run[0].is_above_header != run[1].is_above_header
    return is_apart and run[0].likeness(run[1]) > 0 and len(_under(stack, run, deepest)) > len(deepest)


def _level_said(heading: Heading, stack: Sequence[Heading]) -> int | None:
    said = [letters(" ".join(part.text for part in other.parts)) for other in (heading, *stack)]
    return said.index(said[0], 1) - 1 if said[0] in said[1:] else None


def _under(stack: list[Heading], run: list[Heading], deepest: Sequence[Heading]) -> list[Heading]:
    """The stack after a run of headings. Its first takes the level that it is most like, and the rest follow."""
    known = [*stack, *deepest[len(stack) : len(stack) + 1]]
    in_line = [at for at, other in enumerate(stack) if abs(other.indent - run[0].indent) < _INDENT_STEP]
    is_stepped = len(stack) > 1 and all(b.indent - a.indent > _INDENT_STEP for a, b in pairwise(stack))
    if is_stepped and in_line and run[0].likeness(stack[in_line[0]]):
        return [*stack[: in_line[0]], *run]

    def fit(level: int) -> tuple[float, int]:
        model = [*known[level:], *deepest[len(known) :]]
        likenesses = [heading.likeness(other) for heading, other in zip(run, model, strict=False)]
        shift = abs(level + len(run) - len(stack))
        return sum(likenesses) / len(run) * bool(likenesses[0]) * _PER_LEVEL**shift, -shift

    level = max(range(len(known)), key=fit, default=0)
    if known and not fit(level)[0]:
        outer = sum(other.indent < run[0].indent - _INDENT_STEP for other in stack)
        is_indented = run[0].indent < _CENTRED and any(
            abs(other.indent - run[0].indent) > _INDENT_STEP for other in stack
        )
        level = outer if is_indented else max(0, len(stack) - len(run))
    return [*stack[:level], *run]


def heading_fields(stacks: Sequence[Sequence[Heading]], columns: Sequence[DraftField]) -> list[DraftField]:
    """A field for each level that varies. A heading in columns that the records leave empty fills those."""
    free = {at for at, column in enumerate(columns) if not any(column.cells)}
    levels: dict[tuple[int, int], Cells] = {}
    freed: dict[int, Cells] = {at: [None] * len(stacks) for at in free}
    parts = {id(heading): heading.parts for stack in {id(one): one for one in stacks}.values() for heading in stack}
    for row, stack in enumerate(stacks):
        level = 0
        for heading in stack:
            own = heading.row.filled
            if len(own) == len(heading.cells) and free.issuperset(own) and (len(own) > 1 or columns[own[0]].header):
                for at, part in zip(own, parts[id(heading)], strict=False):
                    freed[at][row], columns[at].cells, columns[at].role = part, freed[at], Role.HEADING
                continue
            for at, part in enumerate(parts[id(heading)]):
                if (level, at) not in levels:
                    levels[level, at] = [None] * len(stacks)
                levels[level, at][row] = part
            level += 1
    varied = [cells for _, cells in sorted(levels.items()) if _varies(cells)]
    names = [cells for cells in varied if not _are_counts(cells)]
    whole = [DraftField(cells, Role.HEADING, spare=_only_counts_groups(cells, names)) for cells in varied]
    return [part for field in whole for part in _name_and_remark(field)]


def _name_and_remark(field: DraftField) -> list[DraftField]:
    """Where names come again with other figures after them, as in "Mayor, 672 voters", those are no part of them."""
    ends = {text: _endings(text) for text in set(field.texts)}
    remark = max(sorted(set.intersection(*map(set, ends.values()))), key=len, default="")
    cuts = {text: own.get(remark, 0) for text, own in ends.items()}
    if len(letters(remark)) < _SHORTEST_REMARK or not 1 < len({text[:cut] for text, cut in cuts.items()}) < len(cuts):
        return [field]
    names = [cell and cell.part(0, cuts[cell.text]).stripped(_ORNAMENT) for cell in field.cells]
    remarks = [cell and cell.part(cuts[cell.text]).stripped(_ORNAMENT + ",") for cell in field.cells]
    return [replace(field, cells=names), replace(field, cells=remarks, spare=True)]


def _endings(text: str) -> dict[str, int]:
    """What follows each dash, comma or opening bracket, with all figures alike, and where it starts."""
    starts = (mark.start() for mark in _REMARK.finditer(text))
    return {_FIGURE.sub("9", text[start:]): start for start in starts}


def _are_counts(cells: Cells) -> bool:
    """Whether the headings differ only in their figures, which count something: "819 ballots cast"."""
    forms = {_FIGURE.sub("9", text) for text in {cell.text for cell in cells if cell}}
    return all(_COUNT.search(form) or ("9" in form and says_total(form)) for form in forms) and len(forms) == 1


def _only_counts_groups(cells: Cells, names: Sequence[Cells]) -> bool:
    """Whether a level holds a count for each group that another level names."""
    return _are_counts(cells) and any(_changes(cells) <= _changes(other) for other in names)


def _changes(cells: Cells) -> set[int]:
    texts = [cell and cell.text for cell in cells]
    return {at for at, (text, following) in enumerate(pairwise(texts)) if text != following}


def _varies(cells: Cells) -> bool:
    """A text that stands once over the later records tells them apart. One that only recurs is a page's head."""
    headings = {id(cell): cell.text for cell in cells if cell}
    return len(set(headings.values())) > 1 or (len(headings) == 1 and not cells[0])


def parent_fields(starts: Sequence[float], labels: Cells) -> list[DraftField]:
    """Where records are indented under others, a field for each level of those. A parent stands under itself."""
    indents = [start if label else None for start, label in zip(starts, labels, strict=True)]
    steps = sorted({round(indent / _INDENT_STEP) for indent in indents if indent is not None})
    if not 1 < len(steps) <= _MOST_LEVELS or indents[0] is None or round(indents[0] / _INDENT_STEP) == steps[-1]:
        return []
    if _are_centred([(start, label) for start, label in zip(starts, labels, strict=True) if label]):
        return []
    stack: list[tuple[float, Excerpt | None]] = []
    paths = []
    for indent, following, label in zip(indents, [*indents[1:], None], labels, strict=True):
        if indent is not None:
            stack = [entry for entry in stack if entry[0] < indent - _INDENT_STEP]
            stack += [(indent, label)] * (following is not None and following > indent + _INDENT_STEP)
        paths.append([parent for _, parent in stack])
    levels = [[path[at] if at < len(path) else None for path in paths] for at in range(max(map(len, paths)))]
    is_hierarchy = [len(set(filter(None, cells))) > 1 and 2 * cells.count(None) < len(cells) for cells in levels]
    return [DraftField(cells, Role.HEADING) for cells, is_kept in zip(levels, is_hierarchy, strict=True) if is_kept]


def _are_centred(labels: Sequence[tuple[float, Excerpt]]) -> bool:
    """Whether their middles are more nearly in line than their starts."""
    starts = [indent for indent, _ in labels]
    return pstdev(indent + len(label.text) / 2 for indent, label in labels) < pstdev(starts) / 2
