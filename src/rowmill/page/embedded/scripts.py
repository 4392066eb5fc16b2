"""JSON in a script, as pages write it."""

import json
from typing import Any

from selectolax.lexbor import LexborNode

from rowmill.lazy import lazy_regex

# Numbers stay as they are written, so that 1.10 keeps its zero. Pages put raw line breaks in strings.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda name: None, strict=False)
# What hid a script from old browsers and from XML parsers.
_OPENING_GUARDS = lazy_regex(r"(?:[\s\ufeff]++|<!--|<!\[CDATA\[|/\*|\*/|//)*+")


def media_type(script: LexborNode) -> str:
    """The script's type without parameters such as a charset."""
    return (script.attributes.get("type") or "").partition(";")[0].strip().lower()


def json_at(text: str, start: int = 0) -> Any:
    """The JSON that starts there, whatever follows it. None if it is damaged: a browser shows nothing of it either."""
    guards = _OPENING_GUARDS.match(text, start)
    try:
        return _DECODER.raw_decode(text, guards.end() if guards else start)[0]
    except (ValueError, RecursionError):
        return None
