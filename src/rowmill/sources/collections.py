"""Many tables from one path: a file of tables, a folder of files, or a harvest."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rowmill.errors import InputError
from rowmill.files import PathLike, files_under, name_of
from rowmill.sources.harvests import harvested_tables, is_harvest
from rowmill.sources.tables import SUFFIXES, stream_table


def tables_in(path: PathLike, encoding: str | None, notes: list[str]) -> Iterator[Iterable[Sequence[object]]]:
    """Each table's rows, to be read before the next is asked for. What is skipped is added to `notes`."""
    if is_harvest(path):
        yield from (table["rows"] for table in harvested_tables(path))
    elif os.path.isdir(path):
        found = files_under(path)
        tables = [file for file in found if file.suffix.lower() in SUFFIXES]
        if not tables:
            raise InputError(f"{name_of(path)} holds no CSV, JSON or Parquet files")
        if len(found) > len(tables):
            notes.append(f"{name_of(path)}: skipped {len(found) - len(tables):,} files that are not tables")
        for file in tables:
            yield from tables_in(file, encoding, notes)
    else:
        with stream_table(path, encoding=encoding) as table:
            notes += table.notes
            if "rows" in table.header and Path(path).suffix.lower() in (".jsonl", ".ndjson", ".json"):
                yield from (_nested_rows(row[table.header.index("rows")]) for row in table.rows)
            else:
                yield table.rows


def _nested_rows(text: str) -> list[list[object]]:
    """The rows of a JSON object that is itself a table. Any other value is one cell, however it is bracketed."""
    try:
        rows: list[object] = json.loads(text) if text.startswith("[[") else [text]
    except (ValueError, RecursionError):
        rows = [text]
    return [row if isinstance(row, list) else [row] for row in rows]
