"""Counting tables in bounded memory."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from zlib import crc32

import numpy as np

from rowmill import limits
from rowmill.corpus.counts import SIGNATURE_HASHES, Counts, Keys, Small, ngram_keys, spelling
from rowmill.text.tokens import words

_BATCH_KEYS = 2_000_000
_COLUMN_ROWS = 20_000  # A longer column counts as several.
_LONGEST_CELL_WORDS = 12
_MOST_COUNTED = np.iinfo(np.uint16).max
_SIGNATURE_FACTORS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], dtype=np.uint32)


class _Tally:
    """Keys with counts, and perhaps signatures. Past `capacity` the rarest are forgotten, and counted."""

    def __init__(self, signature_hashes: int, capacity: int) -> None:
        self.keys: Keys = np.zeros(0, np.uint32)
        self.counts: Small = np.zeros(0, np.uint16)
        self.signatures: Small = np.zeros((0, signature_hashes), np.uint16)
        self.capacity, self.forgotten = capacity, 0
        self.waiting, self.columns = array("I"), array("I")

    def settle(self) -> None:
        fresh = np.array(self.waiting, np.uint32)
        hashes = np.zeros((len(fresh), 0), np.uint16)
        if self.signatures.shape[1]:
            mixed = np.array(self.columns, np.uint32)[:, None] * _SIGNATURE_FACTORS
            hashes = ((mixed ^ mixed >> 15) * _SIGNATURE_FACTORS[0] >> 16).astype(np.uint16)
        self.waiting, self.columns = array("I"), array("I")
        if len(fresh):
            keys = np.concatenate([self.keys, fresh])
            order = np.argsort(keys, kind="stable")
            self.keys, starts = np.unique(keys[order], return_index=True)
            counts = np.concatenate([self.counts, np.ones(len(fresh), np.uint32)])[order]
            self.counts = np.minimum(np.add.reduceat(counts, starts), _MOST_COUNTED).astype(np.uint16)
            self.signatures = np.minimum.reduceat(np.concatenate([self.signatures, hashes])[order], starts)
        self.keep(self.capacity)

    def keep(self, most: int) -> None:
        if len(self.keys) > most:
            self.forgotten += len(self.keys) - most
            kept = np.sort(np.argsort(~self.counts, kind="stable")[:most])
            self.keys, self.counts, self.signatures = (self.keys[kept], self.counts[kept], self.signatures[kept])


class Counter:
    def __init__(self) -> None:
        self.cells = _Tally(SIGNATURE_HASHES, limits.CORPUS_ENTRIES)
        self.ngrams = _Tally(0, limits.CORPUS_ENTRIES)
        self.tables = 0

    def add_table(self, rows: Iterable[Sequence[object]]) -> None:
        self.tables += 1
        remaining = iter(rows)
        while chunk := list(islice(remaining, _COLUMN_ROWS)):
            for column in zip_longest(*chunk):
                self.add_column({str(cell) for cell in column if cell is not None})

    def add_column(self, cells: set[str]) -> None:
        keys = set()
        for cell in cells:
            parts = self.add_text(cell)
            # A number's type vouches for it, and any run of digits would be some table's cell.
            if 0 < len(parts) <= _LONGEST_CELL_WORDS and not (spelled := b"".join(parts)).isdigit():
                keys.add(crc32(spelled))
        self.cells.waiting.extend(keys)
        self.cells.columns.extend([sum(keys) & 0xFFFFFFFF] * len(keys))
        if len(self.cells.waiting) > _BATCH_KEYS:
            self.cells.settle()

    def add_text(self, text: str) -> list[bytes]:
        parts = list(map(spelling, words(text)))
        for keys in ngram_keys(parts):
            self.ngrams.waiting.extend(keys)
        if len(self.ngrams.waiting) > _BATCH_KEYS:
            self.ngrams.settle()
        return parts

    def finish(self, most_cells: int = limits.CORPUS_ENTRIES, most_ngrams: int = limits.CORPUS_ENTRIES) -> Counts:
        for tally, most in ((self.cells, most_cells), (self.ngrams, most_ngrams)):
            tally.settle()
            tally.keep(most)
        cells, ngrams = self.cells, self.ngrams
        return Counts(cells.keys, ngrams.keys, cells.counts, ngrams.counts, cells.signatures, self.tables)
