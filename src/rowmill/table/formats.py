"""The export formats, by name."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

from rowmill.errors import InputError, OutputError, needs_extra
from rowmill.files import PathLike, replacing
from rowmill.table import text_formats
from rowmill.table.sheet import Sheet
from rowmill.table.workbook import workbook

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "parquet": "application/vnd.apache.parquet",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "md": "text/markdown; charset=utf-8",
    "html": "text/html; charset=utf-8",
}
FORMATS = tuple(MEDIA_TYPES)
BINARY_FORMATS = ("parquet", "xlsx")

_OTHER_NAMES = {"htm": "html", "markdown": "md", "ndjson": "jsonl"}
_DELIMITERS = {"csv": ",", "tsv": "\t"}
_TEXT_WRITERS: dict[str, Callable[[Sheet], Iterator[str]]] = {
    "json": text_formats.json_array,
    "jsonl": text_formats.json_lines,
    "md": text_formats.markdown,
    "html": text_formats.html_document,
}


def format_named(name: str) -> str:
    """The one of `FORMATS` that a name or a suffix means."""
    known = _OTHER_NAMES.get(name.lower(), name.lower())
    if known not in FORMATS:
        raise InputError(f"{name!r} is not a format; use one of {', '.join(FORMATS)}")
    return known


def format_of(path: PathLike) -> str:
    try:
        return format_named(PurePath(path).suffix.removeprefix("."))
    except InputError:
        suffixes = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(
            f"cannot tell the format of {os.fspath(path)}; end its name in one of {suffixes}, or pass --format"
        ) from None


def encode(sheet: Sheet, format: str, *, spreadsheet: bool = False) -> Iterator[bytes]:
    """The file, piece by piece."""
    format = format_named(format)
    try:
        if format == "xlsx":
            yield workbook(sheet)
        elif format == "parquet":
            yield _parquet(sheet)
        elif format in _DELIMITERS:
            yield from map(str.encode, text_formats.delimited(sheet, _DELIMITERS[format], spreadsheet=spreadsheet))
        else:
            yield from map(str.encode, _TEXT_WRITERS[format](sheet))
    except UnicodeEncodeError as error:
        broken = error.object[error.start : error.end]
        raise OutputError(f"a cell holds {broken!a}, which is not Unicode text; decode the input again") from error


def save(pieces: Iterable[bytes], path: PathLike) -> None:
    with replacing(path) as scratch, scratch.open("wb") as stream:
        stream.writelines(pieces)


def _parquet(sheet: Sheet) -> bytes:
    with needs_extra("parquet"):
        import pyarrow.parquet

    content = io.BytesIO()
    pyarrow.parquet.write_table(sheet.to_arrow(), content)
    return content.getvalue()
