"""Tells the detail pages that are not their records' own, by what their fellows have in common."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from rowmill.discover.blocks import LOGIN, block_of
from rowmill.layouts.pages.node_labels import label_of
from rowmill.page import Page
from rowmill.text.tokens import letters

_FRAME_TAGS = frozenset({"a", "nav", "footer", "aside", "button", "select"})
_LEVELS = 3  # Of elements around a text, which say what its place in the template is.
_LONGEST_CAPTION = 30
_NAME_LETTERS = range(4, 31)  # A listing may cut a longer name short.
_USUAL = 0.7  # Of the fellows. What so many have is part of their template.
_FEWEST_FELLOWS = 2
# The share of the template that a page must have.
_IF_SUSPECT, _IF_NAMELESS, _IF_NAMED = 0.8, 0.5, 0.15


class _Signs(NamedTuple):
    marks: set[int]
    block: str | None
    names_record: bool | None  # None if the listing has nothing to know the record by.
    text: int


class Fellows:
    """What the detail pages of a `listing` are like, as far as they have been read."""

    def __init__(self, listing: Page) -> None:
        self.listing = listing
        self._frame = set(_runs(listing))
        self._marks: Counter[int] = Counter()
        self._count = 0
        self._texts: Counter[int] = Counter()

    def faults(self, pages: Sequence[Page], names: Sequence[Sequence[str]]) -> list[str | None]:
        """What each page is, if it is not its record's. `names` are the texts that only that record has."""
        signs = list(map(self._signs, pages, names))
        self._texts.update(one.text for one in signs)
        plain = [one for one in signs if not one.block and (one.names_record or self._texts[one.text] == 1)]
        plain = plain or [one for one in signs if one.names_record and one.block != LOGIN]
        naming = [one for one in plain if one.names_record]
        for one in naming if len(naming) >= _FEWEST_FELLOWS else plain:
            self._marks.update(one.marks)
            self._count += 1
        usual = {mark for mark, count in self._marks.items() if count >= max(_USUAL * self._count, _FEWEST_FELLOWS)}
        return [self._fault(one, usual) for one in signs]

    def _fault(self, page: _Signs, usual: set[int]) -> str | None:
        likeness = len(page.marks & usual) / len(usual) if usual else None
        if page.block:
            is_own = page.block != LOGIN if likeness is None else likeness >= _IF_SUSPECT
            return None if is_own and (page.names_record or (page.names_record is None and usual)) else page.block
        if self._texts[page.text] > 1 and not page.names_record and (likeness or 0) < _IF_SUSPECT:
            return "the same for other records"
        least = _IF_NAMED if page.names_record else _IF_NAMELESS
        return "unlike the other detail pages" if likeness is not None and likeness < least else None

    def _signs(self, page: Page, names: Sequence[str]) -> _Signs:
        runs = [run for run in _runs(page) if run not in self._frame]
        marks = {place for place, _ in runs} | {hash(run) for run in runs if len(run[1]) <= _LONGEST_CAPTION}
        keys = [key for name in names if len(key := letters(name)[: _NAME_LETTERS[-1]]) in _NAME_LETTERS]
        shown = letters(f"{page.title or ''} {page.text}")
        names_record = any(key in shown for key in keys) if keys else None
        return _Signs(marks, block_of(page, self.listing), names_record, hash(page.text))


def _runs(page: Page) -> list[tuple[int, str]]:
    """Each run of text outside links and menus, with its place in the template."""
    runs, framed_until = [], 0
    for node in page.nodes:
        if node.tag in _FRAME_TAGS:
            framed_until = max(framed_until, node.stop)
        elif node.is_text and node.index >= framed_until:
            runs.append((hash(tuple(map(label_of, islice(node.ancestors(), _LEVELS)))), node.shown))
    return runs
