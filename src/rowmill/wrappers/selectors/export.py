"""Chooses the rules to export: those that gave the wrapper's own values on the pages that it was learned from."""

from collections.abc import Iterator, Sequence

from rowmill.errors import InputError
from rowmill.page.controls import holds_a_controls_text
from rowmill.wrappers.predicates import Attribute, Css, Either, Predicate, Struck, Texts, Then, Union, then
from rowmill.wrappers.rules import FieldRules, Rule
from rowmill.wrappers.selectors import css, xpath
from rowmill.wrappers.spots import Spot

_MOST_TRIED = 16


def selectors(fields: Sequence[FieldRules], records: Sequence[Predicate], language: str) -> dict[str, str | None]:
    """Write each field's selector. With `records`, the key "" has theirs, and the others start from a record."""
    if language not in ("css", "xpath"):
        raise InputError(f"selectors come as css or xpath, not {language!r}")
    elements = css.elements if language == "css" else xpath.elements
    record = next((find for find in records if elements(find)), None)
    run = xpath.run_length(record) if record else 1
    found = {"": elements(record) if record else None} if records else {}
    for field in fields:
        finds = field.portable or [rule.find for rule in field.rules]
        if (records and not record) or (run > 1 and (language == "css" or not field.always)):
            finds = []
        written = (css.text(find) if language == "css" else xpath.text(find, field.many, run) for find in finds)
        found[field.name] = next(filter(None, written), None)
    return found


def portable(finds: Sequence[Predicate], scopes: Sequence[Spot], many: bool) -> tuple[Predicate, ...]:
    """Choose the best predicate for CSS and for XPath, among those that find what the first does in these scopes.

    The first itself is the answer where there is none, so that no rule that is known to differ is exported.
    """
    if not finds:
        return ()

    def column(find: Predicate) -> Iterator[list[Spot]]:
        return (Rule(find).spots(scope, many) for scope in scopes)

    wanted = list(column(finds[0]))
    source = next((spot.attribute for spots in wanted for spot in spots), None)

    if not source and any(holds_a_controls_text(node) for spots in wanted for spot in spots for node in spot.nodes):
        return (Union(()),)  # No selector says it: another parser would give no text, or every option.

    def agrees(find: Predicate) -> bool:
        pairs = zip(column(find), wanted, strict=True)
        return all([spot.text for spot in ours] == [spot.text for spot in theirs] for ours, theirs in pairs)

    plain = list(dict.fromkeys(variant for find in finds[:_MOST_TRIED] for variant in _plainer(find)))
    # `::text` gives an element's runs of text one by one, so one that has a single run is best.
    leaves = [find if source else then(find, Texts(deep=False)) for find in plain]
    for_css = next((find for find in [*leaves, *plain] if css.text(find) and agrees(find)), None)
    for_xpath = next((f for f in [*(leaves if many else ()), *plain] if xpath.text(f, many, 1) and agrees(f)), None)
    chosen = [_from(find, source) for find in (for_xpath, for_css) if find]
    # Each language takes the first that it can say, and XPath's choice may be a worse one for CSS.
    chosen = chosen[::-1] if for_xpath and for_css and css.text(for_xpath) else chosen
    return tuple(dict.fromkeys(chosen)) or (finds[0],)


def _plainer(find: Predicate) -> Iterator[Predicate]:
    yield find.among if isinstance(find, Struck) else find
    if isinstance(find, Either) and all(isinstance(option, Css) for option in find.options):
        yield Css(", ".join(option.selector for option in find.options if isinstance(option, Css)))


def _from(find: Predicate, source: str | None) -> Predicate:
    """Point an image's predicate at the attribute that held its address, which for a lazy one is not `src`."""
    is_image = isinstance(find, Then) and find.inner == Attribute("src")
    return Then(find.outer, Attribute(source)) if isinstance(find, Then) and is_image and source else find
