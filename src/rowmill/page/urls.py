"""The absolute addresses of links and images."""

import re
from collections.abc import Mapping
from urllib.parse import urljoin

# Lazy loaders keep the real address in one of these, and a placeholder in `src`.
_IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-url", "src")
_IMAGE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_ABSOLUTE = ("http://", "https://")
# Most links are such paths, for which `urljoin` would be slow and do nothing more.
_PLAIN_PATH = re.compile(r"(?:/[\w%~,+-][\w%~,+.-]*+)++/?(?:\?[^#]++)?")
_SITE = re.compile(r"https?://[^/?#]+")
_LINE_BREAKS = re.compile(r"[\t\n\r]")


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
    for name in _IMAGE_SOURCES:
        if address := absolute(None, attrs.get(name)):
            return name, address
    for name in _IMAGE_SETS:
        candidates = (attrs.get(name) or "").split()
        if candidates and (address := absolute(None, candidates[0].rstrip(","))):
            return name, address
    return None
