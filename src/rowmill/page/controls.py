"""What a form's controls show in a table's cells: a tick, a typed value, a chosen option."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rowmill.page.visibility import RENDERED

_IN_A_CELL = ":is(td *, th *)"
# These show no value of the record.
_MUTE = frozenset({"button", "color", "file", "hidden", "image", "password", "range", "reset", "submit"})


def show_controls(document: LexborHTMLParser) -> None:
    """Give each input in a cell the text that it shows, and hide the options that are not chosen."""
    for control in document.css(f":is(input, select){_IN_A_CELL}"):
        if control.tag == "select":
            _hide_unchosen(control)
        elif text := _shown_by(control.attributes):
            control.insert_child(f" {text} ")


def holds_a_controls_text(node: LexborNode) -> bool:
    """Whether some of a node's text is what `show_controls` made it, and so not what its markup says."""
    if not node.is_element_node:
        return node.parent is not None and node.parent.tag in ("input", "option") and holds_a_controls_text(node.parent)
    return any(control.text() for control in node.css(f":is(input, option){_IN_A_CELL}"))


def _shown_by(attrs: dict[str, str | None]) -> str | None:
    kind = (attrs.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return "☑" if "checked" in attrs else "☐"
    return None if kind in _MUTE else attrs.get("value")


def _hide_unchosen(select: LexborNode) -> None:
    options = select.css("option")
    chosen = [at for at, option in enumerate(options) if "selected" in option.attributes]
    if "multiple" not in select.attributes:
        chosen = chosen[-1:] or [at for at, option in enumerate(options) if "disabled" not in option.attributes][:1]
    for at in set(range(len(options))).difference(chosen):
        options[at].attrs[RENDERED] = "hidden"
