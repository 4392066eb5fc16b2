"""Finding an example's value on its page, whatever its case, spacing, quote marks or entities."""

import html
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from functools import partial
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

import numpy as np

from rowmill.errors import ExampleError
from rowmill.lazy import lazy_regex
from rowmill.page import Node, Page
from rowmill.text.tokens import Span, fold, letters, words
from rowmill.wrappers.predicates import Declared

_MOST_PLACES = 400
_VALUE_ATTRIBUTES = ("alt", "title", "content", "datetime", "value", "aria-label")
_NUMBER_MARK = lazy_regex(r"\d[.,]\d")
_ZERO_CENTS = lazy_regex(r"[.,]00(?!\d)")
_DROPPED = "\0"


class Place(NamedTuple):
    """An occurrence of a value: the smallest element that holds it, and its range in the page's text.

    A value in embedded data is found by `declared`. Its node is what shows its item, or else the page's root.
    """

    node: Node
    span: Span
    text: str
    attribute: str | None = None
    declared: Declared | None = None
    is_picked: bool = False  # The user named this element, so the same text in another is not the value.


class _Plain(dict[int, str]):
    """A translation that keeps offsets: each character becomes one, or `_DROPPED`."""

    def __init__(self, with_marks: bool) -> None:
        self.with_marks = with_marks

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = letters(character) or (self.with_marks and not unicodedata.combining(character) and fold(character))
        self[code] = (plain or _DROPPED)[0].replace("'", '"')
        return self[code]


_TRANSLATIONS = (_Plain(with_marks=True), _Plain(with_marks=False))


def _squeezed(page: Page, level: int) -> tuple[str, np.ndarray]:
    plain = page.text.translate(_TRANSLATIONS[level])
    return plain.replace(_DROPPED, ""), np.flatnonzero(
        np.frombuffer(plain.encode("utf-32-le", "surrogatepass"), np.uint32)
    )


def places_of(page: Page, value: str, unshown: Callable[[str], Iterable[Place]] = lambda value: ()) -> list[Place]:
    """Find a value in the page's text; else in its attributes; else in its text without the marks.

    `unshown` is asked before part of a longer number is taken for the value.
    """
    searches: list[Callable[[str], Iterable[Place]]] = [
        partial(_in_text, page, level=0),
        partial(in_attributes, page),
        partial(_in_text, page, level=1),
        partial(_with_zero_cents, page),
        unshown,
        partial(_in_text, page, level=0, whole_numbers=False),
    ]
    for search in searches:
        for spelling in dict.fromkeys((value, html.unescape(value))):
            if places := list(islice(search(spelling), _MOST_PLACES)):
                return places
    return []


def _in_text(page: Page, value: str, level: int, whole_numbers: bool = True) -> Iterator[Place]:
    squeezed, offsets = page.derived((_squeezed, level), lambda: _squeezed(page, level))
    wanted = unicodedata.normalize("NFC", value).translate(_TRANSLATIONS[level]).replace(_DROPPED, "")
    runs = page.derived(_in_text, lambda: [node for node in page.nodes if node.is_text])
    text = page.text
    at = squeezed.find(wanted) if wanted else -1
    while at >= 0:
        start, end = int(offsets[at]), int(offsets[at + len(wanted) - 1]) + 1
        while end < len(text) and unicodedata.combining(text[end]):
            end += 1
        first, last = (runs[bisect_right(runs, place, key=lambda node: node.start) - 1] for place in (start, end - 1))
        if level and letters(text[first.start : last.end]) == letters(text[start:end]):
            start, end = first.start, last.end
        if (start == first.start or _parts_words(text, start, True)) and (
            end == last.end or _parts_words(text, end, whole_numbers)
        ):
            yield place_at(first, (start, end))
        at = squeezed.find(wanted, at + 1)


def _with_zero_cents(page: Page, value: str) -> Iterator[Place]:
    """Find the places where a value such as "12" is shown as "12.00"."""
    places = _in_text(page, value, level=0, whole_numbers=False) if value[-1:].isdigit() else ()
    return (place for place in places if _ZERO_CENTS.match(page.text, place.span[1]))


def place_at(first: Node, span: Span) -> Place:
    """The place of a range of the page's text that starts in a given run of it."""
    node = next(above for above in first.ancestors() if above.end >= span[1])
    return Place(node, span, " ".join(node.tree.text[slice(*span)].split()))


def _parts_words(text: str, at: int, whole_numbers: bool) -> bool:
    before, after = text[at - 1], text[at]
    in_number = whole_numbers and _NUMBER_MARK.search(text, max(0, at - 2), at + 2) is not None
    spaceless = max(before, after) >= "\u0e00"
    return not in_number and (
        spaceless or (not (before.isalpha() and after.isalpha()) and not (before + after).isdigit())
    )


def in_attributes(page: Page, value: str) -> list[Place]:
    """The links and images with this address, and the attributes with this text."""
    wanted, address = fold(value), page.resolve(value)
    addresses = page.derived(in_attributes, lambda: [node.link or node.image for node in page.nodes])
    places = []
    for node, target in zip(page.nodes, addresses, strict=True):
        if address and address == target:
            places.append(Place(node, (node.start, node.end), address, "src" if node.tag == "img" else "href"))
            continue
        for name, written in node.attrs.items():
            may_hold_value = name in _VALUE_ATTRIBUTES or name.startswith("data-")
            if may_hold_value and written and len(written) < 2 * len(value) + 9 and fold(written) == wanted:
                places.append(Place(node, (node.start, node.end), " ".join(written.split()), name))
    return places[:_MOST_PLACES]


def not_found(page: Page, field: str, value: str) -> ExampleError:
    message = f"field {field!r}: {value[:100]!r} is not on {page.name}"
    if page.is_shell:
        return ExampleError(f"{message}; {page.shell_advice}")
    wanted = set(words(fold(value)))
    texts = dict.fromkeys(node.text for node in page.nodes if 0 < node.end - node.start < 3 * len(value) + 60)
    pairs = {fold(value)[at : at + 2] for at in range(len(value))}
    near = nlargest(
        30,
        texts,
        key=lambda t: len(wanted.intersection(words(fold(t)))) + sum(p in t.lower() for p in pairs) / (5 + len(t)),
    )
    nearest = max(
        near, key=lambda text: SequenceMatcher(None, fold(value)[:200], fold(text)[:200]).ratio(), default=None
    )
    return ExampleError(
        f"{message}; the nearest text is {nearest[:150]!r}" if nearest else f"{message}, which shows no text"
    )
