"""Writes predicates as CSS, with parsel's `::text` and `::attr()`."""

import re
from itertools import product

from rowmill.lazy import lazy_regex
from rowmill.wrappers.predicates import Attribute, BodyRows, Both, Css, Itself, Predicate, Texts, Then, Union

_TBODY = lazy_regex(r" > tbody(?::nth-of-type\(1\))? > ")
_MOST_TBODIES = 3
_ONE_HAS = lazy_regex(r"[\w*-]+(:has\(.+\))")
_INSIDE = lazy_regex(r"(\S+) [\w*-]+")


def alternatives(selector: str) -> list[str]:
    """The selector with and without each <tbody>: a browser supplies one that is left out, and parsel does not."""
    found: list[str] = []
    for one in re.split(r", (?![^\[]*\])", selector):
        first, *rest = _TBODY.split(one)
        joints = [" > tbody > ", " > "]
        ways = product(joints, repeat=len(rest)) if len(rest) <= _MOST_TBODIES else ([j] * len(rest) for j in joints)
        found += (first + "".join(joint + part for joint, part in zip(way, rest, strict=True)) for way in ways)
    return found


def elements(find: Predicate) -> str | None:
    """A selector of the elements that the predicate finds."""
    selector = merged(find)
    return selector and ", ".join(alternatives(selector))


def text(find: Predicate) -> str | None:
    """A selector of the text that the predicate finds."""
    outer, inner = (find.outer, find.inner) if isinstance(find, Then) else (Itself(), find)
    if isinstance(inner, Attribute):
        suffix = f"::attr({inner.name})"
    elif inner == Texts(deep=False):
        suffix = "::text"
    else:
        outer, suffix = find, " ::text"
    selector = merged(outer)
    return selector and ", ".join(one + suffix for one in alternatives(selector))


def merged(find: Predicate) -> str | None:
    """The predicate as one selector, as a browser would read it."""
    match find:
        case Itself():
            return ":scope"
        case Css(selector):
            return selector
        case BodyRows(among):
            return _narrowed(merged(among), "tr:has(td)")
        case Both(first, Css(second)):
            return _narrowed(merged(first), second)
        case Union(parts) if parts and all(map(merged, parts)):
            return ", ".join(merged(part) or "" for part in parts)
    return None


def _narrowed(first: str | None, second: str) -> str | None:
    if not first or ", " in first:
        return None
    if has := _ONE_HAS.fullmatch(second):
        return first + has[1]
    inside = _INSIDE.fullmatch(second)
    return f"{inside[1]} {first}" if inside and " " not in first else None
