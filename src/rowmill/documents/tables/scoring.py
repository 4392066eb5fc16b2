"""The share of a table's cells that are expected to be right, by a model of how much it looks like a real one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log
from statistics import fmean
from typing import NamedTuple

from rowmill.documents.tables.body import Body
from rowmill.documents.tables.grid import CellGrid, Form, GridRow, own_cells, sampled
from rowmill.documents.tables.habits import is_numeric
from rowmill.documents.tables.head import Head
from rowmill.documents.tables.header_model import WEIGHTS
from rowmill.finish.draft import DraftField
from rowmill.fitted import Forest
from rowmill.sources.lines import SourceLine
from rowmill.text.placed import phrases
from rowmill.text.shapes import shape_of

_CELLS_LOOKED_AT = 40
_LINES_LOOKED_AT = 2_000
_PROSE_WORDS = 9
_STATED = 0.98
_LINES_AROUND = 6  # Titles and notes, which any table has.
_WEIGHT_IN_PDF = 0.4  # Most short lines of a PDF end a paragraph or label a figure.
_CAPTION = re.compile(r"^[:=]|\w ?(?::(?:\s|$)|=)")
_BULLET = re.compile(r"\s*(?:[-*•–▪■]|\d{1,3}[.)]|\[\d+\])\s")


class Surroundings(NamedTuple):
    """Counts of a document's lines. Where many others could be records, its main list may be among them."""

    in_tables: int = 0
    prose: int = 0
    others: int = 0
    lesser: int = 0  # Those of the others that start no record: headings, and the further lines of list items.


def surroundings_of(rows: Sequence[GridRow], grids: Sequence[CellGrid]) -> Surroundings:
    inside = {piece.place for grid in grids for row in grid.rows if row.cells for piece in row.line.excerpt.pieces}
    outside = [row.line for row in rows if not any(piece.place in inside for piece in row.line.excerpt.pieces[:1])]
    step = len(outside) // _LINES_LOOKED_AT + 1
    prose = step * sum(
        len(line.text.split()) >= _PROSE_WORDS and not line.item and not _BULLET.match(line.text)
        for line in outside[::step]
    )
    lesser = sum(len(line.text.split()) < _PROSE_WORDS for line in _lesser_lines(outside))
    return Surroundings(len(rows) - len(outside), prose, max(0, len(outside) - prose), lesser)


def _lesser_lines(lines: Sequence[SourceLine]) -> Iterator[SourceLine]:
    """Only where the format states list items, since headings may otherwise be all that shows the records."""
    in_item = False
    for line in lines if any(line.item for line in lines) else ():
        in_item = bool(line.item) or (in_item and line.text[:1].isspace())
        if line.heading or (in_item and line.item != 1):
            yield line


def table_score(grid: CellGrid, head: Head, body: Body, fields: Sequence[DraftField], around: Surroundings) -> float:
    """A format that states the cells leaves only two doubts: about the header, and whether this is the list wanted."""
    rivals = around.others - (around.lesser if grid.form is Form.STATED else 0)
    others = max(0, rivals - _LINES_AROUND) * (_WEIGHT_IN_PDF if grid.rows[0].is_placed else 1)
    is_wanted = min(1.0, 2 * around.in_tables / (around.in_tables + others)) if others else 1.0
    if grid.form is Form.STATED:
        count, notes = len(body.records), sum(reason == "note" for _, reason in body.aside)
        return _STATED * is_wanted * count / (count + min(head.chance, 1 - head.chance) + notes / 10)
    forest = Forest.load(WEIGHTS / "score.npz")
    return min(is_wanted, float(forest.chances(forest.of_rows([score_features(grid, head, body, fields, around)]))[0]))


def score_features(
    grid: CellGrid, head: Head, body: Body, fields: Sequence[DraftField], around: Surroundings
) -> dict[str, float]:
    rows = [row for group in body.records for row in group.rows]
    sample = sampled(rows)[:: len(rows[:300]) // _CELLS_LOOKED_AT + 1]
    lines = max(len(rows), around.in_tables)
    columns = [_column(field) for field in fields if any(field.cells)] or [_column(DraftField([]))]
    features = {
        **{f"form {form}": float(grid.form is form) for form in Form},
        "placed": rows[0].is_placed,
        "named": fmean([field.header is not None for field in fields] or [0]),
        "header": head.chance,
        "header rows": head.stop - head.first,
        "ruled": any(row.ruled for row in grid.rows[head.stop : head.stop + 1]),
        "records": log(min(len(body.records), 50)),
        "width": min(len(fields), 12),
        "cut": len(fields) / grid.width,
        "misfits": fmean(row.misfit for row in sample),
        "lines each": len(rows) / len(body.records),
        "notes": sum(reason == "note" for _, reason in body.aside) / len(rows),
        "gapped": fmean(len(phrases(row.words)) > 1 for row in sample),
        "narrow": fmean(max(0, len(own_cells(row)) - len(phrases(row.words))) / grid.width for row in sample),
        "bulleted": fmean(bool(row.line.item or _BULLET.match(row.line.text)) for row in sample),
        "share of tables": len(rows) / lines,
        "others": around.others / (around.others + len(rows)),
        "prose": around.prose / (around.prose + len(rows)),
        "first variety": columns[0]["variety"],
    }
    for name in columns[0]:
        values = [column[name] for column in columns]
        features |= {f"mean {name}": fmean(values), f"most {name}": max(values)}
    return features


def _column(field: DraftField) -> dict[str, float]:
    cells = field.cells[:: len(field.cells) // _CELLS_LOOKED_AT + 1]
    texts = [cell.text for cell in cells if cell]
    count = len(texts) or 1
    return {
        "empty": 1 - len(texts) / (len(cells) or 1),
        "variety": len(set(texts)) / count,
        "words": sum(min(text.count(" "), 20) for text in texts) / count,
        "numeric": sum(map(is_numeric, texts)) / count,
        "mixed": 1 - max(Counter(map(shape_of, texts)).values(), default=0) / count,
        "captions": sum(bool(_CAPTION.search(text)) for text in texts) / count,
        "unbalanced": sum(text.count("(") + text.count("[") != text.count(")") + text.count("]") for text in texts)
        / count,
        "runs on": sum(text[0].islower() and text.count(" ") > 2 for text in texts) / count,
        "doubt": 1 - field.score,
    }
