"""A WARC record as the page that it holds, or the reason why it gives none."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from rowmill import limits
from rowmill.lazy import lazy_regex
from rowmill.sources.codings import CUT_SHORT, PAST_A_LIMIT, UnreadableBodyError, decoded
from rowmill.sources.warc.framing import Headers, WarcRecord, parted, records
from rowmill.sources.warc.window import Window

NOT_HTML, NOT_A_SUCCESS, REVISIT = "not HTML", "not a success", "revisit"
NO_LOSS = (NOT_HTML, NOT_A_SUCCESS, REVISIT)
WRONG_ENCODING = "wrong encoding"

_NOT_RESPONSES = frozenset({"warcinfo", "request", "metadata", "conversion", "continuation"})
_BYTE_RANGE = lazy_regex(r"bytes 0-(\d{1,15})/(\d{1,15})")
_LAST_BYTES = 200  # In which a whole page has its end tag.


class Capture(NamedTuple):
    """A response in a WARC file: its page's bytes, or the reason why it has none."""

    offset: int
    url: str
    body: bytes = b""
    content_type: str | None = None
    fault: str | None = None


def captures(window: Window, name: str, packed: bool, start: int = 0, stop: float = inf) -> Iterator[Capture]:
    """The responses that begin in a range of bytes. Reading goes on after a damaged record."""
    for record in records(window, name, packed, start, stop):
        # WARC 1.0's grammar put an address in angle brackets, and wget followed it.
        url = record.headers.get("warc-target-uri", "").removeprefix("<").removesuffix(">").replace(" ", "%20")
        try:
            page = _page(record, url)
        except UnreadableBodyError as error:
            yield Capture(record.offset, url, fault=str(error))
        else:
            if page:
                yield Capture(record.offset, url, *page)


def _page(record: WarcRecord, url: str) -> tuple[bytes, str | None] | None:
    """The body and its type, or None for a record that only tells of the crawl."""
    if record.fault:
        raise UnreadableBodyError(record.fault)
    kind, content_type = record.headers["warc-type"].lower(), record.headers.get("content-type")
    if kind in _NOT_RESPONSES or (kind == "resource" and not _is_html(content_type)):
        return None
    if kind not in ("response", "resource") or not url:
        raise UnreadableBodyError(REVISIT if kind == REVISIT else "damaged record")
    http, body = Headers(), record.block
    if kind == "response" and url.lower().startswith("http"):
        http, body = _reply(body)
        content_type = http.get("content-type")
        if not http.first_line.startswith("2"):
            raise UnreadableBodyError(NOT_A_SUCCESS)
    if not _is_html(content_type):
        raise UnreadableBodyError(NOT_HTML)
    if len(body) > limits.PAGE_BYTES:
        raise UnreadableBodyError(PAST_A_LIMIT)
    if "warc-truncated" in record.headers or "warc-segment-number" in record.headers or _is_a_part(http):
        raise UnreadableBodyError(CUT_SHORT)
    codings = ",".join(http.get(name, "") for name in ("content-encoding", "transfer-encoding"))
    page = decoded(body, codings, limits.PAGE_BYTES, is_recorded=True)
    if page is body and _lacks_its_end(body, http):
        raise UnreadableBodyError(CUT_SHORT)
    return page, content_type


def _is_html(content_type: str | None) -> bool:
    return not content_type or "html" in content_type.lower()


def _reply(block: bytes) -> tuple[Headers, bytes]:
    """The last reply in a block, past any such as "100 Continue"."""
    start = 0
    while block[start : start + 5].upper() == b"HTTP/" and (found := parted(block[start:] if start else block)):
        start += found[1]
        if not found[0].first_line.startswith("1") or start == len(block):
            return found[0], block[start:]
    raise UnreadableBodyError("damaged record")


def _is_a_part(http: Headers) -> bool:
    whole = _BYTE_RANGE.fullmatch(http.get("content-range", ""))
    return http.first_line.startswith("206") and not (whole and int(whole[1]) + 1 == int(whole[2]))


def _lacks_its_end(body: bytes, http: Headers) -> bool:
    """Crawlers that rewrite a body may leave its old length, so a page that has its end tag is whole."""
    stated = http.get("content-length", "")
    is_short = stated.isdecimal() and float(stated) > len(body)
    return is_short and b"</html" not in body[-_LAST_BYTES:].lower()
