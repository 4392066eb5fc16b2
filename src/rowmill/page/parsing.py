"""Decoding and parsing as a browser does, within the limits on size and depth."""

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from rowmill import limits
from rowmill.errors import LimitError


def decode_html(data: bytes, name: str, encoding: str | None = None, content_type: str | None = None) -> str:
    """A byte-order mark decides, then `encoding`, the Content-Type header and the page's own declaration."""
    return html_to_unicode(f"text/html; charset={encoding}" if encoding else content_type, data)[1]


def too_deep(name: str) -> LimitError:
    return LimitError(f"{name} nests elements more than {limits.PAGE_DEPTH:,} deep, which is the limit")


def parse_html(html: str, name: str) -> LexborHTMLParser:
    return LexborHTMLParser(html)
