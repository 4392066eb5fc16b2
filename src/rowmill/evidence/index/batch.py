"""Writing many pages' lists to the index at once."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from rowmill.evidence.index.mentions import PageLists
from rowmill.evidence.index.names import name_key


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
        rows: dict[int, list[int]] = defaultdict(list)
        for listing in page.lists:
            ids = [self.ids[name] if name in self.ids else self._new(name) for name in listing.names]
            self._context((number, listing.kind, listing.heading, listing.caption), ids)
            for name, row in zip(ids, listing.rows, strict=True):
                rows[row].append(name)
        for row, ids in rows.items():
            if row >= 0:
                self._context((number, "row", "", page.rows[row]), ids)

    def _new(self, name: str) -> int:
        self.ids[name] = self.keys.setdefault(name_key(name), (len(self.keys), name))[0]
        return self.ids[name]

    def _context(self, context: tuple[int, str, str, str], ids: list[int]) -> None:
        distinct = dict.fromkeys(ids)
        self.contexts.append(context)
        self.members.extend(distinct)
        self.sizes.append(len(distinct))

    def _next_id(self, table: str) -> int:
        return int(self._connection.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchone()[0])

    def write(self) -> None:
        if not self.members:
            return
        connection, start = self._connection, self._next_id("names")
        ids = self._known_ids(self.keys) if start > 1 else {}
        fresh = sorted(key for key in self.keys if key not in ids)
        ids.update(zip(fresh, range(start, start + len(fresh)), strict=True))
        connection.executemany(
            "INSERT INTO names VALUES (?, ?, ?)", ((ids[key], key, self.keys[key][1]) for key in fresh)
        )
        members = np.array([ids[key] for key in self.keys], "<i4")[np.array(self.members)]
        parts = _slices(members, np.cumsum(self.sizes))
        rows = (
            (self.first + at, *context, part)
            for at, (context, part) in enumerate(zip(self.contexts, parts, strict=True))
        )
        connection.executemany("INSERT INTO contexts VALUES (?, ?, ?, ?, ?, ?)", rows)
        holders = np.repeat(np.arange(self.first, self.first + len(self.sizes), dtype="<i4"), self.sizes)
        names, counts = np.unique(members, return_counts=True)
        parts = _slices(holders[np.argsort(members, kind="stable")], np.cumsum(counts))
        postings = ((name, self.first, part) for name, part in zip(names.tolist(), parts, strict=True))
        connection.executemany("INSERT INTO postings VALUES (?, ?, ?)", postings)


def _slices(ids: np.ndarray, ends: np.ndarray) -> Iterator[bytes]:
    packed, stops = ids.tobytes(), (4 * ends).tolist()
    return (packed[start:stop] for start, stop in zip([0, *stops], stops, strict=False))
