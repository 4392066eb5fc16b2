"""Reading a finished harvest. docs/harvest.md gives its layout."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import Annotated, Any, cast

import msgspec

from rowmill.errors import FormatError, InputError, needs_extra
from rowmill.files import PathLike, name_of, reading

VERSION = 2
# Readers of Parquet folders pass over names that start with an underscore.
MANIFEST = "_harvest.json"

_BATCH_TABLES = 256
_NEEDED_COLUMNS = frozenset({"url", "title", "heading", "columns", "rows", "score", "digest"})


class StoredAccount(msgspec.Struct):
    pages: dict[str, int]
    lists: dict[str, int]
    faults: list[tuple[str, str, str]]


class PartSeal(msgspec.Struct):
    """A part's checksum, and the range of tasks that would make it again."""

    sha256: str
    tasks: tuple[int, int]


class Manifest(msgspec.Struct, omit_defaults=True):
    """What `_harvest.json` holds. A harvest is finished once it has `parts`. Version 1 has no checksums."""

    version: int
    job: dict[str, Any]
    parts: list[Annotated[str, msgspec.Meta(pattern=r"^part-\d+\.parquet$")]] = []
    seals: dict[str, PartSeal] = {}
    account: StoredAccount | None = None
    sha256: str = ""

    def checksum(self) -> str:
        """Of what it says, so that an editor's spacing and line ends do not matter."""
        content = msgspec.to_builtins(msgspec.structs.replace(self, sha256=""))
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()

    def sealed(self) -> str:
        """The text of its file."""
        return json.dumps(msgspec.to_builtins(msgspec.structs.replace(self, sha256=self.checksum())), indent=1) + "\n"


def is_harvest(path: PathLike) -> bool:
    return os.path.isfile(os.path.join(path, MANIFEST))


def read_manifest(folder: PathLike) -> Manifest:
    """The manifest of a harvest, finished or not, or a `FormatError` if it is damaged or of a newer version."""
    path = Path(folder) / MANIFEST
    damaged = FormatError(f"{name_of(path)} is damaged; harvest again into another folder")
    with reading(path) as stream:
        content = stream.read()
    try:
        stored = json.loads(content)
        manifest = None if stored["version"] > VERSION else msgspec.convert(stored, Manifest)
    except (ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError) as error:
        raise damaged from error
    if manifest is None:
        raise FormatError(f"{name_of(folder)} is a harvest of version {stored['version']}; upgrade rowmill to read it")
    is_sealed = manifest.version != 1 or manifest.sha256
    if (is_sealed and manifest.sha256 != manifest.checksum()) or bool(manifest.parts) != bool(manifest.account):
        raise damaged
    return manifest


def file_checksum(path: PathLike) -> str:
    with reading(path) as stream:
        return hashlib.file_digest(cast(BufferedReader, stream), "sha256").hexdigest()


def check_part(folder: PathLike, manifest: Manifest, part: str) -> None:
    """Raise a `FormatError` unless the part is as it was written. One with no checksum need only be readable."""
    path = Path(folder) / part
    if not os.path.exists(path):
        raise FormatError(f"{name_of(path)} is missing; run the harvest again to make it")
    if part not in manifest.seals:
        for _ in _batches(path):
            pass
    elif file_checksum(path) != manifest.seals[part].sha256:
        raise _damaged(path)


def harvested_tables(folder: PathLike) -> Iterator[dict[str, Any]]:
    """Each table as a dict of the schema's fields. Files that the manifest does not name are no part of it."""
    manifest = read_manifest(folder)
    if not manifest.parts:
        raise InputError(f"{name_of(folder)} is a harvest that was stopped; run it again to finish it")
    for part in manifest.parts:
        check_part(folder, manifest, part)
    yield from tables_of_parts(Path(folder) / part for part in manifest.parts)


def tables_of_parts(parts: Iterable[Path]) -> Iterator[dict[str, Any]]:
    return (table for part in parts for batch in _batches(part) for table in batch)


def _batches(part: Path) -> Iterator[list[dict[str, Any]]]:
    with needs_extra("parquet"):
        import pyarrow.parquet

    with reading(part) as stream:
        try:
            file = pyarrow.parquet.ParquetFile(stream)
            if not _NEEDED_COLUMNS.issubset(file.schema_arrow.names):
                raise _damaged(part)
            yield from (batch.to_pylist() for batch in file.iter_batches(_BATCH_TABLES, use_threads=False))
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            raise _damaged(part) from error


def _damaged(part: Path) -> FormatError:
    return FormatError(f"{name_of(part)} is damaged; run the harvest again to repair it")
