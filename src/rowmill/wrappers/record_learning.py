"""Finds which records of a page the examples are, and learns the rules that find them all."""

from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise

from msgspec.structs import replace

from rowmill.layouts.pages import Record, analysis_of
from rowmill.layouts.pages.outline import dice, outline_of
from rowmill.page import Node, Page
from rowmill.wrappers.builders import CONJUNCTS
from rowmill.wrappers.builders.paths import AnchorBuilder, NameBuilder, PathBuilder
from rowmill.wrappers.builders.protocol import Builder, Target, rule_of
from rowmill.wrappers.conjunctions import narrowed
from rowmill.wrappers.locating import Place
from rowmill.wrappers.predicates import Css, MainRecords, Parted, Predicate, Runs, Then, Union
from rowmill.wrappers.rules import Rule
from rowmill.wrappers.spots import Spot

Example = list[list[Place]]  # The places of each value of one example.

_BUILDERS: list[Builder] = [NameBuilder(), AnchorBuilder(False), PathBuilder(), AnchorBuilder(True)]
_RECORDS_TARGETED = 40
_MOST_TRIED = 30
_MOST_NODES_A_RUN = 200
_MOST_UNITED = 8
_RULES_KEPT = 3
# A missed record is lost, while an extra element seldom has the fields and so gives no row.
_MISSED, _EXTRA = 2.0, 0.5
_GOOD_ENOUGH = 0.1
_TRUST = 0.15  # The faults that a rule by name is forgiven beside one by place.


@dataclass
class ExampleListing:
    """A page's records, and the number of each example among them."""

    page: Page
    records: list[Record]
    chosen: list[int]


def holds(record: Record, place: Place) -> bool:
    """Whether a place lies in a record."""
    if place.attribute or place.declared:
        return record[0].index <= place.node.index < record[-1].stop
    return record[0].start <= place.span[0] and place.span[1] <= record[-1].end


def listings(page: Page, examples: Sequence[Example]) -> Iterator[ExampleListing]:
    """The regions in which each example lies in a record of its own, the likeliest first."""
    for region in analysis_of(page).regions:
        if (chosen := _match(region.records, examples)) is not None:
            yield ExampleListing(page, region.records, chosen)


def holders(records: Sequence[Record], places: Sequence[Place]) -> dict[Place, int]:
    """The number of the record that each place lies in, for those that lie in one."""
    near = (
        (bisect_right(records, place.span[0], key=lambda record: record[0].start) - back, place)
        for place in places
        for back in (0, 1, 2)
    )
    return {place: at for at, place in near if 0 <= at < len(records) and holds(records[at], place)}


def _match(records: Sequence[Record], examples: Sequence[Example]) -> list[int] | None:
    chosen: list[int] = []
    for example in examples:
        holding: set[int] | None = None
        for places in example:
            found = set(holders(records, places).values())
            holding = found if holding is None else holding & found
            if not holding:
                return None
        free = sorted((holding or set()) - set(chosen))
        if not free:
            return None
        # A value that is all of its element speaks for a record more than one in passing.
        chosen.append(
            max(
                free,
                key=lambda at: sum(
                    any(holds(records[at], p) and p.node.text == p.text for p in places) for places in example
                ),
            )
        )
    return chosen


def enclosing_listing(page: Page, examples: Sequence[Example]) -> ExampleListing | None:
    """Take as records the smallest elements that hold each example, and their like. It is for when no region fits."""
    found = []
    for example in examples:
        rarest = min(example, key=len)
        around = (
            next(
                node
                for node in [place.node, *place.node.ancestors()]
                if all(any(holds((node,), p) for p in places) for places in example)
            )
            for place in rarest[:20]
        )
        found.append(
            min(
                (node for node in around if node not in found),
                key=lambda node: node.stop - node.index,
                default=page.root,
            )
        )
    if any(one.contains(other) for one in found for other in found if one is not other) or len(set(found)) < len(found):
        return None
    outline = outline_of(page.root)
    paths = {outline.path(node) for node in found}
    mask = outline.masks[found[0].index]
    alike = [
        n
        for n in page.nodes
        if n in found
        or (n.tag == found[0].tag and outline.path(n) in paths and dice(outline.masks[n.index], mask) > 0.6)
    ]
    return ExampleListing(page, [(node,) for node in alike], [alike.index(node) for node in found])


def learn_record_rules(found: Sequence[ExampleListing], prefix: bool, builders: Sequence[Builder]) -> list[Rule]:
    """Learn the rules that find the records. Under `prefix`, one that the examples pass over is a negative."""
    positives, negatives = [], set()
    for listing in found:
        passed = (
            [listing.records[at] for at in range(max(listing.chosen)) if at not in listing.chosen] if prefix else []
        )
        negatives |= {record[0].dom.mem_id for record in passed}
        positives.append([listing.records[at] for at in listing.chosen] if passed else listing.records)
    model = positives[0][len(positives[0]) // 2]
    if any(len(record) > 1 or record[0].is_text for record in positives[0]):
        parted = _parted(found[0].page, positives[0])
        starts = (
            []
            if parted
            else element_rules(
                [[record[0].element for record in records] for records in positives], negatives, builders
            )
        )
        longest = max(sum(node.is_element_node for node in Spot.of_record(record).nodes) for record in positives[0])
        steady = len({len(record) for record in positives[0]}) == 1 and model[0].tag == "tr"
        most = longest if steady else min(_MOST_NODES_A_RUN, 3 * longest)
        rules = parted or [replace(rule, find=Runs(rule.find, most)) for rule in starts]
    else:
        rules = element_rules([[record[0] for record in records] for records in positives], negatives, builders)
    return rules if negatives else [*rules, Rule(MainRecords(model[0].tag), 0.1, "guess")]


def _parted(page: Page, records: Sequence[Record]) -> list[Rule]:
    """Rules for records that only `<hr>` or `<br>` part."""
    between = [page.nodes[a[-1].stop : b[0].index] for a, b in pairwise(records) if a[0].parent is b[0].parent]
    breaks = sorted(sum(node.tag == "br" for node in nodes) for nodes in between)
    ruled = sum(any(node.tag == "hr" for node in nodes) for nodes in between) > len(between) / 2
    usual = 0 if ruled or not breaks else min(2, breaks[len(breaks) // 2])
    if not ruled and not usual:
        return []
    parents = list(dict.fromkeys(record[0].parent or page.root for record in records))
    return [replace(rule, find=Then(rule.find, Parted(usual))) for rule in element_rules([parents], set(), ())]


def element_rules(pages: Sequence[Sequence[Node]], negatives: set[int], own: Sequence[Builder]) -> list[Rule]:
    """Learn the best few rules that find these elements. With no `negatives`, all else counts a little against."""
    scopes = [Spot.of_page(nodes[0].tree.page) for nodes in pages]
    wanted = {node.dom.mem_id for nodes in pages for node in nodes}
    targets = [
        Target(scope, node, (node.start, node.end))
        for scope, nodes in zip(scopes, pages, strict=True)
        for node in [*nodes[:: 1 + len(nodes) // _RECORDS_TARGETED], nodes[-1]]
    ]

    @cache
    def reach(predicate: Predicate) -> set[Hashable]:
        return {s.nodes[0].mem_id for scope in scopes for s in predicate.find(scope) if s.element.text().strip()}

    def faults(rule: Rule) -> float:
        found = reach(rule.find)
        extra = 0 if negatives else len(found - wanted)
        return (_MISSED * len(wanted - found) + _EXTRA * extra) / len(wanted) + len(found & negatives)

    def proposed(builder: Builder) -> list[Rule]:
        return [rule_of(builder, p, targets) for p in islice(builder.generalize(targets), _MOST_TRIED)]

    offers = [rules for builder in [*own, *_BUILDERS] if (rules := proposed(builder))]
    best = [min(rules, key=lambda rule: round(faults(rule), 1)) for rules in offers]
    if min(map(faults, best), default=1) >= _GOOD_ENOUGH:
        pool = [rule for rules in [*offers, *map(proposed, CONJUNCTS)] for rule in rules]
        for rule in list(best):
            found = reach(rule.find)
            best.append(narrowed(rule, pool, reach, found & wanted, negatives or found - wanted)[0])
    if min(map(faults, best), default=1) > 2 * _GOOD_ENOUGH:
        parts = [p for p in dict.fromkeys(_BUILDERS[1].refine(targets)) if reach(p) <= wanted]
        best += [
            Rule(p, 0.5, "context")
            for p in [Css(targets[0].node.tag), *[Union(tuple(parts[:_MOST_UNITED]))] * bool(parts)]
        ]
    tolerated = min(map(faults, best)) + _EXTRA * (not negatives)
    ranked = sorted(dict.fromkeys(best), key=lambda rule: faults(rule) - _TRUST * rule.weight)
    return [rule for rule in ranked if faults(rule) <= tolerated][:_RULES_KEPT]
