"""An endless supply of labelled lists, with the hints that a user might give, as the network's input."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random

import numpy as np

from rowmill.lists.layout import Row
from rowmill.lists.learned.pieces import Ints, columns_of, cut_line, join_lines
from rowmill.lists.learned.token_features import UNKNOWN, Features, Hints, featurize
from rowmill.lists.learned.vocabulary import Vocabulary
from rowmill.text.tokens import WORD, Span
from training.splitter import patterns, rendering
from training.splitter.conventions import cut_finer
from training.splitter.drafts import FINER, GAP, Draft, Line, written_lists
from training.splitter.languages import LOCALES
from training.splitter.material import Material
from training.splitter.tables import FOLDS
from training.splitter.values import Values

MOST_PIECES = 272
KINDS = {
    "joined": 25, "separated": 3, "invented": 4, "pattern": 25, "written": 5, "wikipedia": 3, "column": 2,
    "real": 23, "web_records": 8, "web_column": 4,
}  # fmt: skip

_HELD_OUT_ONE_IN = 12
_FOREIGN = [*LOCALES, *["de", "de", "de", "fr", "fr", "es", "es", "pt", "it", "nl", "pl", "ru", "zh", "ja"]]
_NAME = re.compile(r"[A-Z]\w+(?: [A-Z]\w+)*")
_REPLACEABLE = (
    "person people org team title name venue city region country job category event date year years time count price "
    "duration quantity score percent"
).split()
_PROSE = ["description", "sentence", "headline"]
_LIKE_GAPS = (" – ", " - ", " — ", ": ", ", ", " | ", " / ", " · ")
# The share of users who want a name or an amount cut finer without saying so. It keeps the score honest.
_FINER_UNASKED = 0.15
_CUT_BY_A_RULE = 0.3  # The share of lists with examples whose user cuts a column where no reader would.
_ROLES = (
    "person person people title title name org team city country region venue event job category heading headline "
    "description note number small count count quantity percent price year year years date date timestamp time "
    "duration score serial code counted_item email url domain phone user file ip street product tag several"
).split()
_DATED = re.compile(r"\d{4}|\d[:/.]\d")  # Other digits would make no date or time of it.
_NOT_PLAIN = re.compile(r"[\d(:/]|, | [-–] ")
_WIDE_MARKS = str.maketrans({"(": "（", ")": "）", ":": "：", ",": "，"})


@dataclass
class Labelled:
    lines: list[str]
    rows: list[Row]
    marks: list[list[Span]] | None
    shown: list[int]  # The lines that are given as examples.
    width: int  # The column count if it is given, else 0.
    fold: int


@dataclass
class Sample:
    features: Features
    columns: Ints
    line_of: Ints


class Sampler:
    """Draws from the material for training, or with `held_out` from the rest of it."""

    def __init__(self, material: Material, seed: int, *, held_out: bool = False) -> None:
        self.material, self.rng = material, Random(seed)
        tables = [table for table in material.tables if table.held_out == held_out]
        self.tables = [[table for table in tables if table.from_wikipedia == side] for side in (True, False)]
        sources = (material.wikipedia_lists, material.real_lists, material.web_records, material.web_columns)
        self.written, self.wikipedia, self.real, self.web_records, self.web_columns = (
            [draft for at, draft in enumerate(drafts) if (at % _HELD_OUT_ONE_IN == 0) == held_out]
            for drafts in (written_lists(), *sources)
        )

    def labelled(self, kind: str | None = None) -> Labelled:
        rng = self.rng
        while True:
            chosen = kind or rng.choices(list(KINDS), list(KINDS.values()))[0]
            lines = rng.choice((2, 3, 4, 5, 6, 6, 7, 8, 8, 9, 10, 10, 12, 12, 14, 16, 20, 24))
            draft = getattr(self, f"_{chosen}")(lines)
            if labelled := self._finish(draft, plain=chosen == "joined"):
                return labelled

    def sample(self, vocabulary: Vocabulary) -> Sample:
        labelled = self.labelled()
        pieces = join_lines([cut_line(line) for line in labelled.lines])
        starts = np.split(pieces.starts, pieces.firsts[1:])
        columns = np.concatenate([columns_of(s.tolist(), row) for s, row in zip(starts, labelled.rows, strict=True)])
        known = np.where(np.isin(pieces.line_of, labelled.shown), columns, UNKNOWN)
        hints = Hints(known, np.arange(len(labelled.lines)), [labelled.width], labelled.marks)
        features = featurize(pieces, hints, vocabulary, self.material.lexicons[labelled.fold])
        return Sample(features, columns, pieces.line_of)

    def _values(self, language: str | None = None, fold: int | None = None) -> Values:
        rng = self.rng
        language = language or (rng.choice(_FOREIGN) if rng.random() < 0.3 else "en")
        fold = rng.randrange(FOLDS) if fold is None else fold
        return Values(self.material, self.written, rng, language if language in LOCALES else "en", fold)

    def _joined(self, lines: int) -> Draft:
        table = self.rng.choice(self.tables[self.rng.random() < 0.33])
        _, rows = rendering.excerpt(table, self.rng, max(5, lines), self.rng.choice((2, 3, 4, 4, 5, 5, 6, 7, 8)))
        return replace(rendering.joined(rows), fold=table.fold)

    def _separated(self, lines: int) -> Draft:
        table = self.rng.choice(self.tables[self.rng.random() < 0.1])
        chosen, rows = rendering.excerpt(table, self.rng, lines, self.rng.choice((2, 2, 3, 3, 3, 4, 4, 5, 6)))
        roles, rows = rendering.split_compounds([table.roles[at] for at in chosen], rows)
        header = [table.header[at] for at in chosen] if len(chosen) == len(roles) else []
        return replace(rendering.separated(roles, rows, header, self._values("en")), fold=table.fold)

    def _invented(self, lines: int) -> Draft:
        """A table of any roles in any order, so that the patterns are not all that the network expects."""
        rng, values = self.rng, self._values()
        roles = rng.choices(_ROLES, k=rng.choice((2, 2, 3, 3, 4, 5, 6)))
        makers = [(values.maker(role), rng.choice((1, 1, 1, 1, 0.8, 0.4))) for role in roles]
        rows = [[make() * (rng.random() < share) for make, share in makers] for _ in range(lines)]
        draft = rendering.joined(rows) if rng.random() < 0.4 else rendering.separated(roles, rows, [], values)
        return replace(draft, fold=values.fold, language=values.language)

    def _column(self, lines: int) -> Draft:
        """One column of a table that holds plain names or prose."""
        table = self.rng.choice(self.tables[self.rng.random() < 0.3])
        _, rows = rendering.excerpt(table, self.rng, lines, len(table.roles))
        columns = [list(dict.fromkeys(cells)) for cells in zip(*rows, strict=True)]
        plain = [cells for cells in columns if sum(bool(_NOT_PLAIN.search(c)) for c in cells) < 0.3 * len(cells)]
        cells = max(plain, key=lambda cells: len("".join(cells)), default=[])
        return Draft([[(cell, 0)] for cell in cells], fold=table.fold)

    def _pattern(self, lines: int) -> Draft:
        pattern = self.rng.choices(*patterns.patterns())[0]
        address = "$address" in pattern or "$road" in pattern
        english = address or "$authors" in pattern or "$purpose" in pattern
        draft = patterns.fill(pattern, values := self._values("en" if english else None), lines)
        if address or (pattern[0] == patterns.NEEDS_EXAMPLES and "$amount" not in pattern):
            cases = (self.rng.choice((str, str, str, str.upper)),) * 6 + (str.upper, str.lower)
            draft.lines = [_recased(line, self.rng.choice(cases)) for line in draft.lines]
        elif self.rng.random() < 0.05:
            case = self.rng.choice((str.upper, str.lower, str.title))
            draft.lines = [_recased(line, case) for line in draft.lines]
        roles = [patterns.NEEDS_EXAMPLES] * (pattern[0] == patterns.NEEDS_EXAMPLES) + ["amount"] * (
            "$amount" in pattern
        )
        return replace(draft, lines=list(map(patterns.tidy, draft.lines)), language=values.language, roles=roles)

    def _written(self, lines: int) -> Draft:
        return self._varied(self.rng.choice(self.written), lines, 0.6)

    def _real_as_is(self, lines: int) -> Draft:
        return _excerpt(self.rng.choice(self.real), max(4, lines), self.rng)

    def _real(self, lines: int) -> Draft:
        """A real list, as it stands or with its lines' cells shuffled within their columns."""
        rng, source = self.rng, self.rng.choice(self.real)
        if rng.random() < 0.4:
            return self._real_as_is(lines)
        cells = {column: source.column(column) for column in range(len(source.roles))}
        mixed = [
            [(rng.choice(cells[column]) if column != GAP else text, column) for text, column in line]
            for line in rng.sample(source.lines, len(source.lines) // 2)
        ]
        return self._varied(replace(source, lines=source.lines + mixed * (len(cells) > 1)), lines, 0.4)

    def _web_records(self, lines: int) -> Draft:
        return _excerpt(self.rng.choice(self.web_records), lines, self.rng)

    def _web_column(self, lines: int) -> Draft:
        """Lists in other languages are drawn more often than the web has them."""
        drafts = self.rng.choices(self.web_columns, k=2)
        return _excerpt(min(drafts, key=lambda draft: draft.language in ("en", "")), lines, self.rng)

    def _varied(self, source: Draft, lines: int, replaced_share: float) -> Draft:
        """A model-labelled list, with some of its columns given other values of their roles."""
        rng, values = self.rng, self._values(source.language, source.fold or None)
        replaceable = _REPLACEABLE + _PROSE * (rng.random() < 0.5)
        if "ingredient" in source.roles:
            replaceable = []
        makers = {
            column: values.maker(role)
            for column, role in enumerate(source.roles)
            if role in replaceable and rng.random() < replaced_share
        }
        digits = str.maketrans("3456789", "".join(rng.sample("3456789", 7)))
        picked = sorted(rng.sample(range(len(source.lines)), min(max(lines, 4), len(source.lines))))
        if 2 * len(makers) > len(source.roles):
            picked += rng.choices(picked, k=max(0, lines - len(picked)))
        gaps = {gap: rng.choice(_LIKE_GAPS[:4] * 2 + _LIKE_GAPS) for gap in _LIKE_GAPS if rng.random() < 0.2}
        varied = [
            [
                (
                    makers[column]()
                    if text and column in makers and rng.random() < 0.8
                    else gaps.get(text, text).translate({} if _DATED.search(text) else digits),
                    column,
                )
                for text, column in source.lines[at]
            ]
            for at in picked
        ]
        return Draft(varied, language=source.language, fold=values.fold)

    def _wikipedia(self, lines: int) -> Draft:
        source = self.rng.choice(self.wikipedia)
        while len(source.roles) == 1 and self.rng.random() < 0.4:
            source = self.rng.choice(self.wikipedia)
        return _excerpt(source, lines, self.rng)

    def _finish(self, draft: Draft, plain: bool) -> Labelled | None:
        rng = self.rng
        luck = rng.random() * (0.35 if patterns.NEEDS_EXAMPLES in draft.roles else 1)
        has_examples, has_width = luck < 0.33, 0.33 <= luck < 0.42
        if has_examples and patterns.NEEDS_EXAMPLES not in draft.roles and rng.random() < _CUT_BY_A_RULE:
            draft = cut_finer(draft, rng)
        labels = self._convention(draft, hinted=has_examples or has_width)
        real_marks = draft.marks is not None
        bullet = rng.choice(("- ", "* ", "• ")) if not real_marks and rng.random() < 0.03 else ""
        glue = not real_marks and rng.random() < 0.06
        lines, rows, marks, pieces = [], [], [], 0
        for at, line in enumerate(draft.lines):
            if not plain and not real_marks:
                line = [(bullet, GAP), *self._roughened(line, draft.language)]
            text, row = _spell(_glued(line) if glue else line, labels)
            pieces += len(cut_line(text)) // 2
            if pieces > MOST_PIECES:
                break
            if any(row):
                lines.append(text)
                rows.append(row)
                marks.append(draft.marks[at] if draft.marks else [])
        if len(lines) < 2:
            return None
        used = [column for column in range(len(rows[0])) if any(row[column] for row in rows)]
        rows = [[row[column] for column in used] for row in rows]
        if not real_marks:
            marks = self._invented_marks(lines, rows)
        marked = rng.random() < (0.35 if real_marks else 0 if plain else 0.12)
        shown = self._shown(rows) if has_examples else []
        return Labelled(lines, rows, marks if marked else None, shown, len(used) * has_width, draft.fold)

    def _convention(self, draft: Draft, hinted: bool) -> dict[tuple[int, int], int]:
        """The label of each part of each column. With a hint, the user may cut finer or coarser than we do."""
        rng = self.rng
        parts: dict[int, int] = {}
        for line in draft.lines:
            for text, column in line:
                parts[column] = max(parts.get(column, 0), text.count(FINER) + 1)
        finer = 1.0 if patterns.NEEDS_EXAMPLES in draft.roles else rng.choice((0, 0, 0.3, 0.9))
        coarser = rng.choice((0, 0, 0.25))
        if not hinted:
            disputed = {patterns.NEEDS_EXAMPLES, "amount"} & set(draft.roles)
            finer, coarser = float(bool(disputed) and rng.random() < _FINER_UNASKED), 0
        labels, label = {}, -1
        for column in sorted(set(parts) - {GAP}):
            for part in range(parts[column]):
                differs = rng.random() < (finer if part else coarser)
                label += label < 0 or differs == bool(part)
                labels[column, part] = label
        return labels

    def _roughened(self, line: Line, language: str) -> Line:
        """The slips that real lists have in their separators."""
        rng = self.rng
        if language in ("zh", "ja") and len(line) % 2:
            return [(t.translate(_WIDE_MARKS).strip() or t if c == GAP else t, c) for t, c in line]
        if rng.random() > 0.06 or not line:
            return line
        at = rng.randrange(len(line))
        text, column = line[at]
        if column == GAP and text.strip():
            text = rng.choice((text.lstrip(), text.rstrip(), f" {text}", " ", text.replace("–", "-")))
        return [*line[:at], (text, column), *line[at + 1 :], (rng.choice(("", "", ".", " *")), GAP)]

    def _invented_marks(self, lines: list[str], rows: list[Row]) -> list[list[Span]]:
        """Links on whole cells, on some words of long cells, or on whole lines."""
        rng = self.rng
        if rng.random() < 0.12:
            return [[(0, len(line))] for line in lines]
        shares = [rng.choice((0, 0, 0.5, 0.9, 1)) for _ in rows[0]]
        marks = []
        for line, row in zip(lines, rows, strict=True):
            spans = []
            for span, share in zip(row, shares, strict=True):
                if span and rng.random() < share:
                    names = [name.span() for name in _NAME.finditer(line, *span)]
                    prose = line[span[0]].islower() or len(names) > 2
                    spans += rng.sample(names, min(2, len(names))) if prose else [span]
            marks.append(spans)
        return marks

    def _shown(self, rows: list[Row]) -> list[int]:
        """One to three rows, which between them fill every column if they can."""
        order = self.rng.sample(range(len(rows)), len(rows))
        order.sort(key=lambda at: -sum(map(bool, rows[at])))
        return order[: min(self.rng.choice((1, 2, 2, 2, 3)), len(rows) - 1)]


def _excerpt(source: Draft, lines: int, rng: Random) -> Draft:
    start = rng.randrange(max(1, len(source.lines) - lines + 1))
    marks = source.marks and source.marks[start : start + lines]
    return replace(source, lines=source.lines[start : start + lines], marks=marks)


def _recased(line: Line, case: Callable[[str], str]) -> Line:
    return [(case(text), column) for text, column in line]


def _glued(line: Line) -> Line:
    """Without the spaces between cells where a letter meets a digit, as when markup is stripped."""
    line = [part for part in line if part[0]]
    texts = [" ", *(text for text, _ in line), " "]
    seams = [before[-1] + after[0] for before, after in zip(texts, texts[2:], strict=False)]
    at_digit = [seam.isalnum() and seam[0].isdigit() != seam[1].isdigit() for seam in seams]
    return [part for part, glued in zip(line, at_digit, strict=True) if not (glued and part == (" ", GAP))]


def _spell(line: Line, labels: dict[tuple[int, int], int]) -> tuple[str, Row]:
    parts = [(part, labels.get((column, at))) for text, column in line for at, part in enumerate(text.split(FINER))]
    row: Row = [None] * (max(labels.values(), default=0) + 1)
    for (part, label), end in zip(parts, accumulate(len(part) for part, _ in parts), strict=True):
        if label is not None and WORD.search(part):
            row[label] = ((row[label] or (end - len(part),))[0], end)
    return "".join(part for part, _ in parts), row
