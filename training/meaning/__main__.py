"""python -m training.meaning DATA DOCUMENTS WHOLE_FILES CACHE [blind] [fields] [details] [names]

The forests must learn how the naming network behaves on what it has not seen. So `blind` first fits one on a part of
the material, the forests are fitted with it on the rest, and `names` trains it on with all, to ship.
"""

import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import TypeVar

import torch

from rowmill.finish.naming import model
from rowmill.finish.naming.vectors import WEIGHTS
from training.meaning import detail_pages, detailer, fact_sheets, namer, network, picker, questions
from training.meaning.labelled import some_of
from training.meaning.material import MeaningMaterial
from training.meaning.sources import stored
from training.quick import amount

Item = TypeVar("Item")

# For each kind of material: its weight in a batch, and the share of its tables that are narrowed to a few fields.
MIX = {
    "tables": (28, 0.7),
    "classed_tables": (6, 0.7),
    "habits": (44, 0.15),
    "singles": (32, 0),
    "lists": (18, 0.1),
    "texts": (7, 0.2),
    "files": (5, 0.1),
    "pages": (12, 0.15),
    "pasted_pages": (6, 0.15),
}
REAL = ("lists", "texts", "files", "pages", "pasted_pages")
VARIANTS = 4  # Of each real table, with other rows.
STEPS, FURTHER_STEPS = amount(2_500, quick=40), amount(1_600, quick=10)
RUNS = 2  # Of the further steps.
WEB_SHARES = {"product": 1, "recipe": 0.5, "business": 0.6, "contact": 1}
BLOCK = 25  # Neighbours are often of one site, so they stay on one side.


def part(items: Sequence[Item], *, seen: bool, block: int = BLOCK) -> list[Item]:
    """The third that the blind network learns from, or the rest."""
    return [item for at, item in enumerate(items) if (at // block % 3 == 0) == seen]


def fit_names(material: MeaningMaterial, *, blind: bool = False) -> None:
    def examples(kind: str) -> list[namer.NamingExample]:
        rng, found = Random(0), getattr(material, kind)()
        if kind in REAL:
            found = [some_of(one, rng) if variant else one for one in found for variant in range(VARIANTS)]
        return [namer.example_of(one, rng) for one in found]

    sources = []
    for kind, (weight, narrowed) in MIX.items():
        own = material.kept(f"names-{kind}", lambda kind=kind: examples(kind))
        if blind and kind in REAL:
            own, weight = part(own, seen=True, block=BLOCK * VARIANTS), weight // 2
        sources.append(([example for example in own if example.names], weight, narrowed))
    families = set().union(*(item.families for own, _, _ in sources for example in own for item in example.evidence))
    checkpoint = material.cache / "blind.pt"
    if blind:
        trained = namer.fit(sources, STEPS)
        torch.save(trained.state_dict(), checkpoint)
    else:
        start = torch.load(checkpoint)
        trained = namer.averaged([namer.fit(sources, FURTHER_STEPS, start, seed) for seed in range(1, RUNS + 1)])
    network.export(trained, families, material.cache if blind else WEIGHTS)


def fit_fields(material: MeaningMaterial) -> None:
    rng = Random(0)
    lists = (case for real in part(material.real_lists(), seen=False) for case in questions.of_list(real))
    files = part(material.read_files(), seen=False)
    beheaded = (questions.beheaded(case, rng) for case in files)
    pages = (case for labelled in part(material.pages(), seen=False) for case in questions.of_page(labelled))
    made = [*material.habits(amount(500, quick=20), seed=2), *material.few_tables()[::10]]
    tables = (case for table in made for case in questions.of_table(table, rng))
    picker.fit([
        *material.kept("fields-lists", lambda: list(picker.examples_of(lists, 2, 1))),
        *material.kept("fields-files", lambda: list(picker.examples_of(files, 3, 1))),
        *material.kept("fields-beheaded", lambda: list(picker.examples_of(beheaded, 1, 1))),
        *material.kept("fields-pages", lambda: list(picker.examples_of(pages, 3, 1))),
        *material.kept("fields-tables", lambda: list(picker.examples_of(tables, 1, 0.6))),
    ])  # fmt: skip


def fit_details(material: MeaningMaterial) -> None:
    rng = Random(0)

    def web() -> list[picker.Pairs]:
        # Articles are most of the labelled pages, and the least in need.
        pages = (
            page for page in stored(material.data, "pages/web-*") if rng.random() < WEB_SHARES.get(page["kind"], 0.3)
        )
        return list(detailer.examples_of((case for page in pages for case in detail_pages.of_web_page(page, rng)), 1))

    def wikipedia() -> list[picker.Pairs]:
        pages = islice(stored(material.data, "pages/wikipedia"), 0, None, 5)
        return list(detailer.examples_of((case for page in pages for case in detail_pages.of_wikipedia(page, rng)), 1))

    def sheets() -> list[picker.Pairs]:
        hosts = [page["html"] for page in stored(material.data, "pages/web-00") if fact_sheets.is_a_host(page["html"])]
        tables = [*material.habits(amount(1_000, quick=20), seed=3), *material.few_tables()[1::8]]
        cases = (case for table in tables for case in fact_sheets.of_row(table, rng.choice(hosts), tables, rng))
        return list(detailer.examples_of(cases, 1))

    detailer.fit(
        [pairs for make in (web, wikipedia, sheets) for pairs in material.kept(f"details-{make.__name__}", make)]
    )


if __name__ == "__main__":
    torch.set_num_threads(1)
    given = MeaningMaterial(*map(Path, sys.argv[1:5]))
    given.cache.mkdir(exist_ok=True)
    model.WEIGHTS = given.cache
    steps = {
        "blind": lambda material: fit_names(material, blind=True),
        "fields": fit_fields,
        "details": fit_details,
        "names": fit_names,
    }
    for step in sys.argv[5:] or steps:
        steps[step](given)
