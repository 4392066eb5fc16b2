"""The table that the examples ask for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean

from rowmill.errors import ExampleError
from rowmill.finish.doubt import scores_by_row
from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.examples.imitating import as_given, with_their_edges
from rowmill.finish.examples.records import (
    Example,
    key_of,
    lineage,
    nearest_text,
    root_of,
    roots_of,
    rows_shown,
)
from rowmill.finish.examples.recutting import recut
from rowmill.finish.examples.sources import Shown, Source, sources_of
from rowmill.text.excerpts import joined
from rowmill.text.finding import Haystack
from rowmill.text.tokens import words

_TABLES_TRIED = 8
_RECUT_COST = 0.02  # A table that has a column ready is likelier to be the one that was meant.
_TAUGHT_SHARE = 0.75  # Of the doubt in a table, how much examples take away.


def follow_examples(drafts: Sequence[Draft], names: Sequence[str], examples: Sequence[Example]) -> Draft:
    """The draft that holds the examples, with exactly their columns first and every other field spare.

    The examples' own rows come out as given. A value that is nowhere in the source is an `ExampleError`.
    """
    best: tuple[float, Draft, list[Shown], list[Source]] | None = None
    for draft in filter(len, islice(drafts, _TABLES_TRIED)):
        rows = rows_shown(draft, examples)
        columns: list[Shown] = [list(zip(rows, values, strict=True)) for values in zip(*examples, strict=True)]
        sources = sources_of(draft, columns)
        shown = [source for source, column in zip(sources, columns, strict=True) if any(v for _, v in column)]
        fit = fmean(source.fit - _RECUT_COST * source.inside for source in shown)
        fit -= 0.5 * (len(set(map(tuple, examples))) - len(set(rows))) / len(examples)
        if best is None or fit > best[0] + _RECUT_COST:
            best = fit, draft, columns, sources
        if fit > 1 - _RECUT_COST:
            break
    if best is None:
        raise ExampleError("the source has no records for the examples to show")
    _, draft, columns, sources = best
    _check_presence(draft, columns, sources)
    return _followed(draft, names, columns, sources)


def _check_presence(draft: Draft, columns: Sequence[Shown], sources: Sequence[Source]) -> None:
    doubtful = [column for column, source in zip(columns, sources, strict=True) if source.fit < 1]
    cells = [text for root in roots_of(draft) for text in root.texts] if doubtful else []
    haystack = Haystack("\n".join([*draft.source, *cells])) if doubtful else Haystack("")
    for column in doubtful:
        for number, (_, value) in enumerate(column, 1):
            if (
                value
                and not haystack.find(value)
                and not all(key_of(word) in haystack.letters for word in words(value) or [value])
            ):
                texts = [text for field in draft.fields for text in field.texts] + list(draft.source)
                raise ExampleError(
                    f"example {number} has {value!r}, which is not in the source; "
                    f"the nearest text is {nearest_text(value, texts)!r}"
                )


def _followed(draft: Draft, names: Sequence[str], columns: Sequence[Shown], sources: Sequence[Source]) -> Draft:
    _add_later_lines(draft, columns, sources)
    found, left_out = _cut_again(draft, columns, sources)
    for at, source in enumerate(sources):
        found.setdefault(at, _joined(source.fields, len(draft)))
    wanted = [
        replace(as_given(with_their_edges(found[at], columns[at]), columns[at], draft), name=name, spare=False)
        for at, name in enumerate(names)
    ]
    used = {id(own) for source in sources for own in source.fields}
    spare = [*left_out, *(field for field in draft.fields if used.isdisjoint(map(id, lineage(field))))]
    notes = [
        f"no field holds the examples' values of {name!r} alike, so check that column; another example may help"
        for name, source, column in zip(names, sources, columns, strict=True)
        if source.fit < 1 and any(value for _, value in column)
    ]
    fit = fmean(source.fit for source in sources if source.fields) if any(s.fields for s in sources) else 0
    score = (1 - (1 - _TAUGHT_SHARE) * (1 - draft.score)) * (1 + fit) / 2
    given = {row for row, _ in columns[0]}
    rows = [row for row in range(len(draft)) if any(field.cells[row] for field in wanted)]
    own = scores_by_row(score, draft.row_scores or [1.0] * len(draft), wanted)
    scores = [1.0 if row in given else own[row] for row in range(len(draft))]
    fields = [*wanted, *(replace(field, spare=True, name=None) for field in spare)]
    if len(rows) < len(draft):
        notes.append(f"left out {len(draft) - len(rows):,} records that have none of the examples' fields")
    return replace(draft, fields=fields, score=score, row_scores=scores, notes=[*draft.notes, *notes]).of_rows(rows)


def _add_later_lines(draft: Draft, columns: Sequence[Shown], sources: Sequence[Source]) -> None:
    """A value that spans lines in an example takes in the fields after its own that no example's record has."""
    rows = [row for row, _ in columns[0]]
    for source in sources:
        cells = [cell for field in source.fields for row in rows if (cell := field.cells[row])]
        spans_lines = len(source.fields) > 1 or any(len({piece.place for piece in cell.pieces}) > 1 for cell in cells)
        if draft.source and spans_lines and not source.inside:
            own = [
                at for at, field in enumerate(draft.fields) if any(one is source.fields[-1] for one in lineage(field))
            ]
            for field in draft.fields[own[-1] + 1 :]:
                if any(field.cells[row] for row in rows) and not field.spare:
                    break
                source.fields += [field] * (not field.spare)


def _cut_again(
    draft: Draft, columns: Sequence[Shown], sources: Sequence[Source]
) -> tuple[dict[int, DraftField], list[DraftField]]:
    """A field is cut again if a value is inside it, or if it has parts that the examples' records lack."""
    again = {id(source.fields[0]): source.fields[0] for source in sources if source.inside}
    rows = [row for row, _ in columns[0]]
    for leaf in draft.fields:
        if not leaf.spare and not any(leaf.cells[row] for row in rows) and leaf.score < 0.9:
            again[id(root_of(leaf))] = root_of(leaf)
    groups: dict[int, dict[int, Shown]] = defaultdict(dict)
    for at, source in enumerate(sources):
        outermost = (
            [id(own) for own in lineage(source.fields[0]) if id(own) in again] if len(source.fields) == 1 else []
        )
        if outermost:
            groups[outermost[-1]][at] = columns[at]
    found: dict[int, DraftField] = {}
    left_out = []
    for key, group in groups.items():
        parts, rest = recut(again[key], group)
        found |= parts
        left_out += rest
    return found, left_out


def _joined(fields: Sequence[DraftField], count: int) -> DraftField:
    if len(fields) == 1:
        return fields[0]
    cells = [joined(cell for field in fields if (cell := field.cells[row])) for row in range(count)]
    return DraftField([cell if cell.text else None for cell in cells])
