"""Locates each value of a caller's examples on its page: by its text, or by the element that was clicked."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from selectolax.lexbor import SelectolaxError

from rowmill.errors import ExampleError, InputError
from rowmill.files import PathLike
from rowmill.layouts.pages.regions.region import worded
from rowmill.lazy import lazy_regex
from rowmill.lists.examples import as_line
from rowmill.page import Node, Page
from rowmill.table import NodeOrigin
from rowmill.text.tokens import fold, letters
from rowmill.wrappers.locating import Place, in_attributes, not_found, place_at, places_of
from rowmill.wrappers.predicates import Attribute
from rowmill.wrappers.responses import Selectable, page_of
from rowmill.wrappers.salience import naming
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.unshown import in_classes, in_embedded_data, unshown_places

One = str | NodeOrigin | Mapping[str, str | None]
Value = One | Sequence[One] | None
Labels = Iterable[tuple[Page | PathLike | Selectable, Sequence[Mapping[str, Value]] | Mapping[str, Value]]]
Located = dict[str, list[list[Place]]]  # For each field that an example speaks of, the places of each value.

_CLICK_KEYS = frozenset({"path", "attribute", "text"})
_ELLIPSIS = lazy_regex(r"\s*(?:\.\.\.|…)\s*$")
# The first words of a long text, as opposed to a name with more after it.
_FEWEST_FIRST_WORDS = 4
_FEWEST_WORDS_LEFT = 10
_WORDS_OF_A_SENTENCE = 8


@dataclass
class PageLesson:
    """A page, its examples as they were given, and the same located."""

    page: Page
    given: list[Mapping[str, Value]] = field(default_factory=list)
    examples: list[Located] = field(default_factory=list)

    @property
    def values(self) -> list[list[list[Place]]]:
        return [[places for values in example.values() for places in values] for example in self.examples]

    def without(self, names: Iterable[str]) -> "PageLesson":
        left_out = set(names)
        examples = [{n: values for n, values in e.items() if n not in left_out} for e in self.examples]
        return PageLesson(self.page, self.given, examples)

    def with_unshown(self) -> "PageLesson":
        """Locate the values again, also where they are not shown: a "4" may be meant as one in a class."""
        return PageLesson(
            self.page, self.given, [_located(self.page, record, everywhere=True) for record in self.given]
        )


def lessons_of(examples: Labels) -> tuple[list[PageLesson], dict[str, bool]]:
    """Each page with its examples, and for each field whether it was given as a list."""
    lessons: dict[tuple[str | None, str], PageLesson] = {}
    names: dict[str, bool] = {}
    for pair in examples:
        if not isinstance(pair, tuple | list) or len(pair) != 2 or not isinstance(pair[1], Iterable):
            raise InputError('give pairs of a page and its records: learn([(page, [{"name": "Ada"}])])')
        page = page_of(pair[0])
        for record in [pair[1]] if isinstance(pair[1], Mapping | str) else pair[1]:
            if not isinstance(record, Mapping):
                raise ExampleError(f'an example must be a dict such as {{"name": "Ada"}}, not {record!r}')
            lesson = lessons.setdefault((page.url, page.html), PageLesson(page))
            names |= {str(name): names.get(str(name), False) or _is_list(value) for name, value in record.items()}
            lesson.given.append(record)
            lesson.examples.append(_located(lesson.page, record, everywhere=False))
            if not any(lesson.examples[-1].values()):
                raise ExampleError(f"an example for {page.name} holds no value; give at least one")
    if not lessons:
        raise ExampleError("there are no examples; give a page and at least one of its records")
    return list(lessons.values()), names


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) and not isinstance(value, NodeOrigin)


def _located(page: Page, record: Mapping[str, Value], everywhere: bool) -> Located:
    located: Located = {}
    for name, value in record.items():
        values = value if _is_list(value) and isinstance(value, Sequence) else [value]
        given = (one for one in values if as_line(one).strip())
        located[str(name)] = [_places(page, str(name), one, everywhere) for one in given]
    return located


def _places(page: Page, name: str, value: object, everywhere: bool) -> list[Place]:
    if isinstance(value, NodeOrigin | Mapping):
        return _clicked(page, name, value._asdict() if isinstance(value, NodeOrigin) else value)
    text = str(value)
    places = places_of(page, text, partial(unshown_places, page))
    if not places:
        raise not_found(page, name, text)
    if everywhere:
        return list(dict.fromkeys([*places, *in_attributes(page, text), *unshown_places(page, text)]))
    named = [place for place in in_classes(page, text) if naming(name, place.node.attrs["class"] or "")]
    return list(dict.fromkeys([*_whole_texts(places, text), *named]))


def _clicked(page: Page, name: str, click: Mapping[str, str | None]) -> list[Place]:
    path, attribute, text = click.get("path"), click.get("attribute"), click.get("text")
    if not path or not click.keys() <= _CLICK_KEYS or not all(isinstance(p, str | None) for p in click.values()):
        raise ExampleError(
            f"field {name!r}: give an element as {{'path': CSS}}, and its 'attribute' or 'text' if need be"
        )
    try:
        element = page.dom.css_first(path)
    except SelectolaxError as error:
        raise ExampleError(f"field {name!r}: {path[:100]!r} is not a CSS selector") from error
    if element is None:
        raise ExampleError(f"field {name!r}: no element of {page.name} is at {path[:100]!r}")
    node = page.node_of(element)
    if node is None:
        stated = text or element.attributes.get(attribute or "content")
        places = in_embedded_data(page, stated) if stated else []
    else:
        places = [place._replace(is_picked=True) for place in in_element(node, attribute, text)]
    if not places:
        lacking = repr(text[:100]) if text else f"a value in {attribute}" if attribute else "any visible text"
        raise ExampleError(f"field {name!r}: the element at {path[-100:]!r} on {page.name} does not have {lacking}")
    return places


def in_element(node: Node, attribute: str | None, text: str | None) -> list[Place]:
    """Locate in an element an attribute's value or a text; with neither, all its text or its image."""
    page = node.tree.page
    if attribute == "class":
        return [place for place in in_classes(page, text or "") if place.node is node]
    if node.tag == "source" and node.parent:
        node = next((child for child in node.parent.children if child.tag == "img"), node)
    if node.tag == "img" and (node.image == text or (not text and (not attribute or "src" in attribute))):
        attribute = "src"
    if not attribute:
        return _within(node, text)
    spots = Attribute(attribute).find(Spot(page, (node.dom,)))
    return [Place(node, (node.start, node.end), spot.text, attribute) for spot in spots]


def _within(node: Node, text: str | None) -> list[Place]:
    runs = [inner for inner in node.walk() if inner.is_text]
    if not runs or text is None or fold(text) == fold(node.text):
        return [place_at(run, (node.start, node.end)) for run in runs[:1]]
    pattern = re.compile(r"\s*".join(map(re.escape, text.split())))
    spans = (match.span() for match in pattern.finditer(node.tree.text, node.start, node.end) if match[0])
    exact = [place_at(next(run for run in runs if run.end > span[0]), span) for span in spans]
    return exact or [place for place in places_of(node.tree.page, text) if node.contains(place.node)]


def _whole_texts(places: list[Place], given: str) -> list[Place]:
    """Widen the first words of a long text to all of it, unless they are a whole text somewhere."""
    clipped = _ELLIPSIS.search(given) is not None
    is_whole = (p.attribute or p.declared or letters(p.node.text) == letters(p.text) for p in places)
    if (len(given.split()) < _FEWEST_FIRST_WORDS and not clipped) or any(is_whole):
        return places
    return [whole for place in places if (whole := _whole_text(place, clipped))] or places


def _whole_text(place: Place, clipped: bool) -> Place | None:
    block = next(node for node in [place.node, *place.node.ancestors()] if node.is_block or node.end > place.span[1])
    rest = block.tree.text[place.span[1] : block.end]
    line = rest.partition("\n")[0]
    goes_on = re.match(r",? [^\W\d_]", line) is not None and not any(n.end == place.span[1] for n in block.walk())
    is_sentence = place.text[-1] in ".!?" and len(place.text.split()) >= _WORDS_OF_A_SENTENCE
    is_long = len(line.split()) >= _FEWEST_WORDS_LEFT and goes_on and (place.text[-1] not in ".!?:)" or is_sentence)
    if block.start != place.span[0] or not (is_long or (clipped and rest)):
        return None
    paragraphs = worded(block.parent.children) if block.parent else []
    if block.parent and paragraphs[0] is block and all(p.tag == "p" and not p.classes for p in paragraphs):
        block = block.parent if block.parent.tag != "body" else block
    return Place(block, (block.start, block.end), block.text)
