"""Chooses which of a field's rules answers, on a page of one record and on a page of many."""

from collections.abc import Sequence
from itertools import islice

from rowmill.text.captions import is_bare_caption
from rowmill.wrappers.predicates import Above, Beside, Css, Predicate, Then
from rowmill.wrappers.rules import Doubt, FieldAnswer, FieldRules, Rule
from rowmill.wrappers.spots import Spot, elements_above

_AS_GOOD = 0.02  # Weights this close are equal but for rounding.
_LEVELS_TO_A_LIST = 2  # Each of a list's values may have one element around it, as a link has its <li>.
_LONGEST_LISTED = 80


def answer_for_page(field: FieldRules, scope: Spot, renamed: bool) -> FieldAnswer:
    """Find a field's value by a vote of its rules. Those by place answer alone only for a required value, in doubt.

    `renamed` says that the site's classes have changed, so that a rule that finds nothing proves nothing.
    """
    named = [rule for rule in field.rules if not rule.by_place]
    captioned = [rule for rule in named if rule.kind == "caption"]
    if captioned and not any(rule.spots(scope, field.many) for rule in captioned):
        return FieldAnswer(_all_like(field, scope, field.vote(scope, [rule for rule in named if rule.kind == "name"])))
    if spots := field.vote(scope, named if named and named[0] is field.rules[0] else field.rules):
        if not field.fits(spots[0].text) and not field.rules[0].spots(scope, False):
            return FieldAnswer([])
        return FieldAnswer(_all_like(field, scope, spots), _doubt(field, scope, spots, renamed))
    # Where a caption is gone, the next caption's value has moved up into its place.
    is_required = field.always and not (named and named[0].kind == "name" and _goes_by_caption(named[0].find))
    spots = field.vote(scope, field.rules) if renamed or is_required or not named else []
    return (
        FieldAnswer(spots, "weaker rule" if named else "") if spots and field.fits(spots[0].text) else FieldAnswer([])
    )


def _goes_by_caption(find: Predicate) -> bool:
    return _goes_by_caption(find.outer) if isinstance(find, Then) else isinstance(find, Beside)


def _doubt(field: FieldRules, scope: Spot, spots: Sequence[Spot], renamed: bool) -> Doubt:
    """Name the doubt, if rules that agreed on the examples now differ in a way that a missing value would explain."""
    texts = [spot.text for spot in spots]

    def backs(rule: Rule) -> bool | None:
        found = [spot.text for spot in rule.spots(scope, field.many)]
        return found == texts if found else None

    if spots[0].run and len(spots[0].nodes) > 1 and is_bare_caption(spots[0].shown.partition("\n")[0]):
        return "contested"
    if renamed:
        says = [backs(rule) for rule in field.rules]
        kinds = {rule.kind for rule, agrees in zip(field.rules, says, strict=True) if agrees}
        is_alone = None in says and len(kinds) < 2
        return "weaker rule" if says[0] is None or is_alone else "contested" if False in says else ""
    if not backs(best := field.rules[0]):
        is_named = any(rule.kind in ("caption", "name") and backs(rule) for rule in field.rules[1:])
        return "" if is_named or best.kind not in ("caption", "name") else "weaker rule"
    return "contested" if _has_lost_its_name(field, [scope]) else ""


def _has_lost_its_name(field: FieldRules, scopes: Sequence[Spot]) -> bool:
    """Whether the value's own name in the markup is gone, so that what follows its caption may be something else."""
    best = field.rules[0]
    names = [r for r in field.rules if r.kind == "name" and r.alone and r.occurrence == best.occurrence]
    names = [rule for rule in names if isinstance(rule.find, Css) and "#" not in rule.find.selector]
    is_lost = best.kind == "caption" and bool(names)
    return is_lost and not any(rule.spots(scope, False) for scope in scopes for rule in names)


def _all_like(field: FieldRules, scope: Spot, spots: list[Spot]) -> list[Spot]:
    """Widen one value to all its like, where this page has several: two links after a caption, or two directors."""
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


def answers_for_records(field: FieldRules, scopes: Sequence[Spot], renamed: bool) -> list[FieldAnswer]:
    """Find a field in each record, by one rule for all, so that a record with no value gets no neighbour's."""
    answers = _by_one_rule(field, scopes, renamed)
    for find in field.otherwise:
        answers = [
            a if a.spots else FieldAnswer(Rule(find).spots(s, field.many)) for a, s in zip(answers, scopes, strict=True)
        ]
    if field.exceptions:
        saved = dict(field.exceptions)
        texts = [saved.get(scope.fingerprint) for scope in scopes]
        doubt: Doubt = "unsure" if field.unsure and all(text is None for text in texts) else ""
        return [
            FieldAnswer(answer.spots, answer.doubt or doubt)
            if text is None
            else FieldAnswer([scope.part(text)] if text else [])
            for text, answer, scope in zip(texts, answers, scopes, strict=True)
        ]
    return answers


def _by_one_rule(field: FieldRules, scopes: Sequence[Spot], renamed: bool) -> list[FieldAnswer]:
    for rule in field.rules:
        best = field.rules[0]
        if rule.by_place and not best.by_place and not renamed:
            continue
        found = [rule.spots(scope, field.many) for scope in scopes]
        if not any(found):
            continue
        # A rule that tells the field from less than the best one did may now be finding its neighbour.
        if rule is not best and (rule.by_place or rule.weight < best.weight - _AS_GOOD):
            return [FieldAnswer(s, "weaker rule") if s and field.fits(s[0].text) else FieldAnswer([]) for s in found]
        if rule is best and not renamed and _has_lost_its_name(field, scopes):
            return [FieldAnswer(spots, "contested" if spots else "") for spots in found]
        return [FieldAnswer(spots, "weaker rule" if spots and renamed and rule is not best else "") for spots in found]
    return [FieldAnswer([])] * len(scopes)
