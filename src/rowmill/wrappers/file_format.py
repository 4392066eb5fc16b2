"""Reads and writes the wrapper file: versioned JSON that names predicates and their arguments (docs/wrappers.md)."""

import json
from functools import cache, partial
from typing import Annotated, Any, Union

import msgspec
from msgspec import Meta, Struct
from selectolax.lexbor import SelectolaxError

from rowmill import limits
from rowmill.errors import FormatError, InputError
from rowmill.text.tokens import collapse
from rowmill.wrappers import predicates
from rowmill.wrappers.predicates import Predicate
from rowmill.wrappers.predicates.base import StoredPredicate
from rowmill.wrappers.rules import FieldRules, Rule

FORMAT = "rowmill wrapper"
VERSION = 2

_PREDICATES = tuple(kind for kind in vars(predicates).values() if kind in StoredPredicate.__subclasses__())
_ANY_PREDICATE: Any = Union[_PREDICATES]  # noqa: UP007
_ONE_LINE = 110
_TOO_DEEP = f"its rules nest more than {limits.WRAPPER_DEPTH} deep"
_LONGEST_REASON = 200  # It may quote the file.
_fields_of = cache(msgspec.structs.fields)


class StoredWrapper(Struct, forbid_unknown_fields=True):
    """What the file holds."""

    fields: Annotated[tuple[FieldRules, ...], Meta(min_length=1)]
    records: tuple[Rule, ...] = ()
    classes: tuple[Annotated[str, Meta(pattern=r"^[^\W\d][\w-]*\Z")], ...] = ()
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
        if version not in (1, VERSION):
            raise ValueError("its version is missing or wrong")
        msgspec.json.encode(parts)  # Refuses half of a UTF-16 pair, which no selector or table can hold.
        return msgspec.convert(_with_kinds(parts), StoredWrapper, dec_hook=partial(_predicate, 1))
    except (msgspec.ValidationError, ValueError, TypeError, RecursionError, SelectolaxError) as error:
        reason = _TOO_DEEP if isinstance(error, RecursionError) else collapse(str(error))[:_LONGEST_REASON]
        raise FormatError(f"{name} is damaged: {reason}; restore it, or learn it again") from error


def _predicate(depth: int, kind: type, stored: object) -> Predicate:
    """Convert a stored predicate to the class that its tag names."""
    if depth > limits.WRAPPER_DEPTH:
        raise RecursionError
    try:
        predicate: StoredPredicate = msgspec.convert(stored, _ANY_PREDICATE, dec_hook=partial(_predicate, depth + 1))
    except msgspec.ValidationError as error:
        # Its path starts at this predicate. To a `ValueError`, msgspec adds the path from the top of the file.
        raise ValueError(str(error).partition(" - at `$")[0]) from error
    predicate.check()
    return predicate


def _with_kinds(part: object) -> object:
    """Give each rule of version 1 its `kind`, for which it had `by_place` and ranges of the weight."""
    match part:
        case {"by_place": True, **rule}:
            is_guess = isinstance(find := rule.get("find"), dict) and find.get("is") == "main_records"
            return rule | {"kind": "guess" if is_guess else "place"}
        case {"by_place": False, **rule}:
            weight = msgspec.convert(rule.get("weight", 1), float)
            return rule | {"kind": "caption" if weight >= 0.95 else "name" if weight >= 0.8 else "context"}
        case dict():
            return {key: _with_kinds(inner) for key, inner in part.items()}
    return list(map(_with_kinds, part)) if isinstance(part, list) else part


def _plain(value: Any) -> Any:
    """Convert to plain data. `msgspec.to_builtins` would write a weight of 1.0, and a user's predicate as its base."""
    if isinstance(value, Predicate) and type(value) not in _PREDICATES:
        raise InputError(
            f"a wrapper file holds no code, so it cannot hold {type(value).__name__}; build on Css or Between"
        )
    if isinstance(value, Struct):
        stated = (field.name for field in _fields_of(type(value)) if getattr(value, field.name) != field.default)
        parts = {name: _plain(getattr(value, name)) for name in stated}
        return {"is": value.__struct_config__.tag, **parts} if isinstance(value, Predicate) else parts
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
