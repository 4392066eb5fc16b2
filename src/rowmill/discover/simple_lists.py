"""`find_lists`: the survey's simple lists and hotlists (section 3), ranked by size or by seeds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from math import log2

from rowmill.discover.addresses import link_on
from rowmill.discover.reading import assemblies
from rowmill.discover.saving import wrapper_of_column, wrapper_of_path
from rowmill.discover.seeds import Seeds
from rowmill.discover.verbatim import text_columns
from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.page import Node, Page
from rowmill.records import analysis_of
from rowmill.records.outline import steady_classes
from rowmill.sources import as_page
from rowmill.text.tokens import WORD
from rowmill.wrappers import Wrapper

_TABLES_SEARCHED = 4
_LONGEST_ITEM = 20_000


class FoundList:
    """The texts at one tag path, as `items`. `links` holds each item's address, or None."""

    def __init__(self, items: list[str], nodes: Sequence[Node], weight: float, wrap: Callable[[], Wrapper]) -> None:
        self.items = items
        self.score = weight
        self._nodes, self._wrap = nodes, wrap

    @cached_property
    def links(self) -> list[str | None]:
        return [
            link.link if (link := link_on(n, item)) else None for n, item in zip(self._nodes, self.items, strict=True)
        ]

    @cached_property
    def wrapper(self) -> Wrapper:
        """Extracts the list from other pages of the template, as a column `text`, and `link` for a hotlist."""
        return self._wrap()

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<list of {len(self.items)}: {', '.join(repr(item[:30]) for item in self.items[:3])}, …>"


def find_lists(page: Page | PathLike, *, seeds: Iterable[str] | None = None) -> list[FoundList]:
    """Every list on the page, best first. `seeds` are values of the wanted kind, on the page or not."""
    page = as_page(page)
    analysis = analysis_of(page)
    found: dict[tuple[str, ...], FoundList] = {}
    for candidate in [*_columns(page), *_paths(page)]:
        known = found.setdefault(tuple(candidate.items), candidate)
        known.score = max(known.score, candidate.score)
    lists = list(found.values())
    if not lists and page.is_shell:
        raise InputError(page.shell_advice)
    wanted = Seeds([seeds] if isinstance(seeds, str) else [] if seeds is None else seeds)
    for candidate in lists:
        items = candidate.items
        variety = len(set(items)) / len(items)
        place = 0.2 if analysis.is_aside(candidate._nodes[len(items) // 2].element) else 1
        length = sorted(map(len, items))[len(items) // 2]
        # What people collect is mostly names and titles: neither a digit or two, nor whole records.
        size = len(items) * variety * place * min(1, length / 12) * min(1, 80 / length) * candidate.score
        candidate.score = wanted.likeness(items) * (candidate.score + 0.02 * log2(1 + size)) if wanted else size
    return sorted(lists, key=lambda candidate: -candidate.score)


def _columns(page: Page) -> Iterator[FoundList]:
    """The columns of the main tables, which a tag path alone may mix with other texts."""
    for rank, (assembly, _) in enumerate(islice(assemblies(page), _TABLES_SEARCHED)):
        for column in text_columns(assembly):
            if len(column.cells) > 1:
                items = [cell.text for cell in column.cells.values()]
                nodes = [fill[0] if len(fill) == 1 else fill[0].parent or fill[0] for fill in column.fills.values()]
                weight = 1.0 + (0.3 if rank == 0 else 0.1) * (len(items) / len(assembly.records)) ** 4
                yield FoundList(items, nodes, weight, partial(wrapper_of_column, page, items, nodes))


def _paths(page: Page) -> Iterator[FoundList]:
    """The elements under each path of tags, and of tags with the classes of its last two."""
    outline = analysis_of(page).outline
    groups: dict[tuple[object, ...], list[Node]] = defaultdict(list)
    for node in page.nodes:
        if not node.is_text and node.parent and 0 < node.end - node.start < _LONGEST_ITEM:
            names = [steady_classes(n.attrs.get("class") or "")[:1] for n in (node, node.parent)]
            for kept in range(3):
                groups[outline.path(node), *names[:kept]].append(node)
    seen = Counter[tuple[int, ...]]()
    for key, nodes in sorted(groups.items(), key=lambda group: -len(group[0])):
        nodes = [node for node in nodes if WORD.search(node.tree.text, node.start, node.end)]
        seen[extent := tuple(node.start * 7 + node.end for node in nodes)] += 1
        if len(nodes) > 1 and seen[extent] == 1:
            weight = 1.0 + 0.03 * (len(key) - 1) * bool(key[-1])
            yield FoundList([node.text for node in nodes], nodes, weight, partial(wrapper_of_path, nodes))
