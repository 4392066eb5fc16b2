"""Chooses and orders the consistent rules that a field keeps. Records with no labels help to judge them."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

from msgspec.structs import replace

from rowmill.layouts.pages.outline import steady_classes
from rowmill.wrappers.builders.protocol import Target
from rowmill.wrappers.predicates import Above, Beside, Predicate, TableCell, Then
from rowmill.wrappers.rules import FieldRules, Rule
from rowmill.wrappers.selectors import portable
from rowmill.wrappers.spots import Spot

_MOST_NAMED_RULES = 5
_MOST_PLACE_RULES = 3
_FEWEST_PEERS = 3
_LEAST_FILLED = 0.15  # What a rule that fills no other record keeps of its merit.


def caption_test(values: Collection[str], peers: Sequence[Spot]) -> Callable[[Rule], bool]:
    """A test of whether what a rule takes for a caption is the template's, and not some value of the example.

    It is a value if it is mostly one of `values`, or if it is not marked as a caption and no other record has it.
    """

    @cache
    def recurs(caption: str) -> bool:
        return sum(caption in peer.text for peer in peers) > 1 or len(peers) < _FEWEST_PEERS

    def is_sound(rule: Rule) -> bool:
        step = rule.find
        while isinstance(step, Then):
            step = step.outer
        caption = step.caption if isinstance(step, Beside | Above) else step.row if isinstance(step, TableCell) else ""
        is_value = any(value in caption and 2 * len(value) > len(caption) for value in values)
        return not is_value and (not caption or rule.kind == "caption" or recurs(caption))

    return is_sound


def with_best(field: FieldRules, rules: Sequence[Rule], peers: Sequence[Spot], targets: Sequence[Target]) -> FieldRules:
    """Give a field its best rules by name and by place, and those that can be exported."""
    unique: dict[Predicate, Rule] = {}
    for rule in sorted(rules, key=lambda rule: -rule.weight):
        unique.setdefault(rule.find, rule)
    ranked = _judged(field, list(unique.values()), peers, targets) if peers else list(unique.values())
    named = [rule for rule in ranked if not rule.by_place]
    # Each occurrence keeps its best rule, since agreement between occurrences is worth the most.
    firsts = list({rule.occurrence: rule for rule in reversed(named)}.values())
    named = list(dict.fromkeys([*named[: _MOST_NAMED_RULES - 1], *reversed(firsts)]))
    # The last rules by place use no names at all, so they outlast a renaming.
    placed = [rule for rule in ranked if rule.by_place]
    placed = list(dict.fromkeys([*placed[:1], *placed[1 - _MOST_PLACE_RULES :]]))
    kept = sorted([*named, *placed], key=lambda rule: -rule.weight)
    # A first record may be a header, or styled as a lead.
    scopes = peers[len(peers) > _FEWEST_PEERS :] or list(
        {id(target.scope): target.scope for target in targets}.values()
    )
    return replace(
        field,
        rules=tuple(replace(rule, weight=round(rule.weight, 2)) for rule in kept),
        portable=portable([rule.find for rule in ranked], scopes, field.many),
    )


def _judged(field: FieldRules, rules: list[Rule], peers: Sequence[Spot], targets: Sequence[Target]) -> list[Rule]:
    """Weigh each rule again, by how many records it finds a likely value in, and how few unlikely ones."""
    classes = [set(steady_classes(target.node.attrs.get("class") or "")) for target in targets]

    def is_likely(rule: Rule, spot: Spot) -> bool:
        # By place, a record with no badge gives its name: an element that the markup calls something else.
        own = set(steady_classes(spot.element.attributes.get("class") or ""))
        is_other = rule.by_place and bool(classes) and all(names and not names & own for names in classes)
        return field.fits(spot.text) and not is_other

    found = {rule: [spot for peer in peers for spot in rule.spots(peer, False)] for rule in rules}
    likely = {rule: sum(is_likely(rule, spot) for spot in found[rule]) for rule in rules}
    most = max(likely.values(), default=0) or 1

    def merit(rule: Rule) -> float:
        texts = [spot.text for spot in found[rule]]
        variety = (len(set(texts)) + 1) / (len(texts) + 1)
        clean = (likely[rule] + 1) / (len(texts) + 1)
        filled = _LEAST_FILLED + (1 - _LEAST_FILLED) * likely[rule] / most
        return float((rule.weight + 0.5) / 1.5 * filled * clean * variety**0.1)

    return sorted((replace(rule, weight=merit(rule)) for rule in rules), key=lambda rule: -rule.weight)
