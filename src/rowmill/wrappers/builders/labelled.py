"""Turns targets into ranges of tokens, grouped by the scope that they are found in."""

from collections.abc import Sequence
from typing import NamedTuple

from rowmill.text.tokens import Span
from rowmill.wrappers.builders.protocol import Target
from rowmill.wrappers.stream import Stream


class Labelled(NamedTuple):
    stream: Stream
    scope: Span
    values: list[Span]


def labelled(targets: Sequence[Target]) -> list[Labelled]:
    """Group the targets' ranges of tokens by scope. Empty if a value is an attribute, which the stream lacks."""
    scopes: dict[int, Labelled] = {}
    for target in targets:
        if target.attribute:
            return []
        stream = Stream.of(target.scope.page)
        found = scopes.setdefault(id(target.scope), Labelled(stream, stream.extent(target.scope), []))
        found.values.append(stream.extent_of_text(*target.span))
        found.values.sort()
    return list(scopes.values())
