"""Damage that PDFium passes over: it reads a page's broken content as far as it can, and says nothing."""

import zlib
from base64 import a85decode

from rowmill import limits
from rowmill.lazy import lazy_regex

# A page's content is a stream with no other keys than these.
_CONTENT = lazy_regex(
    rb"obj\s*+<<((?:\s*+(?:/Length\s++\d++(?:\s++\d++\s++R)?|/Filter|/FlateDecode|/ASCII85Decode|[\[\]]))++)\s*+>>"
    rb"\s*+stream\r?\n"
)
_FLUSH = b"\x00\x00\xff\xff"  # Some writers end a stream so, with no last block.
_STREAM_END = lazy_regex(rb"endstream|endobj")


def broken_contents(data: bytes) -> int:
    """How many of the file's compressed page contents cannot be unpacked to their end."""
    if b"/Encrypt" in data:
        return 0
    count, room = 0, limits.OFFICE_UNPACKED_BYTES
    for match in _CONTENT.finditer(data):
        if b"/FlateDecode" in match[1] and room > 0:
            end = _STREAM_END.search(data, match.end())
            packed, unpacker = data[match.end() : end.start() if end else len(data)], zlib.decompressobj()
            try:
                packed = a85decode(packed.strip(), adobe=True) if b"/ASCII85Decode" in match[1] else packed
                is_whole = not packed.strip() or packed.rstrip(b"\r\n").endswith(_FLUSH)
                while packed and not unpacker.eof and room > 0:
                    room -= len(unpacker.decompress(packed, limits.MB))
                    packed = unpacker.unconsumed_tail
                count += not (is_whole or unpacker.eof or room <= 0)
            except (zlib.error, ValueError):
                count += 1
            if not end:
                break
    return count
