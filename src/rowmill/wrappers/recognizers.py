"""Labelling by imperfect recognizers (Kushmerick et al., 1997): keep the labels that one format explains best."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from rowmill.errors import ExampleError, InputError
from rowmill.layouts.pages import analysis_of
from rowmill.layouts.pages.outline import steady_classes
from rowmill.page import Node, Page
from rowmill.text.kinds import KINDS, find
from rowmill.text.tokens import letters
from rowmill.wrappers.learning import learn_quietly
from rowmill.wrappers.wrapper import Wrapper

Hit = tuple[int, Node, str]  # The number of the page, a run of text on it, and the value in that.
Format = tuple[object, ...]

_OTHER_NAMES = {"price": ("money",), "number": ("integer", "decimal")}
RECOGNIZERS = (*KINDS, *_OTHER_NAMES)
_LONGEST_RUN = 200
_EXAMPLES = 3
_LEVELS = 4


def format_of(node: Node) -> Format:
    """The formatting of a run of text: the tags and classes just above it, and the caption before it."""
    above = [(n.tag, *steady_classes(n.attrs.get("class") or "")[:1]) for n in islice(node.ancestors(), _LEVELS)]
    before = node.tree.text[max(0, node.start - 30) : node.start].rstrip().rpartition("\n")[2]
    cell = next((n for n in islice(node.ancestors(), 3) if n.tag == "td"), None)
    column = cell.parent.children.index(cell) if cell and cell.parent else 0
    return (*above, column, before.rpartition("\t")[2][-12:] if before.endswith(":") else "")


def _hits(pages: Sequence[Page], name: str, recognizer: str | Iterable[str]) -> list[Hit]:
    runs = [
        (at, node)
        for at, page in enumerate(pages)
        for node in page.nodes
        if node.is_text and node.end - node.start < _LONGEST_RUN
    ]
    if not isinstance(recognizer, str):
        known = set(map(letters, recognizer)) - {""}
        return [(at, node, node.text) for at, node in runs if letters(node.text) in known]
    kinds = _OTHER_NAMES.get(recognizer[1:].lower(), (recognizer[1:].lower(),))
    if recognizer[:1] != "@" or not set(kinds) <= set(KINDS):
        raise InputError(f"field {name!r}: {recognizer!r} is not a recognizer; use one of @{', @'.join(KINDS)}")
    return [
        (at, node, node.text[start:end])
        for at, node in runs
        for kind in kinds
        for start, end in find(kind, node.text)[:1]
    ]


def _best_explained(pages: Sequence[Page], hits: Sequence[Hit]) -> list[Hit]:
    """The hits of the format that has the most different ones, and the least else."""
    sizes = Counter(format_of(node) for page in pages for node in page.nodes if node.is_text)
    groups: dict[Format, list[Hit]] = defaultdict(list)
    for hit in hits:
        groups[format_of(hit[1])].append(hit)

    def merit(key: Format) -> float:
        group = groups[key]
        whole = sum(len(value) / len(node.text) for _, node, value in group) / len(group)
        reach = len({at for at, _, _ in group})
        return float(
            len({value for _, _, value in group}) ** 0.5 * reach * (len(group) / sizes[key]) ** 0.5 * whole**0.5
        )

    return groups[max(groups, key=merit)]


def learn_by_recognizers(
    pages: Sequence[Page], fields: Mapping[str, str | Iterable[str]], method: str = "wl2"
) -> Wrapper:
    labels = {}
    for name, recognizer in fields.items():
        if not (hits := _hits(pages, name, recognizer)):
            raise ExampleError(f"field {name!r}: nothing on the pages is recognized; give an example instead")
        labels[name] = _best_explained(pages, hits)
    for at, page in enumerate(pages):
        for region in analysis_of(page).regions[:5]:
            records = [_values(labels, at, record[0].start, record[-1].end) for record in region.records[:200]]
            full = [record for record in records if len(record) == len(labels)]
            if len(full) > 1 or (full and len(pages) == 1 and len(records) > 2):
                return learn_quietly([(page, full[:_EXAMPLES])], many=True, method=method)
    whole = [(page, [record]) for at, page in enumerate(pages) if (record := _values(labels, at, 0, len(page.text)))]
    whole.sort(key=lambda example: -len(example[1][0]))
    return learn_quietly(whole[: 2 * _EXAMPLES], many=False, method=method)


def _values(labels: Mapping[str, Sequence[Hit]], page: int, start: int, end: int) -> dict[str, str]:
    found = {
        name: [value for at, node, value in hits if at == page and start <= node.start < end]
        for name, hits in labels.items()
    }
    return {name: values[0] for name, values in found.items() if values}
