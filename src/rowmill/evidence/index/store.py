"""The index's SQLite file. A context is a list or a row; its members, and a name's contexts, are packed ids."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rowmill.errors import FormatError
from rowmill.evidence.index.batch import Batch
from rowmill.evidence.index.file import open_index, save_index, sqlite_errors
from rowmill.evidence.index.mentions import PageLists
from rowmill.files import PathLike, name_of, storable

Ids = NDArray[np.int32]

_SCHEMA = """
CREATE TABLE pages (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, address TEXT, topic TEXT);
CREATE TABLE names (id INTEGER PRIMARY KEY, key TEXT UNIQUE, spelling TEXT);
CREATE TABLE contexts (id INTEGER PRIMARY KEY, page INTEGER, kind TEXT, heading TEXT, text TEXT, members BLOB);
CREATE TABLE postings (name INTEGER, batch INTEGER, contexts BLOB, PRIMARY KEY (name, batch)) WITHOUT ROWID;
"""
_BATCH_NAMES = 400_000
_PARAMETERS = 900


class Context(NamedTuple):
    """`text` is a list's caption, or a row's own text."""

    page: int
    kind: str
    heading: str
    text: str
    members: Ids


class Store:
    def __init__(self, connection: sqlite3.Connection, name: str, read_only: bool) -> None:
        self._connection, self._name, self._read_only = connection, name, read_only
        self._lock = RLock()

    @classmethod
    def new(cls) -> "Store":
        connection = _temporary()
        connection.executescript(_SCHEMA)
        return cls(connection, "the index", read_only=False)

    @classmethod
    def open(cls, path: PathLike) -> "Store":
        return cls(open_index(path), name_of(path), read_only=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """The whole index goes into a pickle, which then needs no other file."""
        with self._guarded():
            return _unpickled, (self._connection.serialize(),)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock, sqlite_errors(self._name):
            yield

    def query(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._guarded():
            return self._connection.execute(statement, parameters).fetchall()

    def _each(self, statement: str, keys: Iterable[object]) -> Iterator[Any]:
        wanted = list(keys)
        for at in range(0, len(wanted), _PARAMETERS):
            some = wanted[at : at + _PARAMETERS]
            yield from self.query(f"{statement} IN ({','.join('?' * len(some))})", some)

    def save(self, path: PathLike) -> None:
        with self._lock:
            save_index(self._connection, path)

    def ids(self, keys: Iterable[str]) -> dict[str, int]:
        return dict(self._each("SELECT key, id FROM names WHERE key", keys))

    def spellings(self, ids: Iterable[int]) -> dict[int, str]:
        return dict(self._each("SELECT id, spelling FROM names WHERE id", ids))

    def pages(self, ids: Iterable[int]) -> dict[int, tuple[str, str]]:
        wanted = set(ids)
        rows = self._each("SELECT id, address, topic FROM pages WHERE id", wanted)
        found = {at: (address, topic) for at, address, topic in rows}
        self._check(len(found) == len(wanted) and all(type(text) is str for pair in found.values() for text in pair))
        return found

    def postings(self, names: Iterable[int]) -> dict[int, list[int]]:
        found: dict[int, list[int]] = defaultdict(list)
        for name, packed in self._each("SELECT name, contexts FROM postings WHERE name", names):
            found[name] += self._unpacked(packed).tolist()
        return found

    def contexts(self, ids: Iterable[int]) -> dict[int, Context]:
        wanted = sorted(ids)
        rows = self._each("SELECT id, page, kind, heading, text, members FROM contexts WHERE id", wanted)
        found = {
            at: Context(page, kind, heading, text, self._unpacked(packed))
            for at, page, kind, heading, text, packed in rows
            if type(page) is int and type(heading) is type(text) is str and packed
        }
        self._check(len(found) == len(wanted))
        return found

    def _check(self, is_sound: bool) -> None:
        """A file of version 1 has no checksum, so its damage shows only where its parts disagree."""
        if not is_sound:
            raise FormatError(f"{self._name} is damaged; build it again")

    def _unpacked(self, packed: Any) -> Ids:
        self._check(isinstance(packed, bytes) and not len(packed) % 4)
        return np.frombuffer(packed, "<i4")

    def add(self, pages: Iterable[tuple[str, PageLists]]) -> int:
        """Add pages under their digests, all or none. Returns how many were there already."""
        with self._guarded():
            if self._read_only:
                # The user's file changes only when they save over it.
                copy = _temporary()
                self._connection.backup(copy)
                self._connection.close()
                self._connection, self._read_only = copy, False
            with self._connection:
                batch, repeats = Batch(self._connection, self.ids), 0
                for digest, page in pages:
                    added = self._connection.execute(
                        "INSERT OR IGNORE INTO pages VALUES (NULL, ?, ?, ?)",
                        (digest, storable(page.address), page.topic),
                    )
                    if added.rowcount and added.lastrowid:
                        batch.add(added.lastrowid, page)
                    repeats += not added.rowcount
                    if len(batch.ids) > _BATCH_NAMES:
                        batch.write()
                        batch = Batch(self._connection, self.ids)
                batch.write()
        return repeats


def _temporary() -> sqlite3.Connection:
    """With no name, SQLite keeps a database in a temporary file, so memory does not grow with it."""
    return sqlite3.connect("", check_same_thread=False)


def _unpickled(content: bytes) -> Store:
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.deserialize(content)
    return Store(connection, "the index", read_only=True)
