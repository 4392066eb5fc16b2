"""Fit the weights of ListExtract's three scores of field quality, on real lists with punctuation."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.common import split_f
from rowmill.lists.layout import cells_of
from rowmill.lists.listextract import Settings, split_lines
from rowmill.lists.listextract.settings import FITTED, is_punctuated
from training import real_lists
from training.quick import amount

CHOICES = {
    "corpus_support": (0.05, 0.15, 0.4, 1, 2),
    "type_support": (0.15, 0.4, 1, 2),
}
LISTS = amount(130, quick=5)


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
    weights = fit([case for case in real if is_punctuated(case[0])][:LISTS])
    FITTED.write_text(json.dumps(weights, indent=2) + "\n")
