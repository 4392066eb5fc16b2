"""WARC files of pages that each hold one list worth keeping, and a menu."""

import io

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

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
