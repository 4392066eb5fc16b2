"""A page: its HTML, parsed on first use."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rowmill import limits
from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.page.build import build_tree
from rowmill.page.nodes import Node
from rowmill.page.parsing import decode_html, parse_html, too_large
from rowmill.page.urls import absolute
from rowmill.page.visibility import RENDERED, is_hidden
from rowmill.text.tokens import collapse

Result = TypeVar("Result")

# A page with scripts and less visible text than this has not been built yet.
_SHELL_CHARACTERS = 200


class Page:
    """A web page. Make one with `from_html` or `load`.

    `url` is the address that its links are resolved against, and `name` is what messages call it.
    """

    # Files, fetching and browsers are built on pages, so `rowmill.sources` hands `load` its work.
    loader: ClassVar[Callable[..., "Page"]]

    def __init__(self, html: str, url: str | None = None, name: str | None = None) -> None:
        self.html = html
        self.url = url
        self.name = name or url or "the page"
        self._steps: dict[int, str] = {}
        self._derived: dict[object, Any] = {}

    @classmethod
    def from_html(cls, html: str | bytes, url: str | None = None, *, encoding: str | None = None) -> "Page":
        """A page from its HTML. Bytes are decoded as a browser does, unless `encoding` is given."""
        if not isinstance(html, str | bytes):
            raise InputError(f"HTML must be str or bytes, not {type(html).__name__}")
        name = url or "the page"
        if len(html) > limits.PAGE_BYTES:
            raise too_large(name)
        return cls(html if isinstance(html, str) else decode_html(html, name, encoding), url)

    @classmethod
    def load(
        cls,
        path_or_url: PathLike,
        *,
        render: bool = False,
        encoding: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> "Page":
        """A page from a file or an http(s) URL.

        `render` runs the page's scripts in Chromium first, and records where each element was drawn.
        `headers` are sent with the request.
        """
        return Page.loader(path_or_url, render=render, encoding=encoding, headers=headers)

    def __repr__(self) -> str:
        return f"<Page {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Page, (self.html, self.url, self.name)

    @cached_property
    def dom(self) -> LexborHTMLParser:
        """The parser's document, hidden elements included, for CSS selection. Do not change it."""
        return parse_html(self.html, self.name)

    @cached_property
    def root(self) -> Node:
        """The `<html>` element of the tree of visible nodes."""
        assert self.dom.root is not None  # The parser supplies one for any input.
        return build_tree(self, self.dom.root)

    @property
    def is_built(self) -> bool:
        """Whether `root` has been worked out, so that using it costs nothing more."""
        return "root" in self.__dict__

    @property
    def nodes(self) -> list[Node]:
        """Every visible node, in document order."""
        return self.root.tree.nodes

    @property
    def text(self) -> str:
        """The visible text, with a line feed between lines and a tab between table cells."""
        return self.root.tree.text

    @cached_property
    def title(self) -> str | None:
        """The text of the `<title>`."""
        title = self.dom.head and self.dom.head.css_first("title")
        return (collapse(title.text()) or None) if title else None

    @cached_property
    def base_url(self) -> str | None:
        """What relative links are resolved against: the `<base>`, or else the page's own address."""
        base = self.dom.css_first("base[href]")
        return (base and absolute(self.url, base.attributes["href"])) or self.url

    @property
    def rendered(self) -> bool:
        """Whether a browser built the page, so that its nodes have boxes and fonts."""
        return self.dom.root is not None and RENDERED in self.dom.root.attributes

    @property
    def is_shell(self) -> bool:
        """Whether the page is all but empty until its scripts run."""
        if self.rendered or len(self.text) >= _SHELL_CHARACTERS:
            return False
        return self.dom.css_first("script:not([type*=json])") is not None

    @property
    def shell_advice(self) -> str:
        return f"{self.name} is an empty shell that scripts fill in; render it (--render)"

    def derived(self, key: object, work_out: Callable[[], Result]) -> Result:
        """Something worked out from the page, kept for as long as the page is."""
        if key not in self._derived:
            self._derived[key] = work_out()
        result: Result = self._derived[key]
        return result

    def resolve(self, address: str | None) -> str | None:
        """An address on the page made absolute, or None if it is empty, a script or inline data."""
        return absolute(self.base_url, address)

    def subtree(self, element: LexborNode) -> Node:
        """A tree of just one element of `dom`, at a cost that does not grow with the rest of the page."""
        return build_tree(self, element)

    def node_of(self, element: LexborNode) -> Node | None:
        """The node under `root` for a node of `dom`, or None if it is not visible."""
        return self._node_by_id.get(element.mem_id)

    @cached_property
    def _node_by_id(self) -> dict[int, Node]:
        return {node.dom.mem_id: node for node in self.nodes}

    def shows(self, element: LexborNode) -> bool:
        """Whether an element of `dom` is visible, worked out without building the tree."""
        above: LexborNode | None = element
        while above is not None and above.is_element_node:
            if is_hidden(above.tag or "", above.attributes):
                return False
            above = above.parent
        return True

    def path_of(self, element: LexborNode) -> str:
        """A CSS selector that selects just this element of `dom`."""
        steps = []
        while (parent := element.parent) is not None and parent.is_element_node:
            steps.append(self.step_to(element))
            element = parent
        return " > ".join([":root" if not steps else "html", *reversed(steps)])

    def step_to(self, element: LexborNode) -> str:
        """The last step of `path_of`."""
        if element.mem_id not in self._steps and element.parent is not None:
            self._number_children(element.parent)
        return self._steps[element.mem_id]

    def _number_children(self, parent: LexborNode) -> None:
        children = (child for child in parent.iter() if child.is_element_node)
        for place, child in enumerate(children, 1):
            tag = child.tag or ""
            # A tag such as <o:p> would need escaping, and its place alone selects it.
            name = tag if tag.replace("-", "").isalnum() else "*"
            self._steps[child.mem_id] = tag if tag in ("body", "head") else f"{name}:nth-child({place})"
