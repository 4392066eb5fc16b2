"""Finds the records behind a table whose every cell has an origin, and rules that find exactly those."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rowmill.layouts.pages import Record
from rowmill.page import Node, Page
from rowmill.wrappers.predicates import BodyRows, Css, Except, Runs, Union
from rowmill.wrappers.record_learning import ExampleListing, element_rules, learn_record_rules
from rowmill.wrappers.rules import Rule
from rowmill.wrappers.spots import Spot

_MOST_EXCEPTED = 50


def nodes_by_path(page: Page) -> dict[str, Node]:
    """Every visible element under its `path`, worked out in one pass."""
    paths = {page.root: "html"}
    for node in page.nodes[1:]:
        if not node.is_text and node.parent:
            paths[node] = f"{paths[node.parent]} > {page.step_to(node.dom)}"
    return {path: node for node, path in paths.items()}


def records_around(rows: Sequence[Sequence[Node]]) -> list[Record] | None:
    """For each row's elements, the largest element or run of siblings that holds them and none of another row's.

    None if two rows lie in one run of text, or one among another's elements.
    """
    chains = [{above for node in nodes for above in (node, *node.ancestors())} for nodes in rows]
    held = Counter(node for chain in chains for node in chain)
    records: list[Record] = []
    for chain in chains:
        tops = sorted((n for n in chain if held[n] == 1 and n.parent and held[n.parent] > 1), key=lambda n: n.index)
        if not tops or tops[0].parent is not tops[-1].parent or (records and tops[0].index < records[-1][-1].stop):
            return None
        records.append(tops)
    return records


def exact_record_rules(listing: ExampleListing) -> list[Rule]:
    """The rules that `learn` would give, with a first one that finds these records of the page and no others."""
    whole = Spot.of_page(listing.page)
    wanted = [record[0].dom.mem_id for record in listing.records]
    rules = learn_record_rules([listing], False, ())

    def found(rule: Rule) -> list[Spot]:
        return [spot for spot in rule.find.find(whole) if spot.nodes[0].mem_id in known or spot.text]

    known = set(wanted)
    best = rules[0]
    options = [best, replace(best, find=BodyRows(best.find))]
    starts = [record[0].element for record in listing.records]
    if extra := {spot.nodes[0].mem_id for spot in found(best)} - known:
        options += (_like(best, rule) for rule in element_rules([starts], extra, ()))
        texts = tuple(dict.fromkeys(spot.text for spot in found(best) if spot.nodes[0].mem_id in extra))
        options.append(replace(best, find=Except(best.find, texts[:_MOST_EXCEPTED])))
    options += rules[1:]
    # Failing all that, each odd record is named by its path, or else all are.
    missed = known - {spot.nodes[0].mem_id for spot in found(best)}
    for nodes, base in (([n for n in starts if n.dom.mem_id in missed], [best.find]), (starts, [])):
        paths = Css(", ".join(node.path for node in nodes))
        if nodes and not (base and isinstance(best.find, Runs)):
            options.append(_like(best, Rule(Union((*base, paths)) if base else paths, 0.25, "place")))
    exact = next((rule for rule in options if [spot.nodes[0].mem_id for spot in found(rule)] == wanted), best)
    return list(dict.fromkeys([exact, *rules[1:]]))


def _like(best: Rule, starts: Rule) -> Rule:
    return replace(starts, find=replace(best.find, starts=starts.find)) if isinstance(best.find, Runs) else starts
