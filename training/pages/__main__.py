"""python -m training.pages DATA: fit both models, and print their figures on sites kept out of a fit."""

import json
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rowmill.layouts.pages.regions import ranking
from rowmill.layouts.pages.tables import junk, score
from rowmill.layouts.pages.tables.finding import LEAST_CHANCE
from training import forests
from training.pages import columns, material, regions

WEAK_EVERY = 8  # One article or Wikipedia page in so many gives weak labels. More would drown the others.
SETTINGS = {"objective": "multiclass", "num_class": 3, "num_leaves": 12, "max_depth": 5, "lambda_l2": 3}


class Group(NamedTuple):
    """The cases of one page."""

    features: list[dict]
    classes: list[int]
    weight: float
    site: str


def is_drawn(case):
    return int(case["id"], 16) % WEAK_EVERY == 0


def region_cases(case, labels):
    if case["id"] in labels:
        found = regions.labelled(case, labels[case["id"]])
    elif is_drawn(case) and case.get("kind") == "article":
        found = regions.of_article(case)
    elif is_drawn(case) and "host" not in case:
        found = regions.of_encyclopedia(case)
    else:
        found = []
    return (Group(*one, material.site_of(case)) for one in found if one[0])


def fit_and_save(groups, path, **settings):
    """Save the fit to all the cases. Gives each page with the chances of a fit without its site."""
    rows = [row for group in groups for row in group.features]
    names, _ = forests.features_of(rows)
    matrix = forests.matrix_of(rows, names)
    classes, weights, sites = zip(*((one, g.weight, g.site) for g in groups for one in g.classes), strict=True)
    settings |= {**SETTINGS, "weights": np.array(weights)}
    forests.save(forests.fit(matrix, classes, **settings), names, path)
    chances = forests.out_of_fold(matrix, classes, sites, **settings)
    ends = np.cumsum([len(group.classes) for group in groups])
    return list(zip(groups, np.split(chances, ends[:-1]), strict=True))


def fit_regions(groups):
    tried = fit_and_save(groups, ranking.WEIGHTS, rounds=120, min_data_in_leaf=15, feature_fraction=0.3)
    listings = [(g, chances) for g, chances in tried if g.weight == 1 and regions.MAIN in g.classes]
    right = sum(g.classes[chances[:, regions.MAIN].argmax()] == regions.MAIN for g, chances in listings)
    calibrate([(group, chances) for group, chances in tried if group.weight == 1])
    by_size = sum(g.classes[0] == regions.MAIN for g, _ in listings)
    print(f"regions: of {len(listings)} unseen pages, the table is first on {right}; by size alone, on {by_size}")


def calibrate(tried):
    """The power of doubt that best explains, on unseen listings, whether the first region has the right rows."""
    firsts = [
        (group.classes[at := chances[:, regions.MAIN].argmax()], chances[at, regions.NONE]) for group, chances in tried
    ]

    firsts = [(kind, doubt) for kind, doubt in firsts if doubt < 1 - LEAST_CHANCE]  # `tabulate` offers no others.

    def likelihood(power):
        return sum(np.log(doubt**power if kind == regions.NONE else 1 - doubt**power) for kind, doubt in firsts)

    boldness = float(max(np.arange(10, 41) / 10, key=likelihood))
    score.CALIBRATION.write_text(json.dumps({"boldness": boldness}) + "\n")
    print(f"boldness: {boldness}")


def column_cases(case, region_labels, labels):
    if case["id"] not in labels:
        return []
    found = columns.labelled(case, material.spans(region_labels[case["id"]]["main"]), labels[case["id"]])
    return [Group(*one, material.site_of(case)) for one in found if one[0]]


def fit_columns(groups):
    tried = fit_and_save(groups, junk.WEIGHTS, rounds=110, min_data_in_leaf=8, feature_fraction=0.3)
    pairs = [
        (label == 0, chance >= 0.5)
        for group, chances in tried
        for label, chance in zip(group.classes, chances[:, 0], strict=True)
        if group.weight == 1
    ]
    print(
        f"columns: of {len(pairs)} on unseen pages, {sum(label for label, _ in pairs)} are junk; "
        f"{pairs.count((True, False))} of those are kept, and {pairs.count((False, True))} others are dropped"
    )


if __name__ == "__main__":
    region_labels, column_labels = material.labels("regions"), material.labels("columns")
    cases = [case for case in material.pages(Path(sys.argv[1])) if case["id"] in region_labels or is_drawn(case)]
    fit_regions([group for case in cases for group in region_cases(case, region_labels)])
    fit_columns([group for case in cases for group in column_cases(case, region_labels, column_labels)])
