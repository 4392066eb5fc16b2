"""Which of a field's rules answers, on a page of one record and on a page of many."""

from collections.abc import Sequence
from itertools import islice

from rowmill.wrappers.predicates import Above, Beside, Css, Then
from rowmill.wrappers.rules import Answer, FieldRules, Rule
from rowmill.wrappers.spots import Spot, elements_above

_AS_GOOD = 0.02  # Weights this close are equal but for rounding.
_LEVELS_TO_A_LIST = 2  # Each of a list's values may have one element around it, as a link has its <li>.
_LONGEST_LISTED = 80


def answer_for_page(field: FieldRules, scope: Spot, renamed: bool) -> Answer:
    """The rules vote. Those that go by place answer alone only for a value that must be there, and with a doubt.

    `renamed` says that the site's classes have changed, so that a rule that finds nothing proves nothing.
    """
    named = [rule for rule in field.rules if not rule.by_place]
    captioned = [rule for rule in named if rule.kind == "caption"]
    if captioned and not any(rule.spots(scope, field.many) for rule in captioned):
        return Answer(_all_like(field, scope, field.vote(scope, [rule for rule in named if rule.kind == "name"])))
    if spots := field.vote(scope, named if named and named[0] is field.rules[0] else field.rules):
        if not field.fits(spots[0].text) and not field.rules[0].spots(scope, False):
            return Answer([])
        return Answer(_all_like(field, scope, spots))
    spots = field.vote(scope, field.rules) if renamed or field.always or not named else []
    return Answer(spots, "weaker rule" if named else "") if spots and field.fits(spots[0].text) else Answer([])


def _all_like(field: FieldRules, scope: Spot, spots: list[Spot]) -> list[Spot]:
    """Where the example had one value, another page may have several: two links after a caption, or two directors."""
    for rule in field.rules if spots and not field.many else ():
        find = rule.find
        links = isinstance(find, Then) and isinstance(find.outer, Beside) and find.inner == Css("a")
        if isinstance(find, Then) and links and rule.kind == "caption":
            found = [link for value in find.outer.find(scope)[:1] for link in find.inner.find(value) if link.shown]
            return found if found and found[0].text == spots[0].text else spots
        if rule.alone and not rule.by_place:
            found = rule.spots(scope, True)
            is_list = len(found) > 1 and found[0].text == spots[0].text and (isinstance(find, Above) or _is_list(found))
            if is_list and all(field.fits(spot.text) for spot in found):
                return list({spot.text: spot for spot in found}.values())
    return spots


def _is_list(spots: Sequence[Spot]) -> bool:
    """Whether these are short, whole elements of one kind, side by side."""
    kinds = {(spot.element.tag, spot.element.attributes.get("class")) for spot in spots}
    holders = [{above.mem_id for above in islice(elements_above(s.element), _LEVELS_TO_A_LIST)} for s in spots]
    apart = len({spot.element.mem_id for spot in spots}) == len(spots)
    inline = spots[0].element.tag in ("a", "li") or "itemprop" in spots[0].element.attributes
    short = all(len(spot.shown) <= _LONGEST_LISTED for spot in spots)
    return len(kinds) == 1 and apart and inline and short and bool(set.intersection(*holders))


def answers_for_records(field: FieldRules, scopes: Sequence[Spot], renamed: bool) -> list[Answer]:
    """One rule answers for all of a page's records, so that a record with no value gets no neighbour's."""
    answers = _by_one_rule(field, scopes, renamed)
    for find in field.otherwise:
        answers = [
            a if a.spots else Answer(Rule(find).spots(s, field.many)) for a, s in zip(answers, scopes, strict=True)
        ]
    return answers


def _by_one_rule(field: FieldRules, scopes: Sequence[Spot], renamed: bool) -> list[Answer]:
    for rule in field.rules:
        best = field.rules[0]
        if rule.by_place and not best.by_place and not renamed:
            continue
        found = [rule.spots(scope, field.many) for scope in scopes]
        if not any(found):
            continue
        # A rule that tells the field from less than the best one did may now be finding its neighbour.
        if rule is not best and (rule.by_place or rule.weight < best.weight - _AS_GOOD):
            return [Answer(s, "weaker rule") if s and field.fits(s[0].text) else Answer([]) for s in found]
        return list(map(Answer, found))
    return [Answer([])] * len(scopes)
