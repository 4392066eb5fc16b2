"""Where a page sends its reader by a meta refresh, which is a redirect in all but name."""

import re
from contextlib import suppress
from urllib.parse import urldefrag

from rowmill.errors import InputError
from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.parsing import decode_html

_MENTION = lazy_regex(rb"http-equiv\s*+=\s*+[\"']?refresh", re.I)
_INSTRUCTION = lazy_regex(r"\s*+(\d{1,9})[\d.]*+[\s;,]++(?:url\s*+=\s*+)?[\"']?([^\"']++)", re.I)
# A page with something to read, or a long wait, moves on only later: to a slide, or at the end of a login.
_AT_ONCE_SECONDS = 1
_LONGEST_NOTICE_SECONDS = 10
_LONGEST_NOTICE = 500  # Characters.


def refresh_target(url: str, content_type: str, body: bytes, header: str | None) -> str | None:
    """The other web address that a reply's Refresh header or `<meta>` leads to, if the page is only a way there."""
    if "html" not in (content_type.lower() or "html") or not (header or _MENTION.search(body)):
        return None
    with suppress(InputError, ValueError):  # Whoever reads the page says what is wrong with it.
        page = Page(decode_html(body, url, None, content_type), url)
        meta = page.dom.css_first("meta[http-equiv=refresh i][content]:not(noscript *)")
        if found := _INSTRUCTION.match(header or (meta and meta.attributes["content"]) or ""):
            seconds, target = int(found[1]), urldefrag(page.resolve(found[2]) or "")[0]
            is_notice = seconds <= _LONGEST_NOTICE_SECONDS and len(page.text) <= _LONGEST_NOTICE
            is_elsewhere = target.lower().startswith(("http://", "https://")) and target != urldefrag(url)[0]
            return target if is_elsewhere and (seconds <= _AT_ONCE_SECONDS or is_notice) else None
    return None
