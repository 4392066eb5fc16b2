"""`ListIndex`: which lists, columns, rows, headings and pages each name appears in."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any, TypeVar

from rowmill.errors import InputError, LimitError
from rowmill.evidence.index.mentions import PageLists, page_lists, table_lists
from rowmill.evidence.index.names import name_key
from rowmill.evidence.index.neighbourhood import Neighbourhood, look_up
from rowmill.evidence.index.recommending import Catalogue, companions
from rowmill.evidence.index.store import Store
from rowmill.files import PathLike, storable
from rowmill.lists.examples import as_line
from rowmill.memory import no_collecting
from rowmill.page import Page
from rowmill.sources import iter_pages
from rowmill.sources.harvests import harvested_tables, is_harvest
from rowmill.table import Table

Label = TypeVar("Label", bound=Hashable)
Sources = Iterable[Page | PathLike] | Page | PathLike

_SHOWN_NEIGHBOURS = 5


class ListIndex:
    """Things that appear in the same lists are alike. Make one with `build` or `load`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._catalogue: tuple[object, Catalogue] | None = None
        self.notes: list[str] = []

    @classmethod
    def build(cls, pages: Sources, *, encoding: str | None = None) -> "ListIndex":
        """Index pages: `Page`s, files, URLs, folders, WARC files or harvests. `notes` counts what was skipped."""
        index = cls(Store.new())
        index.add(pages, encoding=encoding)
        return index

    @classmethod
    def load(cls, path: PathLike) -> "ListIndex":
        """Open a saved index. The file is checked for damage, and then only what a question needs is read."""
        return cls(Store.open(path))

    def save(self, path: PathLike) -> None:
        """Write the index as one file."""
        self._store.save(path)

    def add(self, pages: Sources, *, encoding: str | None = None) -> None:
        """Index more pages. One that is there already is skipped."""
        self._catalogue = None
        if repeats := self._store.add(self._read(pages, encoding)):
            self.notes.append(f"skipped {repeats:,} pages that the index has already")

    def _read(self, sources: Sources, encoding: str | None) -> Iterator[tuple[str, PageLists]]:
        for source in [sources] if isinstance(sources, str | os.PathLike | Page) else sources:
            if not isinstance(source, Page) and is_harvest(source):
                for table in harvested_tables(source):
                    yield _digest(repr([table["url"], table["rows"]])), table_lists(table)
                continue
            for page in iter_pages([source], encoding=encoding, skipped=self.notes):
                try:
                    with no_collecting():
                        lists = page_lists(page)
                    yield _digest(f"{page.url} {page.html}"), lists
                except LimitError as error:
                    self.notes.append(f"skipped a page: {error}")

    def __contains__(self, name: object) -> bool:
        """Whether any page mentions the name."""
        return isinstance(name, str) and look_up(self._store, _names(name)) != [None]

    def __repr__(self) -> str:
        pages, names = (self._store.query(f"SELECT coalesce(max(id), 0) FROM {t}")[0][0] for t in ("pages", "names"))
        return f"<ListIndex of {pages:,} pages, {names:,} names>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_catalogue": None}

    def __deepcopy__(self, memo: object) -> "ListIndex":
        return self  # scikit-learn clones a transformer's parameters for each fold.

    def features(self, names: Iterable[str]) -> Any:
        """A SciPy sparse matrix with a row for each name. A column means the same in every call."""
        from rowmill.evidence.index.features import feature_matrix

        return feature_matrix(Neighbourhood(self._store, _names(names)))

    def transformer(self) -> Any:
        """A scikit-learn transformer from names to their features, for a `Pipeline`."""
        from rowmill.evidence.index.transformer import ListFeatures

        return ListFeatures(self)

    def classify(self, names: Iterable[str], *, examples: Mapping[str, Label]) -> list[Label]:
        """A label for each name, in order. One that no page mentions gets a guess from its spelling."""
        from rowmill.evidence.index.classifying import blocks_of, classify

        names, examples = _names(names), dict(examples)
        labels = list(dict.fromkeys(examples.values()))
        if not labels:
            raise InputError('classify needs examples, such as {"Miles Davis": "jazz"}')
        if len(labels) == 1 or not names:
            return labels * len(names)
        blocks = blocks_of(Neighbourhood(self._store, [*_names(examples), *names]), labels)
        guesses = classify(blocks, [labels.index(label) for label in examples.values()])
        return [examples.get(name, labels[guess]) for name, guess in zip(names, guesses, strict=True)]

    def recommend(
        self,
        liked: Iterable[str],
        *,
        among: Iterable[str] | None = None,
        top: int = 10,
        ratings: Iterable[tuple[Hashable, str]] = (),
    ) -> list[str]:
        """Names for someone who likes these. `ratings` are pairs of a real user and a name that they like."""
        liked, ratings = _names(liked), list(ratings)
        if among is None:
            offered = [*self.expand(liked, top=20 * _count(top)), *(name for _, name in ratings)] if ratings else None
            if offered is None:
                return self.expand(liked, top=top)
        else:
            offered = _names(among)
        by_key = {name_key(name): name for name in reversed(offered)}
        outside = [name for name in liked if name_key(name) not in by_key]
        names = list(dict.fromkeys([*offered, *outside]))
        if self._catalogue is None or self._catalogue[0] != (names, ratings):
            self._catalogue = (names, ratings), Catalogue(self._store, names, _users(names, ratings))
        liked_keys = set(map(name_key, liked))
        taken = {at for at, name in enumerate(names) if name_key(name) in liked_keys}
        scores = self._catalogue[1].scores(sorted(taken))
        return [names[at] for at in (-scores).argsort(kind="stable").tolist() if at not in taken][: _count(top)]

    def expand(self, seeds: Iterable[str], *, top: int = 10) -> list[str]:
        """More names of the seeds' kind, best first. There are none if no page mentions a seed."""
        best = [name for name, _ in companions(self._store, _names(seeds), _count(top))]
        spellings = self._store.spellings(best)
        return [spellings[name] for name in best if name in spellings]

    def support(self, name: str, *, beside: Iterable[str] = (), top: int = 5) -> Table:
        """The lists that hold a name, those with the most of the names `beside` it first: an answer's evidence."""
        around = Neighbourhood(self._store, _names(name))
        others = _names(beside)
        wanted = {
            at: other for at, other in zip(look_up(self._store, others), others, strict=True) if at not in around.ids
        }
        lists = [context for context in around.contexts.values() if context.kind != "row"]
        found = [(context, [wanted[at] for at in context.members.tolist() if at in wanted]) for context in lists]
        found.sort(key=lambda pair: (-len(pair[1]), len(pair[0].members)))
        rows = [
            [
                around.pages[c.page][0],
                " > ".join(filter(None, (c.heading, c.text))) or None,
                str(len(c.members)),
                shared[:_SHOWN_NEIGHBOURS] or None,
            ]
            for c, shared in found[: _count(top)]
        ]
        return Table(rows, ["page", "heading", "items", "beside"])


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _names(names: Iterable[object]) -> list[str]:
    return [storable(as_line(name)) for name in ([names] if isinstance(names, str) else names)]


def _count(top: int) -> int:
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    return top


def _users(names: Sequence[str], ratings: Sequence[tuple[Hashable, str]]) -> list[list[int]]:
    places = {name_key(name): at for at, name in enumerate(names)}
    users: dict[Hashable, set[int]] = defaultdict(set)
    for user, name in ratings:
        if (at := places.get(name_key(name))) is not None:
            users[user].add(at)
    return [sorted(items) for items in users.values()]
