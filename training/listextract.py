"""Fit the weights of ListExtract's three scores of field quality, on real lists and on tables joined by spaces."""

import argparse
import json
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean

from benchmarks.common import split_f, train_tables
from rowmill.lists.layout import cells_of
from rowmill.lists.listextract import Settings, split_lines
from rowmill.lists.listextract.settings import FITTED, is_punctuated
from rowmill.text.tokens import WORD, collapse
from training import real_lists
from training.splitter.tables import is_held_out

CHOICES = {
    "corpus_support": (0.05, 0.15, 0.4, 1, 2),
    "type_support": (0.15, 0.4, 1, 2),
    "cohesiveness": (0.2, 0.5, 0.8),
}
LISTS_OF_EACH_KIND = 130
TABLE_ROWS = 10


def joined_tables(data):
    """Those that the corpus leaves out, as it does a user's."""
    held_out = (table for table in train_tables(data) if is_held_out(table["group"]))
    for table in islice(held_out, 0, None, 5):
        rows = [[collapse(cell or "") for cell in row] for row in table["rows"][:TABLE_ROWS]]
        lines = [collapse(" ".join(row)) for row in rows]
        if len(rows) > 4 and all(WORD.search(line) and len(line) < 120 for line in lines):
            yield lines, rows


def mean_f(cases, settings):
    return fmean(
        split_f(list(map(cells_of, lines, split_lines(lines, settings=settings).rows)), rows) for lines, rows in cases
    )


def fit(cases):
    """One weight at a time. The language model's stays at 1, since only the ratios matter."""
    best = Settings()
    for name, values in CHOICES.items():
        figures = {value: mean_f(cases, replace(best, **{name: value})) for value in values}
        best = replace(best, **{name: max(figures, key=figures.get)})
        print(name, {value: round(figure, 3) for value, figure in figures.items()}, flush=True)
    return {name: getattr(best, name) for name in CHOICES}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, which holds train/ and pages/")
    data = parser.parse_args().data
    real = [(case.lines, case.rows()) for case in real_lists.load(data)[::5] if len(case.names) > 1]
    tables = list(joined_tables(data))
    weights = {
        "punctuated": fit([case for case in real if is_punctuated(case[0])][:LISTS_OF_EACH_KIND]),
        "spaced": fit([case for case in tables + real if not is_punctuated(case[0])][:LISTS_OF_EACH_KIND]),
    }
    FITTED.write_text(json.dumps(weights, indent=2) + "\n")
