"""An address with a range in it, as in ?page={1..20}, and the addresses that a walk starts from."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import NamedTuple, TypeVar

from rowmill import limits
from rowmill.errors import InputError, LimitError
from rowmill.lazy import lazy_regex
from rowmill.sources.pages import is_url

Source = TypeVar("Source")

_RANGE = lazy_regex(
    r"\{(?:([0-9]{1,18})\.\.([0-9]{1,18})|([a-z])\.\.([a-z])|([A-Z])\.\.([A-Z]))(?:\.\.([0-9]{1,18}))?\}"
)
_SITE = lazy_regex(r"[^/]*//[^/?#]*")


class Starts(NamedTuple):
    """The addresses that a walk starts from, if it has several. The one at `own` is the page that is read first.

    They are those of a range, which are pages of one listing, unless they `are_listings` of their own.
    """

    addresses: Sequence[str] = ()
    own: int = 0
    are_listings: bool = False


def has_range(source: object) -> bool:
    """Whether a source is a web address with a range."""
    return is_url(source) and _RANGE.search(str(source)) is not None


def expanded(url: str) -> list[str]:
    """The addresses that the ranges stand for, as a shell gives them: {1..20}, {01..12}, {0..200..20} or {a..z}."""
    found = list(_RANGE.finditer(url))
    if found and (site := _SITE.match(url)) and found[0].start() < site.end():
        raise InputError("a range can be in an address's path or query, but not in its site")
    numbers = list(map(_numbers, found))
    if prod(map(len, numbers)) > limits.FOLLOW_PAGES:
        raise LimitError(f"the range stands for more than {limits.FOLLOW_PAGES:,} addresses, which is the limit")
    ends = [0, *(end for one in found for end in one.span()), len(url)]
    fixed = [url[start:stop] for start, stop in zip(ends[::2], ends[1::2], strict=True)]
    values = [[_written(one, number) for number in own] for one, own in zip(found, numbers, strict=True)]
    return ["".join(map("".join, zip(fixed, (*chosen, ""), strict=True))) for chosen in product(*values)]


def all_expanded(sources: Sequence[Source]) -> list[Source | str]:
    """The sources, with each range as its addresses."""
    found: list[Source | str] = []
    for source in sources:
        found += expanded(str(source)) if has_range(source) else [source]
        if len(found) > len(sources) + limits.FOLLOW_PAGES:
            raise LimitError(f"the ranges stand for more than {limits.FOLLOW_PAGES:,} addresses, which is the limit")
    return found


def _numbers(found: re.Match[str]) -> range:
    first, last = (int(end) if end.isdigit() else ord(end) for end in found.groups()[:-1] if end)
    step = int(found[7] or 1) or 1
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)


def _written(found: re.Match[str], number: int) -> str:
    if not found[1]:
        return chr(number)
    is_padded = any(len(end) > 1 and end.startswith("0") for end in (found[1], found[2]))
    return str(number).zfill(is_padded * max(len(found[1]), len(found[2])))
