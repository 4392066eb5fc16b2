"""What differs in a Markdown table's cell, where text that only looks like markup is part of a value."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rowmill.lazy import lazy_regex
from rowmill.page import Page
from rowmill.page.visibility import BLOCKS, CELLS, NEVER_SHOWN, REPLACED
from rowmill.sources.markdown_html import STRUCK

if TYPE_CHECKING:
    from markdown_it.token import Token

_TAG = lazy_regex(r"<(/?)([A-Za-z][\w-]*)")
_ELEMENTS = (BLOCKS | CELLS | NEVER_SHOWN | REPLACED | STRUCK).union(
    (
        "a abbr b bdi bdo big button cite code dfn em font i img input ins kbd label mark nobr path picture q rt ruby "
        "samp small source span strong sub sup svg time tt u var wbr"
    ).split()
)
_LETTER_OR_DIGIT = lazy_regex(r"[0-9A-Za-z]")


def cell_tokens(tokens: Sequence["Token"]) -> Iterator["Token"]:
    """A cell's inline tokens. Struck text is `hidden`, and `2*3*4` or `List<String>` is text."""
    struck = 0
    literal: list[bool] = []  # For each emphasis that is open.
    for at, token in enumerate(tokens):
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        name = tag[2].lower() if tag else token.tag
        if name in STRUCK:
            struck = max(0, struck + (token.nesting or (-1 if tag and tag[1] else 1)))
        elif tag and name not in _ELEMENTS:
            token = token.copy(type="text")
        elif tag and name == "input":
            token = token.copy(
                type="text_special", markup=token.content, content=Page(f"<table><td>{token.content}").text
            )
        elif tag and name in BLOCKS:
            token = token.copy(type="hardbreak")
        elif not tag and name in ("em", "strong"):
            if token.nesting > 0:
                literal.append(_follows_a_letter(tokens, at))
            if literal[-1] if token.nesting > 0 else literal.pop():
                token = token.copy(type="text", content=token.markup)
        yield token.copy(hidden=True) if struck and token.type in ("text", "text_special", "code_inline") else token


def _follows_a_letter(tokens: Sequence["Token"], at: int) -> bool:
    """Whether a mark comes right after a digit or a Latin letter. In a script with no spaces, real emphasis does."""
    before = next((tokens[n] for n in range(at - 1, -1, -1) if tokens[n].type != "text" or tokens[n].content), None)
    return before is not None and before.type == "text" and bool(_LETTER_OR_DIGIT.match(before.content[-1]))
