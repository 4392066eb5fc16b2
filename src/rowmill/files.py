"""Reading and writing users' files."""

import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from rowmill import limits
from rowmill.errors import InputError, LimitError, OutputError

PathLike = str | os.PathLike[str]

STDIN = "-"
_LONGEST_BOM = 4


def name_of(path: PathLike) -> str:
    """How a message names the file."""
    return "standard input" if path == STDIN else os.fspath(path)


@contextmanager
def reading(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file, or standard input for `-`, so that a failure to read it is an `InputError`."""
    try:
        if path == STDIN:
            yield sys.stdin.buffer
        else:
            with open(path, "rb") as stream:
                yield stream
    except OSError as error:
        raise InputError(f"cannot read {name_of(path)}: {error.strerror or error}") from error


def read_bytes(path: PathLike, limit: int) -> bytes:
    """All of a file, or of standard input for `-`. More than `limit` bytes is a `LimitError`."""
    content = io.BytesIO()
    with reading(path) as stream:
        while chunk := stream.read(limits.MB):
            content.write(chunk)
            if content.tell() > limit:
                raise LimitError(
                    f"{name_of(path)} is larger than the limit of {limit / limits.MB:g} MB; cut it into parts"
                )
    return content.getvalue()


def decode(data: bytes, encoding: str | None = None, name: str = "the input") -> str:
    """Bytes as text: by their byte-order mark, else by `encoding`, else as UTF-8."""
    with _decoding(io.BytesIO(data), encoding, name) as stream:
        text = stream.read()
    refuse_binary(text, name)
    return text


def read_text(path: PathLike, limit: int = limits.LIST_BYTES, encoding: str | None = None) -> str:
    """`read_bytes`, then `decode`. Line ends stay as they are."""
    return decode(read_bytes(path, limit), encoding, name_of(path))


@contextmanager
def streaming_text(path: PathLike, encoding: str | None = None) -> Iterator[TextIO]:
    """Open a text file of any size, to be decoded as `decode` would."""
    with reading(path) as stream:
        seekable = stream if stream.seekable() else io.BytesIO(read_bytes(path, limits.LIST_BYTES))
        with _decoding(seekable, encoding, name_of(path)) as text:
            yield text


def refuse_binary(text: str, name: str) -> None:
    """No text holds a NUL, and nearly every other file does."""
    if "\0" in text:
        raise InputError(
            f"{name} is binary data, not text; if it is UTF-16 with no byte-order mark, pass --encoding utf-16-le"
        )


@contextmanager
def _decoding(stream: BinaryIO, encoding: str | None, name: str) -> Iterator[TextIO]:
    from w3lib.encoding import read_bom

    start = stream.tell()
    marked, mark = read_bom(stream.read(_LONGEST_BOM))
    stream.seek(start + len(mark or b""))
    encoding = marked or encoding or "utf-8"
    try:
        text = io.TextIOWrapper(stream, encoding=encoding, newline="")
    except LookupError:
        raise InputError(f"--encoding {encoding} is not known; try one such as cp1252 or utf-16-le") from None
    try:
        yield text
    except UnicodeError as error:
        raise InputError(
            f"{name} is not {encoding.upper()} text; name its encoding, as in --encoding cp1252"
        ) from error
    finally:
        text.detach()


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a scratch path to write, which becomes `path` only when the block ends without an error."""
    try:
        if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
            yield Path(path)  # A pipe or a device, such as /dev/null, is written and never replaced.
            return
        target = Path(os.path.realpath(path))
        scratch = target.parent / f".{secrets.token_hex(6)}.part"
        try:
            yield scratch
            if target.is_file():
                shutil.copymode(target, scratch)
            os.replace(scratch, target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write {os.fspath(path)}: {error.strerror or error}") from error
