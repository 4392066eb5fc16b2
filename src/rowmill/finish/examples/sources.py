"""Where each wanted column's values stand in the examples' records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from rowmill.finish.draft import Draft, DraftField
from rowmill.finish.examples.records import key_at, key_of, lineage, roots_of
from rowmill.text.tokens import collapse

Shown = Sequence[tuple[int, str | None]]  # For one column: each example's row, and its value there.

_LONGEST_JOIN = 12


@dataclass
class Source:
    """A column is these fields joined, or if `inside`, some part of the one field."""

    fields: list[DraftField] = field(default_factory=list)
    inside: bool = False
    fit: float = 0.0  # The share of the examples that it explains.


def sources_of(draft: Draft, columns: Sequence[Shown]) -> list[Source]:
    """The columns with the longest values choose first, and a field that is taken is a second choice."""
    sources = [Source() for _ in columns]
    taken: set[int] = set()
    lengths = [sum(min(len(value or ""), 6) for _, value in shown) for shown in columns]
    for at in sorted(range(len(columns)), key=lambda at: -lengths[at]):
        if lengths[at]:
            sources[at] = _source_of(draft, columns[at], taken)
            taken |= set() if sources[at].inside else set(map(id, sources[at].fields))
    return sources


def _source_of(draft: Draft, shown: Shown, taken: set[int]) -> Source:
    wanted = [(row, key_of(value)) for row, value in shown if value]
    nodes = {id(node): (depth, leaf, node) for leaf in draft.fields for depth, node in enumerate(lineage(leaf))}

    def rank(entry: tuple[int, DraftField, DraftField]) -> tuple[float, ...]:
        depth, leaf, node = entry
        cells = [(node.cells[row], value) for row, value in shown]
        return (
            id(node) not in taken,
            sum(not cell for cell, value in cells if not value),
            sum(collapse(cell.text) == collapse(value or "") for cell, value in cells if cell),
            round(len(node.texts) / len(node.cells), 1),
            not leaf.spare,
            -depth,
        )

    exact = [entry for entry in nodes.values() if all(key_at(entry[2], row) == key for row, key in wanted)]
    best = max(exact, key=rank, default=None)
    if best and id(best[2]) not in taken:
        return Source([best[2]], fit=1)
    holders = [node for _, _, node in nodes.values() if id(node) not in taken and _holds(node, wanted) == len(wanted)]
    if holders and (not best or any(_times(node, wanted) > 1 for node in holders)):
        return Source([min(holders, key=lambda node: sum(len(key_at(node, row)) for row, _ in wanted))], True, 1)
    if best:
        return Source([best[2]], fit=1)
    return _pieced(draft, wanted) or _partly(draft, wanted)


def _holds(node: DraftField, wanted: Sequence[tuple[int, str]]) -> int:
    return sum(key in key_at(node, row) for row, key in wanted)


def _times(node: DraftField, wanted: Sequence[tuple[int, str]]) -> int:
    return min(key_at(node, row).count(key) for row, key in wanted)


def _pieced(draft: Draft, wanted: Sequence[tuple[int, str]]) -> Source | None:
    """Fields that, joined, spell every example's value: lines of one text, or a field that moved between records."""
    for fields in (draft.fields, roots_of(draft)):
        ways = [list(_spellings(fields, row, key))[:4] for row, key in wanted[:4]]
        for choice in sorted(product(*ways), key=lambda choice: max(map(max, choice)) - min(map(min, choice))):
            used = set().union(*choice)
            between = [at for at in range(min(used), max(used)) if not any(fields[at].cells[row] for row, _ in wanted)]
            chosen = [fields[at] for at in sorted(used | {at for at in between if not fields[at].spare})]
            if all("".join(key_at(own, row) for own in chosen) == key for row, key in wanted):
                return Source(chosen, fit=1)
    return None


def _spellings(fields: Sequence[DraftField], row: int, key: str) -> Iterator[list[int]]:
    keys = [key_at(own, row) for own in fields]
    for first in range(len(fields)):
        rest, used = key, []
        for at in range(first, len(fields)):
            if keys[at] and rest.startswith(keys[at]):
                rest = rest[len(keys[at]) :]
                used.append(at)
            if not used or not rest or len(used) > _LONGEST_JOIN:
                break
        if not rest:
            yield used


def _partly(draft: Draft, wanted: Sequence[tuple[int, str]]) -> Source:
    """What explains most of the examples, or failing that, has most of their text."""
    if len(wanted) > 1:
        for kept in sorted(range(len(wanted)), key=lambda at: -len(wanted[at][1]))[:3]:
            row, key = wanted[kept]
            source = _source_of(draft, [(row, key)], set())
            if source.fit == 1:
                source.fit = 1 / len(wanted)
                return source
    shares = [
        (sum(len(own) / len(key) for row, key in wanted if (own := key_at(leaf, row)) in key) / len(wanted), leaf)
        for leaf in draft.fields
    ]
    share, leaf = max(shares, key=lambda pair: pair[0])
    return Source([leaf], fit=share / 2) if share > 0.25 else Source()
