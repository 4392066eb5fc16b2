"""`induce`: learns rules for the best parts of a template."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from os import PathLike as OsPath

from msgspec.structs import replace

from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.layouts.pages.columns.names import markup_name
from rowmill.lists.naming import name_of
from rowmill.page import Page
from rowmill.table.result import distinct_names
from rowmill.wrappers.builders import METHODS
from rowmill.wrappers.field_learning import Shown, learn_field
from rowmill.wrappers.induction.parts import SharedPart
from rowmill.wrappers.induction.ranking import ranked_parts
from rowmill.wrappers.recognizers import learn_by_recognizers
from rowmill.wrappers.responses import page_of
from rowmill.wrappers.rules import FieldRules
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.wrapper import Wrapper

_MOST_FIELDS = 35
PAGES_COMPARED = 12
_PAGES_TAUGHT = 3
_PAGES_TO_BE_SURE = 5  # With fewer, that every page has a field is no sign that the next will.


def induce(pages: Iterable[Page | PathLike], *, fields: Mapping[str, str | Iterable[str]] | None = None) -> Wrapper:
    """Learn a wrapper with no examples, from the first twelve of a template's pages. The best fields come first.

    With `fields`, recognizers label the pages instead, and one page may be enough: each field is a type such
    as "@money", or some values that are known to be of its kind.
    """
    if fields is not None and not isinstance(fields, Mapping):
        raise InputError(
            'fields must give each name a type or some known values, as in {"price": "@money"}; '
            "to find fields by their names alone, use tabulate"
        )
    sample = list(map(page_of, islice([pages] if isinstance(pages, Page | str | OsPath) else pages, PAGES_COMPARED)))
    if fields and sample:
        return learn_by_recognizers(sample, fields)
    if len(sample) < 2:
        raise InputError("induce needs two or more pages of one template; for the records of one page, use read")
    if len({page.text for page in sample}) == 1:
        raise InputError("the pages do not differ in any text, so they show no fields; give different pages")
    scopes = list(map(Spot.of_page, sample))
    learned: list[FieldRules] = []
    for part in ranked_parts(sample):
        if len(learned) == _MOST_FIELDS:
            break
        field = learn_field(_name(part, len(learned) + 1), _shown(part, scopes), part.repeated, METHODS["wl2"])
        if field.rules:
            learned.append(replace(field, always=len(part.places) == len(sample) >= _PAGES_TO_BE_SURE))
    if not learned:
        raise InputError("the pages have no part in common that differs; give pages of one template")
    names = distinct_names([field.name for field in learned])
    named = [replace(field, name=name) for field, name in zip(learned, names, strict=True)]
    return Wrapper(named, classes=Wrapper.classes_in(scopes))


def _name(part: SharedPart, number: int) -> str:
    if declared := part.firsts[0].declared:
        return "_".join(declared.keys)
    by_markup = markup_name(place.node for place in part.firsts)
    return part.caption or by_markup or name_of([place.text for place in part.firsts]) or f"column_{number}"


def _shown(part: SharedPart, scopes: Sequence[Spot]) -> list[Shown]:
    """Choose a part's examples: pages that have it, first those with several values, and if it is rare one without."""
    filled = sorted(part.places, key=lambda number: -min(2, len(part.places[number])))[:_PAGES_TAUGHT]
    empty = [scope for number, scope in enumerate(scopes) if number not in part.places]
    shown = [Shown(scopes[number], [[place] for place in part.places[number]]) for number in filled]
    return shown + [Shown(scope, []) for scope in empty[: int(len(part.places) < len(scopes) / 2)]]
