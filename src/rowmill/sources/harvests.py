"""Reading a finished harvest. docs/harvest.md gives its layout."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rowmill.errors import FormatError, needs_extra
from rowmill.files import PathLike

VERSION = 1
# Readers of Parquet folders pass over names that start with an underscore.
MANIFEST = "_harvest.json"

_BATCH_TABLES = 256


def is_harvest(path: PathLike) -> bool:
    return (Path(path) / MANIFEST).is_file()


def read_manifest(folder: PathLike) -> dict[str, Any]:
    path = Path(folder) / MANIFEST
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        newer = manifest["version"] > VERSION
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise FormatError(f"{path} is damaged; harvest again into another folder") from error
    if newer:
        raise FormatError(f"{folder} is a harvest of version {manifest['version']}; upgrade rowmill to read it")
    return manifest


def harvested_tables(folder: PathLike) -> Iterator[dict[str, Any]]:
    """Each table as a dict of the schema's fields."""
    with needs_extra("parquet"):
        import pyarrow.parquet

    read_manifest(folder)
    for part in sorted(Path(folder).glob("*.parquet")):
        try:
            for batch in pyarrow.parquet.ParquetFile(part).iter_batches(_BATCH_TABLES):
                yield from batch.to_pylist()
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            raise FormatError(f"{part} is damaged; delete it and run the harvest again") from error
