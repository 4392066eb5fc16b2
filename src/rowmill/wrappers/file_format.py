"""The wrapper file: versioned JSON that names predicates and their arguments. docs/wrappers.md describes it."""

import dataclasses
import json
import math
import re
import typing
from typing import Any

from selectolax.lexbor import SelectolaxError

from rowmill import limits
from rowmill.errors import FormatError, InputError
from rowmill.wrappers.predicates import TAGS, Predicate
from rowmill.wrappers.rules import FieldRules, Rule

FORMAT = "rowmill wrapper"
VERSION = 2

_TAG_OF = {kind: tag for tag, kind in TAGS.items()}
_CLASS_NAME = re.compile(r"[^\W\d][\w-]*")
_LARGEST_NUMBER = 1e9
_ONE_LINE = 110


@dataclasses.dataclass
class StoredWrapper:
    """What the file holds."""

    fields: tuple[FieldRules, ...]
    records: tuple[Rule, ...] = ()
    classes: tuple[str, ...] = ()
    name: str = ""
    whole_list: bool = False
    portable: tuple[Predicate, ...] = ()


def as_json(content: StoredWrapper) -> dict[str, Any]:
    """The file's content as plain data."""
    return {"format": FORMAT, "version": VERSION, **_plain(content)}


def dumps(content: StoredWrapper) -> str:
    return _laid_out(as_json(content), "") + "\n"


def loads(text: str, name: str) -> StoredWrapper:
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{name} is not a whole wrapper file ({error}); restore it, or learn it again") from error
    return from_json(stored, name)


def from_json(stored: object, name: str) -> StoredWrapper:
    """The wrapper in plain data of this version or an earlier one. `name` is what errors call it."""
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise FormatError(f"{name} is not a rowmill wrapper; make one with `rowmill learn`")
    version = stored.get("version")
    if type(version) is int and version > VERSION:
        raise FormatError(f"{name} is a wrapper of version {version}; upgrade rowmill to read it")
    parts = {key: part for key, part in stored.items() if key not in ("format", "version")}
    try:
        content: StoredWrapper = _typed(parts, StoredWrapper, 0)
        if version not in (1, VERSION) or not content.fields or not all(map(_CLASS_NAME.fullmatch, content.classes)):
            raise ValueError("its version, fields or classes are missing or wrong")
    except (ValueError, TypeError, SelectolaxError) as error:
        raise FormatError(f"{name} is damaged: {error}; restore it, or learn it again") from error
    return content


def _with_kind(rule: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had no `kind`: `by_place` and ranges of the weight stood for it."""
    parts: dict[str, Any] = {"weight": 1.0, **rule}
    if _typed(parts.pop("by_place"), bool, 0):
        is_guess = isinstance(parts.get("find"), dict) and parts["find"].get("is") == "main_records"
        return parts | {"kind": "guess" if is_guess else "place"}
    weight = _typed(parts["weight"], float, 0)
    return parts | {"kind": "caption" if weight >= 0.95 else "name" if weight >= 0.8 else "context"}


def _plain(value: Any) -> Any:
    if isinstance(value, Predicate) and type(value) not in _TAG_OF:
        raise InputError(
            f"a wrapper file holds no code, so it cannot hold {type(value).__name__}; build on Css or Between"
        )
    if dataclasses.is_dataclass(value):
        stated = (field for field in dataclasses.fields(value) if getattr(value, field.name) != field.default)
        parts = {field.name: _plain(getattr(value, field.name)) for field in stated}
        return {"is": _TAG_OF[type(value)], **parts} if isinstance(value, Predicate) else parts
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _laid_out(value: Any, indent: str) -> str:
    """JSON with each part on one line where it fits, which people read more easily than one line a value."""
    text = json.dumps(value, ensure_ascii=False)
    if len(text) + len(indent) <= _ONE_LINE or not isinstance(value, dict | list):
        return text
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _laid_out(part, inner) for part in value) + f"\n{indent}]"
    return (
        "{\n" + ",\n".join(f'{inner}"{key}": {_laid_out(part, inner)}' for key, part in value.items()) + f"\n{indent}}}"
    )


def _typed(value: Any, kind: Any, depth: int) -> Any:
    """A stored value as the type that its place calls for, or a `ValueError`."""
    if depth > limits.WRAPPER_DEPTH:
        raise ValueError(f"its rules nest more than {limits.WRAPPER_DEPTH} deep")
    if kind is Predicate and isinstance(value, dict) and value.get("is") in TAGS:
        kind, value = TAGS[value["is"]], {key: part for key, part in value.items() if key != "is"}
    if kind is Rule and isinstance(value, dict) and "by_place" in value:
        value = _with_kind(value)
    if typing.get_origin(kind) is typing.Literal and value in typing.get_args(kind):
        return value
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        hints = typing.get_type_hints(kind)
        if unknown := value.keys() - hints.keys():
            raise ValueError(f"{min(unknown)[:40]!r} is not something that a wrapper has there")
        made = kind(**{key: _typed(part, hints[key], depth + 1) for key, part in value.items()})
        getattr(made, "check", bool)()
        return made
    if typing.get_origin(kind) is tuple and isinstance(value, list):
        kinds = typing.get_args(kind)
        kinds = kinds[:1] * len(value) if kinds[-1] is ... else kinds
        return tuple(_typed(part, own, depth + 1) for part, own in zip(value, kinds, strict=True))
    if kind in (str, bool) and type(value) is kind:
        return value.encode().decode() if kind is str else value
    if kind in (int, float) and type(value) in (int, kind) and abs(value) < _LARGEST_NUMBER and not math.isnan(value):
        return value
    shown = type(value).__name__.replace("dict", "object") if isinstance(value, dict | list) else repr(value)[:60]
    raise ValueError(f"{shown} is not what its place calls for")
