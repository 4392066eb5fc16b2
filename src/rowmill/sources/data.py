"""JSON, JSON Lines and XML as nested objects and lists, whose every value is its own text."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from rowmill import limits
from rowmill.errors import InputError, LimitError
from rowmill.sources.lines import Document

TEXT = "text"  # The key of an element's own text, where it has attributes too.
_FED_AT_ONCE = 1 << 16
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


@dataclass
class Data(Document):
    """A source that states its records. It has no lines to judge, and its `source` is only for showing it."""

    value: Any = None
    url: str | None = None


def json_data(text: str, name: str, url: str | None = None) -> Data:
    """One JSON value, or one on each line."""
    _check_size(len(text), name)
    values, at = [], 0
    try:
        while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
            value, at = _DECODER.raw_decode(text, at)
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not whole JSON: {error.msg.lower()} at line {error.lineno:,}") from error
    except RecursionError:
        raise _too_deep(name) from None
    level, depth = values, 0
    while level := [inner for own in level if isinstance(own, dict | list) for inner in _nested(own)]:
        if (depth := depth + 1) >= limits.DATA_DEPTH:
            raise _too_deep(name)
    return Data([], text.splitlines(), value=values[0] if len(values) == 1 else values, url=url)


def _nested(value: dict[str, Any] | list[Any]) -> list[Any]:
    return [own for own in (value.values() if isinstance(value, dict) else value) if isinstance(own, dict | list)]


def xml_data(content: bytes | str, name: str, url: str | None = None) -> Data:
    """Attributes and children are keys, and children of one name a list. The parser loads no outside entity."""
    _check_size(len(content), name)
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    opened: list[dict[str, list[Any]]] = [defaultdict(list)]
    try:
        for at in range(0, len(content) + 1, _FED_AT_ONCE):
            parser.feed(content[at : at + _FED_AT_ONCE])
            if at + _FED_AT_ONCE > len(content):
                parser.close()
            for event, element in parser.read_events():
                if event == "end":
                    value = _value_of(element, opened.pop())
                    opened[-1][_local(element.tag)].append(value)
                elif len(opened) > limits.DATA_DEPTH:
                    raise _too_deep(name)
                else:
                    opened.append(defaultdict(list))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        if isinstance(error, LimitError):
            raise
        raise InputError(f"{name} is not whole XML, or uses entities that rowmill does not load: {error}") from error
    text = content if isinstance(content, str) else content.decode(errors="replace")
    return Data([], text.splitlines(), value={key: own[0] for key, own in opened[0].items()}, url=url)


def _value_of(element: ElementTree.Element, children: dict[str, list[Any]]) -> Any:
    """An element that mixes text and elements, as a paragraph does, is its text."""
    if children and any((text or "").strip() for text in (element.text, *(child.tail for child in element))):
        children, text = {}, " ".join("".join(element.itertext()).split())
    else:
        text = (element.text or "").strip()
    keys: dict[str, Any] = {_local(key): value for key, value in element.attrib.items()}
    for key, values in children.items():
        keys[f"{key}_element" if key in keys else key] = values if len(values) > 1 else values[0]
    return {**keys, TEXT: text} if keys and text else keys or text or None


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _check_size(size: int, name: str) -> None:
    if size > limits.DATA_BYTES:
        raise LimitError(f"{name} is larger than the limit of {limits.DATA_BYTES // limits.MB} MB; cut it into parts")


def _too_deep(name: str) -> LimitError:
    return LimitError(f"{name} is nested more than {limits.DATA_DEPTH} deep, the limit")
