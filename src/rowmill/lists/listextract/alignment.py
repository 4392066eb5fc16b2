"""The alignment phase (section 4): the column count, short records, field summaries and the first table."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from math import inf
from statistics import fmean

from rowmill.lists.listextract.consistency import Consistency
from rowmill.lists.listextract.fields import Field, Record
from rowmill.lists.listextract.settings import Settings
from rowmill.lists.listextract.splitting import Qualities, split_line

Summaries = list[list[Field]]


def column_count(records: Sequence[Sequence[Field]]) -> int:
    """The commonest number of fields. A tie goes to the greater, since a short record can be padded."""
    votes = Counter(map(len, records))
    return max(votes, key=lambda count: (votes[count], count))


def align_short_record(
    fields: Sequence[Field], summaries: Summaries, matched: Callable[[Field, Sequence[Field]], float]
) -> Record:
    """Algorithm 3. Leaving a column unmatched costs nothing, and leaving a field so is ruled out."""
    if len(fields) == len(summaries):
        return list(fields)
    best = [[0.0] * (len(summaries) + 1)]
    for field in fields:
        row = [-inf]
        for column, summary in enumerate(summaries):
            row.append(max(row[-1], best[-1][column] + matched(field, summary)))
        best.append(row)
    record: Record = [None] * len(summaries)
    placed = len(fields)
    for column in range(len(summaries), 0, -1):
        if placed and best[placed][column] > best[placed][column - 1]:
            placed -= 1
            record[column - 1] = fields[placed]
    return record


def update_summary(summary: list[Field], field: Field, size: int, consistent: Callable[[Field, Field], float]) -> None:
    """Keep the most coherent fields: add the new one, and drop the one that is least like the others."""
    summary.append(field)
    if len(summary) > size:
        summary.remove(min(reversed(summary), key=lambda one: sum(consistent(one, o) for o in summary if o != one)))


def create_table(
    records: Sequence[list[Field]],
    width: int,
    qualities: Sequence[Qualities],
    consistency: Consistency,
    settings: Settings,
    given: Mapping[int, Record],
) -> tuple[list[Record], Summaries]:
    """Algorithm 4. The records in `given` are the user's examples: they go first and stay in the summaries."""
    records = [
        split_line(own, width) if len(record) > width else record
        for record, own in zip(records, qualities, strict=True)
    ]
    consistency.prepare([field for field in chain(*records, *given.values()) if field])
    table = dict(given)
    fixed = [[field for record in given.values() if (field := record[column])] for column in range(width)]
    summaries = [fields[: settings.summary_size] for fields in fixed]
    waiting = (at for at in range(len(records)) if at not in given)
    for at in sorted(waiting, key=lambda at: (-len(records[at]), -fmean(map(qualities[at].__getitem__, records[at])))):
        if settings.alignment:
            table[at] = align_short_record(records[at], summaries, consistency.with_column)
        else:
            table[at] = [*records[at], *[None] * (width - len(records[at]))]
        for field, summary, examples in zip(table[at], summaries, fixed, strict=True):
            if field and not examples:
                update_summary(summary, field, settings.summary_size, consistency.of_fields)
    return [table[at] for at in range(len(records))], summaries
