"""The absolute addresses of links and images."""

import re
from collections.abc import Mapping
from urllib.parse import urljoin

from rowmill.lazy import lazy_regex

# Lazy loaders keep the real address in one of these, and a placeholder in `src`.
_IMAGE_SOURCES = (
    "data-src data-lazy-src data-original data-lazy data-url data-srcset data-lazy-srcset src srcset".split()
)
_PLACEHOLDER = lazy_regex(
    r"[\w-]{0,40}?(?:placeholder|lazy(?:.?load)?)[\w-]{0,40}\."
    r"|(?:blank|spacer|pixel|transparent|empty|clear|loading|loader|spinner|gr[ae]y|1x1|px)\.(?:gif|png|svg)",
    re.I,
)
_ABSOLUTE = ("http://", "https://")
# Most links are such paths, for which `urljoin` would be slow and do nothing more.
_PLAIN_PATH = lazy_regex(r"(?:/[\w%~,+-][\w%~,+.-]*+)++/?(?:\?[^#]++)?")
_SITE = lazy_regex(r"https?://[^/?#]+")
_LINE_BREAKS = lazy_regex(r"[\t\n\r]")


def absolute(base: str | None, address: str | None) -> str | None:
    """The address resolved against the base, or None if it is empty or holds a script or inline data."""
    address = _LINE_BREAKS.sub("", address or "").strip()
    if not address or address[:11].lower().startswith(("javascript:", "vbscript:", "data:", "about:")):
        return None
    if not base or address.startswith(_ABSOLUTE):
        return address
    if _PLAIN_PATH.fullmatch(address) and (site := _SITE.match(base)):
        return site[0] + address
    try:
        return urljoin(base, address)
    except ValueError:
        return address


def image_source(attrs: Mapping[str, str | None]) -> tuple[str, str] | None:
    """The attribute that holds an image's real address, and that address as it is written."""
    found = []
    for name in _IMAGE_SOURCES:
        if written := (attrs.get(name) or "").strip():
            address = absolute(None, written.split()[0].rstrip(",") if name.endswith("srcset") else written)
            if address and not is_placeholder(address):
                return name, address
            found += [(name, address)] if address else []
    return found[0] if found else None


def is_placeholder(address: str) -> bool:
    """Whether an image's file is named as one that only keeps the place of another."""
    return _PLACEHOLDER.match(address, address.rfind("/") + 1) is not None
