"""`Corpus`: what a collection of tables says about cells."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from rowmill.corpus.counts import SIGNATURE_HASHES, Counts, find, spelling
from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.table import Table

Ints = NDArray[np.int64]

DEFAULT_PATH = Path(__file__).with_name("default.corpus")
_NO_SIGNATURE = 1 << 16


class Corpus:
    """Counts of cells, of the columns that they share and of n-grams. Make one with `build` or `load`."""

    def __init__(self, parts: Sequence[Counts], notes: Sequence[str] = ()) -> None:
        self._parts = list(parts)
        self.notes = list(notes)

    @classmethod
    def build(
        cls, tables: Iterable[PathLike | Table | Iterable[Sequence[object]]] | PathLike, *, encoding: str | None = None
    ) -> "Corpus":
        """Count tables: `Table`s, lists of rows, CSV, JSONL or Parquet files, folders of them, or harvests."""
        from rowmill.corpus.building import Counter
        from rowmill.sources.collections import tables_in

        counter = Counter()
        notes: list[str] = []
        for source in [tables] if isinstance(tables, str | os.PathLike) else tables:
            if isinstance(source, str | os.PathLike):
                for rows in tables_in(source, encoding, notes):
                    counter.add_table(rows)
            else:
                counter.add_table(source.rows if isinstance(source, Table) else source)
        counts = counter.finish()
        if not len(counts.ngram_keys):
            raise InputError("the tables hold no text to build a corpus from")
        if forgotten := counter.cells.forgotten + counter.ngrams.forgotten:
            notes.append(f"forgot {forgotten:,} of the rarest cells and n-grams, to keep memory bounded")
        return cls([counts], notes)

    @classmethod
    def load(cls, path: PathLike) -> "Corpus":
        """Open a saved corpus. It is checked once for damage, and memory-mapped."""
        return cls([Counts.load(path)])

    def save(self, path: PathLike) -> None:
        """Write the corpus as one file."""
        self._parts[0].save(path)

    def __repr__(self) -> str:
        tables, cells = sum(p.tables for p in self._parts), sum(len(p.cell_keys) for p in self._parts)
        return f"<Corpus of {tables:,} tables, {cells:,} distinct cells>"

    def __contains__(self, cell: str) -> bool:
        return bool(cell_counts(self, [crc32(spelling(cell))])[0][0])


@cache
def _default() -> Counts:
    return Counts.load(DEFAULT_PATH)


def beside_default(corpus: Corpus | None) -> Corpus:
    return Corpus([_default(), *(corpus._parts if corpus else ())])


def cell_counts(corpus: Corpus, keys: Sequence[int]) -> tuple[Ints, Ints]:
    """In how many columns each cell stands, and the signature of those columns."""
    wanted = np.array(keys, dtype=np.uint32)
    counts = np.zeros(len(wanted), np.int64)
    signatures = np.full((len(wanted), SIGNATURE_HASHES), _NO_SIGNATURE, np.int64)
    for part in corpus._parts:
        if len(part.cell_keys):
            places, found = find(part.cell_keys, wanted)
            counts += part.cell_counts[places] * found
            signatures[found] = np.minimum(signatures[found], part.signatures[places[found]])
    return counts, signatures


def ngram_counts(corpus: Corpus, keys: Sequence[int]) -> Ints:
    wanted = np.array(keys, dtype=np.uint32)
    counts = np.zeros(len(wanted), np.int64)
    for part in corpus._parts:
        if len(part.ngram_keys):
            places, found = find(part.ngram_keys, wanted)
            counts += part.ngram_counts[places] * found
    return counts


def run_counts(corpus: Corpus, words: Sequence[str], longest: int) -> Ints:
    """For each length and first word, in how many columns that run of words is a cell."""
    spelled = list(map(spelling, words))
    keys = [[0] * len(words)]
    for extra in range(longest):
        keys.append(list(map(crc32, (spelled[extra:] + [b""] * extra), keys[-1])))
    return cell_counts(corpus, [key for row in keys[1:] for key in row])[0].reshape(longest, -1)
