"""Everything that the models learn from. Each part is worked out once, and kept in a folder."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from training import real_lists
from training.meaning.habits import HabitTable
from training.meaning.labelled import LabelledDraft, from_document, from_list, from_tables, single_values
from training.meaning.listing_labels import labelled_listings
from training.meaning.pools import completed, gather
from training.meaning.sources import stored
from training.quick import amount

Kept = TypeVar("Kept")

HABIT_TABLES = amount(7_000, quick=100)


@dataclass
class MeaningMaterial:
    data: Path
    documents: Path  # What `training.real_documents` wrote.
    cache: Path

    def kept(self, name: str, work_out: Callable[[], Kept]) -> Kept:
        path = self.cache / f"{name}.pkl"
        if not path.exists():
            path.write_bytes(pickle.dumps(work_out()))
        return pickle.loads(path.read_bytes())

    def tables(self) -> list[LabelledDraft]:
        return list(from_tables(self.data))

    def habits(self, count: int = HABIT_TABLES, seed: int = 0) -> list[LabelledDraft]:
        pools = self.kept("all-pools", lambda: completed(self.kept("pools", lambda: gather(self.data)), self.tables()))
        rng = Random(seed)
        return [HabitTable(pools, rng).labelled() for _ in range(count)]

    def singles(self) -> list[LabelledDraft]:
        rng = Random(0)
        tables = [*self.few_tables(), *self.habits(amount(2_500, quick=40), seed=1)]
        return [single for table in tables for single in single_values(table, rng)]

    def few_tables(self) -> list[LabelledDraft]:
        return self.kept("few-tables", lambda: self.tables()[::4])

    def real_lists(self) -> list[real_lists.RealList]:
        return self.kept("real-lists", lambda: real_lists.load(self.data))

    def lists(self) -> list[LabelledDraft]:
        return [from_list(real) for real in self.real_lists()]

    def pages(self) -> list[LabelledDraft]:
        return self.kept("listings", lambda: [labelled for _, labelled in labelled_listings(self.data)])

    def cases(self) -> list[dict[str, Any]]:
        return list(stored(self.documents, "train/*"))

    def texts(self) -> list[LabelledDraft]:
        return [from_document(case) for case in self.cases()]
