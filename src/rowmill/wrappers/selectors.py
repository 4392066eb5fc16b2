"""A wrapper's rules as CSS or XPath for Scrapy, where they can be said so."""

import re

from rowmill.errors import InputError
from rowmill.wrappers.predicates import Attribute, Css, Itself, Predicate, Then
from rowmill.wrappers.rules import Rule
from rowmill.wrappers.wrapper import Wrapper

# The builders write only these parts, so a general translator is not needed.
_PART = re.compile(
    r"(?P<step> > | \+ | )|(?P<tag>[\w*-]+)|\.(?P<name>[\w-]+)|#(?P<id>[\w-]+)"
    r'|\[(?P<key>[\w-]+)(?P<start>\^?)="(?P<value>[^"]*)"\]'
    r"|:nth-(?P<last>last-)?of-type\((?P<place>\d+)\)"
)
_AXES = {" > ": "/", " ": "//", " + ": "/following-sibling::*[1]/self::"}


def selectors(wrapper: Wrapper, language: str) -> dict[str, str | None]:
    if language not in ("css", "xpath"):
        raise InputError(f"selectors come as css or xpath, not {language!r}")
    found = {"": _first(wrapper.records, language)} if wrapper.records else {}
    usable = found.get("", True)
    return found | {field.name: _first(field.rules, language) if usable else None for field in wrapper.fields}


def _first(rules: list[Rule] | tuple[Rule, ...], language: str) -> str | None:
    return next(filter(None, (_selector(rule.find, language) for rule in rules)), None)


def _selector(find: Predicate, language: str) -> str | None:
    attribute = None
    if isinstance(find, Then) and isinstance(find.inner, Attribute):
        attribute = find.inner.name
        find = find.outer
    elif isinstance(find, Attribute):
        attribute = find.name
        find = Itself()
    if isinstance(find, Itself):
        return {
            "css": ":scope" + f"::attr({attribute})" * bool(attribute),
            "xpath": f"@{attribute}" if attribute else ".",
        }[language]
    if not isinstance(find, Css):
        return None
    # Scrapy's parser does not supply the <tbody> that a browser's does.
    css = re.sub(r" > tbody(?::nth-[\w-]+\(\d+\))? > ", " ", find.selector)
    if language == "css":
        return css + f"::attr({attribute})" * bool(attribute)
    path = _xpath(css)
    return path and path + f"/@{attribute}" * bool(attribute)


def _xpath(css: str) -> str | None:
    parts = list(_PART.finditer(css))
    if "".join(part[0] for part in parts) != css:
        return None
    steps = []
    for axis, compound in zip(
        ["descendant-or-self::", *re.findall(r" > | \+ | (?![^\[]*\])", css)],
        re.split(r" > | \+ | (?![^\[]*\])", css),
        strict=True,
    ):
        tag, place, tests = "*", "", ""
        for part in _PART.finditer(compound):
            if part["tag"]:
                tag = part["tag"]
            elif part["place"]:
                place = f"[last() - {int(part['place']) - 1}]" if part["last"] else f"[{part['place']}]"
            elif part["name"]:
                tests += f'[contains(concat(" ", normalize-space(@class), " "), " {part["name"]} ")]'
            elif part["start"]:
                tests += f'[starts-with(@{part["key"]}, "{part["value"]}")]'
            else:
                tests += f'[@{part["key"] or "id"}="{part["value"] or part["id"]}"]'
        # The place comes first, since it counts among all siblings of the tag.
        steps.append(_AXES.get(axis, "descendant-or-self::*/" if place else axis) + tag + place + tests)
    return "".join(steps)
