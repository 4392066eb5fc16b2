"""What wrappers do when a site changes: the share of fields still right, and wrong with no warning."""

import warnings
from collections import Counter
from random import Random
from zlib import crc32

from selectolax.lexbor import LexborHTMLParser

import rowmill
from benchmarks.common import dev_cases, page_of, parser, show
from benchmarks.wrappers import example_of, records_of

_MARK = "data-drift"
_STILL_RIGHT = 0.9


def _kind(node):
    return f"{node.tag} {node.attributes.get('class')}"


def _chosen(dom, selector, share):
    """A template changes every element of a kind alike."""
    return [node for node in dom.css(selector) if Random(_kind(node)).random() < share]


def rename_classes(dom, origins):
    for node in dom.css("[class]"):
        names = (node.attributes["class"] or "").split()
        node.attrs["class"] = " ".join("".join(chr(97 + int(d)) for d in str(crc32(n.encode()))) for n in names)


def wrap_elements(dom, origins):
    """Nodes cannot be moved, so the wrappers are written as text that `changed` turns into tags."""
    for node in _chosen(dom, "body div, body ul, body h1, body h2, body h3, body table", 0.2):
        node.insert_before(f"{_MARK}-open")
        node.insert_after(f"{_MARK}-close")


def insert_blocks(dom, origins):
    for node in _chosen(dom, "body div, body ul, body h1, body h2, body h3, body p", 0.2):
        node.insert_before(f"{_MARK}-block")


def remove_field(dom, origins):
    for node in [dom.css_first(origin.path) for origin in origins]:
        node.decompose()


DRIFTS = (rename_classes, wrap_elements, insert_blocks, remove_field)


def changed(case, drift, origins):
    dom = LexborHTMLParser(case["html"])
    drift(dom, origins)
    html = dom.html.replace(f"{_MARK}-open", "<div>").replace(f"{_MARK}-close", "</div>")
    return page_of({**case, "html": html.replace(f"{_MARK}-block", "<div class=notice>Free delivery this week</div>")})


def removable(table):
    """The last column whose elements hold no other column's values."""
    paths = [
        [o for row in table.origins for cell in [row[at]] if cell for o in (cell if isinstance(cell, list) else [cell])]
        for at in range(len(table.columns))
    ]
    for at in reversed(range(len(paths))):
        others = {origin.path + " " for other, found in enumerate(paths) if other != at for origin in found}
        if others and paths[at] and not any(path.startswith(o.path + " ") for o in paths[at][:3] for path in others):
            return at, list(dict.fromkeys(paths[at]))
    return None, []


def outcomes(wrapper, case, drift):
    """Each field is judged against what the wrapper found before the change."""
    before = wrapper.extract(page_of(case))
    gone, origins = removable(before) if drift is remove_field else (None, [])
    after = wrapper.extract(changed(case, drift, origins))
    for at, name in enumerate(before.columns):
        wanted, found = (Counter(repr(row[at]) for row in table.rows if row[at]) for table in (before, after))
        if wanted and (drift is not remove_field or gone is not None):
            # A removed value may rightly be found in another place where the page shows it.
            wanted = Counter() if at == gone and not found else wanted
            right = 2 * (wanted & found).total() >= _STILL_RIGHT * (wanted.total() + found.total())
            warned = any(repr(name) in problem for problem in after.notes)
            yield "right" if right else "warned" if warned else "silent"


if __name__ == "__main__":
    args = parser(__doc__).parse_args()
    warnings.simplefilter("ignore")
    tests = [
        (rowmill.learn([(page_of(c), records_of(c))]), c) for c in dev_cases(args.data, "listing-pages", args.first)
    ]
    for site in dev_cases(args.data, "detail-sites", args.first):
        tests.append((rowmill.learn([(page_of(p), [example_of(p)]) for p in site["pages"][:3]]), site["pages"][3]))
    counts = {d.__name__.replace("_", " "): Counter(o for w, c in tests for o in outcomes(w, c, d)) for d in DRIFTS}
    counts["all"] = sum(counts.values(), Counter())
    rows = (
        [name, c.total(), *(c[way] / c.total() for way in ("right", "warned", "silent"))] for name, c in counts.items()
    )
    show("Drift", ["Change", "Fields", "Right", "Wrong, with a warning", "Wrong in silence"], rows)
