"""Fit the naming network."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from rowmill.finish.naming.evidence import (
    SLOTS,
    SURROUNDINGS,
    VECTORS,
    Evidence,
    context_vector,
    evidence_of,
    surroundings,
)
from rowmill.finish.naming.vectors import SIZE, WEIGHTS, phrase_vector
from rowmill.finish.naming.vocabulary import entry_of, listed, nearness, vocabulary
from training.meaning.labelled import LabelledDraft

MARK_SIZE, ALONE, SHOWN, TOGETHER = 96, 256, 64, 320
TABLES_AT_ONCE = 96
NEAR_ENOUGH = 0.86  # A header this near to a name of the vocabulary counts as that name.
CAPTIONED = 0.06  # The share of fields that are shown with a word for their name, as a header or caption would be.
BLUR = 0.25
SHARPNESS = 14.0
UNKNOWN = -100


class NamingNetwork(nn.Module):
    """As `rowmill.finish.naming.model` runs it."""

    def __init__(self) -> None:
        super().__init__()
        self.marks = nn.EmbeddingBag(SLOTS, MARK_SIZE, mode="sum", sparse=True)
        nn.init.normal_(self.marks.weight, std=0.01)
        self.alone = nn.Linear(VECTORS * SIZE + MARK_SIZE, ALONE)
        self.shown = nn.Linear(ALONE, SHOWN)
        self.together = nn.Linear(ALONE + 3 * SHOWN + SIZE + SURROUNDINGS, TOGETHER)
        self.names = nn.Linear(TOGETHER, len(vocabulary().names))
        self.direction = nn.Linear(TOGETHER, SIZE)
        self.name_in, self.name_out = nn.Linear(SIZE, SIZE), nn.Linear(SIZE, SIZE)

    def forward(self, tables: Sequence["NamingExample"]) -> tuple[torch.Tensor, torch.Tensor]:
        evidence = [item for table in tables for item in table.evidence]
        slots = torch.from_numpy(np.concatenate([item.slots for item in evidence])).long()
        weights = torch.from_numpy(np.concatenate([item.weights for item in evidence]))
        starts = torch.tensor([0, *(len(item.slots) for item in evidence[:-1])]).cumsum(0)
        marks = self.marks(slots, starts, weights * (torch.rand(len(slots)) > 0.15) / 0.85)
        vectors = torch.from_numpy(np.stack([item.vectors for item in evidence])).float()
        # Whole vectors are hidden at times, and the rest blurred, or the few real lists would be learned by heart.
        vectors = vectors.view(-1, VECTORS, SIZE) * (torch.rand(len(vectors), VECTORS, 1) > 0.1)
        vectors = (vectors + BLUR * vectors.norm(dim=2, keepdim=True) * (torch.rand(vectors.shape) - 0.5)).flatten(1)
        alone = _dropped(self.alone(torch.cat([vectors, marks], 1)).relu(), 0.15)
        shown = torch.cat([self.shown(alone).relu(), torch.zeros(1, SHOWN)])
        widest = max(len(table.evidence) for table in tables)
        near, first = [], 0
        for table in tables:
            places = range(first, first := first + len(table.evidence))
            for at in places:
                others = [other for other in places if other != at]
                sides = [side if side in places else -1 for side in (at - 1, at + 1)]
                near.append(sides + others + [-1] * (widest - len(others)))
        around = shown[torch.tensor(near)]
        rest = torch.from_numpy(np.concatenate([table.surroundings for table in tables]))
        inputs = [alone, around[:, 0], around[:, 1], around[:, 2:].amax(1), rest]
        together = _dropped(self.together(torch.cat(inputs, 1)).relu(), 0.15)
        return self.names(together), functional.normalize(self.direction(together))

    def name_directions(self, vectors: torch.Tensor) -> torch.Tensor:
        return functional.normalize(vectors + self.name_out(self.name_in(vectors).relu()))


def _dropped(values: torch.Tensor, share: float) -> torch.Tensor:
    return values * (torch.rand(values.shape) > share) / (1 - share)


@dataclass
class NamingExample:
    evidence: list[Evidence]
    context: np.ndarray
    names: list[str]
    surroundings: np.ndarray = field(default_factory=lambda: np.zeros(0))


def example_of(labelled: LabelledDraft, rng: Random) -> NamingExample:
    evidence = []
    for own, name in zip(labelled.draft.fields, labelled.names, strict=True):
        item = evidence_of(replace(own, caption=other_word(name, rng)) if rng.random() < CAPTIONED else own)
        arrays = np.array(item.slots, np.int16), np.array(item.weights, np.float32)
        evidence.append(Evidence(item.vectors.astype(np.float16), *arrays, item.shape, item.sizes))
    return NamingExample(evidence, context_vector(labelled.draft), labelled.names)


@cache
def _synonyms(entry: tuple[int, int]) -> list[str]:
    """English ones three times as often as the others."""
    words = [word for word in vocabulary().by_word if entry_of(word) == entry]
    return words + [word for word in words if word in _english()] * 2


@cache
def _english() -> set[str]:
    return set(re.split(r"[,;:<\n] ?", (WEIGHTS.parent / "names.txt").read_text("utf-8").replace(" <", "<")))


def other_word(name: str, rng: Random) -> str:
    """The name, or half of the time another word for it, or for what it is a kind of."""
    if not (entry := entry_of(name)) or rng.random() < 0.5:
        return name
    return rng.choice(_synonyms(entry if rng.random() < 0.7 else (entry[0], 0)))


def varied(example: NamingExample, rng: Random, narrowed: float) -> NamingExample:
    """With its title hidden or not, and at times with only a few of its fields, as a list would have."""
    places = list(range(len(example.names)))
    if len(places) > 2 and rng.random() < narrowed:
        places = sorted(rng.sample(places, rng.randint(2, min(4, len(places) - 1))))
        if rng.random() < 0.3:
            places.append(places.pop(0))
    evidence = [example.evidence[at] for at in places]
    around = np.array([surroundings(item, evidence[:at], evidence[at + 1 :]) for at, item in enumerate(evidence)])
    context = np.tile(example.context * (rng.random() < 0.45), (len(places), 1))
    names = [example.names[at] for at in places]
    return NamingExample(evidence, example.context, names, np.hstack([context, around]).astype(np.float32))


def class_of(name: str) -> int:
    if (exact := listed(name)) is not None:
        return exact
    near = nearness(name)
    return int(near.argmax()) if name and near.max() >= NEAR_ENOUGH else UNKNOWN


def fit(
    sources: Sequence[tuple[Sequence[NamingExample], int, float]], steps: int, start: Path | None = None
) -> NamingNetwork:
    """`sources` has, for each kind of material, its examples, its weight and the share of them to narrow."""
    rng = Random(0)
    torch.manual_seed(0)
    network = _loaded(start) if start else NamingNetwork()
    counts = Counter(name for examples, _, _ in sources for example in examples for name in example.names if name)
    classes = {name: class_of(name) for name in counts} | {"": UNKNOWN}
    number = vocabulary().by_word["number"]
    dense = torch.optim.AdamW([p for name, p in network.named_parameters() if name != "marks.weight"], weight_decay=0.3)
    sparse = torch.optim.SparseAdam([network.marks.weight])
    for step in range(steps):
        for optimizer in (dense, sparse):
            optimizer.param_groups[0]["lr"] = (2.5e-3 if start else 4e-3) * min((step + 1) / 50, 1 - step / steps)
            optimizer.zero_grad()
        drawn = rng.choices(sources, [weight for _, weight, _ in sources], k=TABLES_AT_ONCE)
        tables = [varied(rng.choice(examples), rng, narrowed) for examples, _, narrowed in drawn]
        names = [name for table in tables for name in table.names]
        shapes = [item.shape for table in tables for item in table.evidence]
        targets = [
            number if classes[name] == UNKNOWN and shape == "9" else classes[name]
            for name, shape in zip(names, shapes, strict=True)
        ]
        logits, directions = network(tables)
        loss = functional.cross_entropy(logits, torch.tensor(targets), label_smoothing=0.01)
        words = [other_word(name, rng) if rng.random() < 0.3 else name for name in names]
        distinct = {word: at for at, word in enumerate(dict.fromkeys(filter(None, words)))}
        wanted = network.name_directions(torch.from_numpy(np.stack([phrase_vector(word) for word in distinct])))
        places = torch.tensor([distinct.get(word, UNKNOWN) for word in words])
        (loss + 0.6 * functional.cross_entropy(SHARPNESS * directions @ wanted.T, places)).backward()
        dense.step()
        sparse.step()
        if step % 500 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    return network


def _loaded(path: Path) -> NamingNetwork:
    arrays, network = dict(np.load(path)), NamingNetwork()
    arrays["marks.weight"] = arrays.pop("marks") * arrays.pop("mark_scale")
    network.load_state_dict({name: torch.from_numpy(array).float() for name, array in arrays.items()})
    return network


def save(network: NamingNetwork, path: Path) -> None:
    arrays = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    marks = arrays.pop("marks.weight")
    scale = np.abs(marks).max() / 127
    halves = {name: array.astype(np.float16) for name, array in arrays.items()}
    np.savez(path, marks=np.round(marks / scale).astype(np.int8), mark_scale=scale, **halves)
