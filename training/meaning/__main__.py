"""python -m training.meaning DATA DOCUMENTS CACHE [names] [fields] [details]"""

import sys
from pathlib import Path
from random import Random

import torch

from rowmill.finish.naming.vectors import WEIGHTS
from training.meaning import namer
from training.meaning.material import Material

# For each kind of material: its weight in a batch, and the share of its tables that are narrowed to a few fields.
MIX = {"tables": (36, 0.7), "habits": (40, 0.15), "lists": (18, 0.1), "texts": (6, 0.2)}
STEPS = 1_500


def fit_names(material: Material) -> None:
    def examples(kind: str) -> list[namer.Example]:
        rng = Random(0)
        return material.kept(f"names-{kind}", lambda: [namer.example_of(one, rng) for one in getattr(material, kind)()])

    network = namer.fit([(examples(kind), *mix) for kind, mix in MIX.items()], STEPS)
    namer.save(network, WEIGHTS / "network.npz")


if __name__ == "__main__":
    torch.set_num_threads(1)
    given = Material(*map(Path, sys.argv[1:4]))
    given.cache.mkdir(exist_ok=True)
    steps = {"names": fit_names}
    for step in sys.argv[4:] or steps:
        steps[step](given)
