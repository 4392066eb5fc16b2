"""Users' own tables (CSV, TSV, JSON, JSON Lines, Parquet) as a header and rows of text."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import PurePath
from typing import Any, NamedTuple, TextIO

from rowmill import files, limits
from rowmill.errors import InputError, LimitError, needs_extra
from rowmill.files import PathLike
from rowmill.sources.delimited import DECLARED_SEPARATOR, NO_SEPARATOR, SAMPLE_LINES, delimited_rows, separator_of
from rowmill.text.excerpts import Excerpt
from rowmill.text.tokens import CODE_FENCE, fold

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet")

NAME_COLUMNS = ("name", "names", "item", "title", "value", "seed", "text")

_WORKBOOKS = (".xlsx", ".xls", ".ods")
_FIRST_ROWS = 20
_MOST_TITLE_ROWS = 5
_PARQUET_BATCH_ROWS = 4_096


@dataclass
class TableStream:
    """A table whose rows are read as they are asked for. Each is as wide as the header; "" is empty."""

    header: list[str]
    rows: Iterator[list[str]]
    notes: list[str] = field(default_factory=list)


@dataclass
class UserTable:
    """A whole table. `notes` say what was skipped, and are for the user."""

    name: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]

    def position(self, *names: str) -> int | None:
        """Where the first of these columns is, whatever its case and spacing."""
        folded = [_folded_name(name) for name in self.header]
        for name in names:
            if name in self.header:
                return self.header.index(name)
            if _folded_name(name) in folded:
                return folded.index(_folded_name(name))
        return None

    def column(self, *names: str) -> list[str]:
        """The cells of the first of these columns that the table has."""
        at = self.position(*names)
        if at is None:
            raise InputError(f"{self.name} has no column {names[0]!r}; its columns are {self.header}")
        return [row[at] for row in self.rows]


def _folded_name(name: str) -> str:
    return fold(name.replace("_", " ").replace("-", " "))


def read_table(path: PathLike, *, encoding: str | None = None, header: bool = True) -> UserTable:
    """Read a file, or CSV from standard input for `-`. With `header=False` a CSV's first row is data."""
    name = files.name_of(path)
    if os.path.isfile(path) and os.path.getsize(path) > limits.TABLE_FILE_BYTES:
        raise LimitError(f"{name} is larger than {limits.TABLE_FILE_BYTES // limits.MB} MB; cut it into parts")
    with stream_table(path, encoding=encoding, header=header) as table:
        return UserTable(name, table.header, list(table.rows), table.notes)


@contextmanager
def stream_table(path: PathLike, *, encoding: str | None = None, header: bool = True) -> Iterator[TableStream]:
    """`read_table` for a file of any size."""
    name, suffix = files.name_of(path), PurePath(path).suffix.lower()
    if suffix in _WORKBOOKS:
        raise InputError(f"{name} is a workbook; save it as CSV first")
    if suffix == ".parquet":
        with _parquet(path) as table:
            yield table
        return
    with files.streaming_text(path, encoding) as text:
        if suffix in (".jsonl", ".ndjson"):
            yield _json_lines(text, name)
        elif suffix == ".json":
            yield _json_array(text, name)
        else:
            yield _delimited(text, name, header)


def _lines(text: TextIO, name: str) -> Iterator[str]:
    while line := text.readline(limits.TABLE_LINE_CHARACTERS + 1):
        files.refuse_binary(line, name)
        if len(line) > limits.TABLE_LINE_CHARACTERS:
            raise LimitError(f"{name} has a line of over {limits.TABLE_LINE_CHARACTERS:,} characters; is it a table?")
        yield line


class _Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        """How many cells it has up to its last filled one."""
        return max(at for at, cell in enumerate(self.cells, 1) if cell)


def _delimited(text: TextIO, name: str, has_header: bool) -> TableStream:
    records = _records(_lines(text, name), name)
    first = list(islice(records, _FIRST_ROWS))
    titles = _title_rows(first) if has_header else 0
    notes = [f"{name}, line {title.line}: skipped {title.cells[0]!r} as a title" for title in first[:titles]]
    first = first[titles:]
    # A separator at the end of every line makes no column.
    width = max((record.width for record in first), default=0)
    if has_header and first:
        header = first.pop(0).cells[:width]
    else:
        header = [""] * max((len(record.cells) for record in first), default=0)

    def rows() -> Iterator[list[str]]:
        for record in chain(first, records):
            if record.width > len(header):
                raise InputError(
                    f"{name}, line {record.line}: {record.width} cells under {len(header)} columns; "
                    "put quotes around a value that holds the separator"
                )
            yield record.cells[: len(header)] + [""] * (len(header) - len(record.cells))

    return TableStream(header, rows(), notes)


def _records(lines: Iterator[str], name: str) -> Iterator[_Record]:
    """The rows that are not empty."""
    lines = ("" if CODE_FENCE.fullmatch(line) else line.rstrip("\r\n") for line in lines)
    sample = list(islice(lines, SAMPLE_LINES))
    separator = separator_of(sample) or NO_SEPARATOR
    if sample and DECLARED_SEPARATOR.fullmatch(sample[0]):
        sample[0] = ""
    for row in delimited_rows((Excerpt(line, ()) for line in chain(sample, lines)), separator):
        if row.is_unclosed:
            raise InputError(f'{name}, line {row.first + 1}: a quote is never closed; write a quote in a value as ""')
        if any(row.cells):
            yield _Record(row.first + 1, [cell.text if cell else "" for cell in row.cells])


def _title_rows(first: list[_Record]) -> int:
    """How many of a file's first rows stand above its header: those of one cell, or a preamble set apart."""
    widths = [record.width for record in first]
    for at in range(1, min(len(first) - 1, _MOST_TITLE_ROWS + 1)):
        widest_above = max(widths[:at])
        set_apart = first[at].line > first[at - 1].line + 1
        if widths[at] > widest_above and (widest_above == 1 or (set_apart and widths[at] == max(widths))):
            return at
    return 0


def _json_lines(text: TextIO, name: str) -> TableStream:
    start = text.tell()

    def objects() -> Iterator[dict[str, Any]]:
        text.seek(start)
        for number, line in enumerate(_lines(text, name), 1):
            if line.strip():
                yield _json_row(_parse_json(line, f"{name}, line {number}"), f"{name}, line {number}")

    # Any row may bring a new key, so the file is read twice.
    header = list(dict.fromkeys(key for row in objects() for key in row))
    return TableStream(header, ([_text(row.get(key)) for key in header] for row in objects()))


def _json_array(text: TextIO, name: str) -> TableStream:
    content = text.read(limits.TABLE_FILE_BYTES + 1)
    if len(content) > limits.TABLE_FILE_BYTES:
        raise LimitError(f"{name} is too large to read as one JSON value; save it as JSON Lines")
    items = _parse_json(content, name)
    if not isinstance(items, list):
        raise InputError(f'{name} is not a JSON array of rows, such as [{{"name": "Ada"}}]')
    objects = [_json_row(item, f"{name}, item {number}") for number, item in enumerate(items, 1)]
    header = list(dict.fromkeys(key for row in objects for key in row))
    return TableStream(header, ([_text(row.get(key)) for key in header] for row in objects))


def _parse_json(text: str, where: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str)  # Numbers keep their spelling.
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where} is not JSON: {error}") from error


def _json_row(item: Any, where: str) -> dict[str, Any]:
    if isinstance(item, list):
        return {f"column_{number}": cell for number, cell in enumerate(item, 1)}
    if not isinstance(item, dict):
        raise InputError(f'{where} is not a row; write each as an object, such as {{"name": "Ada"}}')
    return item


@contextmanager
def _parquet(path: PathLike) -> Iterator[TableStream]:
    with needs_extra("parquet"):
        import pyarrow.parquet

    def rows(file: Any) -> Iterator[list[str]]:
        with _parquet_errors(path):
            for batch in file.iter_batches(_PARQUET_BATCH_ROWS):
                for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    yield [_text(value) for value in row]

    with files.reading(path) as stream:
        with _parquet_errors(path):
            file = pyarrow.parquet.ParquetFile(stream)
            names = file.schema_arrow.names
        yield TableStream(names, rows(file))


@contextmanager
def _parquet_errors(path: PathLike) -> Iterator[None]:
    """Name the file, whichever way pyarrow reports its damage."""
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OSError, UnicodeError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"{files.name_of(path)} is not a whole Parquet file: {reason}") from error


def _text(value: Any) -> str:
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "; ".join(map(_text, value))
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    is_missing = value is None or value != value  # NaN is the one value that differs from itself.
    return "" if is_missing else str(value).strip()


def read_values(path: PathLike, encoding: str | None = None) -> list[str]:
    """The values in a file of one to a line, or in a table's `name` column, or else its first."""
    if PurePath(path).suffix.lower() not in (*SUFFIXES, *_WORKBOOKS):
        lines = files.read_text(path, limits.EXAMPLE_FILE_BYTES, encoding).splitlines()
        return [value for line in lines if (value := line.strip())]
    table = read_table(path, encoding=encoding)
    at = table.position(*NAME_COLUMNS)
    values = [row[at or 0] for row in table.rows]
    return [value for value in (values if at is not None or len(table.header) > 1 else table.header + values) if value]
