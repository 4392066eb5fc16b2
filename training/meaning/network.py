"""The naming network. It reads each field alone, and then again beside its neighbours."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rowmill.finish.draft import DraftField
from rowmill.finish.naming.evidence import SLOTS, SURROUNDINGS, VECTORS, evidence_of
from rowmill.finish.naming.model import FIELDS_FILE, NAMES_FILE, in_a_row, inputs_of
from rowmill.finish.naming.vectors import SIZE
from rowmill.finish.naming.vocabulary import vocabulary
from rowmill.text.excerpts import Excerpt
from training import networks
from training.networks import Tensors, summed

MARK_SIZE, ALONE, SHOWN, TOGETHER = 96, 256, 64, 320
DROPOUT = 0.15
BLUR = 0.25


class NamingNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.marks = nn.Embedding(SLOTS, MARK_SIZE, sparse=True)
        nn.init.normal_(self.marks.weight, std=0.01)
        self.alone = nn.Linear(VECTORS * SIZE + MARK_SIZE, ALONE)
        self.shown = nn.Linear(ALONE, SHOWN)
        self.together = nn.Linear(ALONE + 3 * SHOWN + SIZE + SURROUNDINGS, TOGETHER)
        self.names = nn.Linear(TOGETHER, len(vocabulary().names))
        self.direction = nn.Linear(TOGETHER, SIZE)
        self.name_in, self.name_out = nn.Linear(SIZE, SIZE), nn.Linear(SIZE, SIZE)
        self.dropped = nn.Dropout(DROPOUT)

    def forward(self, inputs: Tensors) -> tuple[Tensor, Tensor]:
        """For each field of `inputs_of`: its names' logits, and its direction."""
        vectors = _blurred(inputs["vectors"]) if self.training else inputs["vectors"]
        marks = self.marks(inputs["slots"]) * self.dropped(inputs["weights"])[:, None]
        marks = summed(marks, inputs["owners"], vectors.shape[0])
        alone = self.dropped(self.alone(torch.cat([vectors, marks], 1)).relu())
        around = torch.cat([self.shown(alone).relu(), torch.zeros(1, SHOWN)])[inputs["neighbours"]]
        seen = [alone[inputs["own"]], around[:, 0], around[:, 1], around.amax(1), inputs["surroundings"]]
        together = self.dropped(self.together(torch.cat(seen, 1)).relu())
        return self.names(together), functional.normalize(self.direction(together))

    def of_fields(self, inputs: Tensors) -> Tensors:
        logits, directions = self(inputs)
        return {"chances": logits.softmax(1), "directions": directions}

    def of_names(self, inputs: Tensors) -> Tensors:
        vectors = inputs["vectors"]
        return {"directions": functional.normalize(vectors + self.name_out(self.name_in(vectors).relu()))}


def _blurred(flat: Tensor) -> Tensor:
    """Whole vectors are hidden at times, and the rest blurred, or the few real lists would be learned by heart."""
    vectors = flat.view(-1, VECTORS, SIZE) * (torch.rand(len(flat), VECTORS, 1) > 0.1)
    return (vectors + BLUR * vectors.norm(dim=2, keepdim=True) * (torch.rand(vectors.shape) - 0.5)).flatten(1)


def export(network: NamingNetwork, families: Collection[str], folder: Path) -> None:
    """`families` are those of the marks that it was trained on."""
    evidence = [evidence_of(DraftField([Excerpt(text, ())])) for text in ("any", "few", "fields")]
    inputs = inputs_of(evidence, in_a_row(len(evidence)), np.zeros(SIZE, np.float32))
    of_fields = networks.traced(network, network.of_fields, inputs, ragged=["neighbours"])
    networks.save(of_fields, folder / FIELDS_FILE, {"families": sorted(families)}, in_bytes="marks")
    of_names = networks.traced(network, network.of_names, {"vectors": np.zeros((1, SIZE), np.float32)})
    networks.save(of_names, folder / NAMES_FILE, {})
