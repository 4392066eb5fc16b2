"""The three phases in order, and the table extraction score (section 5.4)."""

from bisect import bisect_right
from collections.abc import Sequence

from rowmill.corpus.lookup import Corpus, beside_default
from rowmill.lists.layout import Example, Layout, Marks, Row
from rowmill.lists.listextract.alignment import column_count, create_table
from rowmill.lists.listextract.consistency import Consistency
from rowmill.lists.listextract.fields import Field, Line, Record
from rowmill.lists.listextract.quality import field_qualities
from rowmill.lists.listextract.refinement import refine
from rowmill.lists.listextract.settings import Settings, fitted_settings
from rowmill.lists.listextract.splitting import split_for_best_total, split_line

_BLOCK_LINES = 500  # A longer list goes a block at a time, in the columns of the first, to bound memory.
_CARRIED_RECORDS = 3


def split_lines(
    texts: Sequence[str],
    *,
    width: int | None = None,
    examples: Sequence[Example] = (),
    marks: Marks | None = None,
    corpus: Corpus | None = None,
    settings: Settings | None = None,
) -> Layout:
    """Each cell runs from its first word to its last. A row's score is its part of Equation 7."""
    rows: list[Row] = []
    scores: list[float] = []
    guides = list(examples[:_BLOCK_LINES])
    for start in range(0, len(texts), _BLOCK_LINES):
        block = range(start, min(len(texts), start + _BLOCK_LINES))
        lines = [Line(texts[at], marks[at] if marks else ()) for at in block] + [Line(e.text) for e in guides]
        given = {len(block) + at: example.row for at, example in enumerate(guides)}
        layout = _extract(lines, width, given, beside_default(corpus), settings or fitted_settings(texts))
        rows += layout.rows[: len(block)]
        scores += layout.row_scores[: len(block)]
        width = layout.width
        best = sorted(block, key=lambda at: -scores[at])[:_CARRIED_RECORDS]
        guides = guides or [Example(texts[at], rows[at], at) for at in best]
    return Layout(rows, scores)


def _extract(lines: list[Line], width: int | None, rows: dict[int, Row], corpus: Corpus, settings: Settings) -> Layout:
    qualities = field_qualities(lines, corpus, settings)
    if settings.splitting == "greedy":
        records = [split_line(own) for own in qualities]
    else:
        records = [split_for_best_total(own, settings.splitting == "average") for own in qualities]
    width = width or column_count(records)
    given = {at: _as_record(at, lines[at], row) for at, row in rows.items()}
    consistency = Consistency(lines, corpus, settings)
    table, summaries = create_table(records, width, qualities, consistency, settings, given)
    for _ in range(settings.refinements):
        refine(table, summaries, qualities, consistency, settings, given)
    return Layout(
        [
            [field and line.span(field.start, field.stop) for field in record]
            for line, record in zip(lines, table, strict=True)
        ],
        [sum(own[field] for field in record if field) / width for own, record in zip(qualities, table, strict=True)],
    )


def _as_record(number: int, line: Line, row: Row) -> Record:
    """An example's cells, each as the words that it touches."""
    starts, ends = zip(*line.words, strict=True)
    runs = [span and (bisect_right(ends, span[0]), bisect_right(starts, span[1] - 1)) for span in row]
    return [Field(number, *run) if run and run[0] < run[1] else None for run in runs]
