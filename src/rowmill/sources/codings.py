"""Undoing a reply's chunks and compression, and noticing when they are cut short."""

import sys
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

from rowmill.errors import RowmillError
from rowmill.lazy import lazy_regex

CUT_SHORT, PAST_A_LIMIT, DAMAGED_BODY = "cut short", "past a limit", "damaged body"
UNKNOWN_COMPRESSION = "unknown compression"
GZIP_MARK = b"\x1f\x8b\x08"

_ZSTD_MARK = b"\x28\xb5\x2f\xfd"
_CHUNK_SIZE = lazy_regex(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
_LINE_END = lazy_regex(rb"\r?\n")
_MARKUP = lazy_regex(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
# Some servers name a character set or a mail's encoding here, which browsers pass over.
_NO_CODING = lazy_regex(r"|identity|none|binary|[78]-?bit|plain|raw|(?:utf|iso|windows|text|(?:us-)?ascii).*")
_MOST_MEMBERS = 1_000  # Each copies the rest of the body.


class UnreadableBodyError(RowmillError):
    """A body gives no page. The message is the reason under which a harvest counts it."""


def decoded(body: bytes, codings: str, most_bytes: int, *, is_recorded: bool = False) -> bytes:
    """Undo the codings that a header lists, such as "gzip, chunked".

    Many crawlers store a decoded body under the reply's old headers, so markup that `is_recorded` is taken as it is.
    """
    for coding in reversed([name.strip() for name in codings.lower().split(",")]):
        if not body or _NO_CODING.fullmatch(coding) or (coding not in _DECODERS and _MARKUP.match(body)):
            continue
        try:
            if coding not in _DECODERS:
                raise UnreadableBodyError(UNKNOWN_COMPRESSION)
            body = _DECODERS[coding](body, most_bytes)
        except UnreadableBodyError:
            if not (is_recorded and _MARKUP.match(body)):
                raise
    return body


def _unchunked(body: bytes, most_bytes: int) -> bytes:
    if not _CHUNK_SIZE.match(body):
        return body
    chunks: list[bytes] = []
    at = 0
    while size := _CHUNK_SIZE.match(body, at):
        if not (count := int(size[1], 16)):
            return b"".join(chunks)
        at = min(size.end() + count, len(body))
        chunks.append(body[size.end() : at])
        if not (end := _LINE_END.match(body, at)):
            break
        at = end.end()
    raise UnreadableBodyError(DAMAGED_BODY if b"\n" in body[at:] else CUT_SHORT)


def _inflated(
    make: Callable[[], Any], error_type: type[Exception], mark: bytes | None, body: bytes, most_bytes: int
) -> bytes:
    """A stream, and those after it that start with the `mark`. Browsers pass over any other bytes at the end."""
    page = bytearray()
    for _ in range(_MOST_MEMBERS):
        decompressor = make()
        try:
            page += decompressor.decompress(body, most_bytes + 1 - len(page))
        except error_type as error:
            raise UnreadableBodyError(DAMAGED_BODY) from error
        _check(page, decompressor.eof, most_bytes)
        body = decompressor.unused_data
        if not (mark and body.startswith(mark)):
            return bytes(page)
    raise UnreadableBodyError(PAST_A_LIMIT)


def _check(page: bytes | bytearray, has_ended: bool, most_bytes: int) -> None:
    if len(page) > most_bytes:
        raise UnreadableBodyError(PAST_A_LIMIT)
    if not has_ended:
        raise UnreadableBodyError(CUT_SHORT)


def _deflate(body: bytes, most_bytes: int) -> bytes:
    """Servers send it with the zlib header that the standard asks for, and without (RFC 9110, 8.4.1.2)."""
    has_header = body[0] % 16 == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
    return _inflated(partial(zlib.decompressobj, 15 if has_header else -15), zlib.error, None, body, most_bytes)


def _zstd(body: bytes, most_bytes: int) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return _inflated(zstd.ZstdDecompressor, zstd.ZstdError, _ZSTD_MARK, body, most_bytes)


def _brotli(body: bytes, most_bytes: int) -> bytes:
    import brotli

    decompressor = brotli.Decompressor()
    try:
        page: bytes = decompressor.process(body, output_buffer_limit=most_bytes + 1)
    except brotli.error as error:
        raise UnreadableBodyError(DAMAGED_BODY) from error
    _check(page, decompressor.is_finished(), most_bytes)
    return page


_gzip = partial(_inflated, partial(zlib.decompressobj, 31), zlib.error, GZIP_MARK)
_DECODERS: dict[str, Callable[[bytes, int], bytes]] = {
    "chunked": _unchunked,
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
