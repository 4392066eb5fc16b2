"""Many tables from one path: a file of tables, a folder of files, or a harvest."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.sources.harvests import harvested_tables, is_harvest
from rowmill.sources.tables import SUFFIXES, stream_table


def tables_in(path: PathLike, encoding: str | None, notes: list[str]) -> Iterator[Iterable[Sequence[object]]]:
    """Each table's rows, to be read before the next is asked for. What is skipped is added to `notes`."""
    if is_harvest(path):
        yield from (table["rows"] for table in harvested_tables(path))
    elif Path(path).is_dir():
        found = sorted(file for file in Path(path).rglob("*") if file.is_file())
        tables = [file for file in found if file.suffix.lower() in SUFFIXES]
        if not tables:
            raise InputError(f"{path} holds no CSV, JSON or Parquet files")
        if len(found) > len(tables):
            notes.append(f"{path}: skipped {len(found) - len(tables):,} files that are not tables")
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
    """The rows of a JSON object that is itself a table."""
    rows: list[object] = json.loads(text) if text.startswith("[[") and text.endswith("]]") else [[text]]
    return [row for row in rows if isinstance(row, list)]
