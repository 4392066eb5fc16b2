"""The command and the Python that give a request's table. Users' text in them is always quoted."""

import json
import shlex
from collections.abc import Iterator, Mapping
from pprint import pformat
from typing import Any

from rowmill.lazy import lazy_regex
from rowmill.recipes.edits import HideEdit, RenameEdit
from rowmill.server.order import Body, Order
from rowmill.server.plain_edits import net_names
from rowmill.sources import is_url

RECIPE_FILE = "recipe.json"
UNNAMED_FILE = "pasted"  # With no suffix, a file's kind is told as a pasted text's is.

_LONGEST_INLINE = 20_000  # Characters. Past this a text or a recipe is better kept in a file.
_LINE = 100
_ONE_VALUE = ("encoding", "pages", "sheet", "table", "match", "column", "follow", "delay", "retries")
_PLAIN_NAME = lazy_regex(r"[^\W\d]\w{0,40}( \w{1,15})?")
_UNSAFE_IN_A_TERMINAL = lazy_regex(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # A pasted tab would ask for completions.


def snippets(order: Order) -> Body:
    """The `command` and the `python`, the `files` that they read, and the `recipe` that they hold."""
    order.source  # noqa: B018 - what cannot be tabulated is refused here too.
    stored = {key: value for key, value in order.recipe.to_dict().items() if key not in ("format", "version")}
    given, headers = order.given, order.body.get("headers") or {}
    text = _inline_text(given, stored)
    sources = [] if text is not None else [_place_of(one) for one in given]
    files = [source for source in sources if not is_url(source)]
    options: Body
    if len(json.dumps(stored)) > _LONGEST_INLINE:
        files.append(RECIPE_FILE)
        flags, options = [["--recipe", RECIPE_FILE]], {"recipe": RECIPE_FILE}
    else:
        flags, options = list(_flags(stored, order)), _arguments(stored)
    flags += (["-H", f"{name}: {value}"] for name, value in headers.items())
    options |= {"headers": headers} if headers else {}
    command, python = _command(sources, text, flags), _python(sources, text, options)
    return {"command": command, "python": python, "files": files, "recipe": order.recipe.to_dict()}


def _inline_text(given: list[Body], stored: Body) -> str | None:
    """The one source's text, if it can stand in the snippet: it needs no name, and a terminal would not change it."""
    text: str | None = given[0]["text"]
    if text is None or len(given) > 1 or "." in (given[0]["name"] or "") or given[0]["url"] or "encoding" in stored:
        return None
    return text if len(text) <= _LONGEST_INLINE and not _UNSAFE_IN_A_TERMINAL.search(text) else None


def _place_of(given: Body) -> str:
    is_address = all(given.get(key) is None for key in ("text", "html", "base64", "items"))
    name: str = given["url"] if is_address else given["name"] or UNNAMED_FILE
    return f"./{name}" if name.startswith("-") else name


def _flags(stored: Body, order: Order) -> Iterator[list[str]]:
    """Each option as its flag, if that says it exactly. The rest go in a recipe, which flags only add to."""
    rest = {}
    for name, value in stored.items():
        # A flag that chooses columns makes a recipe forget what it had learned.
        flags = None if "learned" in stored else _edit_flags(order) if name == "edits" else _flags_of(name, value)
        if flags is None:
            rest[name] = value
        yield from flags or ()
    if rest:
        yield ["--recipe", json.dumps(rest, ensure_ascii=False).replace("\x7f", "\\u007f")]


def _flags_of(name: str, value: Any) -> list[list[str]] | None:
    match name:
        case _ if name in _ONE_VALUE and str(value).isprintable():
            return [[f"--{name}", str(value)]]
        case "render" | "types" | "long" | "as_is" | "strict":
            return [[f"--{name}".replace("_", "-")]]
        case "header_row" | "ocr":
            return [[f"--{'' if value else 'no-'}{name}".replace("_", "-")]]
        case "layout" if _are_plain(value.get("select", ())):
            flags = [[f"--{key}".replace("_", "-"), text] for key in value for text in _layout_texts(key, value[key])]
            return flags if all(text.isprintable() and text.strip() for _, text in flags) else None
        case "details" if value is True:
            return [["--details"]]
        case "fields" | "details" if isinstance(value, list) and _are_plain(value):
            return [[f"--{name}", ",".join(value)]]
        case "roles" if not any("text" in one for one in value):
            return [["--role", f"{one['line'] + 1}={one['role']}"] for one in value]
        case "examples" if all(map(_can_be_typed, value)):
            return [["--example", "|".join(f"{key}={cell or ''}" for key, cell in one.items())] for one in value]
    return None


def _layout_texts(key: str, value: Any) -> list[str]:
    """What follows the key's flag, each time that it is given."""
    if key == "select":
        return [f"{name}={selector}" if selector.strip() else "" for name, selector in value.items()]
    if key == "cuts":
        return [",".join(map(str, value))]
    return value if isinstance(value, list) else [str(value)]


def _are_plain(names: Any) -> bool:
    return all(map(_PLAIN_NAME.fullmatch, names))


def _can_be_typed(example: Any) -> bool:
    if not isinstance(example, Mapping) or not _are_plain(example):
        return False
    values = "".join(filter(None, example.values()))
    return values.isprintable() and "|" not in values and "\\" not in values


def _edit_flags(order: Order) -> list[list[str]] | None:
    edits = [edit for edit in order.recipe.edits if isinstance(edit, RenameEdit | HideEdit)]
    made = [edit.to for edit in edits if isinstance(edit, RenameEdit)]
    firsts = list(dict.fromkeys(edit.column for edit in edits if edit.column not in made))
    # The blank name stands for the columns that no edit touches.
    names = net_names([*firsts, ""], order.recipe.edits)
    if names is None or len(edits) < len(order.recipe.edits) or not _are_plain([*firsts, *made]):
        return None
    if any(new in firsts for old, new in names.items() if new != old):
        return None
    hidden = [name for name in firsts if name not in names]
    renames = [["--rename", f"{old}={new}"] for old, new in names.items() if old != new]
    return [["--hide", ",".join(hidden)], *renames] if hidden else renames


def _arguments(stored: Body) -> Body:
    if "learned" in stored or "wrapper" in stored or any("text" in one for one in stored.get("roles", ())):
        return {"recipe": stored}
    return stored | ({"roles": {one["line"]: one["role"] for one in stored["roles"]}} if "roles" in stored else {})


def _command(sources: list[str], text: str | None, flags: list[list[str]]) -> str:
    parts = [shlex.join(["rowmill", "tabulate", *sources]), *map(shlex.join, flags)]
    command = (" " if sum(map(len, parts)) < _LINE else " \\\n  ").join(parts)
    if text is None:
        return command
    end, lines = "END", text.removesuffix("\n").split("\n")
    while end in lines:
        end += "_"
    return "\n".join([f"{command} <<'{end}'", *lines, end])


def _python(sources: list[str], text: str | None, options: Body) -> str:
    head = ["import rowmill", ""]
    if text is not None:
        head += ["text = (", *(f"    {line!r}" for line in text.splitlines(keepends=True) or [""]), ")"]
        first = "text=text"
    elif len(sources) == 1:
        first = repr(sources[0])
    else:
        sent = f", headers={options['headers']!r}" if "headers" in options else ""
        first = f"[{', '.join(f'rowmill.Page.load({s!r}{sent})' if is_url(s) else f'Path({s!r})' for s in sources)}]"
        head[:0] = [] if all(map(is_url, sources)) else ["from pathlib import Path", ""]
    arguments = [first, *(f"{name}={pformat(value, width=_LINE, sort_dicts=False)}" for name, value in options.items())]
    call = ", ".join(arguments)
    if len(call) > _LINE - 20:
        call = "".join(f"\n    {argument.replace(chr(10), chr(10) + '        ')}," for argument in arguments) + "\n"
    return "\n".join([*head, f"table = rowmill.tabulate({call})", "print(table)", ""])
