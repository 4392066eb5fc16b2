"""Declarative shadow DOM: a `<template shadowrootmode>` is shown in place of its parent's children."""

from collections import defaultdict

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MODES = ("shadowrootmode", "shadowmode")  # Chromium writes the second in a page that it saves as one file.
_ROOTS = ", ".join(f"template[{name}={mode} i]" for name in _MODES for mode in ("open", "closed"))
# Each level of components within components is copied once more, so their depth is bounded.
_DEEPEST = 32


def attach_shadow_roots(document: LexborHTMLParser) -> None:
    """Give each host the children that a browser draws: its template's, with its own in their slots."""
    for _ in range(_DEEPEST):
        hosts = {host.mem_id: host for template in document.css(_ROOTS) if (host := template.parent) is not None}
        if not hosts:
            return
        # Rewriting a host frees the nodes in it, so the inner ones go first.
        for host in reversed(hosts.values()):
            _flatten(host)


def _flatten(host: LexborNode) -> None:
    content = None
    assigned: dict[str, list[str]] = defaultdict(list)
    for child in host.iter(include_text=True):
        if content is None and child.tag == "template" and not child.attributes.keys().isdisjoint(_MODES):
            for name in list(child.attributes):
                del child.attrs[name]
            content = (child.html or "").removeprefix("<template>").removesuffix("</template>")
        else:
            wanted = child.attributes.get("slot") if child.is_element_node else None
            assigned[wanted or ""].append(child.html or "")
    host.inner_html = content or ""
    slots = [(slot, "".join(assigned.pop(slot.attributes.get("name") or "", ()))) for slot in host.css("slot")]
    for slot, filling in reversed(slots):
        if filling.strip():
            slot.inner_html = filling
