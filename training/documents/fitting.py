"""The line network in PyTorch, and its training. `rowmill.documents.roles.network` runs the same sums."""

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from rowmill.documents.roles.describing import KEYS
from rowmill.documents.roles.kinds import CLUES, LineRole
from rowmill.documents.roles.network import LAYERS, PLACE_SIZE
from training.documents.encoding import Encoded, clues_for, pairs_of

_WIDTH, _INNER, _TERM_SIZE = 64, 80, 24
_BATCH_LINES = 1_000
_RATE = 3e-3
_TERM_DROPOUT = 0.15
_LONG_DOCUMENT = 80  # Past so many lines, a document counts for less than its length.


class Network(nn.Module):
    def __init__(self, numbers: int, terms: int) -> None:
        super().__init__()
        self.terms = nn.EmbeddingBag(terms + 1, _TERM_SIZE, mode="sum", padding_idx=0)
        self.entry = nn.Linear(numbers + CLUES + _TERM_SIZE, _WIDTH)
        self.hear = nn.ModuleList(nn.Linear(_WIDTH * (1 + len(relations)), _INNER) for relations in LAYERS)
        self.say = nn.ModuleList(nn.Linear(_INNER, _WIDTH) for _ in LAYERS)
        self.exit = nn.Linear(_WIDTH, len(LineRole) + 1 + PLACE_SIZE)
        self.pair = nn.Linear(len(KEYS), 1)
        self.terms.weight.data *= 0.05

    def forward(self, numbers: torch.Tensor, terms: torch.Tensor, relations: dict) -> torch.Tensor:
        states = self.entry(torch.cat([numbers, self.terms(terms)], 1))
        for names, hear, say in zip(LAYERS, self.hear, self.say, strict=True):
            own = functional.rms_norm(states, (_WIDTH,), eps=1e-5)
            padded = functional.pad(own, (0, 0, 0, 1))
            heard = [_heard(own, padded, *relations[name]) for name in names]
            states = states + say(hear(torch.cat([own, *heard], 1)).relu())
        return self.exit(functional.rms_norm(states, (_WIDTH,), eps=1e-5))


def _heard(own: torch.Tensor, padded: torch.Tensor, reads: torch.Tensor, groups: torch.Tensor | None) -> torch.Tensor:
    if groups is None:
        return padded.index_select(0, reads)
    sizes = functional.pad(torch.bincount(groups), (0, 1), value=1)
    return (own.new_zeros(len(sizes), _WIDTH).index_add(0, groups, own) / sizes[:, None]).index_select(0, reads)


def _relations(batch: Sequence[Encoded]) -> dict:
    """The documents' relations side by side. None reads from another document."""
    relations = {}
    for name in {name for names in LAYERS for name in names}:
        grouped = name in batch[0].features.groups
        sizes = np.array([d.features.groups[name].max() + 1 if grouped else len(d.roles) for d in batch], np.int64)
        lengths = [len(document.roles) for document in batch]
        shifts = np.repeat(np.cumsum(sizes) - sizes, lengths)
        reads = np.concatenate([document.features.reads[name] for document in batch])
        reads = np.where(reads < np.repeat(sizes, lengths), reads + shifts, sizes.sum())
        groups = np.concatenate([d.features.groups[name] for d in batch]) + shifts if grouped else None
        relations[name] = torch.from_numpy(reads), None if groups is None else torch.from_numpy(groups)
    return relations


def _losses(network: Network, batch: Sequence[Encoded], places: np.ndarray, rng: Random) -> torch.Tensor:
    def together(arrays) -> torch.Tensor:
        return torch.from_numpy(np.concatenate(list(arrays)))

    generator = np.random.default_rng(rng.getrandbits(32))
    numbers = together(np.hstack([d.features.numbers, clues_for(d, rng)]) for d in batch)
    terms = together(places[d.terms] * (generator.random(d.terms.shape[1]) > _TERM_DROPOUT) for d in batch)
    roles, several, slots = (together(getattr(d, name) for d in batch) for name in ("roles", "several", "slots"))
    weights = together(np.full(len(d.roles), min(1, (_LONG_DOCUMENT / len(d.roles)) ** 0.5), np.float32) for d in batch)
    shifts = np.cumsum([0, *(len(document.roles) for document in batch)])
    ones, others = together(pairs_of(d, generator) + shift for d, shift in zip(batch, shifts, strict=False)).T
    keys = together(document.features.keys for document in batch)
    logits, cells, vectors = network(numbers, terms, _relations(batch)).split([len(LineRole), 1, PLACE_SIZE], 1)
    alike = (vectors[ones] * vectors[others]).sum(1) + network.pair((keys[ones] == keys[others]).float())[:, 0]
    counted = (several >= 0) & (roles != LineRole.WRAP)
    odds_loss = functional.binary_cross_entropy_with_logits
    return torch.stack(
        [
            (functional.cross_entropy(logits, roles, ignore_index=-1, reduction="none") * weights).sum(),
            0.3 * odds_loss(cells[counted, 0], several[counted].float(), reduction="sum"),
            0.2 * odds_loss(alike, (slots[ones] == slots[others]).float(), weights[ones], reduction="sum"),
        ]
    ) / len(roles)


def fit(
    pools: Sequence[Sequence[Encoded]], shares: Sequence[float], places: np.ndarray, steps: int, checkpoint: Path
) -> Network:
    """`shares` are the pools' shares of documents. A checkpoint that is there gives the first weights."""
    torch.manual_seed(0)
    rng = Random(0)
    network = Network(pools[0][0].features.numbers.shape[1], int(places.max()))
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _RATE, total_steps=steps, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    running = torch.zeros(3)
    for step in range(1, steps + 1):
        batch: list[Encoded] = []
        while sum(len(document.roles) for document in batch) < _BATCH_LINES:
            batch.append(rng.choice(rng.choices(pools, shares)[0]))
        losses = _losses(network, batch, places, rng)
        optimizer.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
        running += losses.detach()
        if step % 250 == 0:
            print(f"step {step}, {time.process_time():.0f} s, losses {(running / 250).numpy().round(3)}", flush=True)
            running.zero_()
            torch.save(network.state_dict(), checkpoint)
    return network


def save(network: Network, terms: Sequence[str], path: Path) -> None:
    weights = {name: values.numpy().astype(np.float16) for name, values in network.state_dict().items()}
    np.savez_compressed(path, terms=np.frombuffer("\n".join(terms).encode(), np.uint8), **weights)
