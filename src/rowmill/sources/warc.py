"""The pages in a WARC file, and an account of the records that are not pages."""

import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from rowmill import limits
from rowmill.errors import InputError, RowmillError, needs_extra
from rowmill.files import PathLike, reading
from rowmill.page import Page
from rowmill.page.parsing import decode_html

_GZIP_START = b"\x1f\x8b\x08"
_PLAIN_START = b"WARC/1."
_SCAN_BYTES = 1 << 20
_PROBE_BYTES = 4096


class Capture(NamedTuple):
    """A response in a WARC file: its page's bytes, or the reason why it has none."""

    offset: int
    url: str
    body: bytes = b""
    content_type: str | None = None
    fault: str | None = None


def captures(stream: BinaryIO, start: int = 0, stop: float = float("inf")) -> Iterator[Capture]:
    """The responses that begin in a range of bytes. Reading goes on after a damaged record."""
    with needs_extra("crawl"):
        from warcio.archiveiterator import WARCIterator

    stream.seek(0)
    packed = stream.read(2) == _GZIP_START[:2]
    at: int | None = next_record(stream, start, packed) if start else 0
    while at is not None and at < stop:
        stream.seek(at)
        records, url = WARCIterator(stream), ""
        try:
            for record in records:
                url = record.rec_headers.get_header("WARC-Target-URI", "")
                capture = _capture(record, at, url)
                records.read_to_end()
                if record.raw_stream.limit > 0 or records.err_count:
                    raise EOFError
                if capture:
                    yield capture
                at, url = records.offset, ""
                if at is None or at >= stop:
                    return
            if at >= stream.seek(0, 2) - 4:
                return
            raise EOFError
        except OSError:
            raise
        except Exception as error:  # warcio has no one error for damage.
            if "non-chunked gzip" in str(error):
                raise InputError(
                    "it is gzipped as a whole, not a record at a time; run `warcio recompress` on it"
                ) from error
            following = next_record(stream, at + 1, packed)
            yield Capture(at, url, fault="damaged record" if following else "truncated file")
            at = following


def _capture(record: Any, offset: int, url: str) -> Capture | None:
    if record.rec_type not in ("response", "resource"):
        return None
    headers = record.http_headers
    content_type = headers.get_header("Content-Type") if headers else record.content_type
    if headers and not headers.get_statuscode().startswith("2"):
        return Capture(offset, url, fault="not a success")
    if content_type and "html" not in content_type.lower():
        return Capture(offset, url, fault="not HTML") if record.rec_type == "response" else None
    if headers and headers.get_header("Content-Encoding", "").lower() not in ("", "identity", "gzip", "deflate", "br"):
        return Capture(offset, url, fault="unknown compression")
    body = record.content_stream().read(limits.PAGE_BYTES + 1)
    return (
        Capture(offset, url, body, content_type)
        if len(body) <= limits.PAGE_BYTES
        else Capture(offset, url, fault="past a limit")
    )


def next_record(stream: BinaryIO, start: int, packed: bool) -> int | None:
    """Where the first record at or after an offset begins."""
    mark = _GZIP_START if packed else _PLAIN_START
    while True:
        stream.seek(start)
        block = stream.read(_SCAN_BYTES + _PROBE_BYTES)
        at = block.find(mark, 0, _SCAN_BYTES + len(mark))
        while at >= 0:
            if _begins_record(block[at : at + _PROBE_BYTES], packed):
                return start + at
            at = block.find(mark, at + 1, _SCAN_BYTES + len(mark))
        if len(block) <= _SCAN_BYTES:
            return None
        start += _SCAN_BYTES


def _begins_record(probe: bytes, packed: bool) -> bool:
    try:
        head = zlib.decompressobj(wbits=31).decompress(probe, _PROBE_BYTES) if packed else probe
    except zlib.error:
        return False
    return head.startswith(_PLAIN_START) and head[8:10] == b"\r\n" and b"\r\nwarc-type:" in head.lower()


def warc_pages(path: PathLike, encoding: str | None, skipped: list[str]) -> Iterator[Page]:
    faults: dict[str, int] = {}
    with reading(path) as stream:
        for capture in captures(stream):
            fault = capture.fault
            try:
                html = "" if fault else decode_html(capture.body, capture.url, encoding, capture.content_type)
            except RowmillError:
                fault = "wrong encoding"
            if fault:
                faults[fault] = faults.get(fault, 0) + 1
            else:
                yield Page(html, capture.url)
    skipped += (f"{path}: skipped {count:,} records: {fault}" for fault, count in faults.items())
