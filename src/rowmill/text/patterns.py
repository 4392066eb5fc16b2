"""Regular expressions that a user or a stored file gives. None can take unbounded time or memory."""

import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from math import prod
from typing import TypeVar

from rowmill import limits
from rowmill.errors import InputError, LimitError
from rowmill.lazy import lazy_regex

Matcher = Callable[[str], "re.Match[str] | None"]
Found = TypeVar("Found")
_TEXTS_AT_ONCE = 16  # Each may take all the time that is left, so they are few.
_COUNT = lazy_regex(r"\{(\d+)")
_COUNTED_GROUP = lazy_regex(r"\)\{(\d+)")


class UserPattern:
    """`what` is the option that it came from, for messages. All its searches share one allowance of time."""

    def __init__(self, pattern: str, what: str) -> None:
        import regex

        self._what, self._seconds = what, float(limits.PATTERN_SECONDS)
        nested = prod(max(1, int(count[:9])) for count in _COUNTED_GROUP.findall(pattern))
        largest = max((int(count[:9]) for count in _COUNT.findall(pattern)), default=1)
        if len(pattern) > limits.PATTERN_CHARACTERS or nested * largest > limits.LINE_CHARACTERS:
            raise LimitError(f"{what}: the pattern is too long, or its counts in braces are too large")
        try:
            self._compiled = regex.compile(pattern)
        except (regex.error, RecursionError) as error:
            raise InputError(f"{what}: {pattern!r} is no regular expression ({error})") from error
        self.groups: dict[str, int] = dict(sorted(self._compiled.groupindex.items(), key=lambda group: group[1]))

    def match(self, text: str, start: int = 0) -> "re.Match[str] | None":
        """The match from `start`, if there is one."""
        found: re.Match[str] | None = self._timed(partial(self._compiled.match, text, start))
        return found

    def search(self, text: str) -> "re.Match[str] | None":
        """The first match, if there is one."""
        found: re.Match[str] | None = self._timed(partial(self._compiled.search, text))
        return found

    def values_of(self, texts: Sequence[str]) -> list[tuple[str | None, ...] | None]:
        """What the named groups hold in each text that starts with a match. There must be two of them or more."""
        match, groups = self._compiled.match, list(self.groups.values())

        def find(some: Sequence[str], timeout: float) -> list[tuple[str | None, ...] | None]:
            return [found and found.group(*groups) for found in map(partial(match, timeout=timeout), some)]

        batches = (texts[first : first + _TEXTS_AT_ONCE] for first in range(0, len(texts), _TEXTS_AT_ONCE))
        return list(chain.from_iterable(self._timed(partial(find, some), len(some)) for some in batches))

    def _timed(self, find: Callable[..., Found], texts: int = 1) -> Found:
        began = time.perf_counter()
        try:
            found = find(timeout=max(self._seconds, 0.001))
        except (TimeoutError, MemoryError) as error:
            raise LimitError(
                f"{self._what}: the pattern takes too long; avoid a repeat inside a repeat, as in (a+)+"
            ) from error
        earned = limits.PATTERN_SECONDS_EACH * texts - (time.perf_counter() - began)
        self._seconds = min(limits.PATTERN_SECONDS, self._seconds + earned)
        return found
