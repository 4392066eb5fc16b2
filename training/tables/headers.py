"""Fit the detector of header rows to the public tables: python -m training.tables.headers DATA"""

import json
import math
import random
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import train_tables
from rowmill.judge.rows.header_likeness import ROWS_LOOKED_AT, WEIGHTS, header_features, name_words
from training import forests

MOST_OF_A_SOURCE = 2_500  # Or Wikipedia's habits would drown those of databases and CSV files.
FEWEST_GROUPS = 6  # A word of fewer would tell the model which table it is looking at.
HELD_OUT_ONE_IN = 10
WITHOUT_WORDS = 0.3  # The share of cases shown as if in a language that the lexicon lacks.
SMALL_SOURCE_REPEATS = 3

Table = tuple[str, list[str], list[list[str]]]


def lexicon_of(tables: list[Table]) -> dict[str, float]:
    """Each group of related tables counts once for a word."""
    named, valued = defaultdict(set), defaultdict(set)
    for group, header, rows in tables:
        for groups, cells in ((named, header), (valued, rows[0])):
            for word in {word for cell in cells for word in name_words(cell[:60])}:
                groups[word].add(group)
    odds = {
        word: round(math.log((len(named[word]) + 1) / (len(valued[word]) + 1)), 1)
        for word in sorted({*named, *valued})
        if len(named[word]) + len(valued[word]) >= FEWEST_GROUPS
    }
    return {word: value for word, value in odds.items() if abs(value) >= 0.5}


def cases(table: Table, lexicon: dict[str, float], rng: random.Random) -> Iterator[tuple[dict[str, float], bool]]:
    """Some columns of a table, once under their header and twice under one of their rows."""
    _, header, rows = table
    kept = sorted(rng.sample(range(len(header)), min(len(header), rng.choice([1, 2, 2, 3, 3, 4, 5, 8, 12]))))
    style = rng.choice([str, str, str, str.upper, str.lower, lambda name: name.lower().replace(" ", "_")])
    recase = rng.choice([str] * 8 + [str.upper, str.lower])
    rows = [[recase(row[at]) for at in kept] for row in rows]
    words = {} if rng.random() < WITHOUT_WORDS else lexicon
    height = rng.choice([1, 2, 3, 4, 6, 10, ROWS_LOOKED_AT, ROWS_LOOKED_AT])
    other = rng.sample(rows, len(rows))
    names = [recase(style(header[at])) for at in kept]
    for first, below, is_header in ((names, rows, True), (rows[0], rows[1:], False), (other[0], other[1:], False)):
        if any(first):
            yield header_features(first, below[:height], words), is_header


def main(data: Path) -> None:
    rng = random.Random(0)
    by_source: dict[str, list[Table]] = defaultdict(list)
    for case in train_tables(data):
        header = [(name or "").strip() for name in case["header"] or ()]
        rows = [[(cell or "").strip() for cell in row] for row in case["rows"][:25] if len(row) == len(header)]
        if any(header) and len(rows) > 2:
            by_source[case["source"]].append((str(case["group"]), header, rows))
    sizes = Counter({source: len(tables) for source, tables in by_source.items()})

    def is_held_out(table: Table) -> bool:
        return zlib.crc32(table[0].encode()) % HELD_OUT_ONE_IN == 0

    lexicon = lexicon_of([table for tables in by_source.values() for table in tables if not is_held_out(table)])
    parts: dict[bool, list[tuple[dict[str, float], bool]]] = {True: [], False: []}
    for source, tables in by_source.items():
        chosen = rng.sample(tables, min(len(tables), MOST_OF_A_SOURCE))
        for table in chosen * (SMALL_SOURCE_REPEATS if sizes[source] < MOST_OF_A_SOURCE else 1):
            parts[is_held_out(table)] += cases(table, lexicon, rng)
    names = sorted(parts[False][0][0])
    matrices = {held: np.array([[row.get(n, 0) for n in names] for row, _ in parts[held]]) for held in parts}
    booster = forests.fit(matrices[False], [label for _, label in parts[False]], rounds=120)
    forests.save(booster, names, WEIGHTS / "header.npz")
    (WEIGHTS / "header_words.json").write_text(json.dumps(lexicon, ensure_ascii=False, separators=",:"), "utf-8")
    found, labels = booster.predict(matrices[True]) > 0.5, np.array([label for _, label in parts[True]])
    print(f"{len(labels)} held-out cases: {found[labels].mean():.3f} of headers found, ", end="")
    print(f"{found[~labels].mean():.3f} of rows taken for one; {len(lexicon)} words")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
