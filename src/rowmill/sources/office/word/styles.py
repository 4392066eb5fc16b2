"""A Word file's styles, and the properties that a paragraph or run has through them."""

import re
from xml.etree.ElementTree import Element

from rowmill.lazy import lazy_regex

_HEADING_NAME = lazy_regex(r"heading ?([1-6])", re.I)
_DEEPEST = 10  # Styles that are based on one another. A damaged file may have a circle of them.


class Styles:
    """Looks a property up in an element's own formatting, then in its style, then in what that is based on."""

    def __init__(self, sheet: Element) -> None:
        self._styles = {style.get("styleId"): style for style in sheet.iterfind("style")}

    def of_paragraph(self, paragraph: Element, path: str) -> Element | None:
        """The property at a path such as "pPr/numPr/ilvl"."""
        own = paragraph.find(path)
        return self._inherited(value_of(paragraph, "pPr/pStyle"), path) if own is None else own

    def of_run(self, run: Element, paragraph: Element, name: str) -> Element | None:
        """A property of the type, such as "b"."""
        path = f"rPr/{name}"
        found = run.find(path)
        for style in (value_of(run, "rPr/rStyle"), value_of(paragraph, "pPr/pStyle")):
            found = self._inherited(style, path) if found is None else found
        return found

    def heading_level(self, paragraph: Element) -> int:
        """From 1 for a title or the highest heading; 0 for any other paragraph."""
        key = value_of(paragraph, "pPr/pStyle")
        name = value_of(self._styles[key], "name") if key in self._styles else key
        return int(match[1]) if (match := _HEADING_NAME.fullmatch(name)) else int(name.lower() == "title")

    def list_depth(self, paragraph: Element) -> int:
        """From 1 for a list's item; 0 for any other paragraph."""
        number, level = (self.of_paragraph(paragraph, f"pPr/numPr/{name}") for name in ("numId", "ilvl"))
        if number is None or number.get("val") == "0":
            return 0
        return 1 if level is None else int(level.get("val", 0)) + 1

    def _inherited(self, key: str, path: str) -> Element | None:
        for _ in range(_DEEPEST):
            if key not in self._styles:
                return None
            if (found := self._styles[key].find(path)) is not None:
                return found
            key = value_of(self._styles[key], "basedOn")
        return None


def value_of(element: Element, path: str) -> str:
    """The `val` of the element at this path, or "" if there is none."""
    found = element.find(path)
    return "" if found is None else found.get("val", "")
