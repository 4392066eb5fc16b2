"""A page that a browser saved as one file, in the form of a mail with attachments (RFC 2557)."""

import re
from email import message_from_bytes
from email.message import Message

from selectolax.lexbor import LexborHTMLParser

from rowmill import limits
from rowmill.errors import InputError, LimitError
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.parsing import decode_html, too_large
from rowmill.page.visibility import is_hidden

_MAIL_HEAD = lazy_regex(rb"(?:\xef\xbb\xbf)?((?:[\w-]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++)\r?\n")
_RELATED = lazy_regex(rb"^content-type:\s*+multipart/related", re.I | re.M)
_LONGEST_HEAD = 20_000
_DEEPEST_FRAME = 32


def is_mhtml(data: bytes) -> bool:
    head = _MAIL_HEAD.match(data, 0, _LONGEST_HEAD)
    return bool(head and _RELATED.search(head[1]))


def mhtml_page(data: bytes, name: str, encoding: str | None = None) -> Page:
    """The archive's own page, with its frames in their places and the address that it was saved from."""
    try:
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
        parts = [part for part in message.walk() if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    except RecursionError:
        parts = []
    if not parts:
        raise InputError(f"{name} is an archive that holds no page; save the page again, as HTML")
    start = message.get_param("start")
    root = next((part for part in parts if start and part["Content-ID"] == start), parts[0])
    page = _page_of(root, name, encoding, _location(root) or _location(message, "Snapshot-Content-Location"))
    if frames := {key: part for part in parts if part is not root for key in _keys(part)}:
        page = Page(_with_frames(page, frames, encoding).html or "", page.url, name)
    if len(page.html) > limits.PAGE_BYTES:
        raise too_large(name)
    return page


def _location(part: Message, header: str = "Content-Location") -> str:
    return "".join(str(part[header] or "").split())


def _keys(part: Message) -> list[str]:
    """The addresses by which a frame may name the part."""
    return [f"cid:{_location(part, 'Content-ID').strip('<>')}", _location(part)]


def _page_of(part: Message, name: str, encoding: str | None, address: str) -> Page:
    body = part.get_payload(decode=True)
    assert isinstance(body, bytes)
    if len(body) > limits.PAGE_BYTES:
        raise too_large(name)
    html = decode_html(body, name, encoding, str(part["Content-Type"]))
    return Page(html, address if address.lower().startswith(("http://", "https://")) else None, name)


def _with_frames(page: Page, unused: dict[str, Message], encoding: str | None, depth: int = 0) -> LexborHTMLParser:
    """The page's document, with the content of each frame in its place. A part is shown at most once."""
    if depth > _DEEPEST_FRAME:
        raise LimitError(f"{page.name} nests frames more than {_DEEPEST_FRAME} deep, which is the limit")
    # A page of frames alone has no body to hold their content.
    document = LexborHTMLParser("") if page.dom.css_first("frameset") else page.dom
    for frame in page.dom.css("iframe[src], frame[src]"):
        source = frame.attributes["src"]
        part = source and (unused.get(source) or unused.get(page.resolve(source) or source))
        if not part or is_hidden("div", frame.attributes):
            continue
        for key in _keys(part):
            unused.pop(key, None)
        inner = _page_of(part, page.name, encoding, _location(part))
        _make_addresses_absolute(inner)
        content = _with_frames(inner, unused, encoding, depth + 1).body
        holder = document.create_node("div")
        holder.inner_html = (content and content.inner_html) or ""
        if frame.tag == "iframe":
            frame.replace_with(holder)
        elif document.body:
            document.body.insert_child(holder)
    return document


def _make_addresses_absolute(page: Page) -> None:
    for selector, attribute in (("a[href]", "href"), ("img[src]", "src")):
        for element in page.dom.css(selector):
            if address := page.resolve(element.attributes[attribute]):
                element.attrs[attribute] = address
