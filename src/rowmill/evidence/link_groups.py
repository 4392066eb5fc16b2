"""The sets of a site's pages that its structure picks out: by lists of links, and by the shape of addresses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from sys import intern
from urllib.parse import unquote, urldefrag

from rowmill.layouts.pages.outline import steady_classes
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.visibility import HEADINGS

_INDEX_PAGE = lazy_regex(r"/(?:(?:index|default)\.\w+)?$")
_DIGITS = lazy_regex(r"\d+")
_PATH_STEPS = 5


def _address(url: str) -> str:
    return _INDEX_PAGE.sub(
        "", unquote(urldefrag(url)[0]).lower().partition("://")[2].replace(":80/", "/").removeprefix("www.")
    )


def linked_together(page: Page) -> set[frozenset[str]]:
    """What the least general wrappers of nearby links extract: the addresses under one tag path of a page,
    those of them under one heading, and those of them in one list."""
    own = page.url and _address(page.url)
    groups: dict[tuple[object, ...], set[str]] = defaultdict(set)
    heading = 0
    places: dict[int, int] = defaultdict(int)
    for node in page.nodes:
        if node.tag in HEADINGS:
            heading = node.index
        if not (link := node.link) or (target := intern(_address(link))) == own:
            continue
        above = [node, *islice(node.ancestors(), _PATH_STEPS - 1)]
        item = next((n for n in above if n.tag in ("li", "tr", "dt", "dd")), node)
        places[item.index] += 1
        path = (*((n.tag, *steady_classes(n.attrs.get("class") or "")[:1]) for n in above), min(places[item.index], 3))
        for scope in (0, heading, item.parent.index if item.parent else 0):
            groups[path, scope].add(target)
    return {frozenset(group) for group in groups.values() if len(group) > 1}


def link_groups(urls: Sequence[str | None], linked: Iterable[frozenset[str]]) -> list[tuple[int, ...]]:
    numbers = {_address(url): at for at, url in enumerate(urls) if url}
    groups = {tuple(sorted(numbers[address] for address in group if address in numbers)) for group in linked}
    return sorted(group for group in groups if len(group) > 1)


def address_shapes(url: str | None) -> Iterator[str]:
    """Patterns of an address, each with one part left open or its numbers blurred."""
    if not url:
        return
    host, *parts = _address(url).split("/")
    parts = [_DIGITS.sub("9", part) for part in parts]
    # A last part that repeats the one before it, as in /ann/ann.html, is a folder's front page.
    if len(parts) > 1 and parts[-1].partition(".")[0] == parts[-2].lstrip("~"):
        parts[-1] = "="
    blurred = ["~*" if part.startswith("~") else part for part in parts]
    yield "/".join(
        [
            "depth",
            host,
            *("~" if part == "~*" else "=" if part == "=" else "*." if "." in part else "*" for part in blurred),
        ]
    )
    yield "/".join(["same", host, *blurred])
    for at in range(len(parts)):
        yield "/".join(["open", host, *blurred[:at], "*", *blurred[at + 1 :]])
        yield "/".join(["under", host, *blurred[: at + 1], str(len(parts))])


def address_groups(urls: Sequence[str | None]) -> list[list[int]]:
    groups: dict[str, list[int]] = defaultdict(list)
    for at, url in enumerate(urls):
        for shape in dict.fromkeys(address_shapes(url)):
            groups[shape].append(at)
    return [list(members) for members in dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1)]
