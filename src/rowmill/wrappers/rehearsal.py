"""Tries a new wrapper on the pages that it was learned from, and refines it by their other records."""

from collections.abc import Sequence
from itertools import chain, islice

from msgspec.structs import replace

from rowmill.page import Node
from rowmill.wrappers.builders import METHODS
from rowmill.wrappers.builders.protocol import Target
from rowmill.wrappers.predicates import Around, BodyRows, Css, Either, Except, Predicate, Runs
from rowmill.wrappers.predicates.filters import is_body_row
from rowmill.wrappers.record_learning import ExampleListing, element_rules
from rowmill.wrappers.rows import answer_rows
from rowmill.wrappers.rules import FieldAnswer, FieldRules, Rule
from rowmill.wrappers.selectors import portable
from rowmill.wrappers.side_blocks import outside_suggestions
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.strays import header_texts
from rowmill.wrappers.wrapper import Wrapper

Rows = dict[Spot, list[FieldAnswer]]

_FAR_OFF = 0.25
_MOST_ALTERNATIVES = 3
_PREDICATES_TRIED = 6
_RECORDS_COMPARED = 24


def rehearsed(wrapper: Wrapper, found: Sequence[ExampleListing], prefix: bool) -> Wrapper:
    """Refine a wrapper: leave out header rows, add rules for records in other markup, and choose what to export."""
    listing = found[0]
    whole = Spot.of_page(listing.page)
    examples = {listing.records[at][0].dom.mem_id for at in listing.chosen}
    starts = [one.records[at][0].dom for one in found for at in one.chosen]
    if all(start.tag == "tr" and is_body_row(start) for start in starts):
        wrapper.records = [replace(rule, find=_of_starts(rule.find)) for rule in wrapper.records]
    if not prefix and (better := _around_a_field(wrapper, listing)):
        wrapper.records = [better, *wrapper.records[-1:]]
        examples = {spot.nodes[0].mem_id for spot in better.find.find(whole) if _holds_any(spot, examples)}
    scopes = wrapper.records[0].find.find(whole)
    main = outside_suggestions(scopes)[0]
    is_choice = prefix and any(max(one.chosen) >= len(one.chosen) for one in found)
    wrapper.whole_list = not is_choice and examples <= {scope.nodes[0].mem_id for scope in main}
    rows = answer_rows(wrapper.fields, main if wrapper.whole_list else scopes, False, wrapper.whole_list).rows
    if headers := header_texts(wrapper.fields, rows, examples):
        wrapper.records = [replace(rule, find=Except(rule.find, tuple(headers))) for rule in wrapper.records]
        wrapper.notes += [
            f"left out {text[:60]!r} as a header; if it is a record, give it as an example" for text in headers
        ]
        rows = {scope: row for scope, row in rows.items() if scope.text not in headers}
    wrapper.fields = [_with_alternatives(field, at, rows) for at, field in enumerate(wrapper.fields)]
    wrapper.portable = _portable_records(wrapper.records, whole, list(rows))
    return wrapper


def _around_a_field(wrapper: Wrapper, listing: ExampleListing) -> Rule | None:
    """Find the records around a field that each has once, if no rule comes near to finding them."""
    whole = Spot.of_page(listing.page)

    def is_near(count: int) -> bool:
        return abs(count - len(listing.records)) <= _FAR_OFF * len(listing.records)

    scopes = wrapper.records[0].find.find(whole)
    if is_near(len(scopes)) or is_near(len(answer_rows(wrapper.fields, scopes, False, False).rows)):
        return None
    cores = (rule.find for field in wrapper.fields if field.usual for rule in field.rules[:2] if rule.kind == "name")
    return next((Rule(find, kind="context") for find in map(Around, cores) if is_near(len(find.find(whole)))), None)


def _holds_any(spot: Spot, elements: set[int]) -> bool:
    return any(element.mem_id in elements for element in spot.nodes[0].css("*"))


def _of_starts(find: Predicate) -> Predicate:
    return replace(find, starts=BodyRows(find.starts)) if isinstance(find, Runs) else BodyRows(find)


def _with_alternatives(field: FieldRules, at: int, rows: Rows) -> FieldRules:
    """Add to a field a rule for each stand-in, which finds nothing else in the records that need none."""
    plain = [(scope, row[at]) for scope, row in rows.items() if row[at].spots and not row[at].doubt][:_RECORDS_COMPARED]
    learned: list[Predicate] = []
    for scope, row in rows.items():
        if row[at].doubt != "other markup" or any(Rule(find).spots(scope, False) for find in learned):
            continue
        spot = row[at].spots[0]
        if len(learned) < _MOST_ALTERNATIVES and (node := scope.page.node_of(spot.element)):
            attribute = "src" if spot.attribute and node.tag == "img" else spot.attribute
            target = Target(scope, node, (node.start, node.end), attribute, spot.text)
            finds = chain.from_iterable(islice(b.generalize([target]), _PREDICATES_TRIED) for b in METHODS["wl2"])
            learned += islice((find for find in finds if _is_safe(find, [(scope, row[at]), *plain])), 1)
    if not learned or not field.rules:
        return field
    either = Either((field.rules[0].find, *learned))
    return replace(
        field, otherwise=tuple(learned), portable=portable([either], list(rows)[:_RECORDS_COMPARED], field.many)
    )


def _is_safe(find: Predicate, cases: Sequence[tuple[Spot, FieldAnswer]]) -> bool:
    """Whether it finds the first case's value, and in the others their own or nothing."""
    for number, (scope, answer) in enumerate(cases):
        texts = [spot.text for spot in Rule(find).spots(scope, False)]
        if texts != [answer.spots[0].text] and (texts or not number):
            return False
    return True


def _portable_records(rules: Sequence[Rule], whole: Spot, scopes: Sequence[Spot]) -> tuple[Predicate, ...]:
    """Selectors that take in just the records that gave rows, since a spider will not sort out the others."""
    first = rules[0].find
    while isinstance(first, Except | BodyRows | Runs):
        if isinstance(first, Runs):
            return ()
        first = first.among
    wanted = [scope.nodes[0].mem_id for scope in scopes]
    nodes: list[Node] = [node for scope in scopes if not scope.run and (node := whole.page.node_of(scope.nodes[0]))]

    def is_exact(find: Predicate) -> bool:
        return [spot.nodes[0].mem_id for spot in find.find(whole)] == wanted

    if not nodes or is_exact(first):
        return (first,) if nodes else ()
    others = {spot.nodes[0].mem_id for spot in Css(nodes[-1].tag if nodes[-1].tag.isalnum() else "*").find(whole)}
    finds = [rule.find for rule in element_rules([nodes], others - set(wanted), ())]
    return tuple(filter(is_exact, finds))[:2]
