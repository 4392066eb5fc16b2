"""An index on disk: SQLite, with a version and, from version 2, a checksum of the whole file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from zlib import crc32

from rowmill.errors import FormatError, InputError
from rowmill.files import PathLike, name_of, reading, replacing

VERSION = 2

_APPLICATION_ID = int.from_bytes(b"rwml")
# SQLite counts changes in these bytes of its header, and writing the checksum is one.
_CHANGING_BYTES = (slice(24, 28), slice(92, 100))


@contextmanager
def sqlite_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise FormatError(f"{name} is not a whole rowmill index ({error}); build it again") from error


def save_index(source: sqlite3.Connection, path: PathLike) -> None:
    with replacing(path) as scratch:
        scratch.touch()  # Python says why it cannot, and SQLite does not.
        try:
            with closing(sqlite3.connect(scratch, isolation_level=None)) as target:
                source.backup(target)
                target.executescript(
                    f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {VERSION};"
                    "CREATE TABLE IF NOT EXISTS checksum (crc32 INTEGER); DELETE FROM checksum;"
                )
                target.execute("INSERT INTO checksum VALUES (?)", [_checksum(target, scratch)])
        except sqlite3.DatabaseError as error:
            raise OSError(str(error)) from error


def open_index(path: PathLike) -> sqlite3.Connection:
    """A connection that only reads, or a `FormatError` if the file is damaged or of a newer version."""
    name = name_of(path)
    if not os.path.lexists(path):
        raise InputError(f"cannot read {name}: no such file; make an index with `rowmill index`")
    with reading(path), sqlite_errors(name), ExitStack() as on_failure:
        # By its path, since SQLite takes no URI with a host, which is how a Windows network path is written.
        connection = on_failure.enter_context(closing(sqlite3.connect(path, check_same_thread=False)))
        connection.execute("PRAGMA query_only = ON")
        if _answer(connection, "PRAGMA application_id") != _APPLICATION_ID:
            raise FormatError(f"{name} is not a rowmill index; make one with `rowmill index`")
        if (version := _answer(connection, "PRAGMA user_version")) > VERSION:
            raise FormatError(f"{name} is an index of version {version}; upgrade rowmill to read it")
        if version == 1 and _checksum_page(connection) is None:
            is_sound = connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
        else:
            is_sound = connection.execute("SELECT crc32 FROM checksum").fetchall() == [(_checksum(connection, path),)]
        if not is_sound:
            raise FormatError(f"{name} is damaged, or was changed by another program; build it again")
        on_failure.pop_all()
    return connection


def _answer(connection: sqlite3.Connection, statement: str) -> int:
    return int(connection.execute(statement).fetchone()[0])


def _checksum_page(connection: sqlite3.Connection) -> int | None:
    found = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'checksum'").fetchone()
    return int(found[0]) if found else None


def _checksum(connection: sqlite3.Connection, path: PathLike) -> int:
    """Of every page but the one that holds it."""
    size, own_page = _answer(connection, "PRAGMA page_size"), _checksum_page(connection)
    with reading(path) as stream:
        first = bytearray(stream.read(size))
        for changing in _CHANGING_BYTES:
            first[changing] = bytes(changing.stop - changing.start)
        checksum = crc32(first)
        for number, page in enumerate(iter(lambda: stream.read(size), b""), 2):
            if number != own_page:
                checksum = crc32(page, checksum)
    return checksum
