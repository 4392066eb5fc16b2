"""Where a WARC file's records begin and end, and whether each is whole.

warcio trusts a record's stated length, so after one that is cut short it reads the next as a part of it.
"""

import hashlib
import io
import re
import zlib
from base64 import b32encode, b64encode, urlsafe_b64encode
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import NamedTuple

from rowmill import limits
from rowmill.errors import InputError, needs_extra
from rowmill.lazy import lazy_regex
from rowmill.sources.codings import GZIP_MARK
from rowmill.sources.warc.window import Fetch, Window

_PLAIN_MARK = b"WARC/"
_VERSION_LINE = lazy_regex(rb"WARC/\d\.\d\d?\r?\n")
_BEGINNING = lazy_regex(_VERSION_LINE.pattern + rb"[\w-]+:")
_BLANK_LINE = lazy_regex(rb"\n\r?\n")
_TRAILER = b"\r\n\r\n"
_STATED_ONCE = ("warc-type", "warc-record-id", "warc-date", "warc-target-uri", "content-length")
_DIGESTS = frozenset({"md5", "sha1", "sha256", "sha512"})

_HEADER_BYTES = 200_000  # Room for the longest addresses that browsers follow.
_PROBE_BYTES = 1_000  # Room for a gzip header with a file's name, and a block's code tables.
_PIECE_BYTES = 32_000
_BLOCK_BYTES = limits.PAGE_BYTES + _HEADER_BYTES


class Headers(dict[str, str]):
    """Named fields, with their names in lower case. Of a repeated one the first counts."""

    first_line = ""
    names: list[str]


class WarcRecord(NamedTuple):
    """A record, or the place of a lost one. `block` is cut off a little past the largest page."""

    offset: int
    headers: Headers
    block: bytes = b""
    fault: str | None = None


def parted(data: bytes) -> tuple[Headers, int] | None:
    """The WARC or HTTP header that some bytes start with, and its length. None if it does not end."""
    with needs_extra("crawl"):
        from warcio.statusandheaders import StatusAndHeadersParser

    if not (blank := _BLANK_LINE.search(data, 0, _HEADER_BYTES)):
        return None
    parsed = StatusAndHeadersParser([], verify=False).parse(io.BytesIO(data[: blank.end()]))
    headers = Headers((name.lower(), value) for name, value in reversed(parsed.headers))
    headers.first_line, headers.names = parsed.statusline, [name.lower() for name, _ in parsed.headers]
    return headers, blank.end()


def is_packed(name: str, fetch: Fetch) -> bool:
    """Whether a file's records are gzipped. Its name decides only if its first bytes are damaged."""
    first = fetch(0, len(_PLAIN_MARK))
    return first.startswith(GZIP_MARK) or (first != _PLAIN_MARK and name.lower().endswith(".gz"))


def records(window: Window, name: str, packed: bool, start: int = 0, stop: float = inf) -> Iterator[WarcRecord]:
    """The records that begin in a range of bytes.

    Bytes that begin no record belong to the range of the record before them, so that however a file is cut into
    ranges, each stretch of damage is reported once.
    """
    at = _next_beginning(window, packed, start, stop) if start else 0
    while at is not None:
        at += _line_ends(window, at)
        if not window.some(at, 1) or (at >= stop and _begins_record(window, packed, at)):
            return
        headers, block, end = _gzipped(window, at, name) if packed else _plain(window, at, checked=True)
        following = end or _next_beginning(window, packed, at + 1, inf)
        fault = "truncated file" if following is None else "damaged record" if block is None else None
        yield WarcRecord(at, headers, block or b"", fault)
        at = following


def _line_ends(window: Window, at: int) -> int:
    count = 0
    while window.some(at + count, 1) in (b"\r", b"\n"):
        count += 1
    return count


def _next_beginning(window: Window, packed: bool, at: int, stop: float) -> int | None:
    mark = GZIP_MARK if packed else _PLAIN_MARK
    while at < stop and (piece := window.read(at, _PIECE_BYTES)):
        found = piece.find(mark)
        while found >= 0 and at + found < stop:
            if _begins_record(window, packed, at + found):
                return at + found
            found = piece.find(mark, found + 1)
        at += _PIECE_BYTES - len(mark) + 1
    return None


def _begins_record(window: Window, packed: bool, at: int) -> bool:
    probe = window.read(at, _PROBE_BYTES)
    if not packed:
        return _BEGINNING.match(probe) is not None
    try:
        return zlib.decompressobj(wbits=31).decompress(probe, len(_PLAIN_MARK)) == _PLAIN_MARK
    except zlib.error:
        return False


# What is known of a record's header; its block, if that is sound; and where it ends, if that is certain.
_Framed = tuple[Headers, bytes | None, int | None]


def _header(window: Window, at: int) -> tuple[Headers, int] | None:
    data = window.read(at, _PROBE_BYTES)
    while not _BLANK_LINE.search(data) and len(data) < _HEADER_BYTES and window.some(at + len(data), 1):
        data = window.read(at, 2 * len(data))
    if not _BEGINNING.match(data) or not (found := parted(data)):
        return None
    headers, length = found
    runs_into_another = _VERSION_LINE.search(data, 1, length) or any(headers.names.count(n) > 1 for n in _STATED_ONCE)
    is_complete = "warc-type" in headers and re.fullmatch("[0-9]{1,15}", headers.get("content-length", ""))
    return found if is_complete and not runs_into_another else None


def _plain(window: Window, at: int, *, checked: bool) -> _Framed:
    if not (found := _header(window, at)):
        return Headers(), None, None
    headers, length = found[0], int(found[0]["content-length"])
    start = at + found[1]
    block = window.read(start, min(length, _BLOCK_BYTES))
    end = start + length
    after = window.read(end - 1, _PROBE_BYTES)
    if not after:
        return headers, None, None
    verified = _matches_digest(block, headers) if checked and length == len(block) else None
    if verified:
        return headers, block, end
    rest = after[1:].lstrip(b"\r\n")
    trailer = after[1 : len(after) - len(rest)]
    meets_next = not rest or rest.startswith(_PLAIN_MARK)
    # A block that lacks a few bytes takes them from its trailer. One that lacks more holds the next record's start.
    took_trailer = len(trailer) < len(_TRAILER) and (block[-4:] + trailer).endswith(_TRAILER)
    is_framed = not took_trailer if meets_next else trailer == _TRAILER
    if (verified is False or not meets_next) and _BEGINNING.search(block):
        is_framed = False
    return headers, block if is_framed and verified is None else None, end if is_framed else None


def _matches_digest(block: bytes, headers: Headers) -> bool | None:
    """None if the record states no digest that can be checked."""
    algorithm, _, stated = headers.get("warc-block-digest", "").lower().partition(":")
    if (algorithm := algorithm.replace("-", "")) not in _DIGESTS:
        return None
    digest = hashlib.new(algorithm, block, usedforsecurity=False).digest()
    spellings = [digest.hex(), *(encode(digest).decode() for encode in (b32encode, b64encode, urlsafe_b64encode))]
    return stated.rstrip("=") in [spelling.lower().rstrip("=") for spelling in spellings]


def _gzipped(window: Window, at: int, name: str) -> _Framed:
    """gzip's own checksum vouches for the bytes, so a digest need not."""
    inflater, pieces, length = zlib.decompressobj(wbits=31), [], 0
    with suppress(zlib.error):
        while not inflater.eof and (packed := window.some(at, _PIECE_BYTES)):
            at += len(packed)
            length += len(piece := inflater.decompress(packed))
            if length - len(piece) <= _BLOCK_BYTES + _HEADER_BYTES:
                pieces.append(piece)
    data = b"".join(pieces)
    inner = Window(lambda start, stop: data[start:stop], held=data)
    headers, block, end = _plain(inner, 0, checked=False)
    if not inflater.eof:
        return headers, None, None
    if end and _BEGINNING.match(data, end + _line_ends(inner, end)):
        raise InputError(f"{name} is gzipped as a whole, not a record at a time; run `warcio recompress` on it")
    if length > len(data) and (found := _header(inner, 0)):
        block = data[found[1] :]
    elif end and data[end:].strip(b"\r\n"):
        block = None
    return headers, block, at - len(inflater.unused_data)
