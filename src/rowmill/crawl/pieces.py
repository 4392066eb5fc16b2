"""The files of tasks and of parts. Each holds its tables with their account, so it is there wholly or not at all."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from rowmill.crawl.account import Account
from rowmill.crawl.schema import SCHEMA
from rowmill.errors import FormatError, needs_extra
from rowmill.files import name_of, reading, replacing

with needs_extra("crawl"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_ACCOUNT = b"rowmill.harvest.account"
_CHECKSUM_BYTES = sha256().digest_size


def _as_parquet(tables: Any, account: Account) -> bytes:
    sink = pa.BufferOutputStream()
    metadata = {**SCHEMA.metadata, _ACCOUNT: json.dumps(vars(account))}
    pq.write_table(tables.replace_schema_metadata(metadata), sink, compression="zstd")
    return bytes(sink.getvalue())


def _from_parquet(content: bytes) -> tuple[Any, Account]:
    tables = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
    return tables, Account.from_json(json.loads(tables.schema.metadata[_ACCOUNT]))


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_part(path: Path, tables: Any, account: Account) -> None:
    _write(path, _as_parquet(tables, account))


def read_part(path: Path) -> tuple[Any, Account]:
    with reading(path) as stream:
        return _from_parquet(stream.read())


def write_task_file(path: Path, tables: Any, account: Account) -> None:
    """Parquet, after its checksum."""
    content = _as_parquet(tables, account)
    _write(path, sha256(content).digest() + content)


def read_task_file(path: Path) -> tuple[Any, Account]:
    if (content := _verified(path)) is None:
        raise FormatError(f"{name_of(path)} is damaged; run the harvest again to repair it")
    return _from_parquet(content)


def count_tables(task_file: Path) -> int | None:
    """None if the file is missing or damaged."""
    content = _verified(task_file)
    return None if content is None else int(pq.read_metadata(pa.BufferReader(content)).num_rows)


def _verified(task_file: Path) -> bytes | None:
    try:
        stored = task_file.read_bytes()
    except OSError:
        return None
    content = stored[_CHECKSUM_BYTES:]
    return content if sha256(content).digest() == stored[:_CHECKSUM_BYTES] else None
