"""Works out how the examples lie among a page's records: in one each, under a heading, or wrongly across several."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from rowmill.errors import ExampleError
from rowmill.layouts.pages import Record, analysis_of
from rowmill.layouts.pages.outline import dice, outline_of, steady_classes
from rowmill.page import Node
from rowmill.page.visibility import HEADINGS
from rowmill.wrappers.examples import Located, PageLesson
from rowmill.wrappers.locating import Place
from rowmill.wrappers.record_learning import ExampleListing, holders, holds, listings

_REGIONS_TRIED = 6
_ALIKE = 0.7
_RECORDS_COMPARED = 50
_MOST_PARTS = 3  # A record may hold this many like blocks, such as its first post and its last.
_FEWEST_IN_A_GROUP = 1.5
_TITLES = HEADINGS | {"caption", "legend", "summary"}


def is_repetitive(listing: ExampleListing) -> bool:
    """Whether the example's record is one of several alike, rather than the page's main section."""
    outline, own = outline_of(listing.page.root), listing.records[listing.chosen[0]]
    return sum(dice(outline.mask(own), outline.mask(r)) > _ALIKE for r in listing.records[:_RECORDS_COMPARED]) > 1


def fields_above(lesson: PageLesson, anything: bool) -> list[str]:
    """The fields whose values stand above the examples' records: in a heading, or with `anything` in any element."""
    names = [
        name
        for name in dict.fromkeys(name for example in lesson.examples for name in example)
        if all(len(example.get(name, ())) <= 1 for example in lesson.examples)
        and (values := [places for example in lesson.examples for places in example.get(name, ())])
        and all(anything or any(map(_is_title, places)) for places in values)
    ]
    # Each alone first; then all together, for headings of several levels; then all but the record's own heading.
    choices = [[name] for name in names] + (
        [names, *([n for n in names if n != own] for own in names)] if names[1:] else []
    )
    for above in choices:
        rest = lesson.without(above)
        titles = [places[0] for example in lesson.examples for places in example.get(above[0], ())]
        # A card's title and one of its tags are as likely meant as a row for each card.
        if not all(rest.values) or not (anything or len(rest.values[0]) > 1 or len(set(titles)) < len(titles)):
            continue
        listing = next(listings(lesson.page, rest.values), None)
        if listing and is_repetitive(listing) and all(_heads(lesson, name, listing, anything) for name in above):
            return above
    return []


def place_above(places: Sequence[Place], record: Record) -> list[Place]:
    """The nearest of the places before a record, in a heading if any is."""
    before = [place for place in places if place.span[1] <= record[0].start and not place.declared]
    return ([place for place in before if _is_title(place)] or before)[-1:]


def _is_title(place: Place) -> bool:
    near = [place.node, *islice(place.node.ancestors(), 2)]
    return not place.attribute and any(node.tag in _TITLES or node.attrs.get("colspan") for node in near)


def _heads(lesson: PageLesson, name: str, listing: ExampleListing, anything: bool) -> bool:
    """Whether a field's values are outside the records, and some such element stands above several."""
    for example, at in zip(lesson.examples, listing.chosen, strict=True):
        for places in example.get(name, ()):
            above = place_above(places, listing.records[at])
            if not above or any(holds(listing.records[at], place) for place in places if _is_title(place)):
                return False
            if holders(listing.records, above):
                return False
            node = above[0].node
            like = [n.index for n in lesson.page.nodes if n.tag == node.tag and n.classes[:1] == node.classes[:1]]
            groups = {bisect_left(like, record[0].index) for record in listing.records}
            if not anything and not 1 < len(groups) <= len(listing.records) / _FEWEST_IN_A_GROUP:
                return False
    return True


def mixed_example(lesson: PageLesson, certain: bool) -> ExampleError | None:
    """Return an error if an example's values are from two records, each of which has its own value for both.

    The rows of a specification are like records too, but there the values stand in the same slot. Unless the page is
    `certain` to be a listing, one of the two must be what its record starts with or is headed by.
    """
    for example, values in zip(lesson.examples, lesson.values, strict=True):
        whole = [listing.records[listing.chosen[0]] for listing in islice(listings(lesson.page, [values]), 3)]
        for region in analysis_of(lesson.page).regions[:_REGIONS_TRIED]:
            records = region.records
            if any(sum(own[0].index <= r[0].index < own[-1].stop for r in records) <= _MOST_PARTS for own in whole):
                continue
            for (name, place, at), (other, its_place, its_at) in _apart(example, records):
                slots = _slot(place.node, records[at]), _slot(its_place.node, records[its_at])
                is_listing = certain or _leads(place, records[at])
                if (
                    is_listing
                    and slots[0] != slots[1]
                    and _has(records[at], slots[1])
                    and _has(records[its_at], slots[0])
                ):
                    return ExampleError(
                        f"an example contradicts itself, with values from different records of {lesson.page.name}: "
                        f"{name!r} ({place.text[:40]!r}) is in record {at + 1} and {other!r} "
                        f"({its_place.text[:40]!r}) in record {its_at + 1}; take them from one, or say that the "
                        "page is one record (many=False, --one)"
                    )
    return None


def _apart(example: Located, records: Sequence[Record]) -> Iterator[tuple[tuple[str, Place, int], ...]]:
    """The pairs of fields whose values are only in records, and in no record together."""
    inside = {
        name: found
        for name, values in example.items()
        if len(values) == 1 and len(found := holders(records, values[0])) == len(values[0])
    }
    for pair in permutations(inside, 2):
        if set(inside[pair[0]].values()).isdisjoint(inside[pair[1]].values()):
            yield tuple((name, *next(iter(inside[name].items()))) for name in pair)


def _slot(node: Node, record: Record) -> tuple[object, ...]:
    """The way from a record down to a node in it: by names, and by position where there are none."""
    steps: list[object] = []
    while node.parent is not None and node.parent.index >= record[0].index:
        names = steady_classes(node.attrs.get("class") or "")[:1]
        steps.append((node.tag, names or sum(c.tag == node.tag and c.index < node.index for c in node.parent.children)))
        node = node.parent
    return (*steps, node.tag)


def _has(record: Record, slot: tuple[object, ...]) -> bool:
    return any(_slot(node, record) == slot for top in record for node in top.walk() if not node.is_text)


def _leads(place: Place, record: Record) -> bool:
    return place.span[0] == record[0].start or _is_title(place)
