"""Rebuild the models that read documents: `roles`, then `cuts`, then `score`."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from random import Random

from benchmarks.common import referee
from rowmill.finish.cutting.choosing import FieldSetting
from rowmill.layouts.lines.roles.network import WEIGHTS, shipped_network
from training import real_lists
from training.documents import calibration, cuts, fitting, network
from training.documents.encoding import common_terms, encode
from training.documents.labelling import labelled_case
from training.documents.listings import listings
from training.documents.sampling import Sampler, is_held_out, real_cases
from training.quick import amount

_MADE_UP_DOCUMENTS = amount(11_000, quick=200)
_MADE_UP_FIELDS = amount(1_500, quick=40)
_LONG_DOCUMENTS = amount(500, quick=10)
_LONGEST_PAGE = 500
_STEPS = amount(10_000, quick=200)


def fit_roles(sampler: Sampler) -> None:
    pools = {
        0.04: (sampler.long_and_plain() for _ in range(_LONG_DOCUMENTS)),
        0.49: (sampler.made_up() for _ in range(_MADE_UP_DOCUMENTS)),
        0.17: sampler.natural(),
        0.13: sampler.bare_lists(),
        0.11: sampler.copied_pages(),
        0.06: sampler.real(),
    }
    vocabulary: dict[str, int] = {}
    encoded = [[encode(lines, vocabulary) for lines in pool if len(lines) > 2] for pool in pools.values()]
    terms, places = common_terms([document for pool in encoded for document in pool], vocabulary)
    network.export(fitting.fit(encoded, list(pools), places, _STEPS, sampler.work / "roles.pt"), terms, WEIGHTS)
    shipped_network.cache_clear()  # Reading the pages may have loaded the old one.


def fit_cuts(sampler: Sampler) -> None:
    documents = [labelled_case(case) for case in real_cases(sampler.labelled) if not is_held_out(case["source"])]
    pages = [lines for host, lines in listings(sampler.data, sampler.work) if not is_held_out(host)]
    lists = [cuts.of_list(real, at % 4 > 0) for at, real in enumerate(real_lists.load(sampler.data, part="train"))]
    pools: list[tuple[float, Iterable[tuple[list[cuts.Cuttable], FieldSetting]]]] = [
        (3, (field for lines in documents for field in cuts.of_document(lines))),
        (1, lists),
        (0.7, (field for lines in pages for field in cuts.of_document(lines))),
        (0.7, (sampler.made_up_field() for _ in range(_MADE_UP_FIELDS))),
    ]
    found = [(case, weight) for weight, pool in pools for field in pool for case in cuts.cases_of(*field)]
    found += [(case, 0.5) for rows, setting in lists for case in cuts.cases_of(rows, setting, blind=True)]
    cuts.fit_cuts(*zip(*found, strict=True))


def fit_score(sampler: Sampler) -> None:
    score = referee(sampler.data)["score_finished"]
    pages = {host: lines for host, lines in listings(sampler.data, sampler.work)[::-1] if len(lines) < _LONGEST_PAGE}
    copied = calibration.observed((calibration.case_of(own) for host, own in pages.items() if is_held_out(host)), score)
    calibration.fit_score(calibration.observed(real_cases(sampler.labelled), score), copied)


if __name__ == "__main__":
    steps = {"roles": fit_roles, "cuts": fit_cuts, "score": fit_score}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, which holds train/ and pages/")
    parser.add_argument("labelled", type=Path, help="the folder that training.real_documents wrote")
    parser.add_argument("work", type=Path, help="a folder for what is kept between runs")
    parser.add_argument("steps", nargs="*", default=list(steps), help=", ".join(steps))
    arguments = parser.parse_args()
    arguments.work.mkdir(exist_ok=True)
    shared = Sampler(arguments.data, arguments.labelled, arguments.work, Random(0))
    for step in arguments.steps:
        steps[step](shared)
