"""Things that are made when they are first used."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, AnyStr, Generic, TypeVar, cast, overload

Made = TypeVar("Made")


class OnDemand(Sequence[Made], Generic[Made]):
    def __init__(self, length: int, make: Callable[[int], Made]) -> None:
        self._length, self._make = length, make
        self._made: dict[int, Made] = {}

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, at: int) -> Made: ...
    @overload
    def __getitem__(self, at: slice) -> list[Made]: ...
    def __getitem__(self, at: int | slice) -> Made | list[Made]:
        if isinstance(at, slice):
            return [self[place] for place in range(self._length)[at]]
        at = range(self._length)[at]
        if at not in self._made:
            self._made[at] = self._make(at)
        return self._made[at]

    def __iter__(self) -> Iterator[Made]:
        made = self._made
        return (made[at] if at in made else made.setdefault(at, self._make(at)) for at in range(self._length))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(other) == len(self) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{self._length} made on demand>"


class _LazyRegex:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a module's constants. To compile them all would take a quarter of a short run, which uses few of them."""
    return cast(re.Pattern[AnyStr], _LazyRegex(pattern, flags))
