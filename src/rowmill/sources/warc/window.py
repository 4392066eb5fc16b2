"""Reading forwards through a file whose bytes are dear, as a remote one's are."""

from collections.abc import Callable

from rowmill.limits import MB

Fetch = Callable[[int, int], bytes]  # The bytes from one offset up to another; fewer only at the file's end.

_LARGEST_FETCH = 9 * MB  # A little more than the largest task, which is then one request.
_SMALLEST_FETCH = 32_000  # Enough for the rest of most gzipped records.
_KEPT_BEHIND = 5 * MB  # After damage, the search for the next record goes back to the last one's start.


class Window:
    """Keeps the bytes around the place being read, so that each is fetched once.

    Those from `start` to `stop` are sure to be wanted, and come in large pieces. Past `stop` the pieces start small,
    since only the rest of a record is wanted. `held` is the bytes from `start` on, if the caller has them.
    """

    def __init__(self, fetch: Fetch, start: int = 0, stop: int = 0, held: bytes = b"") -> None:
        self._fetch, self._stop = fetch, stop
        self._base, self._held = start, held
        self._at_end = False
        self.furthest = start

    def read(self, at: int, count: int) -> bytes:
        """So many bytes from an offset, or fewer at the file's end."""
        self._hold(at, at + count)
        return self._slice(at, count)

    def some(self, at: int, most: int) -> bytes:
        """As `read`, but nothing is fetched while even one byte is at hand."""
        self._hold(at, at + 1)
        return self._slice(at, most)

    def _slice(self, at: int, count: int) -> bytes:
        piece = self._held[at - self._base : at - self._base + count]
        self.furthest = max(self.furthest, at + len(piece))
        return piece

    def _hold(self, at: int, needed: int) -> None:
        end = self._base + len(self._held)
        if at >= self._base and (needed <= end or self._at_end):
            return
        if not self._base <= at <= end + _SMALLEST_FETCH:
            self._base, self._held, end = at, b"", at
        ahead = self._stop - end + _SMALLEST_FETCH if end < self._stop else (end - self._stop) // 2
        stop = max(needed, end + min(_LARGEST_FETCH, max(_SMALLEST_FETCH, ahead)))
        more = self._fetch(end, stop)
        dropped = max(0, at - _KEPT_BEHIND - self._base)
        self._base, self._held = self._base + dropped, self._held[dropped:] + more
        self._at_end = len(more) < stop - end
