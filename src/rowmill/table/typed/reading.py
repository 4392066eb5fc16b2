"""What every reader of a column is given, and gives back."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from rowmill.table.values import Value

Parsed = TypeVar("Parsed")

_NEARLY_ALL = 0.75  # Where this share of a column can be read, the user will want to know what stopped the rest.
_TRIED_FIRST = 12


@dataclass
class TextColumn:
    """A column's different texts and its name, with what the rest of its table shows."""

    name: str
    texts: Sequence[str]
    point: str | None = None  # The decimal mark that other columns prove.
    separator: str | None = None  # Of the CSV file. Where it is a semicolon, a comma often marks decimals.
    takes_scales: bool = True  # Whether a scale may be part of a number, as in "2 million".
    misfit: str | None = field(default=None, init=False)  # The text that kept a reader from reading all.

    def is_named(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name).lower()))

    def parsed(self, parse: Callable[[str], Parsed | None]) -> list[Parsed] | None:
        """Every text parsed, or None if one cannot be."""
        found = []
        for text in self.texts:
            found.append(parse(text))
            if len(found) == _TRIED_FIRST and found.count(None) > _TRIED_FIRST / 2:
                return None
        good = [item for item in found if item is not None]
        if len(found) > len(good) >= _NEARLY_ALL * len(found):
            self.misfit = self.misfit or self.texts[found.index(None)]
        return good if len(good) == len(found) else None


class Converted(NamedTuple):
    """A value for each text, and a unit for each if any has one."""

    values: Sequence[Value]
    units: Sequence[str | None] = ()


class AmbiguousError(ValueError):
    """The column can be read in two ways. The message says which."""
