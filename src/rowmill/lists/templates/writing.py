"""A template as a regular expression, with a name for each field whose meaning shows."""

import re
from collections.abc import Sequence

from rowmill.lazy import lazy_regex
from rowmill.lists.templates.parts import LEVEL_MARK, Kind, Part

_USUAL = 0.8
_MOST_CAPTION_WORDS = 3
_NUMBER = lazy_regex(r"\d+|-")
_LOOKS = {
    "level": LEVEL_MARK,
    "request": lazy_regex(r"[A-Z]{3,7} (?:/|\w+://).*"),
    "method": lazy_regex(r"GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS"),
    "protocol": lazy_regex(r"HTTP/[\d.]+"),
    "ip": lazy_regex(r"\d{1,3}(?:\.\d{1,3}){3}|[\da-f]*:[\da-f]*:[\da-f:]+"),
    "path": lazy_regex(r"/\S*"),
}
_CODE = lazy_regex(r"[A-Za-z]{1,4}\d{2,5}")
_FILE = lazy_regex(r".*(?:[/\\].*|\.\w{1,4})")
_CLASS = lazy_regex(r"[\w$.\[\]/-]*[a-zA-Z\]]\.[\w$.\[\]/-]+")
# What a field is likely to be, by the one before it.
_NUMBER_AFTER = {
    "file": "line",
    "logger": "line",
    "line": "column",
    "request": "status",
    "protocol": "status",
    "status": "bytes",
}
_QUOTED_AFTER = {"bytes": "referrer", "referrer": "agent"}
_BEFORE_A_REQUEST = {1: ("client",), 2: ("client", "user"), 3: ("client", "identity", "user")}
_CONNECTIVES = frozenset("a an and as at by for from has in is of on the to was with".split())


def pattern_of(parts: Sequence[Part], taken: set[str], anchored: int | None = None) -> str:
    """The template's pattern. Its groups' names are added to `taken`; one that starts with `_` says nothing.

    A line that has the first `anchored` parts matches however it goes on, with what does not fit in the last field.
    """
    names = _distinct(_names(parts), parts, taken)
    end = next(at for at, part in enumerate(parts) if part.kind is Kind.REST)
    pieces = [part.pattern(name) for part, name in zip(parts, names, strict=True)]
    head = ""
    for at in reversed(range(end)):
        head = pieces[at] + head
        starts_field = at > 0 and parts[at - 1].body.startswith(r"\s")
        may_stop = anchored is not None and at >= anchored
        if may_stop and (at == anchored or (starts_field and _is_missed(parts[at:end]))):
            head = f"(?:{head})?"
    tail = "".join(pieces[end + 1 :])
    return head + pieces[end] + (f"(?:{tail})?$" if tail else "")


def _is_missed(parts: Sequence[Part]) -> bool:
    """Whether some line did not have the parts up to the next space."""
    stop = next((at for at, part in enumerate(parts) if part.body.startswith(r"\s")), len(parts))
    return any(part.is_missed for part in parts[: stop + 1])


def _names(parts: Sequence[Part]) -> list[str]:
    names: list[str] = []
    for at, part in enumerate(parts):
        is_first_stamp = part.kind is Kind.STAMP and 1 < at < 4 and parts[at - 2].kind is Kind.WORDS
        caption = _caption(parts[:at]) if any(part.values) and not is_first_stamp else ""
        names.append((caption or _by_look(parts, at, names)) if part.is_field else "")
    if "request" in names and "time" in names:
        first = [at for at in range(names.index("time")) if parts[at].is_field]
        for at, name in zip(first, _BEFORE_A_REQUEST.get(len(first), ()), strict=False):
            names[at] = name
    stamps = [at for at, name in enumerate(names) if name == "time"]
    if len(stamps) == 2 and not any(part.is_field for part in parts[stamps[0] + 1 : stamps[1]]):
        names[stamps[0]], names[stamps[1]] = "start", "end"
    return names


def _caption(before: Sequence[Part]) -> str:
    """The words that every line has just before a field."""
    words: list[str] = []
    for part in reversed(before):
        if part.is_field or (words and part.kind is Kind.MARKS and part.values[0].strip()):
            break
        words[:0] = [part.values[0]] * (part.kind is Kind.WORDS)
    while words and words[-1].lower() in _CONNECTIVES and words[-1] != "A":
        words.pop()
    own = next((at + 1 for at in reversed(range(len(words) - 1)) if words[at].lower() in _CONNECTIVES), 0)
    return "_".join(words[own:][-_MOST_CAPTION_WORDS:])


def _by_look(parts: Sequence[Part], at: int, names: Sequence[str]) -> str:
    part, last = (
        parts[at],
        next((name for name, own in zip(names[::-1], parts[:at][::-1], strict=True) if own.is_field), ""),
    )
    is_entry = not {"time", "file", "level"}.isdisjoint(names)
    following = next((own for own in parts[at + 1 :] if own.is_field), None)
    if part.kind is Kind.PATH and part.share(_FILE) < _USUAL:
        return "logger"
    if name := {Kind.STAMP: "time", Kind.DATE: "date", Kind.PATH: "file"}.get(part.kind):
        return name
    if part.kind is Kind.REST:
        return "message" if is_entry else ""
    if part.share(_NUMBER) >= _USUAL:
        is_process = last == "program" or (part.before == r"\[" and last in ("time", "level", "logger"))
        return "pid" if is_process else _NUMBER_AFTER.get(last, "")
    if part.before == '"' and last in _QUOTED_AFTER:
        return _QUOTED_AFTER[last]
    if name := next((name for name, look in _LOOKS.items() if part.share(look) >= _USUAL), None):
        return name if is_entry or name != "level" or len(part.values[0]) > 1 else ""
    if "file" in names and part.share(_CODE) >= _USUAL:
        return "code"
    if "time" not in names:
        return ""
    if last == "time" and following and following.kind is Kind.SOURCE and part.kind is Kind.TOKEN:
        return "host"
    if last == "time" and (part.kind is Kind.SOURCE or part.before == "<") and part.share(_CLASS) < _USUAL:
        return (
            "sender" if not any(_LOOKS["level"].fullmatch(own.values[0]) for own in parts if own.values) else "logger"
        )
    if part.kind is Kind.SOURCE or part.share(_CLASS) >= _USUAL:
        return "program" if last == "host" else "logger"
    return "context" if part.kind is Kind.ENCLOSED else ""


def _distinct(names: Sequence[str], parts: Sequence[Part], taken: set[str]) -> list[str]:
    return [group_name(name, taken) if part.is_field else "" for name, part in zip(names, parts, strict=True)]


def group_name(words: str, taken: set[str], spelled: bool = False) -> str:
    """A name for a group that is not yet `taken`. Where there are no words, or they are taken, it says nothing.

    Words that are `spelled` so in the line, but make no name as they stand, follow a `_`.
    """
    name = re.sub(r"\W+", "_", words).strip("_")
    name = f"_{name}" if spelled and name != words and name.isidentifier() else name
    if not name.isidentifier() or name in taken:
        name = f"_{len(taken) + 1}"
    taken.add(name)
    return name
