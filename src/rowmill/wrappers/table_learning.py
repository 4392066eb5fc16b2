"""Learns a wrapper that gives back a table: every row is an example, and the rules are tried on all of them."""

from collections.abc import Sequence

from msgspec.structs import replace

from rowmill.layouts.pages import Record
from rowmill.page import Node, Page
from rowmill.table import NodeOrigin, Table
from rowmill.table.values import as_text
from rowmill.text.tokens import collapse
from rowmill.wrappers.builders import ABOVE_RECORDS, METHODS
from rowmill.wrappers.examples import in_element
from rowmill.wrappers.field_learning import Shown, learn_field
from rowmill.wrappers.locating import Place
from rowmill.wrappers.predicates import Either, Joined, Predicate
from rowmill.wrappers.record_learning import ExampleListing, holds, listings
from rowmill.wrappers.rules import FieldRules, Rule, look_of
from rowmill.wrappers.selectors import portable
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.table_records import exact_record_rules, nodes_by_path, records_around
from rowmill.wrappers.wrapper import Wrapper

Source = tuple[Node, str | None]  # A cell's element, and the attribute if it is one.

_ROUNDS = 5  # In each, a row that the rules get wrong joins the examples.
_PEERS = 12
_ROWS_JUDGED = 300
_JOINT = ", "  # What `read` puts between a field's several values.


def learn_table(page: Page, table: Table) -> Wrapper | None:
    """Learn a wrapper that gives the table. None if its rows are not separate parts of the visible page."""
    nodes = nodes_by_path(page)
    sources = [[_source(origin, nodes) for origin in row] for row in table.origins]
    columns = list(zip(*sources, strict=True))
    # One element that gives a column's value to several rows is a heading, or a cell that spans them.
    shared = [len({s for s in column if s}) < sum(map(bool, column)) for column in columns]
    own = [[s[0] for s, is_shared in zip(row, shared, strict=True) if s and not is_shared] for row in sources]
    records = (records_around(own) if len(own) > 1 else None) or _in_a_region(page, table, sources)
    if not records:
        return None
    rules = exact_record_rules(ExampleListing(page, records, [0]))
    by_start = {spot.nodes[0].mem_id: spot for spot in rules[0].find.find(Spot.of_page(page))}
    scopes = [by_start.get(record[0].dom.mem_id) or Spot.of_record(record) for record in records]
    fields = []
    for at, (name, column) in enumerate(zip(table.columns, columns, strict=True)):
        texts = [collapse(as_text(row[at])) for row in table.rows]
        fields.append(_ColumnTask(name, texts, column, records, scopes).field())
    return Wrapper(fields, rules, Wrapper.classes_in(scopes))


def _source(origin: object, nodes: dict[str, Node]) -> Source | None:
    pieces = [piece for piece in (origin if isinstance(origin, list) else [origin]) if isinstance(piece, NodeOrigin)]
    found = [node for piece in pieces if (node := nodes.get(piece.path))]
    if not found:
        return None
    around = next(node for node in (found[0], *found[0].ancestors()) if all(map(node.contains, found)))
    return around, pieces[0].attribute


def _in_a_region(page: Page, table: Table, sources: Sequence[Sequence[Source | None]]) -> list[Record] | None:
    """Find the rows' records by their texts, for loose text between line breaks that has no elements of its own."""
    examples = [
        [
            places
            for cell, source in zip(row, own, strict=True)
            if source and (places := in_element(*source, as_text(cell)))
        ]
        for row, own in zip(table.rows, sources, strict=True)
    ]
    listing = next(listings(page, examples), None) if all(examples) else None
    return [listing.records[at] for at in sorted(listing.chosen)] if listing else None


class _ColumnTask:
    """One column's texts, with the record and the source of each."""

    def __init__(
        self,
        name: str,
        texts: Sequence[str],
        sources: Sequence[Source | None],
        records: Sequence[Record],
        scopes: Sequence[Spot],
    ) -> None:
        self.name, self.texts, self.sources, self.records, self.scopes = name, texts, sources, records, scopes
        self.filled = [row for row, text in enumerate(texts) if text]
        self.judged = range(0, len(texts), 1 + len(texts) // _ROWS_JUDGED)
        self.above = all(s[0].stop <= r[0].index for s, r in zip(sources, records, strict=True) if s)
        self._wrong: dict[Predicate, list[int]] = {}

    def field(self) -> FieldRules:
        learned: dict[Predicate, Rule] = {}
        usable = (row for row in self.filled if self._values(row))
        examples = [row for row, _ in zip(usable, range(2), strict=False)]
        for _ in range(_ROUNDS if examples else 0):
            learned |= {rule.find: rule for rule in self._rules(examples) if rule.find not in learned}
            wrong = min(map(self.wrong, learned), key=len, default=self.filled)
            lesson = next(
                (row for row in wrong if row not in examples and (self._values(row) or not self.texts[row])), None
            )
            if lesson is None:
                break
            examples.append(lesson)
        rules = self._ranked(list(learned.values()))
        return FieldRules(
            self.name,
            tuple(rules),
            always=len(self.filled) == len(self.texts),
            looks=tuple(sorted({look_of(self.texts[row]) for row in self.filled})),
            above=self.above,
            portable=portable([rule.find for rule in rules], self.scopes[:_PEERS], False),
        )

    def wrong(self, find: Predicate) -> list[int]:
        """The rows in which a predicate does not give the column's text."""
        if find not in self._wrong:
            self._wrong[find] = [row for row in self.judged if self._text(find, row) != self.texts[row]]
        return self._wrong[find]

    def _text(self, find: Predicate, row: int) -> str:
        return "".join(spot.text for spot in Rule(find).spots(self.scopes[row], False))

    def _values(self, row: int) -> list[list[Place]]:
        """The places of the cell, or of each of the values that it joins."""
        source, text = self.sources[row], self.texts[row]
        if not source or not text:
            return []
        for parts in ([text], text.split(_JOINT)):
            found = [
                [p for p in in_element(*source, part) if self.above or holds(self.records[row], p)] for part in parts
            ]
            if all(places and places[0].text == part for places, part in zip(found, parts, strict=True)):
                return found
        return []

    def _rules(self, examples: Sequence[int]) -> list[Rule]:
        shown = [Shown(self.scopes[row], self._values(row)) for row in examples]
        many = any(len(example.places) > 1 for example in shown)
        peers = self.scopes[:: 1 + len(self.scopes) // _PEERS]
        rules = learn_field(self.name, shown, many, ABOVE_RECORDS if self.above else METHODS["wl2"], peers).rules
        return [replace(rule, find=Joined(rule.find, _JOINT)) if many else rule for rule in rules]

    def _ranked(self, rules: list[Rule]) -> list[Rule]:
        """The rules with the fewest wrong rows. Where each has some, two together may have fewer."""
        rules = sorted(rules, key=lambda rule: (len(self.wrong(rule.find)), -rule.weight))
        while rules and (wrong := self.wrong(rules[0].find)):
            best = rules[0]
            helping = [rule for rule in rules[1:] if set(wrong) - set(self.wrong(rule.find))]
            pairs = (Either((a.find, b.find)) for rule in helping for a, b in ((best, rule), (rule, best)))
            either = min(pairs, key=lambda find: len(self.wrong(find)), default=None)
            if either is None or len(self.wrong(either)) >= len(wrong) or isinstance(best.find, Either):
                break
            rules.insert(0, replace(best, find=either))
        return [rule for rule in rules if len(self.wrong(rule.find)) == len(self.wrong(rules[0].find))][:_ROUNDS]
