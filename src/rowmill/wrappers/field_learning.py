"""Learning one field: which occurrences of its values are meant, and which rules to keep."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from rowmill.page import Node
from rowmill.page.visibility import HEADINGS
from rowmill.records.outline import Outline
from rowmill.records.ranking import Prominence
from rowmill.text.tokens import letters, words
from rowmill.wrappers.builders.captions import texts_before
from rowmill.wrappers.builders.protocol import Builder, Target
from rowmill.wrappers.locating import Place
from rowmill.wrappers.master import Case, Learner
from rowmill.wrappers.predicates import Above, Beside, Predicate, Then
from rowmill.wrappers.rules import CAPTIONED, Field, Rule, look_of
from rowmill.wrappers.spots import Spot

_OCCURRENCES_TRIED = 4
_BY_CHANCE = 0.55  # An occurrence this much less salient than the best is a word in some prose.
_VALUES_TARGETED = 12
_MOST_NAMED_RULES, _MOST_PLACE_RULES = 4, 3


@dataclass
class Shown:
    """What one example shows of a field: in its page or record, the places of each value."""

    scope: Spot
    places: list[list[Place]]


def learn_field(
    name: str,
    shown: Sequence[Shown],
    many: bool,
    builders: Sequence[Builder],
    peers: Sequence[Spot] = (),
    values: Collection[str] = (),
) -> Field:
    """`peers` are records with no labels, on which a rule should find values too. `values` are all fields'."""
    filled = [example for example in shown if example.places]
    if not filled:
        return Field(name, (), many, always=False)
    seeds = sorted(filled[0].places[0], key=lambda place: -salience(place, name))[:_OCCURRENCES_TRIED]
    best = salience(seeds[0], name)
    rules: list[Rule] = []
    attempts = []
    for seed in seeds:
        share = salience(seed, name) / best
        if rules and share < _BY_CHANCE:
            break
        chosen = [[max(places, key=lambda place: _resemblance(place, seed)) for places in e.places] for e in shown]
        learner = Learner(
            builders, [Case(e.scope, [p.text for p in places]) for e, places in zip(shown, chosen, strict=True)], many
        )
        targets = [
            Target(example.scope, place.node, place.span, place.attribute)
            for example, places in zip(shown, chosen, strict=True)
            for place in places[:_VALUES_TARGETED]
        ]
        attempts.append((learner, targets))
        for widened in _widenings(targets):
            rules += (replace(rule, weight=rule.weight * share) for rule in learner.rules(widened, 2 if peers else 1))
    learner, targets = attempts[0]
    rules = [rule for rule in rules if not _is_value(_caption_of(rule.find), values)] or rules
    rules = rules or list(islice(learner.conjunctions(targets), 2))
    if not rules:
        partial = [
            (learner.total(rule.find), rule) for learner, targets in attempts for rule in learner.disjunctions(targets)
        ]
        rules = [rule for _, rule in sorted(partial, key=lambda pair: (-pair[0], -pair[1].weight))[:1]]
    looks = sorted({look_of(value) for case in learner.cases for value in case.values})
    field = Field(name, (), many, len(filled) == len(shown), tuple(looks))
    return _with_best(field, rules, peers)


def salience(place: Place, name: str) -> float:
    """How likely an occurrence is the one meant: whole, in the page's main part, and named like the field."""
    node = place.node
    page = node.tree.page
    whole = place.attribute is None and node.end - node.start <= place.span[1] - place.span[0]
    alone = whole or any(child.is_text and (child.start, child.end) == place.span for child in node.children)
    crowding = (node.end - node.start) / max(1, place.span[1] - place.span[0])
    score = 1.0 if alone or place.attribute else 0.8 if crowding < 3 or node.end - node.start < 40 else 0.4
    near = [node, *islice(node.ancestors(), 2)]
    caption = next(texts_before(Target(Spot.of_page(page), node, place.span)), node)
    context = letters(
        " ".join(
            [
                caption.text[:60],
                node.tree.text[max(node.start, place.span[0] - 30) : place.span[0]],
                *(f"{n.attrs.get('class')} {n.attrs.get('itemprop')} {n.attrs.get('id')}" for n in near),
            ]
        )
    )
    parts = [letters(word).removesuffix("s") for word in words(name) if len(word) > 2]
    score *= 1 + 0.3 * sum(part in context for part in parts) / max(1, len(parts))
    score *= 1.3 if any(n.tag == "h1" for n in near) else 1.05 if any(n.tag in HEADINGS for n in near) else 1
    return score * (0.75 if prominence_of(node) < 1 else 1)


def prominence_of(node: Node) -> float:
    return node.tree.page.derived(Prominence, lambda: Prominence(outline_of(node))).of_place(node)


def outline_of(node: Node) -> Outline:
    return node.tree.page.derived(Outline, lambda: Outline(node.tree))


def _resemblance(place: Place, seed: Place) -> float:
    """How alike two occurrences stand in their pages."""
    ours, theirs = ([found.node, *found.node.ancestors()] for found in (place, seed))
    pairs = list(zip(ours, theirs, strict=False))
    alike = sum((a.tag == b.tag) + (a.classes == b.classes) + (a is b) for a, b in pairs) / max(len(ours), len(theirs))
    text, other = place.node.tree.text, seed.node.tree.text
    same_lead = text[max(0, place.span[0] - 8) : place.span[0]] == other[max(0, seed.span[0] - 8) : seed.span[0]]
    whole = [found.span == (found.node.start, found.node.end) for found in (place, seed)]
    distance = abs(place.node.index - seed.node.index)
    return (
        alike
        + 0.3 * same_lead
        + 0.5 * (whole[0] == whole[1])
        + (place.attribute == seed.attribute)
        + 0.1 / (1 + distance)
    )


def _widenings(targets: list[Target]) -> Iterator[list[Target]]:
    """The targets in their innermost elements, and then in the outermost that hold no more text."""
    yield targets
    if not targets[0].attribute:
        wider = [replace(target, node=_outermost(target)) for target in targets]
        if any(a.node is not b.node for a, b in zip(wider, targets, strict=True)):
            yield wider


def _outermost(target: Target) -> Node:
    extent = target.node.start, target.node.end
    alike = [node for node in target.path if (node.start, node.end) == extent] or [target.node]
    return next(
        (node for node in alike[1:] if node.attrs.get("class") or node.tag in ("td", "dd", *HEADINGS)), alike[-1]
    )


def _caption_of(find: Predicate) -> str | None:
    while isinstance(find, Then):
        find = find.outer
    return find.caption if isinstance(find, Beside | Above) else None


def _is_value(caption: str | None, values: Collection[str]) -> bool:
    """One field's value is never another's caption, nor most of it, whatever it looks like."""
    return caption is not None and any(value in caption and 2 * len(value) > len(caption) for value in values)


def _with_best(field: Field, rules: list[Rule], peers: Sequence[Spot]) -> Field:
    unique: dict[object, Rule] = {}
    for rule in sorted(rules, key=lambda rule: -rule.weight):
        unique.setdefault(rule.find, rule)
    rules = list(unique.values())
    if peers:
        found = {rule: [[spot.text for spot in rule.spots(peer, False)] for peer in peers] for rule in rules}
        fitting = {rule: sum(field.fits(text) for texts in found[rule] for text in texts) for rule in rules}
        most = max(fitting.values(), default=0) or 1
        # What was taken for a caption, but stands in no other record, was some value of this one.
        if most > 1:
            rules = [
                rule for rule in rules if fitting[rule] > 1 or rule.weight >= CAPTIONED or not _caption_of(rule.find)
            ]

        def merit(rule: Rule) -> float:
            texts = [text for texts in found[rule] for text in texts]
            variety = (len(set(texts)) + 1) / (len(texts) + 1)
            clean = (fitting[rule] + 1) / (len(texts) + 1)
            return float((rule.weight + 0.5) / 1.5 * (0.15 + 0.85 * fitting[rule] / most) * clean * variety**0.1)

        rules = sorted((replace(rule, weight=merit(rule)) for rule in rules), key=lambda rule: -rule.weight)
    named = [rule for rule in rules if not rule.by_place][:_MOST_NAMED_RULES]
    placed = [rule for rule in rules if rule.by_place]
    placed = [*placed[: _MOST_PLACE_RULES - 2], *placed[_MOST_PLACE_RULES - 2 :][-2:]]
    kept = sorted([*named, *placed], key=lambda rule: -rule.weight)
    return replace(field, rules=tuple(replace(rule, weight=round(rule.weight, 2)) for rule in kept))
