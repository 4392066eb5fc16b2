"""`learn`: a wrapper from records shown by value."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from rowmill.errors import ExampleError, InputError
from rowmill.files import PathLike
from rowmill.page import Page
from rowmill.records.outline import dice
from rowmill.records.region import text_of
from rowmill.sources import as_page
from rowmill.text.tokens import letters
from rowmill.wrappers.builders import METHODS
from rowmill.wrappers.builders.protocol import Builder
from rowmill.wrappers.field_learning import Shown, learn_field, outline_of, salience
from rowmill.wrappers.locating import Place, not_found, places_of
from rowmill.wrappers.predicates import Except
from rowmill.wrappers.predicates.structure import bare_caption
from rowmill.wrappers.record_learning import Listing, enclosing_listing, holds, learn_record_rules, listings
from rowmill.wrappers.rules import Field
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.wrapper import Wrapper

Value = str | Sequence[str] | None
Labels = Iterable[tuple[Page | PathLike, Sequence[Mapping[str, Value]] | Mapping[str, Value]]]
Located = dict[str, list[list[Place]]]  # For each field that an example speaks of, the places of each value.

_PEERS = 24
_LISTINGS_TRIED = 3
_MOST_SKIPPED_TEXTS = 10


@dataclass
class _Lesson:
    page: Page
    examples: list[Located]

    @property
    def values(self) -> list[list[list[Place]]]:
        return [[places for values in example.values() for places in values] for example in self.examples]


def learn(
    examples: Labels,
    *,
    many: bool | None = None,
    prefix: bool = False,
    method: str = "wl2",
    builders: Sequence[Builder] = (),
) -> Wrapper:
    """Learn a wrapper from pairs of a page and some of its records, as dicts of the values shown on it.

    `many` says whether a page holds many records, and is worked out if it is None. `prefix` declares the
    examples to be the page's first records. `method` is "wl2", "hlrt", "stalker" or "bwi". Your own
    `builders` are tried before the method's.
    """
    wrapper = learn_quietly(examples, many=many, prefix=prefix, method=method, builders=builders)
    for note in wrapper.notes:
        warnings.warn(note, stacklevel=2)
    return wrapper


def learn_quietly(
    examples: Labels,
    *,
    many: bool | None = None,
    prefix: bool = False,
    method: str = "wl2",
    builders: Sequence[Builder] = (),
) -> Wrapper:
    if method not in METHODS:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    lessons, listed = _lessons(examples)
    names = {name: name in listed for lesson in lessons for example in lesson.examples for name in example}
    several = next((lesson for lesson in lessons if len(lesson.examples) > 1), None)
    if several and many is False:
        raise ExampleError(f"{several.page.name} has {len(several.examples)} examples, which contradicts many=False")
    all_builders = [*builders, *METHODS[method]]
    wrapper = None
    if many is not False:
        wrapper = _learn_listing(lessons, names, all_builders, builders, prefix, certain=bool(many or several))
    if wrapper is None:
        scopes = [Spot.of_page(lesson.page) for lesson in lessons]
        fields = _learn_fields(
            list(zip(scopes, (lesson.examples[0] for lesson in lessons), strict=True)), names, all_builders
        )
        wrapper = Wrapper(fields, classes=Wrapper.classes_in(scopes))
    wrapper.notes = _disagreements(wrapper, lessons, method)
    return wrapper


def _lessons(examples: Labels) -> tuple[list[_Lesson], set[str]]:
    """Each page with its examples located, and the names of the fields that were given as lists."""
    lessons: dict[tuple[str | None, str], _Lesson] = {}
    listed = set()
    for pair in examples:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError('give pairs of a page and its records: learn([(page, [{"name": "Ada"}])])')
        page = as_page(pair[0])
        for record in [pair[1]] if isinstance(pair[1], Mapping | str) else pair[1]:
            if not isinstance(record, Mapping):
                raise ExampleError(f'an example must be a dict such as {{"name": "Ada"}}, not {record!r}')
            lesson = lessons.setdefault((page.url, page.html), _Lesson(page, []))
            listed |= {str(name) for name, value in record.items() if isinstance(value, list | tuple)}
            lesson.examples.append({str(name): _locate(lesson.page, name, value) for name, value in record.items()})
            if not any(lesson.examples[-1].values()):
                raise ExampleError(f"an example for {page.name} holds no value; give at least one")
    if not lessons:
        raise ExampleError("there are no examples; give a page and at least one of its records")
    return list(lessons.values()), listed


def _locate(page: Page, name: str, value: object) -> list[list[Place]]:
    values = value if isinstance(value, list | tuple) else [value]
    found = []
    for text in (str(one) for one in values if one is not None and one == one):
        if text.strip():
            found.append(places_of(page, text))
            if not found[-1]:
                raise not_found(page, name, text)
    return found


def _learn_fields(
    examples: Sequence[tuple[Spot, Located]],
    names: Mapping[str, bool],
    builders: Sequence[Builder],
    peers: Sequence[Spot] = (),
) -> list[Field]:
    examples = [(scope, _apart(located)) for scope, located in examples]
    values = {bare_caption(places[0].text) for _, found in examples for value in found.values() for places in value}
    return [
        learn_field(
            name,
            [Shown(scope, found[name]) for scope, found in examples if name in found],
            many,
            builders,
            peers,
            values,
        )
        for name, many in names.items()
    ]


def _apart(example: Located) -> Located:
    """Give fields that hold the same value a place each: the one named like it, or else the next in order."""
    sharing: dict[tuple[Place, ...], list[str]] = {}
    for name, values in example.items():
        if len(values) == 1:
            sharing.setdefault(tuple(values[0]), []).append(name)
    parted = dict(example)
    for places, names in sharing.items():
        free = list(places)
        for name in names if 1 < len(names) <= len(places) else ():
            best = max(free, key=lambda place: round(salience(place, name), 1))
            free.remove(best)
            parted[name] = [[best, *(p for p in places if p is not best and len(places) > len(names))]]
    return parted


def _learn_listing(
    lessons: Sequence[_Lesson],
    names: Mapping[str, bool],
    builders: Sequence[Builder],
    own: Sequence[Builder],
    prefix: bool,
    certain: bool,
) -> Wrapper | None:
    options = [list(islice(listings(lesson.page, lesson.values), _LISTINGS_TRIED)) for lesson in lessons]
    if not certain:
        options = [
            [listing for listing in found if _is_repetitive(listing) and _has_room(listing, lesson)]
            for found, lesson in zip(options, lessons, strict=True)
        ]
    if not certain and (not all(options) or _is_main_heading(lessons[0]) or all(names.values())):
        return None
    for lesson, found in zip(lessons, options, strict=True):
        if not found and (enclosing := enclosing_listing(lesson.page, lesson.values)):
            found.append(enclosing)
        elif not found:
            values = [[places[0].text[:30] for places in example] for example in lesson.values]
            raise ExampleError(
                f"the examples {values} contradict each other: they are not separate records of {lesson.page.name}"
            )
    tried = []
    for first in options[0]:
        found = [first, *(others[0] for others in options[1:])]
        peers = [
            Spot.of_record(r)
            for listing in found
            for r in listing.records[:: 1 + len(listing.records) * len(found) // _PEERS]
        ]
        fields = _learn_fields(_in_records(lessons, found), names, builders, peers)
        tried.append((_fullness(fields, peers), found, fields, peers))
        if tried[-1][0] > 0.7:
            break
    fullness, found, fields, peers = max(tried, key=lambda attempt: attempt[0])
    if not certain and (fullness < 0.7 or (len(names) == 1 and not _is_plain_list(found[0], fields[0], peers))):
        return None
    fields = [replace(field, always=field.always and _fullness([field], peers) > 0.5) for field in fields]
    wrapper = Wrapper(fields, learn_record_rules(found, prefix, own), Wrapper.classes_in(peers))
    return _without_strays(wrapper, found[0])


def _is_repetitive(listing: Listing) -> bool:
    """Whether the example's record is one of several alike, rather than the page's main section."""
    outline, own = outline_of(listing.page.root), listing.records[listing.chosen[0]]
    return sum(dice(outline.mask(own), outline.mask(record)) > 0.7 for record in listing.records[:50]) > 1


def _has_room(listing: Listing, lesson: _Lesson) -> bool:
    """Whether the example's record has a place for each value, when several fields hold the same one."""
    record, values = listing.records[listing.chosen[0]], lesson.values[0]
    return len({place for places in values for place in places if holds(record, place)}) >= min(
        len(values), len({p for places in values for p in places})
    )


def _is_main_heading(lesson: _Lesson) -> bool:
    if sum(node.tag == "h1" for node in lesson.page.nodes) > 2:
        return False
    places = (place for values in lesson.values[0] for place in values if place.node.text == place.text)
    return any(node.tag == "h1" for place in places for node in [place.node, *islice(place.node.ancestors(), 2)])


def _is_plain_list(listing: Listing, field: Field, peers: Sequence[Spot]) -> bool:
    """One value in a row of a specification is not one of a list, though the rows are alike."""
    model = listing.records[listing.chosen[0]]
    value = "".join(spot.text for spot in field.vote(Spot.of_record(model), field.rules))
    caption = text_of(model).removesuffix(value)
    return caption == text_of(model) or not caption or sum(peer.text.startswith(caption) for peer in peers) > 1


def _in_records(lessons: Sequence[_Lesson], found: Sequence[Listing]) -> list[tuple[Spot, Located]]:
    examples = []
    for lesson, listing in zip(lessons, found, strict=True):
        for example, at in zip(lesson.examples, listing.chosen, strict=True):
            record = listing.records[at]
            inside = {
                name: [[p for p in places if holds(record, p)] for places in values] for name, values in example.items()
            }
            examples.append((Spot.of_record(record), inside))
    return examples


def _fullness(fields: Sequence[Field], peers: Sequence[Spot]) -> float:
    """The share of the records' cells in which the best rules find a likely value."""
    asked = [(field, peer) for field in fields if field.always or len(fields) == 1 for peer in peers]
    found = [
        any(field.fits(spot.text) for rule in field.rules[:1] for spot in rule.spots(peer, False))
        for field, peer in asked
    ]
    return sum(found) / len(found) if found else 1.0


def _without_strays(wrapper: Wrapper, listing: Listing) -> Wrapper:
    """Leave out by their text the header rows and the like that the record rules cannot tell from records."""
    known = {record[0].dom.mem_id for record in listing.records[1:]}
    typed = [field for field in wrapper.fields if field.always and field.looks and "text" not in field.looks]
    texts = []
    for spot in wrapper.records[0].find.find(Spot.of_page(listing.page)) if typed and wrapper.records else ():
        if spot.nodes[0].mem_id not in known:
            values = [(field, found.text) for field in wrapper.fields for found in field.vote(spot, field.rules[:1])]
            if values and not any(map(str.isdigit, spot.text)) and len(spot.text) < 200:
                texts.append(spot.text)
    skipped = tuple(dict.fromkeys(texts))[:_MOST_SKIPPED_TEXTS]
    if skipped:
        wrapper.records = [replace(rule, find=Except(rule.find, skipped)) for rule in wrapper.records]
    return wrapper


def _disagreements(wrapper: Wrapper, lessons: Sequence[_Lesson], method: str) -> list[str]:
    """The example values that the wrapper does not give back."""
    notes = []
    for lesson in lessons:
        table = wrapper.extract(lesson.page)
        for at, field in enumerate(wrapper.fields):
            cells = [row[at] for row in table.rows]
            found = {letters(value) for cell in cells for value in ([cell] if isinstance(cell, str) else cell or ())}
            wanted = (places[0].text for example in lesson.examples for places in example.get(field.name, ()))
            if missed := next((text for text in wanted if letters(text) not in found), None):
                notes.append(
                    f"field {field.name!r}: no {method} rule fits all its examples, and {missed[:60]!r} on "
                    f"{lesson.page.name} is missed; check that the examples mean the same thing"
                )
    return notes
