"""What wrappers do when a site changes: by the labels, the share of fields right, and wrong with no warning."""

import warnings
from random import Random
from typing import NamedTuple
from zlib import crc32

from selectolax.lexbor import LexborHTMLParser

import rowmill
from benchmarks.common import bag_f1, dev_cases, key, page_of, parser, show, values_of
from benchmarks.wrappers import example_of, records_of

_MARK = "data-drift"
_STILL_RIGHT = 0.9


class Outcome(NamedTuple):
    change: str
    field: str
    right: bool
    warned: bool
    right_before: bool


def _kind(node):
    return f"{node.tag} {node.attributes.get('class')}"


def _chosen(dom, selector, share):
    """A template changes every element of a kind alike."""
    return [node for node in dom.css(selector) if Random(_kind(node)).random() < share]


def no_change(dom, origins):
    """What is wrong here is the learner's fault or the labels', and is wrong under every change too."""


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


DRIFTS = (no_change, rename_classes, wrap_elements, insert_blocks, remove_field)


def changed(case, drift, origins):
    dom = LexborHTMLParser(case["html"])
    drift(dom, origins)
    html = dom.html.replace(f"{_MARK}-open", "<div>").replace(f"{_MARK}-close", "</div>")
    return page_of({**case, "html": html.replace(f"{_MARK}-block", "<div class=notice>Free delivery this week</div>")})


def removable(table, names):
    """The last of some columns whose elements are shown and hold no other column's values, and those elements."""
    paths = [
        [o for row in table.origins for cell in [row[at]] if cell for o in (cell if isinstance(cell, list) else [cell])]
        for at in range(len(table.columns))
    ]
    for at, name in reversed(list(enumerate(table.columns))):
        others = {origin.path + " " for other, found in enumerate(paths) if other != at for origin in found}
        is_apart = not any(path.startswith(origin.path + " ") for origin in paths[at][:3] for path in others)
        if name in names and others and paths[at] and is_apart and " body " in paths[at][0].path:
            return name, list(dict.fromkeys(paths[at]))
    return None, []


def found_in(table, name):
    return [key(value) for row in table.to_dicts() for value in values_of(row[name])]


def outcomes(wrapper, case, labels):
    """For each change and field, how its values compare with the labels, and whether they did before the change."""
    before = wrapper.extract(page_of(case))
    sound = {name for name in labels if bag_f1(found_in(before, name), labels[name]) >= _STILL_RIGHT}
    gone, origins = removable(before, sound)
    for drift in DRIFTS:
        if drift is remove_field and gone is None:
            continue
        table, problems = wrapper.apply(changed(case, drift, origins))
        for name, wanted in labels.items():
            found = found_in(table, name)
            # A removed value may rightly be found in another place where the page has it.
            is_rightly_empty = drift is remove_field and name == gone and not found
            right = is_rightly_empty or bag_f1(found, wanted) >= _STILL_RIGHT
            warned = any(problem.field == name for problem in problems)
            yield Outcome(drift.__name__.replace("_", " "), name, right, warned and not is_rightly_empty, name in sound)


def trials(data, first):
    """Each wrapper, with a page and each field's labelled values on it. A detail page is none of the examples."""
    for case in dev_cases(data, "listing-pages", first):
        examples = records_of(case)
        shown = [(at, name) for at, name in enumerate(case["header"]) if any(example[name] for example in examples)]
        labels = {name: [key(row[at]) for row in case["rows"] if row[at]] for at, name in shown}
        yield rowmill.learn([(page_of(case), examples)]), case, labels
    for site in dev_cases(data, "detail-sites", first):
        taught, case = site["pages"][:3], site["pages"][3] | {"id": site["id"]}
        shown = [name for name in case["fields"] if any(page["fields"][name] for page in taught)]
        labels = {name: list(map(key, set(case["fields"][name]))) for name in shown}
        yield rowmill.learn([(page_of(page), [example_of(page)]) for page in taught]), case, labels


def summary(found):
    silent = [one for one in found if not one.right and not one.warned]
    counts = [
        sum(one.right for one in found),
        sum(one.warned and not one.right for one in found),
        len(silent),
        sum(one.right_before for one in silent),
        sum(one.warned and one.right for one in found),
    ]
    return [len(found), *(count / len(found) for count in counts)]


if __name__ == "__main__":
    args = parser(__doc__).parse_args()
    warnings.simplefilter("ignore")
    results = [outcome for trial in trials(args.data, args.first) for outcome in outcomes(*trial)]
    changes = dict.fromkeys(outcome.change for outcome in results)
    show(
        "Drift",
        [
            "Change",
            "Fields",
            "Right",
            "Wrong, with a warning",
            "Wrong in silence",
            "Of those, by the change",
            "Right, with a warning",
        ],
        ([change, *summary([one for one in results if one.change == change])] for change in changes),
    )
