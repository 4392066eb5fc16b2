"""Writing many pages' lists to the index at once."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice

import numpy as np

from rowmill.evidence.index.mentions import PageLists
from rowmill.evidence.index.names import name_key

_ROWS_A_STATEMENT = 150  # Old builds of SQLite take 999 values in one.


class Batch:
    """Contexts wait here under the batch's own numbers for names, until `write` looks the names up together."""

    def __init__(self, connection: sqlite3.Connection, known_ids: Callable[[Iterable[str]], dict[str, int]]) -> None:
        self._connection, self._known_ids = connection, known_ids
        self.first = self._next_id("contexts")
        self.ids: dict[str, int] = {}
        self.keys: dict[str, tuple[int, str]] = {}
        self.contexts: list[tuple[int, str, str, str]] = []
        self.members, self.sizes = array("i"), array("i")

    def add(self, number: int, page: PageLists) -> None:
        names = list(chain.from_iterable(listing.names for listing in page.lists))
        for name in names:
            if name not in self.ids:
                self.ids[name] = self.keys.setdefault(name_key(name), (len(self.keys), name))[0]
        id_of = self.ids.__getitem__
        rows: dict[int, dict[int, None]] = defaultdict(dict)
        for name, row in zip(names, chain.from_iterable(listing.rows for listing in page.lists), strict=True):
            if row >= 0:
                rows[row][id_of(name)] = None
        self.contexts += [(number, listing.kind, listing.heading, listing.caption) for listing in page.lists]
        self.contexts += [(number, "row", "", page.rows[row]) for row in rows]
        groups = [*(dict.fromkeys(map(id_of, listing.names)) for listing in page.lists), *rows.values()]
        self.members.extend(chain.from_iterable(groups))
        self.sizes.extend(map(len, groups))

    def _next_id(self, table: str) -> int:
        return int(self._connection.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchone()[0])

    def write(self) -> None:
        if not self.members:
            return
        start = self._next_id("names")
        ids = self._known_ids(self.keys) if start > 1 else {}
        fresh = sorted(key for key in self.keys if key not in ids)
        ids.update(zip(fresh, range(start, start + len(fresh)), strict=True))
        self._insert("names", range(start, start + len(fresh)), fresh, [self.keys[key][1] for key in fresh])
        members = np.array([ids[key] for key in self.keys], "<i4")[np.array(self.members)]
        parts = _slices(members, np.cumsum(self.sizes))
        self._insert("contexts", range(self.first, self.first + len(parts)), *zip(*self.contexts, strict=True), parts)
        holders = np.repeat(np.arange(self.first, self.first + len(self.sizes), dtype="<i4"), self.sizes)
        names, counts = np.unique(members, return_counts=True)
        parts = _slices(holders[np.argsort(members, kind="stable")], np.cumsum(counts))
        self._insert("postings", names.tolist(), [self.first] * len(parts), parts)

    def _insert(self, table: str, *columns: Sequence[object]) -> None:
        """Many rows a statement, since starting one costs more than storing a row."""
        values = chain.from_iterable(zip(*columns, strict=True))
        row = f"({','.join('?' * len(columns))})"
        while some := list(islice(values, _ROWS_A_STATEMENT * len(columns))):
            self._connection.execute(
                f"INSERT INTO {table} VALUES {','.join([row] * (len(some) // len(columns)))}", some
            )


def _slices(ids: np.ndarray, ends: np.ndarray) -> list[bytearray]:
    # sqlite3 binds a bytearray at once, and looks for an adapter before it binds bytes.
    packed, stops = bytearray(ids.tobytes()), (4 * ends).tolist()
    return [packed[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]
