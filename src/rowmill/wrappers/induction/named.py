"""Finds a template's parts by what the markup or the embedded data calls them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rowmill.page import Node, Page
from rowmill.page.embedded import SYNTAXES, main_item_in
from rowmill.text.tokens import WORD
from rowmill.wrappers.builders.paths import shared_names
from rowmill.wrappers.induction.parts import SharedPart, place_of
from rowmill.wrappers.locating import Place
from rowmill.wrappers.predicates import Declared

_MOST_VALUES = 200
_DEEPEST_KEY = 2
# What embedded data says of itself, its page or its pictures, rather than of the thing.
_PLUMBING = (
    "id",
    "url",
    "type",
    "context",
    "logo",
    "width",
    "height",
    "language",
    "locale",
    "slug",
    "bestrating",
    "worstrating",
)


def named_parts(pages: Sequence[Page]) -> Iterator[SharedPart]:
    """Yield a part for the elements of one name under one named ancestor: one a page, or a varying number."""
    found: dict[tuple[object, ...], dict[int, list[Node]]] = defaultdict(lambda: defaultdict(list))
    for number, page in enumerate(pages):
        names: dict[int, object] = {0: None}
        for node in page.nodes[1:]:
            if not node.is_text and node.parent:
                own = shared_names([node])[:1] if node.attrs else []
                names[node.index] = (node.tag, *own) if own or node.tag == "h1" else names[node.parent.index]
                is_line = page.text.find("\n", node.start, node.end) < 0 or node.tag == "h1"
                if is_line and WORD.search(page.text, node.start, node.end):
                    found[node.tag, *own, names[node.parent.index]][number].append(node)
    for nodes in found.values():
        counts = set(map(len, nodes.values()))
        if len(nodes) > len(pages) / 2 and (len(counts) > 1 or counts == {1}) and max(counts) < _MOST_VALUES:
            places = {number: [place_of([node]) for node in alike] for number, alike in nodes.items()}
            yield SharedPart(places, counts != {1})


def declared_parts(pages: Sequence[Page]) -> Iterator[SharedPart]:
    """The properties of the pages' main items."""
    found: dict[Declared, dict[int, list[Place]]] = defaultdict(dict)
    for number, page in enumerate(pages):
        for syntax in SYNTAXES:
            item = main_item_in(page, syntax)
            for keys, values in item.flat().items() if item else ():
                if len(keys) <= _DEEPEST_KEY and not keys[-1].lower().endswith(_PLUMBING):
                    find = Declared(syntax, "main", keys)
                    found[find][number] = [Place(page.root, (0, 0), value.text, declared=find) for value in values]
    for places in found.values():
        if len(places) > len(pages) / 2 and not any(
            own[0].text.startswith(("http:", "https:")) for own in places.values()
        ):
            yield SharedPart(places, any(len(own) > 1 for own in places.values()))


def without_frame(part: SharedPart) -> SharedPart | None:
    """Strip the words that all a part's values start or end with, as in "Reviews of …". None if there are none."""
    if part.repeated or part.firsts[0].declared or len(part.values) < 2:
        return None
    texts = [place.node.tree.text[slice(*place.span)] for place in part.firsts]
    start = _shared_words(texts)
    end = _shared_words([text[::-1] for text in texts])
    if not (start or end) or any(start + end >= len(text) for text in texts):
        return None
    places = {
        number: [place_of([own[0].node], (own[0].span[0] + start, own[0].span[1] - end))]
        for number, own in part.places.items()
    }
    return SharedPart(places, False, part.caption)


def _shared_words(texts: Sequence[str]) -> int:
    """The length of the words that all the texts start with, and of the space after them."""
    shared = takewhile(lambda marks: len(set(marks)) == 1, zip(*texts, strict=False))
    return "".join(marks[0] for marks in shared).rfind(" ") + 1
