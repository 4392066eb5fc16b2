"""WARC files of pages that each hold one list worth keeping, and a menu."""

import io
from base64 import b32encode
from hashlib import sha1

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from rowmill.sources.harvests import harvested_tables

FOOTER = "<ul>" + "".join(f"<li>Office {n}|open" for n in range(5)) + "</ul>"


def listing(number):
    items = "".join(f"<li>tree {number}|café {n}" for n in range(5))
    return f"<title>Page {number}</title><h2>Trees</h2><ul>{items}</ul><ul><li>Home<li>Help</ul>{FOOTER}"


def write_warc(path, bodies, gzip=True):
    """Returns where each record starts."""
    offsets = []
    with open(path, "wb") as stream:
        writer = WARCWriter(stream, gzip=gzip)
        for number, body in enumerate(bodies):
            offsets.append(stream.tell())
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
            payload = io.BytesIO(body.encode() if isinstance(body, str) else body)
            writer.write_record(
                writer.create_warc_record(
                    f"https://site.example/{number}", "response", payload=payload, http_headers=headers
                )
            )
    return offsets


def record(number, body, *, http=(), warc=(), kind="response", status="200 OK", digest=True):
    """One plain record, written without a library so that it can be anything."""
    block = body.encode() if isinstance(body, str) else body
    if status:
        block = _header(f"HTTP/1.1 {status}", {"Content-Type": "text/html; charset=utf-8", **dict(http)}) + block
    fields = {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<urn:page:{number}>",
        "WARC-Target-URI": f"https://site.example/{number}",
        **({"WARC-Block-Digest": "sha1:" + b32encode(sha1(block).digest()).decode()} if digest else {}),
        **dict(warc),
        "Content-Length": len(block),
    }
    return _header("WARC/1.0", fields) + block + b"\r\n\r\n"


def _header(first_line, fields):
    return "\r\n".join([first_line, *(f"{name}: {value}" for name, value in fields.items()), "", ""]).encode()


def tables(path):
    return list(harvested_tables(path))


def numbers(path):
    """The numbers of the pages whose own table is in a harvest, if it is under their own address."""
    pairs = ((table["url"].rpartition("/")[2], table["rows"][0][0]) for table in tables(path))
    return [int(number) if cell == f"tree {number}" else cell for number, cell in pairs if cell.startswith("tree")]
