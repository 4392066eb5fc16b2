"""A page that a browser saved as one file, in the form of a mail with attachments (RFC 2557)."""

import re
from email import message_from_bytes

from rowmill import limits
from rowmill.errors import InputError
from rowmill.page import Page
from rowmill.page.parsing import decode_html, too_large

_MAIL_HEAD = re.compile(rb"(?:\xef\xbb\xbf)?((?:[\w-]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++)\r?\n")
_RELATED = re.compile(rb"^content-type:\s*+multipart/related", re.I | re.M)
_LONGEST_HEAD = 20_000


def is_mhtml(data: bytes) -> bool:
    head = _MAIL_HEAD.match(data, 0, _LONGEST_HEAD)
    return bool(head and _RELATED.search(head[1]))


def mhtml_page(data: bytes, name: str, encoding: str | None = None) -> Page:
    """The archive's own page, with the address that it was saved from. Frames and pictures are left out."""
    try:
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
        pages = [part for part in message.walk() if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    except RecursionError:
        pages = []
    if not pages:
        raise InputError(f"{name} is an archive that holds no page; save the page again, as HTML")
    root = message.get_param("start")
    part = next((part for part in pages if root and part["Content-ID"] == root), pages[0])
    body = part.get_payload(decode=True)
    assert isinstance(body, bytes)
    if len(body) > limits.PAGE_BYTES:
        raise too_large(name)
    address = "".join(str(part["Content-Location"] or message["Snapshot-Content-Location"] or "").split())
    html = decode_html(body, name, encoding, str(part["Content-Type"]))
    return Page(html, address if address.lower().startswith(("http://", "https://")) else None, name)
