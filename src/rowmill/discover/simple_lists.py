"""`find_lists`: the survey's simple lists and hotlists (section 3), ranked by size or by seeds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import log2
from typing import TYPE_CHECKING

from rowmill.discover.reading import assemblies
from rowmill.discover.seeds import Seeds
from rowmill.discover.verbatim import text_columns
from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.layouts.pages import analysis_of
from rowmill.layouts.pages.outline import steady_classes
from rowmill.layouts.pages.regions.placement import ASIDE_WEIGHT
from rowmill.layouts.pages.tables.addresses import link_on
from rowmill.page import Node, Page
from rowmill.sources import as_page
from rowmill.text.tokens import WORD

if TYPE_CHECKING:
    from rowmill.wrappers import Wrapper

_LONGEST_ITEM = 20_000  # Characters: the longest post, but not a page's whole layout at every level.
_MAIN_COLUMN = 0.3  # What a full column of the main table gains over the same texts mixed with others at a tag path.
_TIE_BREAK = 0.02  # What size, or a class in the path, adds among lists that are as like the seeds.
_CHARACTERS_SHOWN = 40
_ITEMS_SHOWN = 3
_SHORTEST_NAME = 10
_LONGEST_NAME = 80
_MAIN_TABLES = 4
_FULLNESS_POWER = 3
_LATER_TABLE_DIVISOR = 3


class FoundList:
    """The texts at one tag path, as `items`. `links` holds each item's address, or None."""

    def __init__(self, items: list[str], nodes: Sequence[Node], weight: float, *, is_column: bool = False) -> None:
        self.items = items
        self.score = weight
        # A page pickles, and its nodes do not.
        self._page, self._places, self._is_column = nodes[0].tree.page, [node.index for node in nodes], is_column

    @property
    def _nodes(self) -> list[Node]:
        return [self._page.nodes[at] for at in self._places]

    @cached_property
    def links(self) -> list[str | None]:
        pairs = zip(self._nodes, self.items, strict=True)
        return [link.link if (link := link_on(node, item)) else None for node, item in pairs]

    @cached_property
    def wrapper(self) -> "Wrapper":
        """Extracts the list from other pages of the template, as a column `text`, and `link` for a hotlist."""
        from rowmill.discover.saving import wrapper_of_column, wrapper_of_path  # Reading starts sooner without.

        nodes = self._nodes
        return wrapper_of_column(self._page, self.items, nodes) if self._is_column else wrapper_of_path(nodes)

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        shown = (repr(item[:_CHARACTERS_SHOWN]) for item in self.items[:_ITEMS_SHOWN])
        return f"<list of {len(self.items)}: {', '.join(shown)}, …>"


def find_lists(page: Page | PathLike, *, seeds: Iterable[str] | None = None) -> list[FoundList]:
    """Every list on the page, best first. `seeds` are values of the wanted kind, on the page or not."""
    page = as_page(page)
    found: dict[tuple[str, ...], FoundList] = {}
    for candidate in [*_columns(page), *_paths(page)]:
        known = found.setdefault(tuple(candidate.items), candidate)
        known.score = max(known.score, candidate.score)
    if not found and page.is_shell:
        raise InputError(page.shell_advice)
    wanted = Seeds([seeds] if isinstance(seeds, str) else [] if seeds is None else seeds)
    for one in found.values():
        size = _size(one, page)
        one.score = wanted.likeness(one.items) * (one.score + _TIE_BREAK * log2(1 + size)) if wanted else size
    return sorted(found.values(), key=lambda one: -one.score)


def _size(found: FoundList, page: Page) -> float:
    """Weigh a list by its different items. Names and titles count most: neither a digit or two, nor whole records."""
    items = found.items
    place = ASIDE_WEIGHT if analysis_of(page).is_aside(page.nodes[found._places[len(items) // 2]].element) else 1
    length = sorted(map(len, items))[len(items) // 2]
    return len(set(items)) * place * min(1, length / _SHORTEST_NAME, _LONGEST_NAME / length) * found.score


def _columns(page: Page) -> Iterator[FoundList]:
    """The columns of the main tables, which a tag path alone may mix with other texts."""
    for rank, (assembly, _) in enumerate(islice(assemblies(page), _MAIN_TABLES)):
        for column in text_columns(assembly):
            if len(column.cells) > 1:
                items = [cell.text for cell in column.cells.values()]
                nodes = [fill[0] if len(fill) == 1 else fill[0].parent or fill[0] for fill in column.fills.values()]
                fullness = (len(items) / len(assembly.records)) ** _FULLNESS_POWER
                gain = _MAIN_COLUMN * fullness / (_LATER_TABLE_DIVISOR if rank else 1)
                yield FoundList(items, nodes, 1 + gain, is_column=True)


def _paths(page: Page) -> Iterator[FoundList]:
    """Yield a list for each path of tags, with and without the classes of its last two elements."""
    outline = analysis_of(page).outline
    groups: dict[tuple[object, ...], list[Node]] = defaultdict(list)
    for node in page.nodes:
        if not node.is_text and node.parent and 0 < node.end - node.start < _LONGEST_ITEM:
            own, above = (steady_classes(one.attrs.get("class") or "")[:1] for one in (node, node.parent))
            for names in ((), (own,), (own, above)):
                groups[outline.path(node), *names].append(node)
    seen = set()
    for key, nodes in sorted(groups.items(), key=lambda group: -len(group[0])):
        nodes = [node for node in nodes if WORD.search(node.tree.text, node.start, node.end)]
        if len(nodes) > 1 and (extent := tuple((node.start, node.end) for node in nodes)) not in seen:
            seen.add(extent)
            yield FoundList([node.text for node in nodes], nodes, 1 + _TIE_BREAK * (len(key) - 1) * bool(key[-1]))
