"""The index's SQLite file. A context is a list or a row; its members, and a name's contexts, are packed ids."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rowmill.errors import FormatError, InputError
from rowmill.evidence.index.mentions import PageLists
from rowmill.evidence.index.names import name_key
from rowmill.files import PathLike, replacing

Ids = NDArray[np.int32]

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"rwml")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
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
        # With no name, SQLite keeps the database in a temporary file, so memory does not grow with it.
        connection = sqlite3.connect("", check_same_thread=False)
        connection.executescript(_SCHEMA)
        return cls(connection, "the index", read_only=False)

    @classmethod
    def open(cls, path: PathLike) -> "Store":
        if not Path(path).is_file():
            raise InputError(f"cannot read {path}: no such file; make an index with `rowmill index`")
        address = f"{Path(path).resolve().as_uri()}?mode=ro"
        store = cls(sqlite3.connect(address, uri=True, check_same_thread=False), str(path), read_only=True)
        if store.query("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise FormatError(f"{path} is not a rowmill index; make one with `rowmill index`")
        if (version := store.query("PRAGMA user_version")[0][0]) > VERSION:
            raise FormatError(f"{path} is an index of version {version}; upgrade rowmill to read it")
        return store

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise FormatError(f"{self._name} is not a whole rowmill index ({error}); build it again") from error

    def query(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._guarded():
            return self._connection.execute(statement, parameters).fetchall()

    def _each(self, statement: str, keys: Iterable[object]) -> Iterator[Any]:
        wanted = list(keys)
        for at in range(0, len(wanted), _PARAMETERS):
            some = wanted[at : at + _PARAMETERS]
            yield from self.query(f"{statement} IN ({','.join('?' * len(some))})", some)

    def save(self, path: PathLike) -> None:
        with replacing(path) as scratch, self._lock, closing(sqlite3.connect(scratch)) as target:
            try:
                self._connection.backup(target)
            except sqlite3.OperationalError as error:
                raise OSError(str(error)) from error

    def ids(self, keys: Iterable[str]) -> dict[str, int]:
        return dict(self._each("SELECT key, id FROM names WHERE key", keys))

    def spellings(self, ids: Iterable[int]) -> dict[int, str]:
        return dict(self._each("SELECT id, spelling FROM names WHERE id", ids))

    def pages(self, ids: Iterable[int]) -> dict[int, tuple[str, str]]:
        return {
            at: (address, topic)
            for at, address, topic in self._each("SELECT id, address, topic FROM pages WHERE id", ids)
        }

    def postings(self, names: Iterable[int]) -> dict[int, list[int]]:
        found: dict[int, list[int]] = defaultdict(list)
        for name, packed in self._each("SELECT name, contexts FROM postings WHERE name", names):
            found[name] += self._unpacked(packed).tolist()
        return found

    def contexts(self, ids: Iterable[int]) -> dict[int, Context]:
        rows = self._each("SELECT id, page, kind, heading, text, members FROM contexts WHERE id", sorted(ids))
        return {
            at: Context(page, kind, heading, text, self._unpacked(packed))
            for at, page, kind, heading, text, packed in rows
        }

    def _unpacked(self, packed: object) -> Ids:
        if not isinstance(packed, bytes) or len(packed) % 4:
            raise FormatError(f"{self._name} is damaged; build it again")
        return np.frombuffer(packed, "<i4")

    def add(self, pages: Iterable[tuple[str, PageLists]]) -> int:
        """Add pages under their digests, all or none. Returns how many were there already."""
        with self._guarded():
            if self._read_only:
                # The user's file changes only when they save over it.
                copy = sqlite3.connect("", check_same_thread=False)
                self._connection.backup(copy)
                self._connection.close()
                self._connection, self._read_only = copy, False
            with self._connection:
                batch, repeats = _Batch(self), 0
                for digest, page in pages:
                    added = self._connection.execute(
                        "INSERT OR IGNORE INTO pages VALUES (NULL, ?, ?, ?)", (digest, page.address, page.topic)
                    )
                    if added.rowcount and added.lastrowid:
                        batch.add(added.lastrowid, page)
                    repeats += not added.rowcount
                    if len(batch.ids) > _BATCH_NAMES:
                        batch.write(self._connection)
                        batch = _Batch(self)
                batch.write(self._connection)
        return repeats


class _Batch:
    """Contexts wait here under the batch's own numbers for names, until `write` looks the names up together."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.first = store.query("SELECT coalesce(max(id), 0) + 1 FROM contexts")[0][0]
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

    def write(self, connection: sqlite3.Connection) -> None:
        if not self.members:
            return
        start = self.store.query("SELECT coalesce(max(id), 0) + 1 FROM names")[0][0]
        ids = self.store.ids(self.keys) if start > 1 else {}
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
