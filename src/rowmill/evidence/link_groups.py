"""The sets of a site's pages that its structure picks out: by lists of links, and by the shape of addresses."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import unquote, urldefrag

from rowmill.page import Page
from rowmill.page.visibility import HEADINGS
from rowmill.records.outline import steady_classes

_INDEX_PAGE = re.compile(r"/(?:(?:index|default)\.\w+)?$")
_DIGITS = re.compile(r"\d+")
_PATH_STEPS = 5


def _address(url: str) -> str:
    return _INDEX_PAGE.sub(
        "", unquote(urldefrag(url)[0]).lower().partition("://")[2].replace(":80/", "/").removeprefix("www.")
    )


def link_groups(pages: Sequence[Page]) -> list[list[int]]:
    """What the least general wrappers of nearby links extract: the links under one tag path of a page,
    those of them under one heading, and those of them in one list."""
    numbers = {_address(page.url): at for at, page in enumerate(pages) if page.url}
    groups: dict[tuple[object, ...], set[int]] = defaultdict(set)
    for at, page in enumerate(pages):
        heading = 0
        places: dict[int, int] = defaultdict(int)
        for node in page.nodes:
            if node.tag in HEADINGS:
                heading = node.index
            target = numbers.get(_address(link)) if node.tag == "a" and (link := node.link) else None
            if target is None or target == at:
                continue
            above = [node, *node.ancestors()][:_PATH_STEPS]
            item = next((n for n in above if n.tag in ("li", "tr", "dt", "dd")), node)
            places[item.index] += 1
            path = (
                *((n.tag, *steady_classes(n.attrs.get("class") or "")[:1]) for n in above),
                min(places[item.index], 3),
            )
            for scope in (0, heading, item.parent.index if item.parent else 0):
                groups[at, path, scope].add(target)
    return [
        list(members) for members in dict.fromkeys(tuple(sorted(group)) for group in groups.values() if len(group) > 1)
    ]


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


def address_groups(pages: Sequence[Page]) -> list[list[int]]:
    groups: dict[str, list[int]] = defaultdict(list)
    for at, page in enumerate(pages):
        for shape in dict.fromkeys(address_shapes(page.url)):
            groups[shape].append(at)
    return [list(members) for members in dict.fromkeys(tuple(group) for group in groups.values() if len(group) > 1)]
