"""The refinement phase (section 5): streaks of inconsistent fields are merged, split again and aligned."""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from rowmill.lists.listextract.alignment import Summaries, align_short_record
from rowmill.lists.listextract.consistency import Consistency
from rowmill.lists.listextract.fields import Record
from rowmill.lists.listextract.settings import Settings
from rowmill.lists.listextract.splitting import Qualities, split_line


def streaks(table: Sequence[Record], scores: Sequence[Sequence[float]], share: float) -> Iterator[tuple[int, int, int]]:
    """Section 5.1: each streak's record, first column and the column after its last."""
    ranked = sorted((score, at, column) for at, row in enumerate(scores) for column, score in enumerate(row))
    lowest = {(at, column) for _, at, column in ranked[: round(share * len(ranked))]}
    for at, record in enumerate(table):
        flags = [field is None or (at, column) in lowest for column, field in enumerate(record)]
        for inconsistent, run in groupby(range(len(record)), key=flags.__getitem__):
            columns = list(run)
            if inconsistent and len(columns) > 1 and any(record[column] for column in columns):
                yield at, columns[0], columns[-1] + 1


def refine(
    table: list[Record],
    summaries: Summaries,
    qualities: Sequence[Qualities],
    consistency: Consistency,
    settings: Settings,
    given: Container[int],
) -> None:
    """Section 5.2, with list support (section 5.3) as a further part of field quality."""
    scores = [
        [
            consistency.with_column(field, summary) if field else 0.0
            for field, summary in zip(record, summaries, strict=True)
        ]
        for record in table
    ]
    others = settings.type_support + settings.language_model + settings.corpus_support
    for at, first, stop in list(streaks(table, scores, settings.inconsistent_share)):
        if at in given:
            continue
        merged = [field for field in table[at][first:stop] if field]
        candidates = [
            field for field in qualities[at] if merged[0].start <= field.start and field.stop <= merged[-1].stop
        ]
        consistency.prepare(candidates)
        spanned = summaries[first:stop]
        supported = {
            field: others * qualities[at][field]
            + settings.list_support * max(consistency.with_column(field, summary) for summary in spanned)
            for field in candidates
        }
        fields = split_line(supported, stop - first)
        table[at][first:stop] = align_short_record(fields, spanned, consistency.with_column)
