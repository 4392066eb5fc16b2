"""Makes pages of what a Scrapy spider holds. Scrapy and parsel are not imported: their objects are known by shape."""

from html import escape
from typing import Any, Protocol

from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.page import Page
from rowmill.sources import as_page


class Selectable(Protocol):
    """A Scrapy response, or a parsel selector or list of them."""

    def xpath(self, query: str, /) -> Any: ...


def page_of(source: Page | PathLike | Selectable) -> Page:
    """Make a `Page` of a path, a URL, a response or a selection. A page is returned as it is."""
    held: Any = source
    if not hasattr(source, "xpath"):
        return as_page(held)
    if hasattr(source, "url"):
        if not hasattr(source, "encoding"):
            raise InputError(f"{held.url} is not a page of text")
        return Page.from_html(held.text, held.url)
    selectors: list[Any] = held if isinstance(source, list) else [source]
    if not all(hasattr(getattr(selector, "root", None), "iterancestors") for selector in selectors):
        raise InputError("the selector holds text, not elements; leave out its ::text or ::attr()")
    if not selectors:
        return Page.from_html("")
    root = selectors[0].root
    # Rules name what lies around a record, and a <tr> is parsed only inside its table.
    around = "".join(map(_opening_tag, reversed(list(root.iterancestors()))))
    url = getattr(getattr(selectors[0], "response", None), "url", None) or root.getroottree().docinfo.URL
    return Page.from_html(around + "".join(selector.get() for selector in selectors), url)


def _opening_tag(element: Any) -> str:
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.attrib.items())
    return f"<{element.tag}{attributes}>"
