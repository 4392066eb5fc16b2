"""The line network: layer by layer, each line hears from its neighbours, its twins and the lines of its kind."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from rowmill.layouts.lines.roles.kinds import CLUES, LineRole
from rowmill.layouts.lines.roles.line_features import features_of
from rowmill.layouts.lines.roles.line_traits import FEATURES, KEYS, describe
from rowmill.layouts.lines.roles.network import inputs_of
from rowmill.sources.lines import plain_document
from training import networks
from training.networks import Tensors, summed

LAYERS = (
    ("-1", "+1", "-2", "+2", "all"),
    ("-1", "+1", "twin before", "twin after", "layout"),
    ("-1", "+1", "opening", "shape", "paragraph", "since"),
    ("-1", "+1", "-3", "+3", "-6 chunk", "+6 chunk"),
    ("twin before", "twin after", "follower", "-30 chunk", "+30 chunk", "all"),
    ("-1", "+1", "since", "until", "bar"),
    ("-1", "+1", "-2", "+2", "-5", "+5"),
    ("-1", "+1", "opening", "layout", "shape", "until"),
    ("-1", "+1", "twin before", "twin after", "-2"),
)

_WIDTH, _INNER, _TERM_SIZE, _PLACE_SIZE = 64, 80, 24, 16


class Network(nn.Module):
    def __init__(self, numbers: int, terms: int) -> None:
        super().__init__()
        self.terms = nn.Embedding(terms + 1, _TERM_SIZE, padding_idx=0)
        self.entry = nn.Linear(numbers + CLUES + _TERM_SIZE, _WIDTH)
        self.hear = nn.ModuleList(nn.Linear(_WIDTH * (1 + len(relations)), _INNER) for relations in LAYERS)
        self.say = nn.ModuleList(nn.Linear(_INNER, _WIDTH) for _ in LAYERS)
        self.exit = nn.Linear(_WIDTH, len(LineRole) + 1 + _PLACE_SIZE)
        self.pair = nn.Linear(len(KEYS), 1)
        self.terms.weight.data *= 0.05

    def forward(self, inputs: Tensors) -> Sequence[Tensor]:
        """For each line of `inputs_of`: its roles' logits, the log-odds of several cells, and its place."""
        states = self.entry(torch.cat([inputs["numbers"], inputs["clues"], self.terms(inputs["terms"]).sum(1)], 1))
        for names, hear, say in zip(LAYERS, self.hear, self.say, strict=True):
            own = _normalised(states)
            padded = torch.cat([own, torch.zeros(1, _WIDTH)])
            heard = [_heard(own, padded, inputs, name) for name in names]
            states = states + say(hear(torch.cat([own, *heard], 1)).relu())
        return self.exit(_normalised(states)).split([len(LineRole), 1, _PLACE_SIZE], 1)

    def judged(self, inputs: Tensors) -> Tensors:
        """The parts of a `Judgement`."""
        logits, several, places = self(inputs)
        return {
            "roles": logits.softmax(1),
            "several": several[:, 0].sigmoid(),
            "places": places,
            "key weights": self.pair.weight[0],
            "base": self.pair.bias[0],
        }


def _normalised(states: Tensor) -> Tensor:
    return states / ((states * states).mean(1, keepdim=True) + 1e-5).sqrt()


def _heard(own: Tensor, padded: Tensor, inputs: Tensors, relation: str) -> Tensor:
    if (groups := inputs.get(f"groups {relation}")) is None:
        return padded.index_select(0, inputs[f"reads {relation}"])
    sizes = inputs[f"sizes {relation}"]
    return (summed(own, groups, sizes.shape[0]) / sizes).index_select(0, inputs[f"reads {relation}"])


def export(network: Network, terms: Sequence[str], path: Path) -> None:
    lines = [describe(line, 0) for line in plain_document("Any\nfew\nlines").lines]
    numbers = np.zeros((len(lines), len(lines[0].terms)), np.int64)
    inputs = inputs_of(features_of(lines), numbers, np.zeros((len(lines), CLUES), np.float32))
    networks.save(networks.traced(network, network.judged, inputs), path, {"terms": terms, "features": FEATURES})
