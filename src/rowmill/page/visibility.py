"""What a browser shows of an element, and whether it starts a line (HTML standard, "Rendering")."""

import re
from collections.abc import Mapping

from rowmill.lazy import lazy_regex

# A rendered page carries, in this attribute of each element, "hidden" or the element's box and font.
RENDERED = "data-rowmill"

NEVER_SHOWN = frozenset(
    (
        "area base datalist desc embed head iframe link meta noembed noframes noscript param rp script style template "
        "title"
    ).split()
)
# Their children are fallbacks for browsers that cannot show them.
REPLACED = frozenset({"audio", "canvas", "meter", "progress", "video"})
BLOCKS = frozenset(
    (
        "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption "
        "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav ol optgroup "
        "option p plaintext pre search section select summary table tbody textarea tfoot thead tr ul xmp"
    ).split()
)
CELLS = frozenset({"td", "th"})
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
PREFORMATTED = frozenset({"listing", "plaintext", "pre", "textarea", "xmp"})

MAY_HIDE = frozenset({RENDERED, "hidden", "style", "type"})  # The attributes that `is_hidden` goes by.
_HIDING_STYLE = lazy_regex(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.I)


def is_hidden(tag: str, attrs: Mapping[str, str | None]) -> bool:
    """Whether the element's own markup hides it. `aria-hidden` does not: sighted people see such text."""
    if tag in NEVER_SHOWN:
        return True
    if RENDERED in attrs:
        return attrs[RENDERED] == "hidden"
    # Pages hide their whole body until a script has run.
    if tag in ("body", "html"):
        return False
    if "hidden" in attrs and attrs["hidden"] != "until-found":
        return True
    if (style := attrs.get("style")) and _HIDING_STYLE.search(style):
        return True
    return (tag == "input" and attrs.get("type") == "hidden") or (tag == "dialog" and "open" not in attrs)


def keeps_its_place(attrs: Mapping[str, str | None]) -> bool:
    """Whether a hidden element leaves a gap, as it does when only its `visibility` hides it."""
    hiding = _HIDING_STYLE.findall(attrs.get("style") or "")
    return bool(hiding) and "hidden" not in attrs and all(rule[0] in "vV" for rule in hiding)
