"""`induce`: a wrapper from a template's pages alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean

from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.lists.naming import name_of
from rowmill.page import Page
from rowmill.records.names import markup_name
from rowmill.sources import as_page
from rowmill.table.result import distinct_names
from rowmill.wrappers.builders import METHODS
from rowmill.wrappers.field_learning import Shown, learn_field
from rowmill.wrappers.recognizers import learn_by_recognizers
from rowmill.wrappers.rules import FieldRules
from rowmill.wrappers.salience import prominence_of
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.template import Part, aligned_parts, captioned_parts, repeated_parts
from rowmill.wrappers.wrapper import Wrapper

_MOST_FIELDS = 35
PAGES_COMPARED = 12
_PAGES_TAUGHT = 4
_SAME_COLUMN = 0.85


def induce(pages: Iterable[Page | PathLike], *, fields: Mapping[str, str | Iterable[str]] | None = None) -> Wrapper:
    """Learn a wrapper with no examples, from the first twelve of a template's pages. The best fields come first.

    With `fields`, recognizers label the pages instead, and one page may be enough: each field is a type such
    as "@money", or some values that are known to be of its kind.
    """
    sample = [as_page(page) for page in islice([pages] if isinstance(pages, Page | str) else pages, PAGES_COMPARED)]
    if fields is not None and not isinstance(fields, Mapping):
        raise InputError(
            'fields must give each name a type or some known values, as in {"price": "@money"}; '
            "to find fields by their names alone, use tabulate"
        )
    if fields and sample:
        return learn_by_recognizers(sample, fields)
    if len(sample) < 2:
        raise InputError("induce needs two or more pages of one template; for the records of one page, use read")
    scopes = list(map(Spot.of_page, sample))
    learned: list[FieldRules] = []
    for part in ranked_parts(sample):
        if len(learned) == _MOST_FIELDS:
            break
        field = learn_field(_name(part, len(learned) + 1), _shown(part, scopes), part.repeated, METHODS["wl2"])
        if field.rules:
            learned.append(replace(field, always=len(part.places) == len(sample) > 4))
    if not learned:
        raise InputError("the pages do not differ in any text, so they show no fields; give different pages")
    names = distinct_names([field.name for field in learned])
    return Wrapper(
        [replace(f, name=name) for f, name in zip(learned, names, strict=True)], classes=Wrapper.classes_in(scopes)
    )


def ranked_parts(pages: Sequence[Page]) -> list[Part]:
    """The parts that differ, best first, without those that repeat a better one."""
    sources = (captioned_parts, aligned_parts, repeated_parts)
    parts = [part for source in sources for part in source(pages) if part.places]
    scores = {id(part): _information(part, len(pages)) for part in parts}
    captions = {part.caption for part in parts}
    single: set[tuple[int, str]] = set()
    columns: list[set[tuple[int, str]]] = []
    kept = []
    for part in sorted((part for part in parts if scores[id(part)]), key=lambda part: -scores[id(part)]):
        values = {(number, place.text) for number, places in part.places.items() for place in places}
        known = sum(text in captions or (number, text) in single for number, text in values) if part.repeated else 0
        if known < _SAME_COLUMN * len(values) and not any(
            len(values & other) >= _SAME_COLUMN * len(values | other) for other in columns
        ):
            kept.append(part)
            columns.append(values)
            single |= values if part.caption and not part.repeated else set()
    return kept


def _information(part: Part, pages: int) -> float:
    """High for a field that most pages fill, each with another value, near the top and with a name."""
    values = [tuple(place.text for place in places) for places in part.places.values()]
    if len(set(values)) == 1 and not part.caption:
        return 0.0
    texts = [text for value in values for text in value]
    variety = len(set(texts)) / len(texts)
    firsts = [places[0] for places in part.places.values()]
    node = firsts[0].node
    depth = fmean(place.span[0] / (len(place.node.tree.text) or 1) for place in firsts)
    above = [node, *islice(node.ancestors(), 6)]
    named = (
        4.0 if any(n.tag == "h1" for n in above[:3]) else 2.5 if part.caption else 1.4 if markup_name([node]) else 1.0
    )
    # One of many like blocks, such as the third related product, is not a field of the page.
    crowded = not part.caption and any(
        n.parent
        and n.stop - n.index > 5
        and sum(c.tag == n.tag and c.classes == n.classes for c in n.parent.children) > 3
        for n in above
    )
    lumped = fmean(place.node.tree.text.count("\n", *place.span) for place in firsts) > 2
    weight = prominence_of(node) ** 0.4 * (0.5 if crowded else 1) * (0.2 if lumped else 1)
    return float(len(values) / pages * (0.5 + variety) * named * weight * (1.5 - depth))


def _name(part: Part, number: int) -> str:
    firsts = [places[0] for places in part.places.values()]
    return (
        part.caption or markup_name(p.node for p in firsts) or name_of([p.text for p in firsts]) or f"column_{number}"
    )


def _shown(part: Part, scopes: Sequence[Spot]) -> list[Shown]:
    filled = sorted(part.places, key=lambda number: -min(2, len(part.places[number])))[:_PAGES_TAUGHT]
    empty = [scope for number, scope in enumerate(scopes) if number not in part.places]
    shown = [Shown(scopes[number], [[place] for place in part.places[number]]) for number in filled]
    return shown + [Shown(scope, []) for scope in empty[: int(len(part.places) < len(scopes) / 2)]]
