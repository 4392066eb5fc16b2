"""Where a pager's links, buttons and options lead, as far as that can be told without running a script."""

import re
from urllib.parse import parse_qsl, urldefrag, urlencode, urlsplit

from selectolax.lexbor import LexborNode

from rowmill.lazy import lazy_regex
from rowmill.page import Node, Page

PAGE_NAME = r"(?:cur(?:rent)?[_-]?)?(?:page[ds]?|pg|pagina|seite|strona)(?:[_-]?(?:no|nr|num[a-z]*|index))?"
OFFSET_NAME = r"offset|skip|(?:limit)?start(?:[_-]?(?:row|index|at|item|record))?"
_PAGING_NAME = lazy_regex(
    rf"(?<![a-z])(?:{PAGE_NAME}|{OFFSET_NAME}|p|pager|paginat\w*|paging|cursor|from)(?![a-z])", re.I
)
_NO_PAGER = lazy_regex(
    r"carousel|slick|swiper|slide|owl-|gallery|lightbox|calendar|picker|rating|stars|modal|facet|quantity|qty", re.I
)
_SWITCHED_OFF = lazy_regex(r"disable|inactive", re.I)
_GOES_TO = lazy_regex(r"""location(?:\.href)?\s*+(?:=|\.(?:assign|replace)\()\s*+(['"])([^'"]*+)\1\s*+(\+?)""")
_THEN = lazy_regex(r"""\+\s*+this[\w.\[\]]*?\.value(?:\s*+\+\s*+(['"])([^'"]*+)\1)?\s*+(?:[;)]|$)""")
_AN_ADDRESS = lazy_regex(r"[/?]|\.\w{3,5}$")
_UNSENT_INPUTS = frozenset({"submit", "button", "image", "reset", "file", "password"})
_MOST_FIELDS = 100  # A form with more is no pager's.
_LEVELS = 3  # Of elements around a control, which say what it is for.


def is_control(node: Node) -> bool:
    """Whether a reader could press the element."""
    attrs = node.attrs
    if node.tag == "input":
        return (attrs.get("type") or "").lower() in ("submit", "button", "image")
    is_scripted = "onclick" in attrs or "data-page" in attrs or attrs.get("role") == "button"
    return node.tag == "button" or is_scripted or (node.tag == "a" and "href" in attrs)


def label_of(control: Node) -> str:
    """The words on a control."""
    return control.text or (control.attrs.get("value") or "").strip()


def names_around(node: Node, levels: int = _LEVELS) -> str:
    """The classes, ids and labels of an element and of the nearest around it."""
    around = [one for one, _ in zip((node, *node.ancestors()), range(levels + 1), strict=False) if one.tag != "body"]
    return " ".join(one.attrs.get(name) or "" for one in around for name in ("class", "id", "aria-label"))


def is_usable(control: Node) -> bool:
    """Whether a control is switched on, and is not a carousel's, a calendar's or the like."""
    is_off = "disabled" in control.attrs or control.attrs.get("aria-disabled") == "true"
    return not (is_off or _SWITCHED_OFF.search(names_around(control, 1)) or _NO_PAGER.search(names_around(control)))


def names_a_page(text: str) -> bool:
    """Whether the name of a field or an element is one that pagers use."""
    return _PAGING_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text)) is not None


def form_of(element: LexborNode) -> LexborNode | None:
    """The form that an element is in."""
    above = element.parent
    while above is not None and above.tag != "form":
        above = above.parent
    return above


def posts(element: LexborNode) -> bool:
    """Whether an element's form is one that may change something on the server."""
    form = form_of(element)
    return (element.attributes.get("formmethod") or (form and form.attributes.get("method")) or "").lower() == "post"


def address_of(control: Node) -> str | None:
    """Where a link or a button leads. A button's form counts only if it asks for a page by GET."""
    page, attrs = control.tree.page, control.attrs
    if control.tag == "a" and not (attrs.get("href") or "#").strip().startswith("#") and control.link:
        return urldefrag(control.link)[0] if "[" not in control.link else control.link
    if (goes := _GOES_TO.search(f"{attrs.get('onclick')} {attrs.get('href')}")) and not goes[3]:
        return page.resolve(goes[2])
    is_submit = control.tag in ("button", "input") and (attrs.get("type") or "submit").lower() == "submit"
    sent = _submitted(page, control.dom, attrs.get("value") or "") if is_submit and "disabled" not in attrs else None
    return sent if sent and any(names_a_page(name) for name, _ in query_of(sent)) else None


def address_of_option(page: Page, select: LexborNode, option: LexborNode) -> str | None:
    """Where choosing an option leads: by its own address, by one that its script puts together, or by its form."""
    value, script = _value_of(option), select.attributes.get("onchange") or ""
    if (goes := _GOES_TO.search(script)) and (rest := _THEN.match(script, goes.end() - 1)):
        return page.resolve(goes[2] + value + (rest[2] or ""))
    if _AN_ADDRESS.search(value):
        return page.resolve(value)
    return _submitted(page, select, value) if select.attributes.get("name") else None


def query_of(address: str) -> list[tuple[str, str]]:
    """The names and values after an address's question mark."""
    return parse_qsl(address.partition("#")[0].partition("?")[2], keep_blank_values=True)


def site_of(address: str) -> str:
    """The host and port of an address, without "www."."""
    try:
        return urlsplit(address).netloc.lower().removeprefix("www.")
    except ValueError:
        return "?"


def _value_of(option: LexborNode) -> str:
    return (option.attributes["value"] or "") if "value" in option.attributes else option.text().strip()


def _submitted(page: Page, control: LexborNode, value: str) -> str | None:
    """The address that a form asks for, when it is sent by GET with this value for one of its controls."""
    form = form_of(control)
    if form is None or posts(control):
        return None
    fields = page.derived((_fields_of, form.mem_id), lambda: _fields_of(form))
    if len(fields) > _MOST_FIELDS:
        return None
    own = {control.mem_id: (name, value)} if (name := control.attributes.get("name")) else {}
    action = page.resolve(control.attributes.get("formaction") or form.attributes.get("action")) or page.url or ""
    return f"{re.split('[?#]', action)[0]}?{urlencode([*(fields | own).values()])}"


def _fields_of(form: LexborNode) -> dict[int, tuple[str, str]]:
    """By element, the name and value that a form sends if nothing in it is changed."""
    fields: dict[int, tuple[str, str]] = {}
    for field in form.css(":is(input, select)[name]:not([disabled])"):
        attrs = field.attributes
        name, kind = attrs["name"] or "", (attrs.get("type") or "").lower()
        if field.tag == "select":
            option = field.css_first("option[selected]") or field.css_first("option")
            fields |= {field.mem_id: (name, _value_of(option))} if option else {}
        elif kind not in _UNSENT_INPUTS and (kind not in ("checkbox", "radio") or "checked" in attrs):
            fields[field.mem_id] = name, attrs.get("value") or ""
    return fields
