"""Everything that the models learn from. Each part is worked out once, and kept in a folder."""

import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from training import real_lists
from training.meaning import whole_files
from training.meaning.habits import HabitTable
from training.meaning.labelled import (
    LabelledDraft,
    from_document,
    from_list,
    from_tables,
    single_values,
    without_markup,
)
from training.meaning.listing_labels import labelled_listings
from training.meaning.pools import Pools, completed, gather
from training.meaning.questions import Case
from training.meaning.sources import stored
from training.quick import amount

Kept = TypeVar("Kept")

HABIT_TABLES = amount(12_000, quick=100)


@dataclass
class MeaningMaterial:
    data: Path
    documents: Path  # What `training.real_documents` wrote.
    whole_files: Path  # What `training.whole_files` wrote.
    cache: Path

    def kept(self, name: str, work_out: Callable[[], Kept]) -> Kept:
        path = self.cache / f"{name}.pkl"
        if not path.exists():
            path.write_bytes(pickle.dumps(work_out()))
        return pickle.loads(path.read_bytes())

    def tables(self) -> list[LabelledDraft]:
        return self.kept("tables", lambda: list(from_tables(self.data)))

    def habits(self, count: int = HABIT_TABLES, seed: int = 0) -> list[LabelledDraft]:
        pools, rng = self._pools(), Random(seed)
        return [HabitTable(pools, rng).labelled() for _ in range(count)]

    def classed_tables(self) -> list[LabelledDraft]:
        """Public tables with classes, as a page would have them, since pages show too few of the names."""
        pools, rng = self._pools(), Random(0)
        return [HabitTable(pools, rng).with_classes(table) for table in self.tables()[2::4]]

    def singles(self) -> list[LabelledDraft]:
        rng = Random(0)
        tables = [*self.few_tables(), *self.habits(amount(2_500, quick=40), seed=1)]
        return [single for table in tables for single in single_values(table, rng)]

    def few_tables(self) -> list[LabelledDraft]:
        return self.tables()[::4]

    def real_lists(self) -> list[real_lists.RealList]:
        return self.kept("real-lists", lambda: real_lists.load(self.data))

    def lists(self) -> list[LabelledDraft]:
        return [from_list(real) for real in self.real_lists()]

    def pages(self) -> list[LabelledDraft]:
        return self.kept("listings", lambda: [labelled for _, labelled in labelled_listings(self.data)])

    def pasted_pages(self) -> list[LabelledDraft]:
        """The pages' text columns with no markup, as they are when a page is copied."""
        return [without_markup(page) for page in self.pages()]

    def read_files(self) -> list[Case]:
        """Documents and whole files, as the product reads them."""
        return self.kept("read-files", lambda: [one for case in self._cases() for one in whole_files.read_case(case)])

    def files(self) -> list[LabelledDraft]:
        return [one for one in map(whole_files.labelled, self.read_files()) if any(one.names)]

    def texts(self) -> list[LabelledDraft]:
        return self.kept("labelled-files", lambda: [from_document(case) for case in self._cases()])

    def _pools(self) -> Pools:
        return self.kept("all-pools", lambda: completed(self.kept("pools", lambda: gather(self.data)), self.tables()))

    def _cases(self) -> Iterator[dict[str, Any]]:
        return chain(stored(self.documents, "train/*"), stored(self.whole_files, "train/*"))
