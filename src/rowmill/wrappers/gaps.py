"""Finds the records in which a field was missed, though they plainly have it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborNode

from rowmill.layouts.pages.outline import steady_classes
from rowmill.lazy import lazy_regex
from rowmill.page.visibility import HEADINGS
from rowmill.wrappers.predicates import Attribute, Css, Predicate, Texts, Then
from rowmill.wrappers.predicates.filters import is_struck
from rowmill.wrappers.rules import FieldAnswer, FieldRules, form_of
from rowmill.wrappers.spots import Spot, elements_above

Signature = tuple[object, ...]

_RECORDS_COMPARED = 12
_LEVELS_NAMED = 3  # A value is named by its own element, or by one this near above it.
_CLASS_WORD = lazy_regex(r"[A-Z]?[a-z]{3,}")
# A class word that all parts of a card share, as "product" does, says nothing of one part.
_MOST_PARTS_NAMED = 2


def stand_ins(
    field: FieldRules, scopes: Sequence[Spot], rows: Sequence[Sequence[FieldAnswer]], at: int
) -> dict[int, Spot]:
    """Find, by record, a value in markup that the field's rules do not know, such as a lead record's larger title.

    It must be no other field's, in markup that the records with the field do not have beside it, and play the same
    part: a value of the same form, a heading for a heading, or an element whose class shares a word with the field's.
    """
    filled = [n for n, row in enumerate(rows) if row[at].spots]
    gaps = [n for n, row in enumerate(rows) if not row[at].spots]
    if not gaps or not filled or scopes[0].item:
        return {}
    sample = filled[:: 1 + len(filled) // _RECORDS_COMPARED]
    model = rows[sample[-1]][at].spots[0]
    spare = [_unclaimed(scopes[n], rows[n], model) for n in sample]
    known = {_signature(spot.element) for spots in spare for spot in spots}
    others = Counter(word for spot in _parts(scopes[sample[-1]], model) for word in _words(spot.element, 1))
    words = {word for word in _words(model.element, _LEVELS_NAMED) if others[word] <= _MOST_PARTS_NAMED}
    words -= {word for node in scopes[sample[-1]].nodes if node.is_element_node for word in _words(node, 1)}
    found = {}
    for n in gaps:
        candidates = (spot for spot in _unclaimed(scopes[n], rows[n], model) if _signature(spot.element) not in known)
        if spot := next((spot for spot in candidates if _plays_part(field, spot, model, words)), None):
            found[n] = spot
    return found


def missed_by_cut(field: FieldRules, scopes: Sequence[Spot], column: Sequence[FieldAnswer]) -> list[int]:
    """The records that have the field's element, and in it what could be a value, but not in the form learned."""
    find = field.rules[0].find if field.rules else None
    if not isinstance(find, Then) or isinstance(find.inner, Attribute | Css) or all(a.spots for a in column):
        return []
    holders = [[spot for spot in find.outer.find(scope) if spot.shown] for scope in scopes]
    counts = {len(spots) for spots, answer in zip(holders, column, strict=True) if answer.spots}
    numeric = "text" not in field.looks
    return [
        n
        for n, (spots, answer) in enumerate(zip(holders, column, strict=True))
        if not answer.spots and len(spots) in counts and all(not numeric or re.search(r"\d", s.shown) for s in spots)
    ]


def _parts(scope: Spot, model: Spot) -> list[Spot]:
    """A record's elements that could hold a value like the model: those with text of their own, or its attribute."""
    if model.attribute in ("href", "src"):
        find: Predicate = Then(Css("a" if model.attribute == "href" else "img"), Attribute(model.attribute))
        return find.find(scope)
    holders = (
        {text.element.mem_id: text.element for text in Texts(deep=True).find(scope)} if not model.attribute else {}
    )
    return [Spot(scope.page, (element,)) for element in holders.values()]


def _unclaimed(scope: Spot, row: Sequence[FieldAnswer], model: Spot) -> list[Spot]:
    spots = [spot for answer in row for spot in answer.spots if spot.attribute == model.attribute]
    if model.attribute:
        return [part for part in _parts(scope, model) if all(part.text != spot.text for spot in spots)]
    claimed = {node.mem_id for spot in spots for node in (spot.nodes if spot.run else [spot.element])}
    claimed |= {inner.mem_id for spot in spots for inner in spot.select("*")}
    claimed |= {above.mem_id for spot in spots for above in islice(elements_above(spot.element), _LEVELS_NAMED)}
    return [part for part in _parts(scope, model) if part.element.mem_id not in claimed]


def _near(element: LexborNode, levels: int) -> Iterator[LexborNode]:
    yield element
    yield from islice(elements_above(element), levels - 1)


def _signature(element: LexborNode) -> Signature:
    return tuple(
        (near.tag, steady_classes(near.attributes.get("class") or "")[:1])
        for near in _near(element, 1 + (not element.attributes.get("class")))
    )


def _words(element: LexborNode, levels: int) -> set[str]:
    """The words in the classes of the nearest element that has any."""
    names = next(filter(None, (near.attributes.get("class") for near in _near(element, levels))), "")
    return {word.lower() for word in _CLASS_WORD.findall(names)}


def in_heading(spot: Spot) -> bool:
    return any(near.tag in HEADINGS for near in _near(spot.element, _LEVELS_NAMED))


def _plays_part(field: FieldRules, spot: Spot, model: Spot, words: set[str]) -> bool:
    if not field.fits(spot.text) or is_struck(spot.element) != is_struck(model.element):
        return False
    # Any count looks like any other, so a plain number proves nothing by its form.
    in_form = field.form not in ("", "number", "url") and form_of(spot.text) == field.form
    return (
        in_form
        or (in_heading(spot) and in_heading(model))
        or (bool(words & _words(spot.element, _LEVELS_NAMED)) and not field.form)
    )
