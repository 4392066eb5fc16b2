"""Writes predicates as XPath 1.0."""

import re

from rowmill.lazy import lazy_regex
from rowmill.wrappers.predicates import (
    Attribute,
    Beside,
    Between,
    BodyRows,
    Both,
    Containing,
    Css,
    Either,
    Except,
    Itself,
    Nth,
    Preceding,
    Predicate,
    Runs,
    Texts,
    Then,
    Union,
)
from rowmill.wrappers.selectors.css import alternatives, merged

# The builders write only these parts of CSS, so a general translator is not needed.
_PART = lazy_regex(
    r"(?P<axis> > | \+ | )|(?P<tag>[\w*-]+)|\.(?P<name>[\w-]+)|#(?P<id>[\w-]+)"
    r'|\[(?P<key>[\w-]+)(?:(?P<how>[*^]?)="(?P<value>[^"]*)")?\]'
    r"|:nth-(?P<last>last-)?of-type\((?P<place>\d+)\)|:has\((?P<has>[^()]*)\)"
)
_AXES = {" > ": "/", " ": "//", " + ": "/following-sibling::*[1]/self::"}
_WITH_A_WORD = '[translate(normalize-space(), " \u00a0,.;:|/()-–—·•", "")]'
_LONGER_THAN_ANY = 1_000_000


def elements(find: Predicate) -> str | None:
    """An expression for the elements that the predicate finds, or that start the records it finds."""
    return _nodes(find, ".", "descendant-or-self::")


def run_length(find: Predicate) -> int:
    """How many sibling elements a record may have."""
    while isinstance(find, Except | BodyRows):
        find = find.among
    return find.most_elements if isinstance(find, Runs) else 1


def text(find: Predicate, many: bool, run: int) -> str | None:
    """An expression for a field's text, "" where it has none, or for the runs of text of a field of several values."""
    start = f"(. | following-sibling::*[position() < {run}])" if run > 1 else "."
    if not many:
        return _string(find, start)
    nodes = _nodes(find, start, "descendant-or-self::")
    is_text = isinstance(find, Then) and isinstance(find.inner, Texts | Attribute)
    return nodes and (nodes if is_text else f"({nodes})//text()[normalize-space()]")


def _string(find: Predicate, start: str) -> str | None:
    match find:
        case Between():
            return _between(f"normalize-space({start})", find)
        case Then(outer, Between() as cut):
            return (whole := _string(outer, start)) and _between(whole, cut)
        case Then(outer, Then(middle, Between() as cut)):
            return _string(Then(Then(outer, middle), cut), start)
        case Either((only,)):
            return _string(only, start)
        case Either((first, *rest)):
            one, other = _string(first, start), _string(Either(tuple(rest)), start)
            return one and other and f"concat({one}, substring({other}, 1 + {_LONGER_THAN_ANY} * boolean({one})))"
    nodes = _nodes(find, start, "descendant-or-self::")
    return nodes and f"normalize-space({nodes if nodes == '.' else f'({nodes})[normalize-space()]'})"


def _between(whole: str, cut: Between) -> str | None:
    if cut.last or "\n" in cut.left + cut.right:
        return None
    if cut.left:
        whole = f"normalize-space(substring-after({whole}, {_literal(cut.left)}))"
    right = _literal(cut.right)
    return f"normalize-space(substring-before(concat({whole}, {right}), {right}))" if cut.right else whole


def _nodes(find: Predicate, start: str, axis: str) -> str | None:
    """Write the XPath of what the predicate finds from `start`. `axis` is how a selector looks into them."""
    match find:
        case Itself():
            return start
        case Attribute(name):
            return f"{start}/@{name}"
        case Texts(deep):
            return f"{start}/{'descendant-or-self' if deep else 'child'}::text(){_WITH_A_WORD}"
        case Containing(words):
            return f"{start}//text()[contains(normalize-space(), {_literal(words)})]"
        case Preceding(selector) if " " not in selector:
            return (path := _path(selector, "preceding::")) and f"{start}/{path}[1]"
        case Then(Beside(caption), inner):
            return _after_caption(caption, inner, start)
        case Then(outer, inner):
            return (nodes := _nodes(outer, start, axis)) and _nodes(inner, f"({nodes})", "descendant::")
        case Nth(among, index):
            place = index + 1 if index >= 0 else f"last() - {-index - 1}"
            return (nodes := _nodes(among, start, "descendant::")) and f"({nodes})[normalize-space()][{place}]"
        case Runs(starts):
            return _nodes(starts, start, axis)
        case BodyRows(among):
            return (nodes := _nodes(among, start, axis)) and f"({nodes})[td][not(parent::thead or parent::tfoot)]"
        case Except(among, texts):
            squeezed = 'translate(normalize-space(), " \u00a0", "")'
            tests = "".join(f"[{squeezed} != {_literal(text.replace(' ', ''))}]" for text in texts)
            return (nodes := _nodes(among, start, axis)) and f"({nodes}){tests}"
        case Css() | Both() | Union() if selector := merged(find) or "":
            paths = [_path(one, axis) for one in alternatives(selector)]
            return " | ".join(f"{start}/{path}".removeprefix("./") for path in paths) if all(paths) else None
    return None


def _after_caption(caption: str, inner: Predicate, start: str) -> str | None:
    found = f'{start}//text()[normalize-space(translate(., ":：\u00a0", "   ")) = {_literal(caption)}]'
    if inner == Nth(Texts(deep=True), 0):
        return f"{found}/following::text(){_WITH_A_WORD}[1]"
    path = _path(inner.selector, "following::") if isinstance(inner, Css) and " " not in inner.selector else None
    return path and f"{found}/{path}[1]"


def _path(selector: str, axis: str) -> str | None:
    parts = list(_PART.finditer(selector))
    if "".join(part[0] for part in parts) != selector:
        return None
    compounds: list[tuple[str, list[re.Match[str]]]] = [(axis, [])]
    for part in parts:
        if part["axis"]:
            compounds.append((_AXES[part["axis"]], []))
        else:
            compounds[-1][1].append(part)
    return "".join(way + _step(own) for way, own in compounds)


def _step(parts: list[re.Match[str]]) -> str:
    tag = next((part["tag"] for part in parts if part["tag"]), "*")
    return tag + "".join(f"[{_test(part, tag)}]" for part in parts if not part["tag"])


def _test(part: re.Match[str], tag: str) -> str:
    if part["place"]:
        return f"count({'following' if part['last'] else 'preceding'}-sibling::{tag}) = {int(part['place']) - 1}"
    if part["name"]:
        return f'contains(concat(" ", normalize-space(@class), " "), " {part["name"]} ")'
    if part["has"]:
        return _path(part["has"], "descendant::") or "*"
    if part["how"]:
        return f'{"starts-with" if part["how"] == "^" else "contains"}(@{part["key"]}, "{part["value"]}")'
    if part["id"] or part["value"] is not None:
        return f'@{part["key"] or "id"}="{part["value"] or part["id"] or ""}"'
    return f"@{part['key']}"


def _literal(text: str) -> str:
    """Quote a text. XPath 1.0 has no escapes, so one with a double quote is put together from pieces."""
    if '"' not in text:
        return f'"{text}"'
    return "concat(" + ", '\"', ".join(f'"{piece}"' for piece in text.split('"')) + ")"
